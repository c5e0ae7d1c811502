// How the pointer, a finger and the keyboard choose a cell of the map.

import { find, numberAt } from "./dom.js";

/** @import { LaunchMap } from "./map.js" */
/** @import { Sheet } from "./sheet.js" */
/** @import { Choice, Chooser } from "./types.js" */

/** @type {Record<string, number[] | undefined>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1], Enter: [0, 0] };

/** @type {(root: HTMLElement, map: LaunchMap, chooser: Chooser) => void} */
export function wireMap(root, map, { keep, preview }) {
  const { blocks, openings } = map.trace.data;
  const dock = find(root, ".dock", HTMLElement);
  /** The panel in which the buttons for a finger move. */
  let lastUsed = map.threads;

  /** What a cell stands for. A block outside the window stands for nothing.
   * @type {(sheet: Sheet, index: number | undefined) => Partial<Choice> | undefined} */
  function meaning(sheet, index) {
    if (index === undefined) return undefined;
    if (sheet === map.grid) {
      const block = blocks.findIndex(({ linear }) => linear === index);
      return block < 0 ? undefined : { element: null, block };
    }
    if (sheet !== map.threads) return { element: { array: map.arrays.indexOf(sheet), index } };
    const block = blocks.findLastIndex(({ firstCell }) => firstCell <= index);
    return { element: null, block, thread: index - blocks[block].firstCell };
  }

  /** Scrolls until the cursor is on the screen, and clear of the readout.
   * @type {(sheet: Sheet, block?: ScrollLogicalPosition) => void} */
  function reveal({ cursor }, block = "nearest") {
    cursor.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    // A scroll margin would not do, since it does not reach past the pane.
    const covered = cursor.getBoundingClientRect().bottom + 16 - dock.getBoundingClientRect().top;
    if (covered > 0) scrollBy({ top: covered, behavior: "instant" });
  }

  /** @type {(sheet: Sheet, index: number | undefined) => void} */
  function choose(sheet, index) {
    const change = meaning(sheet, index);
    if (!change) return;
    lastUsed = sheet;
    keep(change);
  }

  /** @type {(sheet: Sheet, direction: number[]) => void} */
  function move(sheet, direction) {
    const next = sheet.neighbour(direction, (index) => sheet !== map.grid || meaning(sheet, index) !== undefined);
    choose(sheet, next);
    reveal(sheet);
  }

  for (const sheet of map.sheets) {
    const { element } = sheet;
    /** @type {number | undefined} */
    let pointedAt;
    /** @type {(index?: number) => void} */
    const point = (index) => void (index === pointedAt || preview(meaning(sheet, (pointedAt = index))));
    element.addEventListener("pointermove", (event) => event.pointerType === "touch" || point(sheet.indexAt(event)));
    element.addEventListener("pointerleave", () => point());
    element.addEventListener("click", (event) => {
      choose(sheet, sheet.indexAt(event));
      if (dock.classList.contains("touched") && lastUsed === sheet) reveal(sheet);
    });
    element.addEventListener("keyup", ({ key }) => key === "Tab" && reveal(sheet));
    element.addEventListener("keydown", (event) => {
      const direction = DIRECTIONS[event.key];
      if (!direction || event.altKey || event.metaKey) return;
      event.preventDefault();
      move(sheet, direction);
    });
  }

  // A cell can be smaller than a fingertip, so a finger gets the arrow keys as buttons.
  map.element.addEventListener("pointerdown", ({ pointerType }) => {
    if (pointerType === "touch") dock.classList.add("touched");
  });
  for (const button of root.querySelectorAll("[data-key]")) {
    button.addEventListener("click", () => move(lastUsed, DIRECTIONS[button.getAttribute("data-key") ?? ""] ?? [0, 0]));
  }

  root.querySelector(".banners")?.addEventListener("click", (event) => {
    const opening = openings[numberAt(event, "opening") ?? -1];
    if (!opening) return;
    keep({ ...opening, pass: 0, phase: 0 });
    lastUsed = opening.element ? map.arrays[opening.element.array] : map.threads;
    lastUsed.element.focus({ preventScroll: true });
    reveal(lastUsed, "center");
  });
}
