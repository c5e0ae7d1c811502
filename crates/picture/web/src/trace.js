// The recorded launch, and questions about it.

import { byId, upTo } from "./dom.js";

export const LANES = 32;

/** @type {Data} */
export const data = JSON.parse(byId("trace", HTMLScriptElement).text);
export const blockThreads = data.block[0] * data.block[1] * data.block[2];
/** Whether every step of every block was recorded. */
export const isWhole =
  data.blocks.length === data.grid[0] * data.grid[1] * data.grid[2] &&
  data.blocks.every(({ warps }) => warps.every(({ cut }) => !cut));

/** @type {(mask: number) => number[]} */
export const lanesOf = (mask) => upTo(LANES).filter((lane) => (mask >>> lane) & 1);

/** @type {Map<Step, Visit>} */
export const visits = new Map();

/**
 * A thread's pass is how often it has made the same access, from the same place in the source,
 * since the last barrier. Going by the source sees through a loop that the compiler unrolled.
 * @param {Step[]} steps
 * @param {number} block
 * @param {number} warp
 */
function addVisits(steps, block, warp) {
  /** @type {Map<string, Uint16Array>} */
  const counts = new Map();
  for (const step of steps) {
    const { access } = step;
    if (!access) continue;
    const key = [step.site, step.kind, step.phase, access.array].join();
    const count = counts.get(key) ?? new Uint16Array(LANES);
    counts.set(key, count);
    const lanes = lanesOf(step.lanes);
    let offset = access.first;
    const offsets = lanes.map((_, n) => (n ? (offset += access.gaps[n - 1] ?? access.gaps[0]) : offset));
    const passes = lanes.map((lane) => ++count[lane]);
    const firstThread = block * blockThreads + warp * LANES;
    visits.set(step, { block, firstThread, step, access, lanes, offsets, passes });
  }
}

data.blocks.forEach(({ warps }, block) => warps.forEach(({ steps }, warp) => addVisits(steps, block, warp)));

/**
 * Calls `each` for every element that a thread touches in the wanted visits, at this moment.
 * @param {Moment} moment
 * @param {(visit: Visit) => boolean} isWanted
 * @param {(thread: number, index: number, visit: Visit) => void} each
 */
export function forContacts({ pass, phase }, isWanted, each) {
  for (const visit of visits.values()) {
    if ((phase && visit.step.phase !== phase - 1) || !isWanted(visit)) continue;
    const { array, width } = visit.access;
    const bytes = array === null ? 0 : data.arrays[array].elementBytes;
    visit.offsets.forEach((offset, n) => {
      if (pass && visit.passes[n] !== pass) return;
      const first = bytes ? Math.floor(offset / bytes) : offset;
      const count = bytes ? Math.ceil(width / bytes) : 1;
      for (let k = 0; k < count; k++) each(visit.firstThread + visit.lanes[n], first + k, visit);
    });
  }
}

/** Whether a visit is to what is on show, where each block has an array of its own.
 * @type {(visit: Visit, block: number) => boolean} */
export const isOnShow = ({ access, block: own }, block) =>
  access.array === null || !data.arrays[access.array].perBlock || own === block;

/**
 * What a thread touches, or who touches an element.
 * @param {Target} target
 * @param {Moment} moment
 * @param {number} block The block whose shared memory is on show.
 */
export function contactsOf({ array, index: wanted }, moment, block) {
  /** @type {Contact[]} */
  const contacts = [];
  /** @type {(visit: Visit) => boolean} */
  const isWanted = (visit) =>
    array === null
      ? wanted >= visit.firstThread && wanted < visit.firstThread + LANES
      : visit.access.array === array && isOnShow(visit, block);
  forContacts(moment, isWanted, (thread, index, visit) => {
    if ((array === null ? thread : index) === wanted) contacts.push({ thread, index, visit });
  });
  return contacts;
}

/** The phases there are, and the passes in this one.
 * @type {(phase: number) => Moment} */
export function lastMoment(phase) {
  const last = { pass: 0, phase: 0 };
  for (const { step, passes } of visits.values()) {
    last.phase = Math.max(last.phase, step.phase + 1);
    if (!phase || step.phase === phase - 1) last.pass = Math.max(last.pass, ...passes);
  }
  return last;
}

/** @param {number} thread */
export function locate(thread) {
  const inBlock = thread % blockThreads;
  const [width, height] = data.block;
  const index = [inBlock % width, Math.floor(inBlock / width) % height, Math.floor(inBlock / width / height)];
  return { block: Math.floor(thread / blockThreads), index, warp: Math.floor(inBlock / LANES), lane: inBlock % LANES };
}
