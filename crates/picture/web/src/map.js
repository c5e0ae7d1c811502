// The grid, the threads and the arrays together.

import { arranged } from "./arrange.js";
import { find, svg } from "./dom.js";
import { Sheet } from "./sheet.js";

/** @import { Trace } from "./trace.js" */
/** @import { Choice, Contact } from "./types.js" */

/** More lines than this would hide the cells. */
const MOST_LINKS = 16;
/** About what the section's heading and the readout take of the screen's height. */
const [HEADING, READOUT] = [100, 130];

export class LaunchMap {
  /** The moment and the block that are drawn, which are costly to draw again. */
  #staged = "";
  /** @type {(Contact & { isNow: boolean })[]} */
  #joined = [];

  /**
   * @param {HTMLElement} root
   * @param {Trace} trace
   */
  constructor(root, trace) {
    this.trace = trace;
    this.element = find(root, ".map", HTMLElement);
    this.links = find(root, ".links", SVGSVGElement);
    this.layers = [...root.querySelectorAll("[data-block]")];
    this.grid = new Sheet(root, "grid", trace.data.gridSheet);
    this.threads = new Sheet(root, "threads", trace.data.threadSheet);
    this.arrays = trace.data.arrays.map(({ sheet }, number) => new Sheet(root, `array-${number}`, sheet));
    this.sheets = [this.grid, this.threads, ...this.arrays];
    this.element.addEventListener("scroll", () => this.drawLinks(), { capture: true, passive: true });
  }

  /** @type {(who: { block: number, thread: number }) => number} */
  cellOf = ({ block, thread }) => this.trace.data.blocks[block].firstCell + thread;

  /** @param {number} width */
  fit(width) {
    const [grid, threads, ...arrays] = this.sheets.map(({ size }) => size);
    const height = innerHeight - HEADING - READOUT;
    const left = innerHeight - READOUT - (this.element.getBoundingClientRect().top + scrollY);
    // Under many banners there is no hope of the first screen.
    const unscrolled = left > height / 2 ? left : height;
    const layout = arranged([grid, threads], arrays, { width, height, unscrolled });
    this.element.style.setProperty("--launch-width", `${Math.ceil(layout.launchWidth)}px`);
    this.sheets.forEach((sheet, n) => sheet.scale(n < 2 ? layout.launchZoom : layout.arraysZoom));
  }

  /**
   * Marks the block, the thread and its elements, and a chosen element's other threads.
   * @param {Choice} choice
   * @param {Contact[]} ofThread
   * @param {Contact[]} ofElement
   */
  show(choice, ofThread, ofElement) {
    const { block, thread, step, element } = choice;
    this.#stage(choice);
    /** @type {(contacts: Contact[], cell: (contact: Contact) => number) => { read: number[], write: number[] }} */
    const marks = (contacts, cell) => ({
      read: contacts.filter(({ kind }) => kind === "read").map(cell),
      write: contacts.filter(({ kind }) => kind !== "read").map(cell),
    });
    const hasBlock = thread !== null || (element && this.trace.data.arrays[element.array].perBlock);
    this.grid.mark({ chosen: hasBlock ? this.trace.data.blocks[block].linear : undefined });
    const chosen = thread === null ? undefined : this.cellOf({ block, thread });
    this.threads.mark({ chosen, ...marks(ofElement, this.cellOf) });
    this.arrays.forEach((sheet, array) => {
      const own = ofThread.filter((contact) => contact.array === array);
      sheet.mark({ chosen: element?.array === array ? element.index : undefined, ...marks(own, (it) => it.index) });
    });

    /** @type {(contact: Contact) => boolean} */
    const isNow = (it) => it.step === step && it.thread === thread && it.block === block;
    const all = [...ofThread, ...ofElement].map((contact) => ({ ...contact, isNow: isNow(contact) }));
    const pairs = Map.groupBy(all, (it) => [it.block, it.thread, it.array, it.index].join());
    const distinct = [...pairs.values()].map((same) => same.find((it) => it.isNow) ?? same[0]);
    this.#joined = distinct.length <= MOST_LINKS ? distinct : distinct.filter((it) => it.isNow);
    this.drawLinks();
  }

  /**
   * Puts each panel's cursor on its part of the choice, and scrolls the panel there.
   * @param {Choice} choice
   * @param {Contact[]} ofThread
   */
  follow({ block, thread, step, element }, ofThread) {
    this.grid.moveCursor(this.trace.data.blocks[block].linear);
    if (thread !== null) this.threads.moveCursor(this.cellOf({ block, thread }));
    const items = [element, ...ofThread.filter((it) => it.step === step), ...ofThread];
    this.arrays.forEach((sheet, array) => sheet.moveCursor(items.find((it) => it?.array === array)?.index));
    this.sheets.forEach((sheet) => sheet.panToCursor());
  }

  drawLinks() {
    const frame = this.links.getBoundingClientRect();
    const lines = this.#joined.flatMap((contact) => {
      const start = this.threads.centre(this.cellOf(contact));
      const end = contact.array === null ? undefined : this.arrays[contact.array].centre(contact.index);
      if (!start || !end) return [];
      const [dx, dy] = [end.x - start.x, end.y - start.y];
      const bend = `${dx / 2} ${dy / 2 + Math.abs(dx) / 10}`;
      const d = `M${start.x - frame.left} ${start.y - frame.top}q${bend} ${dx} ${dy}`;
      return [svg("path", { d, class: `${contact.kind === "read" ? "reading" : ""} ${contact.isNow ? "now" : ""}` })];
    });
    this.links.replaceChildren(...lines);
  }

  /** Shows this block's shared memory, and fades what has no part in this moment.
   * @param {Choice} choice */
  #stage(choice) {
    const { block, pass, phase } = choice;
    const stage = [block, pass, phase].join();
    if (stage === this.#staged) return;
    this.#staged = stage;
    for (const layer of this.layers) {
      layer.setAttribute("display", layer.getAttribute("data-block") === String(block) ? "inline" : "none");
    }
    const sheets = [this.threads, ...this.arrays];
    if (!pass && !phase) return sheets.forEach((sheet) => sheet.spotlight());
    /** @type {Map<number, boolean>[]} */
    const active = sheets.map(() => new Map());
    this.trace.forContacts(choice, {}, (contact) => {
      const { array, index, kind } = contact;
      active[0].set(this.cellOf(contact), false);
      if (array === null || (this.trace.data.arrays[array].perBlock && contact.block !== block)) return;
      active[array + 1].set(index, active[array + 1].get(index) || kind !== "read");
    });
    sheets.forEach((sheet, number) => sheet.spotlight(active[number]));
  }
}
