// Each pass's time, and the function after it.

import { bar, card, row, table } from "./dom.js";

/** @import { PassTime, Stage } from "./protocol.js" */

/**
 * @param {PassTime[]} passes
 * @param {Stage[]} stages
 * @param {((pass: string) => void) | undefined} showDiff
 * @returns {HTMLElement}
 */
export function passesView(passes, stages, showDiff) {
  const longest = Math.max(1, ...passes.map(({ micros }) => micros));
  const rows = passes.map(({ name, instance, engine, micros }) => {
    const pass = instance ? `${name},${instance}` : name;
    const stage = stages.find(({ after }) => after === pass);
    const after = stage ? [stage.instructions, stage.pressure.vgprs, stage.stores + stage.reloads] : [];
    const cells = [
      engine === "llc" ? `llc ${name}` : pass,
      Math.round(micros / 10) / 100,
      bar(micros / longest, "vgpr"),
      ...after,
    ];
    const element = row(cells, showDiff && stage && (() => showDiff(pass)));
    element.classList.toggle("idle", stage?.changed === false);
    return element;
  });
  const total = passes.reduce((sum, { micros }) => sum + micros, 0) / 1000;
  const headings = ["pass", "ms", "", ...(stages.length ? ["instructions", "peak VGPRs", "spill code"] : [])];
  return card(
    "passes",
    "Passes",
    `${total.toFixed(1)} ms${showDiff ? " · choose one to see its diff" : ""}`,
    table(headings, rows),
  );
}
