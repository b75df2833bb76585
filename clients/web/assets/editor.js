// The workbench's text, with line numbers and each problem marked at its line.

import { h } from "./dom.js";

/** @import { Diagnostic } from "./protocol.js" */

const [LINE_HEIGHT, MOST_IN_SIGHT, MOST_PROBLEMS] = [18, 150, 100];

/**
 * An element of index.html.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
export function part(selector, kind) {
  const element = document.querySelector(selector);
  if (element instanceof kind) return element;
  throw new Error(`the page has no ${selector}`);
}

export const text = part("textarea", HTMLTextAreaElement);
const numbers = part("#numbers", HTMLElement);
const marks = part("#marks", HTMLElement);

function follow() {
  const first = Math.floor(text.scrollTop / LINE_HEIGHT);
  numbers.textContent = Array.from({ length: MOST_IN_SIGHT }, (_, line) => first + line + 1).join("\n");
  numbers.style.transform = `translateY(${first * LINE_HEIGHT - text.scrollTop}px)`;
  marks.style.transform = `translateY(${-text.scrollTop}px)`;
}
text.onscroll = follow;
follow();

/**
 * Puts the caret at a place, counted from 1.
 * @param {number} line
 * @param {number} [column]
 */
export function goTo(line, column = 1) {
  const offset = text.value.split("\n", line - 1).reduce((sum, { length }) => sum + length + 1, column - 1);
  text.focus();
  text.setSelectionRange(offset, offset);
  scrollTo(line - 5);
}

/** @param {number} line The line to put at the top. */
export function scrollTo(line) {
  text.scrollTop = (line - 1) * LINE_HEIGHT;
}

/** @param {Diagnostic[]} diagnostics */
export function showProblems(diagnostics) {
  const shown = diagnostics.slice(0, MOST_PROBLEMS);
  const errors = shown.filter(({ severity }) => severity === "error");
  marks.replaceChildren(
    ...errors.flatMap(({ line }) => (line ? h("i", { style: { top: `${(line - 1) * LINE_HEIGHT}px` } }) : [])),
  );
  const buttons = shown.map(({ severity, message, line, column }) => {
    const where = line ? `${line}:${column} ` : "";
    return h(
      "button",
      { onclick: () => line && goTo(line, column) },
      where,
      h("span", { className: severity }, severity),
      `: ${message}`,
    );
  });
  part("#problems", HTMLElement).replaceChildren(...buttons);
}
