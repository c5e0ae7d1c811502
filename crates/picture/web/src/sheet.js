// One panel's cells: where they are, and what is laid over them.

import { best, box, find, html, path, svg } from "./dom.js";

/** @import { SheetData } from "./types.js" */
/** @typedef {{ index: number, left: number, top: number, at: number[] }} Cell */

export class Sheet {
  /**
   * @param {Element} root
   * @param {string} name
   * @param {SheetData} layout
   */
  constructor(root, name, { cell, strips }) {
    this.figure = find(root, `[data-sheet="${name}"]`, HTMLElement);
    /** Scrolls sideways, if the cells are wider than the page. */
    this.pane = find(this.figure, ".pane", HTMLElement);
    this.element = find(this.pane, "svg", SVGSVGElement);
    const { width, height } = this.element.viewBox.baseVal;
    /** Before `zoom`, as are the cells. */
    this.size = { width, height };
    this.zoom = 1;
    this.side = cell - 1;
    /** @type {Map<number, Cell>} */
    this.cells = new Map();
    for (const { index: first, step, count, left, top, at } of strips) {
      for (let n = 0; n < count; n++) {
        const index = first + n * step;
        this.cells.set(index, { index, left: left + n * cell, top, at: [at[0] + n, at[1], at[2]] });
      }
    }
    this.veil = this.element.appendChild(svg("g", {}));
    this.marks = this.element.appendChild(svg("g", {}));
    /** Where the keyboard is. It is HTML, since only that scrolls into view with a margin. */
    this.cursor = this.pane.appendChild(html("div", { class: "cursor" }));
    /** @type {Cell | undefined} */
    this.here = this.cells.values().next().value;
  }

  /** @param {number} zoom */
  scale(zoom) {
    this.zoom = zoom;
    this.figure.style.setProperty("--zoom", String(zoom));
    this.figure.style.setProperty("--width", `${this.size.width * zoom}px`);
    this.moveCursor(this.here?.index);
  }

  /** @param {number | undefined} index */
  moveCursor(index) {
    this.here = (index === undefined ? undefined : this.cells.get(index)) ?? this.here;
    if (!this.here) return;
    const [left, top, width] = [this.here.left, this.here.top, this.side].map((it) => `${it * this.zoom}px`);
    Object.assign(this.cursor.style, { left, top, width, height: width });
  }

  /** Scrolls the pane to the cursor, and nothing else. */
  panToCursor() {
    const { pane, cursor } = this;
    const left = cursor.offsetLeft - pane.scrollLeft;
    if (left >= 0 && left + cursor.offsetWidth <= pane.clientWidth) return;
    pane.scrollLeft = cursor.offsetLeft - pane.clientWidth / 2;
  }

  /** @param {MouseEvent} event */
  indexAt(event) {
    const frame = this.element.getBoundingClientRect();
    const [x, y] = [(event.clientX - frame.left) / this.zoom, (event.clientY - frame.top) / this.zoom];
    for (const { index, left, top } of this.cells.values()) {
      if (x >= left && x < left + this.side + 1 && y >= top && y < top + this.side + 1) return index;
    }
    return undefined;
  }

  /**
   * The cell nearest to the cursor in a direction, even across a gap or in the next block.
   * @param {number[]} direction
   * @param {(index: number) => boolean} isOpen
   */
  neighbour([dx, dy], isOpen) {
    const start = this.here;
    if (!start) return undefined;
    /** @type {(cell: Cell) => number} */
    const ahead = ({ left, top }) => (left - start.left) * dx + (top - start.top) * dy;
    /** @type {(cell: Cell) => number} */
    const aside = ({ left, top }) => Math.abs((left - start.left) * dy + (top - start.top) * dx);
    const open = [...this.cells.values()].filter((cell) => ahead(cell) > 0 && isOpen(cell.index));
    return (best(open, (cell) => -ahead(cell) - 100 * aside(cell)) ?? start).index;
  }

  /** A cell's centre in the browser's window, unless it is left out or scrolled out of the pane.
   * @param {number} index */
  centre(index) {
    const cell = this.cells.get(index);
    if (!cell) return undefined;
    const [frame, pane] = [this.element.getBoundingClientRect(), this.pane.getBoundingClientRect()];
    const x = frame.left + (cell.left + this.side / 2) * this.zoom;
    return x < pane.left || x > pane.right ? undefined : { x, y: frame.top + (cell.top + this.side / 2) * this.zoom };
  }

  /**
   * Fades the cells that are not `active`, and dots those that are written.
   * @param {Map<number, boolean>} [active] Whether each is written. Without it, nothing fades.
   */
  spotlight(active) {
    if (!active) return this.veil.replaceChildren();
    const cells = [...this.cells.values()];
    const faded = cells.filter(({ index }) => !active.has(index)).map((cell) => this.square(cell, this.side + 1));
    const written = cells.filter(({ index }) => active.get(index)).map((cell) => this.square(cell, this.side / 3));
    this.veil.replaceChildren(path("veil", faded), path("written", written));
  }

  /** @param {{ chosen?: number, read?: number[], write?: number[] }} indices */
  mark({ chosen, read = [], write = [] }) {
    /** @type {(indices: number[]) => Cell[]} */
    const drawn = (indices) => [...new Set(indices)].flatMap((index) => this.cells.get(index) ?? []);
    const radius = Math.max(3.5, this.side * 0.28);
    const half = this.side / 2;
    /** @type {(cell: Cell) => string} */
    const disc = ({ left, top }) => `M${left + half - radius} ${top + half}a${radius} ${radius} 0 1 0 0 -.01z`;
    const alsoRead = new Set(read);
    const written = drawn(write).map((cell) => this.square(cell, radius * (alsoRead.has(cell.index) ? 1.2 : 2)));
    const frame = drawn(chosen === undefined ? [] : [chosen]).map((cell) => this.square(cell, this.side + 3));
    this.marks.replaceChildren(
      path("halo", frame),
      path("chosen", frame),
      path("read", drawn(read).map(disc)),
      path("write", written),
    );
  }

  /**
   * @param {Cell} cell
   * @param {number} side
   */
  square({ left, top }, side) {
    const inset = (this.side - side) / 2;
    return box(left + inset, top + inset, side);
  }
}
