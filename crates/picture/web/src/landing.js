// One step of a warp: its lanes, laid over the sectors or the banks that they ask for. It is drawn
// to the width that there is, and never scaled, so its numbers keep their size.

import { box, html, path, svg, upTo } from "./dom.js";
import { LANES, isActive, lanesOf } from "./trace.js";
import { VERBS, counted, doing, itemName } from "./words.js";

/** @import { Trace } from "./trace.js" */
/** @import { OnBanks, OnSectors, Step } from "./types.js" */
/** @typedef {{ parts: SVGElement[], ends: number[], height: number }} Memory */

/** Where the lanes' squares start and end, and where memory starts. */
const [LANES_TOP, LANES_BOTTOM, MEMORY_TOP] = [34, 52, 116];
/** The room that two digits need. */
const NUMBER_WIDTH = 17;

/** @type {Record<string, string>} */
const REASONS = {
  split: "Its lanes disagree, so it runs one side and then the other, each with some lanes off.",
  barrier: "No warp of the block goes on until all have arrived. The next phase starts there.",
  trap: "These threads end here, by a panic or a failed assertion.",
  run: "Any other lanes are off, but the instructions cost as much as with all 32.",
};

/** @type {(x: number, y: number, text: string | number, name?: string) => SVGElement} */
const label = (x, y, text, name = "") => svg("text", { x, y, class: name }, String(text));

/** @type {(trace: Trace, step: Step, lane: number, room: number) => (HTMLElement | SVGElement)[]} */
export function landing(trace, step, lane, room) {
  const [{ access }, lanes] = [step, lanesOf(step)];
  // There is no room at all while the view is hidden.
  const width = Math.max(192, Math.min(room, 832));
  const pitch = width / LANES.length;
  const landed = access && trace.data.landings[access.landing];
  const own = lanes.indexOf(lane);
  const parts = [label(0, 11, "lanes", "name"), ...laneRow(step, lane, pitch)];
  let [height, text, ownText] = [LANES_BOTTOM + 4, REASONS[step.kind], `Lane ${lane} takes part.`];
  if (access && landed) {
    const { elements } = trace.byLane(step, access);
    const names = elements.map((index) => (access.array === null ? "" : `[${index}]`));
    const memory = landed.on === "banks" ? onBanks(landed, own, pitch) : onSectors(landed, access.width, names, width);
    /** @type {(n: number) => string} */
    const wire = (n) => {
      const [from, to] = [(lanes[n] + 0.5) * pitch, memory.ends[n]];
      return `M${from} ${LANES_BOTTOM}C${from} 90 ${to} 80 ${to} ${MEMORY_TOP}`;
    };
    parts.push(path("wire", upTo(lanes.length).map(wire)), path("wire own", own < 0 ? [] : [wire(own)]));
    parts.push(...memory.parts);
    height = memory.height;
    text = (access.stray ? "This access is bad, and the simulator dropped it. A GPU might not. " : "") + landed.text;
    const [bank, word] = landed.lanes[own] ?? [];
    const element = itemName(trace.data, { array: access.array, index: elements[own] });
    ownText = `Lane ${lane} ${VERBS[step.kind]} ${element}${landed.on === "banks" ? `: word ${word}, in bank ${bank}` : ""}.`;
  }
  const heading = `The warp ${doing(trace.data, step)}, with ${counted(lanes.length, "lane")}`;
  return [
    html("h3", {}, heading),
    html("p", {}, html("b", {}, own < 0 ? `Lane ${lane} is off.` : ownText), " ", text),
    svg("svg", { width, height, role: "img", "aria-label": heading }, ...parts),
  ];
}

/** Every number if they fit. Otherwise every fourth, and `own`.
 * @type {(pitch: number, y: number, own: number) => SVGElement[]} */
function numbers(pitch, y, own) {
  const fits = pitch >= NUMBER_WIDTH;
  const shown = LANES.filter((n) => fits || n === own || (n % 4 === 0 && Math.abs(n - own) > 1));
  return shown.map((n) => label((n + 0.5) * pitch, y, n, n === own ? "own" : ""));
}

