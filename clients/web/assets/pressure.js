// The pressure curve against the budget, with loops and spill code marked.

import { card, legend, place } from "./dom.js";
import { MARGIN, plot } from "./plot.js";

/** @import { Pressure, Spill } from "./protocol.js" */
/** @import { Focus } from "./focus.js" */
/** @import { Surface } from "./plot.js" */

const [TOP, BASE, HEIGHT] = [14, 170, 204];
const FILES = /** @type {const} */ (["sgpr", "agpr", "vgpr"]);

/**
 * Traces the highest value under each pixel, so that no peak is lost however long the function.
 * @param {Surface} surface
 * @param {Focus} focus
 * @param {number[]} curve
 * @param {(registers: number) => number} y
 */
function trace({ pen, width }, focus, curve, y) {
  const perPixel = (focus.end - focus.start) / (width - MARGIN);
  pen.beginPath();
  for (let pixel = 0; pixel < width - MARGIN; pixel++) {
    const first = Math.floor(focus.start + pixel * perPixel);
    let most = 0;
    for (let at = first; at < Math.max(first + 1, Math.floor(focus.start + (pixel + 1) * perPixel)); at++) {
      most = Math.max(most, curve[at] ?? 0);
    }
    pen.lineTo(MARGIN + pixel, y(most));
  }
}

/**
 * @param {Pressure} pressure
 * @param {Spill[]} spills
 * @param {Focus} focus
 * @returns {HTMLElement}
 */
export function pressureView(pressure, spills, focus) {
  const files = FILES.filter((file) => pressure.peaks.some((peak) => peak.file === file));
  const highest = Math.max(8, ...pressure.peaks.map((peak) => peak.registers));
  const budget = pressure.budget.vgprs;
  const ticks = spills.flatMap(({ vreg, stores, reloads }) =>
    [...stores, ...reloads].flatMap(({ position, isStore }) =>
      position === undefined ? [] : { position, isStore, vreg },
    ),
  );
  const ceiling = 1.05 * (budget < 2 * highest ? Math.max(highest, budget) : highest);
  /** @type {(registers: number) => number} */
  const y = (registers) => BASE - (registers / ceiling) * (BASE - TOP);

  /** @param {Surface} surface */
  const draw = (surface) => {
    const { pen, width, x, color } = surface;
    const step = 2 ** Math.ceil(Math.log2(ceiling / 6));
    pen.textAlign = "right";
    for (let registers = 0; registers <= ceiling; registers += step) {
      pen.fillStyle = color("line");
      pen.fillRect(MARGIN, Math.round(y(registers)), width, 1);
      pen.fillStyle = color("muted");
      pen.fillText(String(registers), MARGIN - 6, y(registers) + 4);
    }
    pen.fillText("stores", MARGIN - 4, BASE + 15);
    pen.fillText("reloads", MARGIN - 4, BASE + 29);
    pen.save();
    pen.beginPath();
    pen.rect(MARGIN, 0, width, HEIGHT);
    pen.clip();
    pen.textAlign = "left";
    for (const { range, header, depth } of pressure.loops) {
      const [left, right] = [Math.max(x(range[0]), MARGIN), x(range[1] + 1)];
      pen.fillStyle = color("shade");
      pen.fillRect(left, 0, right - left, BASE);
      pen.fillStyle = color("muted");
      if (right - left > 60) pen.fillText(`loop bb.${header}`, left + 4, 12 * depth - 2);
    }
    const warning = color("spill");
    if (budget < ceiling) {
      pen.save();
      pen.beginPath();
      pen.rect(MARGIN, 0, width, y(budget));
      pen.clip();
      trace(surface, focus, pressure.vgprs, y);
      pen.lineTo(width, BASE);
      pen.lineTo(MARGIN, BASE);
      [pen.fillStyle, pen.globalAlpha] = [warning, 0.3];
      pen.fill();
      pen.restore();
      pen.fillStyle = warning;
      pen.fillRect(MARGIN, Math.round(y(budget)), width, 1);
      pen.fillText(`budget: ${budget} VGPRs`, MARGIN + 4, y(budget) - 4);
    }
    for (const file of files) {
      trace(surface, focus, pressure[`${file}s`], y);
      [pen.strokeStyle, pen.lineWidth, pen.lineJoin] = [color(file), 1.5, "round"];
      pen.stroke();
    }
    pen.fillStyle = warning;
    const drawn = new Set();
    for (const { position, isStore, vreg } of ticks) {
      const [left, isChosen] = [Math.round(x(position)), vreg === focus.value];
      if (left < MARGIN || left > width) continue;
      if (!isChosen && drawn.size === drawn.add(isStore ? left : -left).size) continue;
      pen.globalAlpha = focus.value === undefined || isChosen ? 1 : 0.25;
      pen.fillRect(left, BASE + (isStore ? 6 : 20), isChosen ? 3 : 1, 10);
    }
    pen.restore();
  };

  /** @type {(position: number) => { text: string }} */
  const describe = (position) => {
    const counts = files.map((file) => `${pressure[`${file}s`][position] ?? 0} ${file.toUpperCase()}s`);
    return { text: `instruction ${position}: ${counts.reverse().join(", ")}` };
  };
  const peak = pressure.peaks.find(({ file }) => file === "vgpr");
  const where = peak && ` · peak of ${peak.registers} VGPRs at ${place(peak.source) || `instruction ${peak.position}`}`;
  return card(
    "pressure",
    "Pressure",
    `after ${pressure.after}${where ?? ""} · Ctrl-scroll or + and − zoom`,
    legend(files.toReversed().map((file) => [`${file.toUpperCase()}s`, file])),
    plot(focus, { label: "Register pressure by instruction", height: HEIGHT, draw, describe }),
  );
}
