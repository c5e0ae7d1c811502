// One step of a warp: its lanes, laid over the sectors or the banks that they ask for.

import { box, byId, html, path, svg, upTo } from "./dom.js";
import { LANES, data, lanesOf, visits } from "./trace.js";
import { VERBS, arrayName, counted, grouped } from "./words.js";

const SECTOR = 32;
const WORD = 4;
/** The width of a lane and of a bank, the margin for names, and where memory is drawn. */
const PITCH = 20;
const LEFT = 46;
const MEMORY_TOP = 96;

/** @typedef {{ text: string, parts: SVGElement[], height: number }} Explained */

/** @param {Step} step */
export function showAccess(step) {
  const visit = visits.get(step);
  const lanes = lanesOf(step.lanes);
  const { text, parts, height } = visit ? explainVisit(visit) : explainControl(step, lanes.length);
  const what = visit ? `${VERBS[step.kind]} ${arrayName(visit.access.array)}` : VERBS[step.kind];
  const frame = { viewBox: `0 0 ${LEFT + LANES * PITCH} ${height}`, role: "img", "aria-label": text };
  byId("access", HTMLElement).replaceChildren(
    html("h3", {}, `The warp ${what}, with ${counted(lanes.length, "lane")}`),
    html("p", {}, text),
    svg("svg", frame, ...laneRow(lanes), ...parts),
  );
}

/** @type {(x: number, y: number, text: string | number, name?: string) => SVGElement} */
const label = (x, y, text, name = "") => svg("text", { x, y, class: name }, String(text));

/** @type {(column: number) => number} */
const middleOf = (column) => LEFT + (column + 0.5) * PITCH - 1;

/** @type {(lane: number, x: number) => string} */
const wire = (lane, x) => `M${middleOf(lane)} 18C${middleOf(lane)} 60 ${x} 54 ${x} ${MEMORY_TOP}`;

/** @param {number[]} lanes */
function laneRow(lanes) {
  /** @type {(lane: number) => string} */
  const square = (lane) => box(LEFT + lane * PITCH, 0, PITCH - 2);
  return [
    label(0, 13, "lane", "name"),
    path("off", upTo(LANES).map(square)),
    path("on", lanes.map(square)),
    ...upTo(LANES).map((lane) => label(middleOf(lane), 13, lane, lanes.includes(lane) ? "inside" : "")),
  ];
}

/** @type {(step: Step, active: number) => Explained} */
function explainControl({ kind }, active) {
  const reasons = {
    split: "Its lanes disagree, so it runs one side and then the other, each with some lanes off.",
    barrier: "No warp of the block goes on until all have arrived. The next phase starts there.",
    trap: "These threads end here, by a panic or a failed assertion.",
    run:
      active < LANES
        ? "The other lanes are off, but the instructions cost as much as with all 32."
        : "Every lane is at work.",
  };
  return { text: reasons[/** @type {keyof reasons} */ (kind)], parts: [], height: 24 };
}

/** @type {(visit: Visit) => Explained} */
function explainVisit(visit) {
  const array = visit.access.array === null ? undefined : data.arrays[visit.access.array];
  const addresses = visit.offsets.map((offset) => offset + (array?.alignment ?? 0));
  const explained = array?.banked ? overBanks(visit, addresses) : overSectors(visit, addresses, array?.alignment ?? 0);
  const dropped = "This access is bad, and the simulator dropped it. A GPU might not. ";
  return { ...explained, text: (visit.access.stray ? dropped : "") + explained.text };
}

/** @type {(visit: Visit, addresses: number[], alignment: number) => Explained} */
function overSectors({ access, lanes }, addresses, alignment) {
  const sectors = [...new Set(addresses.map((address) => Math.floor(address / SECTOR)))].sort((a, b) => a - b);
  const pitch = Math.min(8 * PITCH, (LANES * PITCH) / sectors.length);
  const scale = (pitch - 4) / SECTOR;
  /** @type {(address: number) => number} */
  const xOf = (address) => {
    const sector = Math.floor(address / SECTOR);
    return LEFT + sectors.indexOf(sector) * pitch + (address - sector * SECTOR) * scale;
  };
  const used = [...new Set(addresses)];
  const width = access.width * scale;
  const labelled = sectors.filter((_, n) => n % Math.ceil(64 / pitch) === 0);
  const parts = [
    path(
      "wire",
      lanes.map((lane, n) => wire(lane, xOf(addresses[n]) + width / 2)),
    ),
    path(
      "sector",
      sectors.map((sector) => box(xOf(sector * SECTOR), MEMORY_TOP, pitch - 4, 26)),
    ),
    path(
      "on",
      used.map((address) => box(xOf(address) + 0.5, MEMORY_TOP + 1, Math.max(1.5, width - 1), 24)),
    ),
    label(0, MEMORY_TOP + 17, "sector", "name"),
    label(0, MEMORY_TOP + 42, "byte", "name"),
    ...labelled.map((sector) =>
      label(xOf(sector * SECTOR), MEMORY_TOP + 42, grouped(sector * SECTOR - alignment), "name"),
    ),
  ];
  const [wanted, moved] = [used.length * access.width, access.cost * SECTOR];
  const text =
    `Global memory moves in sectors of 32 bytes. This takes ${counted(access.cost, "sector")}: ` +
    `${grouped(moved)} bytes moved for ${grouped(wanted)} wanted, so ${Math.round((100 * wanted) / moved)}% is used.`;
  return { text, parts, height: MEMORY_TOP + 48 };
}

/** @type {(visit: Visit, addresses: number[]) => Explained} */
function overBanks({ access, lanes }, addresses) {
  /** @type {(word: number) => number} */
  const bankOf = (word) => ((word % LANES) + LANES) % LANES;
  const firstWords = addresses.map((address) => Math.floor(address / WORD));
  const words = new Set(firstWords.flatMap((word) => upTo(Math.ceil(access.width / WORD)).map((n) => word + n)));
  const stacks = [...Map.groupBy(words, bankOf)];
  const deepest = Math.max(...stacks.map(([, stack]) => stack.length));
  const rise = Math.min(PITCH, 200 / deepest);
  /** @type {(isLate: boolean) => string[]} */
  const cells = (isLate) =>
    stacks.flatMap(([bank, stack]) =>
      upTo(stack.length)
        .filter((turn) => (turn > 0 && access.cost > 0) === isLate)
        .map((turn) => box(LEFT + bank * PITCH, MEMORY_TOP + 20 + turn * rise, PITCH - 2, rise - 1.5)),
    );
  const parts = [
    path(
      "wire",
      lanes.map((lane, n) => wire(lane, middleOf(bankOf(firstWords[n])))),
    ),
    path(
      "sector",
      upTo(LANES).map((bank) => box(LEFT + bank * PITCH, MEMORY_TOP, PITCH - 2, 16)),
    ),
    ...upTo(LANES).map((bank) => label(middleOf(bank), MEMORY_TOP + 12, bank)),
    label(0, MEMORY_TOP + 12, "bank", "name"),
    label(0, MEMORY_TOP + 33, "words", "name"),
    path("on", cells(false)),
    path("late", cells(true)),
  ];
  const verdict = access.cost
    ? `One is asked for ${deepest}, and the warp waits: ${counted(access.cost, "conflict")}.`
    : "No conflicts here.";
  const text = `Shared memory has 32 banks, and each serves one word at a time. ${verdict}`;
  return { text, parts, height: MEMORY_TOP + 24 + Math.max(PITCH, deepest * rise) };
}
