// One choice drives every panel. Whichever part of it the user changes, the rest follows here.

import { best } from "./dom.js";
import { isActive, isInPhase } from "./trace.js";

/** @import { Trace } from "./trace.js" */
/** @import { Choice, Step } from "./types.js" */

/** Beside a step's own interest: a fault beats the access that was being followed. */
const [TAKES_PART, AS_BEFORE] = [1e6, 1e4];

/** @type {Choice} */
export const NO_CHOICE = { block: 0, thread: null, step: null, element: null, pass: 0, phase: 0 };

/** @type {(trace: Trace, before: Choice, change: Partial<Choice>) => Choice} */
export function changed(trace, before, change) {
  const wish = { ...before, step: null, ...change };
  const step = trace.stepOf(wish);
  if (step && wish.thread !== null) {
    // The sliders follow a step that is chosen outright.
    if (wish.phase) wish.phase = step.phase < trace.data.passes.length ? step.phase + 1 : 0;
    if (wish.pass) wish.pass = trace.passOf(step, trace.data.threads[wish.thread].lane);
  }
  wish.pass = Math.min(wish.pass, trace.passesIn(wish.phase));
  if (wish.element) return withItsThread(trace, wish);
  const thread = wish.thread ?? 0;
  return { ...wish, thread, step: step ? wish.step : bestStep(trace, { ...wish, thread }, before) };
}

/** An element's thread is the one that was named, else one that writes it, else one that reads it.
 * @type {(trace: Trace, wish: Choice) => Choice} */
function withItsThread(trace, wish) {
  const contact = best(trace.ofElement(wish), ({ block, thread, step, kind }) => {
    const isSame = block === wish.block && thread === wish.thread;
    return 4 * Number(isSame && step === wish.step) + 2 * Number(kind !== "read") + Number(isSame);
  });
  return { ...wish, block: contact?.block ?? wish.block, thread: contact?.thread ?? null, step: contact?.step ?? null };
}

/** @type {(trace: Trace, wish: Choice & { thread: number }, before: Choice) => number | null} */
function bestStep(trace, wish, before) {
  const { steps } = trace.warpOf(wish.block, wish.thread);
  const { lane } = trace.data.threads[wish.thread];
  const followed = trace.stepOf(before);
  /** @type {(step: Step) => boolean} */
  const isAsBefore = ({ access, kind, site }) =>
    access !== undefined && kind === followed?.kind && site.every((part, n) => part === followed.site[n]);
  /** @type {(number: number) => number} */
  const score = (number) => {
    const step = steps[number];
    const takesPart = wish.pass ? trace.passOf(step, lane) === wish.pass : isActive(step, lane);
    const asBefore = isAsBefore(step) ? AS_BEFORE + Number(number === before.step) / 2 : 0;
    return TAKES_PART * Number(takesPart) + asBefore + step.interest;
  };
  const inPhase = [...steps.keys()].filter((number) => isInPhase(steps[number], wish));
  return best(inPhase, score) ?? null;
}
