// One function's views, linked to one another. The page, the notebook and the workbench all show this.

import { h } from "./dom.js";
import { Focus } from "./focus.js";
import { frameView } from "./frame.js";
import { listingView } from "./listing.js";
import { passesView } from "./passes.js";
import { pressureView } from "./pressure.js";
import { rangesView } from "./ranges.js";
import { spillsView } from "./spills.js";
import { provenanceView, summaryView } from "./summary.js";
import { sweepView } from "./sweep.js";

/** @import { FunctionRun, ListingLine, PassTime, Provenance, SweepAnswer, View } from "./protocol.js" */

/**
 * @typedef {object} Report
 * @property {FunctionRun} function
 * @property {PassTime[]} passes
 * @property {Provenance} provenance
 * @property {ListingLine[] | null} [listing]
 * @property {Omit<SweepAnswer, "provenance"> | null} [sweep]
 * @property {View[] | null} [views] Only these.
 */

/**
 * @param {Report} data
 * @param {{ showDiff?: (pass: string) => void, showInput?: (line: number) => void }} [actions]
 * @returns {HTMLElement}
 */
export function report(data, { showDiff, showInput } = {}) {
  const { pressure, regalloc, frame, why, timeline } = data.function;
  const focus = new Focus(pressure?.vgprs.length ?? 0);
  focus.position = pressure?.peaks.find(({ file }) => file === "vgpr")?.position;
  /** @type {[View, () => HTMLElement | undefined | null | false][]} */
  const views = [
    ["summary", () => summaryView(data.function)],
    ["pressure", () => pressure && pressureView(pressure, regalloc?.spills ?? [], focus)],
    ["ranges", () => !!regalloc?.values.length && rangesView(regalloc, focus)],
    ["spills", () => regalloc && spillsView(regalloc, why ?? [], focus)],
    ["listing", () => data.listing && listingView(data.listing, pressure, focus, showInput)],
    ["frame", () => frame && frameView(frame, focus)],
    ["passes", () => data.passes.length > 0 && passesView(data.passes, timeline ?? [], showDiff)],
    ["sweep", () => data.sweep && sweepView(data.sweep)],
  ];
  const shown = views.filter(([name]) => data.views?.includes(name) ?? true).map(([, view]) => view() ?? undefined);
  return h("article", { className: "report" }, ...shown, provenanceView(data.provenance));
}
