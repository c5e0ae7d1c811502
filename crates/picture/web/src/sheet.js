// One panel's cells: where they are, and what is laid over them.

import { box, byId, path, svg } from "./dom.js";

/** @typedef {{ index: number, left: number, top: number, at: number[] }} Cell */

export class Sheet {
  /**
   * @param {string} id
   * @param {SheetData} layout
   */
  constructor(id, { cell, strips }) {
    this.element = byId(id, SVGSVGElement);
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
  }

  /** @param {MouseEvent} event */
  indexAt(event) {
    const frame = this.element.getBoundingClientRect();
    const [x, y] = [event.clientX - frame.left, event.clientY - frame.top];
    for (const { index, left, top } of this.cells.values()) {
      if (x >= left && x < left + this.side + 1 && y >= top && y < top + this.side + 1) return index;
    }
    return undefined;
  }

  /**
   * The nearest cell in a direction, even across a gap or in the next block.
   * @param {number} from
   * @param {number[]} direction
   */
  neighbour(from, [dx, dy]) {
    const start = this.cells.get(from);
    if (!start) return from;
    let [best, least] = [from, Infinity];
    for (const { index, left, top } of this.cells.values()) {
      const [x, y] = [left - start.left, top - start.top];
      const ahead = x * dx + y * dy;
      const distance = ahead + 100 * Math.abs(x * dy + y * dx);
      if (ahead > 0 && distance < least) [best, least] = [index, distance];
    }
    return best;
  }

  /** A cell's centre in the browser's window.
   * @param {number} index */
  centre(index) {
    const cell = this.cells.get(index);
    const frame = this.element.getBoundingClientRect();
    return cell && { x: frame.left + cell.left + this.side / 2, y: frame.top + cell.top + this.side / 2 };
  }

  /**
   * Fades the cells that are not `active`, and dots those that are written.
   * @param {Map<number, boolean>} [active] Whether each is written. Without it, nothing fades.
   */
  spotlight(active) {
    if (!active) return this.veil.replaceChildren();
    const cells = [...this.cells.values()];
    const faded = cells.filter(({ index }) => !active.has(index));
    const written = cells.filter(({ index }) => active.get(index));
    this.veil.replaceChildren(
      path(
        "veil",
        faded.map((cell) => this.square(cell, this.side + 1)),
      ),
      path(
        "written",
        written.map((cell) => this.square(cell, this.side / 3)),
      ),
    );
  }

  /** @param {{ chosen?: number, read?: number[], write?: number[] }} indices */
  mark({ chosen, read = [], write = [] }) {
    /** @type {(indices: number[]) => Cell[]} */
    const drawn = (indices) => [...new Set(indices)].flatMap((index) => this.cells.get(index) ?? []);
    const radius = Math.max(4, this.side * 0.36);
    const half = this.side / 2;
    /** @type {(cell: Cell) => string} */
    const disc = ({ left, top }) => `M${left + half - radius} ${top + half}a${radius} ${radius} 0 1 0 0 -.01z`;
    const alsoRead = new Set(read);
    this.marks.replaceChildren(
      path("read", drawn(read).map(disc)),
      path(
        "write",
        drawn(write).map((cell) => this.square(cell, radius * (alsoRead.has(cell.index) ? 1.3 : 2))),
      ),
      path(
        "chosen",
        drawn(chosen === undefined ? [] : [chosen]).map((cell) => this.square(cell, this.side + 3)),
      ),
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
