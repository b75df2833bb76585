// Occupancy and spill cost under each register budget.

import { bar, card, row, table, tenths } from "./dom.js";

/** @import { SweepAnswer } from "./protocol.js" */

/**
 * @param {Omit<SweepAnswer, "provenance">} sweep
 * @returns {HTMLElement}
 */
export function sweepView({ points, smallestWithoutSpills }) {
  const highest = Math.max(Number.MIN_VALUE, ...points.map(({ spillCost }) => spillCost));
  const rows = points.map(({ attributes, resources, spillCost, error }, index) => {
    if (!resources) return row([attributes, error?.split("\n")[0]]);
    const { budget, occupancy, maxOccupancy, vgprSpills } = resources;
    const waves = [occupancy, bar(occupancy / maxOccupancy, "vgpr")];
    const element = row([
      attributes,
      budget.vgprs,
      ...waves,
      vgprSpills,
      tenths(spillCost),
      bar(spillCost / highest, "spill"),
    ]);
    element.classList.toggle("current", index === smallestWithoutSpills);
    return element;
  });
  const best = points[smallestWithoutSpills ?? -1];
  const note = best ? `the smallest with no spill is ${best.attributes}` : "each one spills";
  return card("sweep", "Other budgets", note, table(["attributes", "VGPRs", "waves", "", "spills", "cost", ""], rows));
}
