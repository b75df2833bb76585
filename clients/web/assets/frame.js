// The frame to scale, and the VGPR lanes that hold SGPRs.

import { card, h, legend } from "./dom.js";

/** @import { FrameLayout, FrameObjectKind } from "./protocol.js" */
/** @import { Focus } from "./focus.js" */

/** @type {Record<FrameObjectKind | "padding", [label: string, color: string]>} */
const KINDS = {
  local: ["local", "vgpr"],
  argument: ["argument", "agpr"],
  returnSlot: ["return slot", "agpr"],
  variableSized: ["variable-sized", "vgpr"],
  spill: ["spill", "spill"],
  calleeSave: ["callee save", "sgpr"],
  wholeWaveSave: ["whole-wave save", "sgpr"],
  emergency: ["emergency slot", "muted"],
  padding: ["padding", "line"],
};

/**
 * @param {FrameLayout} frame
 * @param {Focus} focus
 * @returns {HTMLElement}
 */
export function frameView(frame, focus) {
  const caption = h("p", { className: "account" }, "\u00a0");
  /** @type {[HTMLElement, string[]][]} */
  const holders = [];
  /** @type {(weight: number, color: string, text: string, values: string[]) => HTMLElement} */
  const cell = (weight, color, text, values) => {
    const label = values.length ? `${text}, holds ${values.join(", ")}` : text;
    const describe = () => void (caption.textContent = label);
    const onclick = () => focus.choose({ value: values[0] });
    const style = { flex: `${weight} 0 0`, background: `var(--${color})` };
    const element = h("button", { ariaLabel: label, style, onclick, onfocus: describe, onpointerenter: describe });
    holders.push([element, values]);
    return element;
  };
  const gaps = frame.padding.map((gap) => ({
    ...gap,
    id: "",
    kind: /** @type {const} */ ("padding"),
    values: [],
    accesses: 0,
    owner: "",
  }));
  const parts = [...frame.objects, ...gaps].sort((a, b) => a.offset - b.offset);
  const bytes = parts.map(({ id, kind, offset, size, owner, values, accesses }) => {
    const text = `${id} ${KINDS[kind][0]} ${owner ?? ""}: ${size} bytes at ${offset}, ${accesses} accesses`;
    return cell(size, KINDS[kind][1], text, values);
  });
  const vgprs = [...new Set(frame.lanes.map(({ vgpr }) => vgpr))].map((vgpr) => {
    const lanes = frame.lanes
      .filter((lane) => lane.vgpr === vgpr)
      .map(({ lane, owner, values, accesses }) => {
        return cell(
          1,
          owner ? "sgpr" : "spill",
          `lane ${lane} of ${vgpr} ${owner ?? ""}: ${accesses} accesses`,
          values,
        );
      });
    return h(
      "div",
      { className: "strip lanes" },
      h("span", {}, vgpr),
      ...lanes,
      h("i", { style: { flex: `${64 - lanes.length} 0 0` } }),
    );
  });
  focus.watch(() =>
    holders.forEach(([element, values]) => element.classList.toggle("chosen", values.includes(focus.value ?? ""))),
  );
  const pointers = Object.entries({ stack: frame.stackPointer, frame: frame.framePointer, base: frame.basePointer });
  const named = pointers.filter(([, reg]) => reg).map(([name, reg]) => ` · ${name} pointer ${reg}`);
  return card(
    "frame",
    "Frame",
    `${frame.size} bytes for each lane, aligned to ${frame.alignment}${named.join("")}`,
    legend([...new Set(parts.map(({ kind }) => KINDS[kind]))]),
    bytes.length > 0 && h("div", { className: "strip" }, ...bytes),
    ...vgprs,
    caption,
  );
}
