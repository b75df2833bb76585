// Builds elements. Text only ever goes in as text nodes, so nothing from the input can become markup.

/** @import { SourceLine, Spill } from "./protocol.js" */
/** @typedef {Node | string | number | false | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[T], "style">> & { style?: Partial<CSSStyleDeclaration> }} properties
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[T]}
 */
export function h(tag, { style, ...properties }, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  Object.assign(element.style, style);
  for (const child of children) {
    if (child !== false && child !== undefined) element.append(child instanceof Node ? child : String(child));
  }
  return element;
}

/**
 * @param {string} name
 * @param {string} title
 * @param {string} note
 * @param {...Child} children
 * @returns {HTMLElement}
 */
export function card(name, title, note, ...children) {
  return h("section", { className: `card ${name}` }, h("h2", {}, title, h("small", {}, note)), ...children);
}

/**
 * A table row that acts like a button.
 * @param {Child[]} cells
 * @param {(() => void) | undefined} [choose]
 * @returns {HTMLTableRowElement}
 */
export function row(cells, choose) {
  const tds = cells.map((cell) => h("td", { className: typeof cell === "number" ? "number" : "" }, cell));
  if (!choose) return h("tr", {}, ...tds);
  return h("tr", { tabIndex: 0, onclick: choose, onkeydown: ({ key }) => void (key === "Enter" && choose()) }, ...tds);
}

/**
 * @param {string[]} headings
 * @param {HTMLTableRowElement[]} rows
 * @returns {HTMLElement}
 */
export function table(headings, rows) {
  const cells = headings.map((text, column) => h("th", { className: rows[0]?.cells[column]?.className ?? "" }, text));
  const body = h("tbody", {});
  for (const each of rows) body.append(each);
  return h("div", { className: "scroll" }, h("table", {}, h("thead", {}, h("tr", {}, ...cells)), body));
}

/**
 * @param {number} share From 0 to 1.
 * @param {string} color The name of a color of the theme.
 * @returns {HTMLElement}
 */
export function bar(share, color) {
  return h("div", { className: "bar" }, h("i", { style: { width: `${100 * share}%`, background: `var(--${color})` } }));
}

/**
 * @param {[label: string, color: string][]} entries
 * @returns {HTMLElement}
 */
export function legend(entries) {
  const items = entries.map(([label, color]) =>
    h("span", {}, h("i", { style: { background: `var(--${color})` } }), label),
  );
  return h("div", { className: "legend" }, ...items);
}

/**
 * @param {SourceLine | undefined} source
 * @returns {string}
 */
export function place(source) {
  return source ? `${source.file}:${source.line}` : "";
}

/**
 * What the author calls a value.
 * @param {Pick<Spill, "variable" | "source">} value
 * @returns {string}
 */
export function origin({ variable, source }) {
  return [variable, place(source)].filter(Boolean).join(" at ");
}

/**
 * @param {number} number
 * @returns {number}
 */
export function tenths(number) {
  return Math.round(10 * number) / 10;
}
