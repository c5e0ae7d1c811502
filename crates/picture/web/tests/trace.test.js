// Questions about a recorded launch, which need no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { LANES, Trace } from "../src/trace.js";

// Node 20 lacks it, and the one warp here is one group.
Map.groupBy ??= (items) => new Map([[0, [...items]]]);

test("an element that a loop keeps touching lists each thread once for each kind, and the chosen access", () => {
  const access = { array: 0, span: 1, offsets: [0], elements: [0], passes: [1, 0] };
  const step = (_, n) => ({ kind: n % 2 ? "write" : "read", lanes: 0xffffffff, phase: 0, access });
  const trace = new Trace({
    arrays: [{ perBlock: false }],
    threads: LANES.map((lane) => ({ warp: 0, lane })),
    blocks: [{ warps: [{ steps: Array.from({ length: 2000 }, step) }] }],
  });
  const contacts = trace.ofElement({ element: { array: 0, index: 0 }, block: 0, thread: 5, step: 77 });
  const stepsOf = (thread) => contacts.filter((it) => it.thread === thread).map((it) => it.step);
  assert.deepEqual([contacts.length, stepsOf(4), stepsOf(5)], [65, [0, 1], [0, 1, 77]]);
});
