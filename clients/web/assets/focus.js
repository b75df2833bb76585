// What the views of one report agree on: the chosen instruction and value, and the stretch that the plots show.

/** The fewest instructions that the plots zoom in to. */
const NARROWEST = 20;

export class Focus {
  /** @type {number | undefined} */
  position;
  /** @type {string | undefined} */
  value;
  /** @type {(() => void)[]} */
  #watchers = [];

  /** @param {number} count The instructions of the function. */
  constructor(count) {
    this.count = Math.max(count, 1);
    this.start = 0;
    this.end = this.count;
  }

  /** @param {() => void} watcher Called on every change. */
  watch(watcher) {
    this.#watchers.push(watcher);
  }

  /** @param {{ position?: number, value?: string }} choice */
  choose({ position = this.position, value = this.value }) {
    this.position = position === undefined ? undefined : Math.min(Math.max(position, 0), this.count - 1);
    this.value = value;
    const width = this.end - this.start;
    const isHidden = position !== undefined && (position < this.start || position >= this.end);
    this.show(isHidden ? position - width / 2 : this.start, width);
  }

  /**
   * @param {number} start
   * @param {number} width
   */
  show(start, width) {
    const shown = Math.min(Math.max(width, NARROWEST), this.count);
    this.start = Math.min(Math.max(start, 0), this.count - shown);
    this.end = this.start + shown;
    for (const watcher of this.#watchers) watcher();
  }

  /**
   * @param {number} factor Below 1 zooms in.
   * @param {number} around The position that stays in place.
   */
  zoom(factor, around) {
    this.show(around - (around - this.start) * factor, (this.end - this.start) * factor);
  }
}
