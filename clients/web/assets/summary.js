// The headline of a report: what a function takes, and what limits it.

import { h } from "./dom.js";

/** @import { FunctionRun, Limiter, Provenance, Resources } from "./protocol.js" */

/** @type {Record<Limiter, string>} */
const LIMITERS = {
  hardware: "the hardware's most",
  vgprs: "limited by VGPRs",
  sgprs: "limited by SGPRs",
  lds: "limited by LDS",
  workGroupSize: "limited by the work-group size",
  wavesPerEu: "limited by amdgpu-waves-per-eu",
};

/**
 * @param {Resources} resources
 * @param {number} forced The VGPRs that no allocator could keep in registers.
 * @returns {HTMLElement[]}
 */
function tiles(resources, forced) {
  const { occupancy, maxOccupancy, limiter, nextWave, vgprSpills, sgprSpills, budget } = resources;
  const gain = nextWave?.vgprs ? `; ${nextWave.vgprs} fewer give ${nextWave.occupancy}` : "";
  const figures = [
    [
      vgprSpills,
      "VGPRs spilled",
      [forced && `the peak forces ${forced}`, sgprSpills && `and ${sgprSpills} SGPRs`].filter(Boolean).join(", "),
    ],
    [`${occupancy} of ${maxOccupancy}`, "waves", LIMITERS[limiter] + gain],
    [`${resources.vgprs} of ${budget.vgprs}`, "VGPRs", `set by ${resources.budgetSetBy}`],
    [resources.sgprs, "SGPRs", `and ${resources.agprs} AGPRs`],
    [
      `${resources.scratchBytes}${resources.hasDynamicStack ? "+" : ""}`,
      "scratch bytes",
      `and ${resources.ldsBytes} of LDS`,
    ],
  ];
  return figures.map(([figure, unit, note], index) => {
    return h(
      "div",
      { className: index === 0 && vgprSpills ? "tile alarm" : "tile" },
      h("b", {}, figure),
      " ",
      unit,
      h("small", {}, note),
    );
  });
}

/**
 * @param {FunctionRun} result
 * @returns {HTMLElement}
 */
export function summaryView({ name, error, resources, pressure }) {
  const forced = pressure?.peaks.find(({ file }) => file === "vgpr")?.forcedSpills ?? 0;
  const figures = resources && h("div", { className: "tiles" }, ...tiles(resources, forced));
  return h(
    "header",
    { className: "summary" },
    h("h1", {}, name),
    error && h("pre", { className: "error" }, error),
    figures,
  );
}

/**
 * @param {Provenance} provenance
 * @returns {HTMLElement}
 */
export function provenanceView({ command, assumed, notes }) {
  const start = assumed ? " The start is assumed from the input. " : " ";
  return h("footer", {}, "Equals ", h("code", {}, command), ".", start, notes.join(" "));
}
