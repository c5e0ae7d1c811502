// Fits the panels to the screen, so that both ends of a line are in sight wherever that can be.

import { best } from "./dom.js";

/** @typedef {{ width: number, height: number }} Size */

const ZOOMS = [0.8, 0.85, 0.9, 0.95, 1, 1.1, 1.2, 1.3, 1.4, 1.5];
/** Cells so small are worth it only where they bring every panel into sight, in one row. */
const [SMALL_ZOOMS, SMALL_COST] = [[0.6, 0.65, 0.7, 0.75], 2];
/** In pixels, as map.css has them: between figures, a figure's least width, and about its caption. */
const [GAP, NARROWEST, CAPTION] = [20, 190, 58];
/** The room beside a sheet for labels that keep their size. */
const MARGIN = 12;

/**
 * The room that sheets take at this zoom, in rows of at most `width`.
 * @type {(sheets: Size[], zoom: number, width: number) => Size}
 */
function flowed(sheets, zoom, width) {
  let [left, top, all] = [0, 0, { width: 0, height: 0 }];
  for (const sheet of sheets) {
    const own = Math.max(NARROWEST, sheet.width * zoom + MARGIN);
    if (left && left + own > width) [left, top] = [0, all.height];
    all = { width: Math.max(all.width, left + own), height: Math.max(all.height, top + CAPTION + sheet.height * zoom) };
    left += own + GAP;
  }
  return all;
}

/**
 * The largest cells at which all fits in `room`, or else the least that sticks out.
 * @param {Size[]} launch The grid and the threads.
 * @param {Size[]} arrays
 * @param {Size & { unscrolled: number }} room Its height on the first screen too.
 */
export function arranged(launch, arrays, room) {
  /** @type {(launchZoom: number, arraysZoom: number, across: number, isBeside: boolean) => Layout} */
  const layout = (launchZoom, arraysZoom, across, isBeside) => {
    const first = flowed(launch, launchZoom, across);
    const left = isBeside ? room.width - first.width - 2 * GAP : room.width;
    const second = flowed(arrays, arraysZoom, left);
    const height = isBeside ? Math.max(first.height, second.height) : first.height + second.height;
    const tooWide = Math.max(0, first.width - room.width) + Math.max(0, second.width - left);
    const size = 2 * Math.min(launchZoom, arraysZoom) + (launchZoom + arraysZoom) / 2;
    const tooHigh = Math.max(0, height - room.height) / 120 + Math.max(0, height - room.unscrolled) / 130;
    const merit = size + Number(isBeside) / 2 - tooHigh - tooWide;
    const fitsInRow = isBeside && height <= room.height && flowed(arrays, arraysZoom, Infinity).width <= left;
    return { launchZoom, arraysZoom, launchWidth: isBeside ? first.width : room.width, fitsInRow, merit };
  };
  const layouts = ZOOMS.flatMap((launchZoom) =>
    ZOOMS.flatMap((arraysZoom) => [
      layout(launchZoom, arraysZoom, 0, true),
      layout(launchZoom, arraysZoom, room.width, true),
      layout(launchZoom, arraysZoom, room.width, false),
    ]),
  );
  const small = SMALL_ZOOMS.map((zoom) => layout(zoom, zoom, 0, true)).filter(({ fitsInRow }) => fitsInRow);
  return best([...layouts, ...small], (it) => it.merit - (small.includes(it) ? SMALL_COST : 0)) ?? layouts[0];
}

/** @typedef {{ launchZoom: number, arraysZoom: number, launchWidth: number, fitsInRow: boolean, merit: number }} Layout */