/** @type {(step: Step, own: number, pitch: number) => SVGElement[]} */
function laneRow(step, own, pitch) {
  const square = { y: LANES_TOP, width: pitch - 2, height: LANES_BOTTOM - LANES_TOP, rx: 2 };
  const squares = LANES.map((lane) => {
    const name = (isActive(step, lane) ? "on" : "off") + (lane === own ? " own" : "");
    return svg("rect", { ...square, x: lane * pitch + 1, class: name, "data-lane": lane });
  });
  return [...numbers(pitch, LANES_TOP - 6, own), ...squares];
}

/** @type {(landed: OnSectors, bytes: number, names: string[], width: number) => Memory} */
function onSectors({ count, lanes }, bytes, names, width) {
  const pitch = Math.min(width / 4, width / count);
  const byte = (pitch - 3) / 32;
  const lefts = lanes.map(([sector, from]) => sector * pitch + 1 + from * byte);
  const sectors = upTo(count).map((sector) => box(sector * pitch + 1, MEMORY_TOP, pitch - 3, 26));
  const wanted = lefts.map((left) => box(left + 0.5, MEMORY_TOP + 1, Math.max(1.5, bytes * byte - 1), 24));
  const room = 7 * Math.max(...names.map((name) => name.length)) + 8;
  const named = upTo(count).filter((n) => n % Math.ceil(room / pitch) === 0 && n * pitch + room <= width + 8);
  const parts = [
    path("sector", sectors),
    path("on", wanted),
    ...named.map((n) => label(n * pitch, MEMORY_TOP + 41, names[lanes.findIndex(([it]) => it === n)], "start")),
    label(0, MEMORY_TOP + 60, "sectors, and the bytes of each that are wanted", "name"),
  ];
  return { parts, ends: lefts.map((left) => left + (bytes * byte) / 2), height: MEMORY_TOP + 66 };
}

/** @type {(landed: OnBanks, own: number, pitch: number) => Memory} */
function onBanks({ lanes, words }, own, pitch) {
  const [ownBank, ownWord] = lanes[own] ?? [-2];
  const deepest = words.reduce((a, b) => (b[2] > a[2] ? b : a));
  const [turns, top] = [deepest[2] + 1, MEMORY_TOP + 22];
  const rise = Math.min(18, 192 / turns);
  /** @type {(word: number[]) => string} */
  const cell = ([bank, , turn]) => box(bank * pitch + 1, top + turn * rise, pitch - 2, rise - 1.5);
  // A queue that stands alone has room beside it for its words.
  const isAlone = turns > 1 && words.every(([bank]) => bank === deepest[0]);
  const every = Math.ceil(14 / rise);
  const isNamed = (/** @type {number[]} */ [, , turn]) =>
    turn === turns - 1 || (turn % every === 0 && turn + every < turns);
  const [x, side] = deepest[0] < 16 ? [(deepest[0] + 1) * pitch + 6, "start"] : [deepest[0] * pitch - 6, "end"];
  const named = isAlone ? words.filter(isNamed) : [];
  const bottom = top + turns * rise + 18;
  const parts = [
    path(
      "sector",
      LANES.map((bank) => box(bank * pitch + 1, MEMORY_TOP, pitch - 2, 18)),
    ),
    ...numbers(pitch, MEMORY_TOP + 13, ownBank),
    path("on", words.filter(([, , turn]) => !turn).map(cell)),
    path("late", words.filter(([, , turn]) => turn).map(cell)),
    path("own", words.filter(([, word]) => word === ownWord).map(cell)),
    ...named.map(([, word, turn]) => label(x, top + (turn + 0.5) * rise + 3, `turn ${turn + 1}: word ${word}`, side)),
    label(0, bottom, "banks, and the words that queue at each", "name"),
  ];
  return { parts, ends: lanes.map(([bank]) => (bank + 0.5) * pitch), height: bottom + 6 };
}
