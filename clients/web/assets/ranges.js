// Which value each register holds over the function.

import { card, legend, origin } from "./dom.js";
import { MARGIN, plot } from "./plot.js";

/** @import { Allocation, Value } from "./protocol.js" */
/** @import { Focus } from "./focus.js" */
/** @import { Surface } from "./plot.js" */

const [ROOM, GAP, TALLEST_ROW] = [280, 10, 12];

/**
 * @param {Allocation} allocation
 * @param {Focus} focus
 * @returns {HTMLElement}
 */
export function rangesView(allocation, focus) {
  const files = /** @type {const} */ (["vgpr", "agpr", "sgpr"]).filter((file) => allocation[`${file}s`] > 0);
  const rowHeight = Math.min(TALLEST_ROW, ROOM / (allocation.vgprs + allocation.agprs + allocation.sgprs));
  let height = 0;
  const tops = new Map(
    files.map((file) => [
      file,
      (height += allocation[`${file}s`] * rowHeight + GAP) - allocation[`${file}s`] * rowHeight - GAP,
    ]),
  );
  const spilled = new Set(allocation.spills.map(({ vreg }) => vreg));

  /** @type {{ value: Value, place: string, paint: string, top: number, bottom: number, first: number, last: number }[]} */
  const boxes = allocation.values.flatMap((value) =>
    value.locations.flatMap(({ place, file, index, ranges }) => {
      if (file === undefined || index === undefined) return [];
      const top = (tops.get(file) ?? 0) + index * rowHeight;
      const bottom = top + Math.max(1, place.split("gpr").length - 1) * rowHeight;
      const paint = spilled.has(value.vreg) ? "spill" : file;
      return ranges.map(([first, last]) => ({ value, place, paint, top, bottom, first, last }));
    }),
  );

  /** @param {Surface} surface */
  const draw = ({ pen, x, color }) => {
    const paints = Object.fromEntries([...files, "spill", "ink"].map((name) => [name, color(name)]));
    // A long function has many ranges under each pixel, and one of them is enough.
    const drawn = new Set();
    for (const { value, paint, top, bottom, first, last } of boxes) {
      if (last < focus.start - 1 || first > focus.end) continue;
      const [left, isChosen] = [Math.max(x(first + 0.5), MARGIN), value.vreg === focus.value];
      const spot = Math.floor(left / 2) + 8192 * (Math.round(top) + 512 * Math.round(bottom));
      if (!isChosen && x(last + 0.5) - left < 3 && drawn.size === drawn.add(spot).size) continue;
      pen.fillStyle = paints[isChosen ? "ink" : paint];
      pen.globalAlpha = isChosen ? 1 : 0.75;
      pen.fillRect(left, top, Math.max(x(last + 0.5) - left - 1, 1), Math.max(bottom - top - 0.5, 0.5));
    }
    [pen.globalAlpha, pen.fillStyle, pen.textAlign] = [1, color("muted"), "right"];
    for (const [file, top] of tops) {
      const count = allocation[`${file}s`];
      pen.fillText(`${file[0]}0`, MARGIN - 6, top + 9);
      if (count * rowHeight > 24) pen.fillText(`${file[0]}${count - 1}`, MARGIN - 6, top + count * rowHeight);
    }
  };

  /** @type {(position: number, y: number) => { text: string, value?: string }} */
  const describe = (position, y) => {
    const hit = boxes.find((box) => box.first <= position && position <= box.last && box.top <= y && y < box.bottom);
    return hit
      ? { text: `${hit.value.vreg} in ${hit.place} ${origin(hit.value)}`, value: hit.value.vreg }
      : { text: "" };
  };
  return card(
    "ranges",
    "Live ranges",
    "by register",
    spilled.size > 0 && legend([["a value that spills", "spill"]]),
    plot(focus, { label: "Live ranges by register", height, draw, describe }),
  );
}
