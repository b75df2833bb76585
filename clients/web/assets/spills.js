// The values that spill, and the allocator's account of the chosen one.

import { bar, card, h, origin, row, table, tenths } from "./dom.js";

/** @import { Allocation, History } from "./protocol.js" */
/** @import { Focus } from "./focus.js" */

/** The most rows shown. They are the costliest. */
const MOST_ROWS = 1000;

/**
 * @param {Allocation} allocation
 * @param {History[]} histories
 * @param {Focus} focus
 * @returns {HTMLElement}
 */
export function spillsView({ spills, values, calleeSaves }, histories, focus) {
  const rows = spills.slice(0, MOST_ROWS).map((spill) => {
    const { vreg, registers, targets, stores, reloads, cost, position } = spill;
    const cells = [vreg, origin(spill), registers, targets.join(", "), stores.length, reloads.length, tenths(cost)];
    return row([...cells, bar(cost / spills[0].cost, "spill")], () => focus.choose({ value: vreg, position }));
  });
  const account = h("div", { className: "account", ariaLive: "polite" });
  /** @type {string | undefined | null} */
  let told = null;
  const tell = () => {
    const chosen = focus.value ?? spills[0]?.vreg;
    if (told === chosen) return;
    told = chosen;
    rows.forEach((each, index) => each.classList.toggle("current", spills[index].vreg === chosen));
    const history = histories.find(({ vreg }) => vreg === chosen);
    const places = values.find(({ vreg }) => vreg === chosen)?.locations.map(({ place }) => place);
    const events = history?.events.map(({ sentence }) => h("li", {}, sentence));
    account.replaceChildren(
      h("p", {}, history?.summary ?? (places ? `${chosen} does not spill. It is in ${places.join(", ")}.` : "")),
      events ? h("details", {}, h("summary", {}, "Every decision"), h("ol", {}, ...events)) : "",
    );
  };
  focus.watch(tell);
  tell();
  const saves = calleeSaves.length ? ` · ${calleeSaves.length} registers are saved for the caller` : "";
  const headings = ["value", "source", "width", "to", "stores", "reloads", "cost", ""];
  const note = spills.length ? `${spills.length} values, the costliest first` : "none";
  return card("spills", "Spills", note + saves, rows.length > 0 && table(headings, rows), account);
}
