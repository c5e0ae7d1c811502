// A choice as text for an address, such as `block1.2.0_thread5.2.0_step3`. It names blocks and
// threads by their indices, so that it keeps its meaning in a launch of another size.

/** @import { Trace } from "./trace.js" */
/** @import { Choice } from "./types.js" */

/** @type {(trace: Trace, choice: Choice) => string} */
export function spelled({ data }, { block, thread, element, step, phase, pass }) {
  const parts = {
    block: data.blocks[block].index,
    thread: thread === null ? null : data.threads[thread].index,
    element: element && [element.array, element.index],
    step: step === null ? null : [step],
    phase: phase ? [phase - 1] : null,
    pass: pass ? [pass - 1] : null,
  };
  return Object.entries(parts)
    .flatMap(([name, numbers]) => (numbers ? [name + numbers.join(".")] : []))
    .join("_");
}

/**
 * The parts of `text` that this launch has. Any other text is passed over.
 * @param {Trace} trace
 * @param {string} text
 * @param {(array: number, index: number) => boolean} isDrawn
 */
export function understood({ data, passesIn }, text, isDrawn) {
  /** @type {(name: string) => number[]} */
  const part = (name) => new RegExp(`(?:^|_)${name}([-.\\d]+)(?:_|$)`).exec(text)?.[1].split(".").map(Number) ?? [];
  /** @type {(name: string, all: { index: number[] }[]) => number} */
  const place = (name, all) => {
    const wanted = part(name).join();
    return all.findIndex(({ index }) => index.join() === wanted);
  };
  const [block, thread] = [place("block", data.blocks), place("thread", data.threads)];
  const [[array, index], [step], [phase], [pass]] = ["element", "step", "phase", "pass"].map(part);
  /** @type {Partial<Choice>} */
  const change = {};
  if (block >= 0) Object.assign(change, { block, element: null });
  if (thread >= 0) Object.assign(change, { thread, element: null });
  if (block >= 0 && thread >= 0 && step >= 0) change.step = step;
  if (array in data.arrays && isDrawn(array, index)) change.element = { array, index };
  if (phase in data.passes && data.passes.length > 1) change.phase = phase + 1;
  if (pass >= 0 && passesIn(0) > 1) change.pass = pass + 1;
  return change;
}
