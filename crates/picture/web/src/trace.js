// The recorded launch, and questions about it. It only looks up what the data holds.

import { upTo } from "./dom.js";

/** @import { Access, Choice, Contact, Data, Item, Moment, Packed, Step } from "./types.js" */

export const LANES = upTo(32);

/** @type {(step: Step, lane: number) => boolean} */
export const isActive = (step, lane) => ((step.lanes >>> lane) & 1) === 1;

/** @type {(step: Step) => number[]} */
export const lanesOf = (step) => LANES.filter((lane) => isActive(step, lane));

/** @type {(step: Step, moment: Moment) => boolean} */
export const isInPhase = (step, { phase }) => !phase || step.phase === phase - 1;

/** @type {(packed: Packed, lanes: number[]) => number[]} */
function unpacked(packed, lanes) {
  let value = 0;
  return lanes.map((_, n) => (value += packed[Math.min(n, packed.length - 1)]));
}

export class Trace {
  /** @type {Map<Step, { lanes: number[], offsets: number[], elements: number[], passes: number[] }>} */
  #unpacked = new Map();

  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    /** Each warp's threads, by lane. */
    this.warps = [...Map.groupBy(data.threads.keys(), (thread) => data.threads[thread].warp).values()];
  }

  /** @type {(block: number, thread: number) => Data["blocks"][0]["warps"][0]} */
  warpOf = (block, thread) => this.data.blocks[block].warps[this.data.threads[thread].warp];

  /** @type {(choice: Choice) => Step | undefined} */
  stepOf = ({ block, thread, step }) =>
    thread === null || step === null ? undefined : this.warpOf(block, thread).steps[step];

  /**
   * An access, lane by lane.
   * @param {Step} step
   * @param {Access} access
   */
  byLane(step, access) {
    let found = this.#unpacked.get(step);
    if (!found) {
      const lanes = lanesOf(step);
      const [offsets, elements, passes] = [access.offsets, access.elements, access.passes].map((packed) =>
        unpacked(packed, lanes),
      );
      this.#unpacked.set(step, (found = { lanes, offsets, elements, passes }));
    }
    return found;
  }

  /** 0 if the lane makes no access there.
   * @type {(step: Step, lane: number) => number} */
  passOf = (step, lane) => {
    const found = step.access && this.byLane(step, step.access);
    return found?.passes[found.lanes.indexOf(lane)] ?? 0;
  };

  /**
   * Calls `each` for the contacts at this moment. What is given in `only` must match.
   * @param {Moment} moment
   * @param {{ block?: number, thread?: number } & Partial<Item>} only
   * @param {(contact: Contact) => void} each
   */
  forContacts(moment, only, each) {
    /** @type {(wanted: number | null | undefined, found: number | null) => boolean} */
    const fits = (wanted, found) => wanted === undefined || wanted === found;
    const onlyWarp = only.thread === undefined ? undefined : this.data.threads[only.thread].warp;
    for (const [block, { warps }] of this.data.blocks.entries()) {
      for (const [warp, { steps }] of warps.entries()) {
        if (!fits(only.block, block) || !fits(onlyWarp, warp)) continue;
        steps.forEach((recorded, step) => {
          const { access, kind } = recorded;
          if (!access || !fits(only.array, access.array) || !isInPhase(recorded, moment)) return;
          const { lanes, offsets, elements, passes } = this.byLane(recorded, access);
          const { array, span, stray = false } = access;
          lanes.forEach((lane, n) => {
            const thread = this.warps[warp][lane];
            if (!fits(only.thread, thread) || (moment.pass && passes[n] !== moment.pass)) return;
            for (let part = 0, index = elements[n]; part < span; part++, index++) {
              if (!fits(only.index, index)) continue;
              each({ block, thread, step, kind, stray, array, index, offset: part ? null : offsets[n] });
            }
          });
        });
      }
    }
  }

  /** What the chosen thread touches.
   * @param {Choice} choice */
  ofThread(choice) {
    /** @type {Contact[]} */
    const contacts = [];
    const { block, thread } = choice;
    if (thread !== null) this.forContacts(choice, { block, thread }, (it) => contacts.push(it));
    return contacts;
  }

  /** Who touches the chosen element: in the chosen block, if each has its own. A loop can do that a million
   * times, so of a thread's like accesses there are only the first, and the one that is chosen.
   * @param {Choice} choice */
  ofElement(choice) {
    /** @type {Contact[]} */
    const contacts = [];
    const { element } = choice;
    if (!element) return contacts;
    const block = this.data.arrays[element.array].perBlock ? choice.block : undefined;
    /** @type {Contact[][][]} */
    const kept = this.data.blocks.map(() => []);
    this.forContacts(choice, { ...element, block }, (contact) => {
      const own = (kept[contact.block][contact.thread] ??= []);
      const isChosen =
        contact.block === choice.block && contact.thread === choice.thread && contact.step === choice.step;
      if (!isChosen && own.some(({ kind, stray }) => kind === contact.kind && stray === contact.stray)) return;
      own.push(contact);
      contacts.push(contact);
    });
    return contacts;
  }

  /** How many passes there are in a phase, or at most in any.
   * @type {(phase: number) => number} */
  passesIn = (phase) => (phase ? this.data.passes[phase - 1] : Math.max(0, ...this.data.passes));
}
