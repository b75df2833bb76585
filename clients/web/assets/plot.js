// A canvas whose horizontal axis is the function's instructions. All plots of a report zoom and move together.

import { h } from "./dom.js";

/** @import { Focus } from "./focus.js" */

/** The room left of a plot for its labels. */
export const MARGIN = 44;

/**
 * @typedef {object} Surface
 * @property {CanvasRenderingContext2D} pen
 * @property {number} width
 * @property {(position: number) => number} x
 * @property {(name: string) => string} color A color of the theme.
 */

/**
 * @param {Focus} focus
 * @param {object} plot
 * @param {string} plot.label
 * @param {number} plot.height
 * @param {(surface: Surface) => void} plot.draw
 * @param {(position: number, y: number) => { text: string, value?: string }} plot.describe What is at a point.
 * @returns {HTMLElement}
 */
export function plot(focus, { label, height, draw, describe }) {
  const canvas = h("canvas", { tabIndex: 0, role: "img", ariaLabel: label, style: { height: `${height}px` } });
  const tip = h("div", { className: "tip", hidden: true });
  const probe = h("i", { hidden: true });
  // Asking the canvas for its width for every mark would take most of the time.
  let plotWidth = 0;
  const scale = () => (plotWidth - MARGIN) / (focus.end - focus.start);
  /** @type {(event: MouseEvent) => number} */
  const positionOf = ({ offsetX }) => Math.floor(focus.start + Math.max(offsetX - MARGIN, 0) / scale());
  /** @type {Surface["x"]} */
  const x = (position) => MARGIN + (position - focus.start) * scale();
  /** @type {Surface["color"]} */
  const color = (name) => {
    probe.style.color = `var(--${name})`;
    return getComputedStyle(probe).color;
  };

  const cursor = h("div", { className: "cursor" });
  const placeCursor = () => {
    const left = x((focus.position ?? NaN) + 0.5);
    cursor.hidden = !(left >= MARGIN && left <= plotWidth);
    cursor.style.left = `${left}px`;
  };

  let pending = 0;
  const paint = () => {
    const width = (plotWidth = canvas.clientWidth);
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pen = canvas.getContext("2d");
    if (!pen || width <= MARGIN) return;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px system-ui, sans-serif";
    draw({ pen, width, x, color });
    placeCursor();
  };
  const repaint = () => {
    cancelAnimationFrame(pending);
    pending = requestAnimationFrame(paint);
  };
  // Moving the cursor alone leaves the picture as it is.
  const picture = () => `${focus.start} ${focus.end} ${focus.value}`;
  let painted = picture();
  focus.watch(() => {
    placeCursor();
    if (painted !== picture()) repaint();
    painted = picture();
  });
  new ResizeObserver(paint).observe(canvas);
  // The canvas's own color has a transition, which ends whenever the theme has changed.
  canvas.ontransitionend = repaint;

  let dragged = 0;
  canvas.onpointerdown = () => void (dragged = 0);
  canvas.onpointermove = (event) => {
    if (event.buttons) {
      dragged += Math.abs(event.movementX);
      focus.show(focus.start - event.movementX / scale(), focus.end - focus.start);
    }
    tip.textContent = describe(positionOf(event), event.offsetY).text;
    tip.hidden = !tip.textContent;
    tip.style.left = `${Math.max(0, Math.min(event.offsetX + 12, canvas.clientWidth - tip.offsetWidth))}px`;
    tip.style.top = `${event.offsetY + 16}px`;
  };
  canvas.onpointerleave = () => void (tip.hidden = true);
  canvas.onclick = (event) => {
    const position = positionOf(event);
    if (dragged < 4) focus.choose({ position, value: describe(position, event.offsetY).value });
  };
  canvas.ondblclick = () => focus.show(0, focus.count);
  canvas.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    focus.zoom(Math.exp(event.deltaY / 300), positionOf(event));
  };
  canvas.onkeydown = (event) => {
    const [at, step] = [focus.position ?? Math.floor(focus.start), event.shiftKey ? 50 : 1];
    if (event.key === "ArrowLeft" || event.key === "ArrowRight") {
      focus.choose({ position: at + (event.key === "ArrowLeft" ? -step : step) });
    } else if ("+=-".includes(event.key)) {
      focus.zoom(event.key === "-" ? 2 : 0.5, at);
    } else return;
    event.preventDefault();
  };
  return h("div", { className: "plot" }, canvas, cursor, tip, probe);
}
