// The grid, the threads and the arrays together.

import { byId, svg } from "./dom.js";
import { Sheet } from "./sheet.js";
import { data, forContacts, isOnShow } from "./trace.js";

/** More lines than this would hide the cells. */
const MOST_LINKS = 16;

const gridSheet = new Sheet("grid", data.gridSheet);
const threadSheet = new Sheet("threads", data.threadSheet);
const arraySheets = data.arrays.map(({ sheet }, number) => new Sheet(`array-${number}`, sheet));

/** @type {(array: number | null) => Sheet} */
export const sheetOf = (array) => (array === null ? threadSheet : arraySheets[array]);

/**
 * Shows this block's shared memory, and fades what has no part in this moment.
 * @param {Moment} moment
 * @param {number} block
 */
export function showMoment(moment, block) {
  gridSheet.mark({ chosen: data.blocks[block].linear });
  for (const layer of document.querySelectorAll("[data-block]")) {
    layer.setAttribute("display", layer.getAttribute("data-block") === String(block) ? "inline" : "none");
  }
  const sheets = [threadSheet, ...arraySheets];
  if (!moment.pass && !moment.phase) return sheets.forEach((sheet) => sheet.spotlight());
  /** @type {Map<number, boolean>[]} */
  const active = sheets.map(() => new Map());
  forContacts(
    moment,
    () => true,
    (thread, index, visit) => {
      active[0].set(thread, false);
      if (visit.access.array === null || !isOnShow(visit, block)) return;
      const elements = active[visit.access.array + 1];
      elements.set(index, elements.get(index) || visit.step.kind !== "read");
    },
  );
  sheets.forEach((sheet, number) => sheet.spotlight(active[number]));
}

/**
 * Marks a thread and its elements, or an element and its threads, and joins them with lines.
 * @param {Target} target
 * @param {Contact[]} contacts
 */
export function showContacts(target, contacts) {
  const ends = contacts
    .filter(({ visit }) => visit.access.array !== null)
    .map(({ thread, index, visit }) => ({
      ...(target.array === null ? { array: visit.access.array, index } : { array: null, index: thread }),
      reads: visit.step.kind === "read",
    }));
  for (const array of [null, ...data.arrays.keys()]) {
    /** @type {(reads: boolean) => number[]} */
    const those = (reads) => ends.filter((end) => end.array === array && end.reads === reads).map((end) => end.index);
    const chosen = array === target.array ? target.index : undefined;
    sheetOf(array).mark({ chosen, read: those(true), write: those(false) });
  }
  const distinct = [...new Map(ends.map((end) => [`${end.array} ${end.index}`, end])).values()];
  drawLinks(target, distinct.length <= MOST_LINKS ? distinct : []);
}

/**
 * @param {Target} from
 * @param {(Target & { reads: boolean })[]} ends
 */
function drawLinks(from, ends) {
  const links = byId("links", SVGSVGElement);
  const frame = links.getBoundingClientRect();
  const start = sheetOf(from.array).centre(from.index);
  const lines = ends.flatMap(({ array, index, reads }) => {
    const end = sheetOf(array).centre(index);
    if (!start || !end) return [];
    const [dx, dy] = [end.x - start.x, end.y - start.y];
    const bend = `${dx / 2} ${dy / 2 + Math.abs(dx) / 8}`;
    const d = `M${start.x - frame.left} ${start.y - frame.top}q${bend} ${dx} ${dy}`;
    return [svg("path", { d, class: reads ? "reading" : "writing" })];
  });
  links.replaceChildren(...lines);
}
