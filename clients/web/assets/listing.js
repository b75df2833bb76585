// Long runs of MIR. Only the lines in sight exist as elements.

import { card, h, place } from "./dom.js";

/** @import { DiffLine, ListingLine, Pressure } from "./protocol.js" */
/** @import { Focus } from "./focus.js" */

const [LINE_HEIGHT, MOST_IN_SIGHT] = [18, 60];

/**
 * @param {number} count
 * @param {(index: number) => HTMLElement} line
 * @returns {{ element: HTMLElement, refresh: () => void, reveal: (index: number) => void }}
 */
function virtualLines(count, line) {
  const shown = h("div", { className: "shown" });
  const whole = h("div", { style: { height: `${count * LINE_HEIGHT}px` } }, shown);
  const element = h("div", { className: "lines", tabIndex: 0 }, whole);
  const refresh = () => {
    const first = Math.floor(element.scrollTop / LINE_HEIGHT);
    shown.style.transform = `translateY(${first * LINE_HEIGHT}px)`;
    shown.replaceChildren(...Array.from({ length: Math.min(MOST_IN_SIGHT, count - first) }, (_, n) => line(first + n)));
  };
  /** @param {number} index */
  const reveal = (index) => {
    const offset = index * LINE_HEIGHT - element.scrollTop;
    if (offset < 0 || offset > element.clientHeight - 2 * LINE_HEIGHT)
      element.scrollTop += offset - element.clientHeight / 2;
  };
  element.onscroll = refresh;
  refresh();
  return { element, refresh, reveal };
}

/**
 * @param {ListingLine[]} lines
 * @param {Pressure | undefined} pressure
 * @param {Focus} focus
 * @param {((line: number) => void) | undefined} showInput Goes to a line of the input.
 * @returns {HTMLElement}
 */
export function listingView(lines, pressure, focus, showInput) {
  /** @type {(part: string, index: number) => Node | string} */
  const piece = (part, index) => {
    if (index % 2 === 0) return part;
    return h(
      "a",
      { className: part === focus.value ? "chosen" : "", onclick: () => focus.choose({ value: part }) },
      part,
    );
  };
  const list = virtualLines(lines.length, (index) => {
    const { text, position, source, inputLine } = lines[index];
    const vgprs = position === undefined ? undefined : pressure?.vgprs[position];
    return h(
      "div",
      {
        className: position !== undefined && position === focus.position ? "current" : "",
        onclick: () => focus.choose({ position }),
        ondblclick: () => inputLine && showInput?.(inputLine),
      },
      h("span", { className: vgprs && pressure && vgprs > pressure.budget.vgprs ? "count over" : "count" }, vgprs),
      h("span", { className: "count", title: place(source) }, source?.line),
      ...text.split(/(%(?!bb\.|ir[.-]|stack\.|fixed-stack\.|subreg\.)\w+)/).map(piece),
    );
  });
  const revealCurrent = () => list.reveal(lines.findIndex(({ position }) => position === focus.position));
  let revealed = focus.position;
  focus.watch(() => {
    if (revealed !== focus.position) revealCurrent();
    revealed = focus.position;
    list.refresh();
  });
  new ResizeObserver(() => focus.position !== undefined && revealCurrent()).observe(list.element);
  return card("listing", "Before allocation", "VGPRs live · source line · instruction", list.element);
}

/**
 * @param {string} pass
 * @param {DiffLine[]} lines
 * @returns {HTMLElement}
 */
export function diffView(pass, lines) {
  const marks = { context: " ", removed: "−", added: "+" };
  const list = virtualLines(lines.length, (index) => {
    const { kind, text, before, after } = lines[index];
    return h("div", { className: kind }, h("span", { className: "count" }, after ?? before), marks[kind], text);
  });
  return card("diff", `What ${pass} changed`, lines.length ? "" : "nothing in the body", list.element);
}
