// The checker's verdicts on one function.

import { card, h } from "./dom.js";

/** @import { Check, FunctionChecks } from "./protocol.js" */

/**
 * @param {Check} check
 * @returns {HTMLElement}
 */
function describe({ form, verdict, reason, fault }) {
  const lines = fault && [
    fault.instruction?.text,
    `${fault.location} should hold ${fault.expected}, and holds ${fault.found}`,
    fault.cause && `since ${fault.cause.text}`,
    `on the path ${fault.path.join(", ")}`,
  ];
  return h(
    "div",
    {},
    `The ${form} is ${verdict}${reason ? `: ${reason}` : ""}.`,
    lines && h("pre", { className: "error" }, lines.filter(Boolean).join("\n")),
  );
}

/**
 * @param {FunctionChecks} result
 * @returns {HTMLElement}
 */
export function checksView({ verdict, error, checks }) {
  return card("checks", "Check", verdict, error, ...checks.map(describe));
}
