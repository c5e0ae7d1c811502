// One choice drives every panel, whether it is made by pointer or by keyboard.

import assert from "node:assert/strict";
import { test } from "node:test";
import { chooseStep, click, countOf, marks, open, pointAt, press, says, shapes, tabTo, textOf } from "./support.js";

const MATRIX = "matrix-add --size 20x11 --block 8x4";
const STEP = '.steps [aria-selected="true"]';
const LINE = "tr[aria-current]";

test("a thread shows its arithmetic and its elements, until the pointer leaves", async () => {
  const page = await open(MATRIX);
  await click(page, "threads", 0);
  await pointAt(page, "threads", 5 * 32 + 11);
  await says(
    page,
    ".readout",
    "Thread (3, 1) of block (2, 1)",
    "lane 11",
    "along x: 2 × 8 + 3 = 19",
    "along y: 1 × 4 + 1 = 5",
  );
  await says(page, ".readout", "reads a[119]", "writes sum[119]", "lies at 5 × 20 + 19 = 119", "119 × 4 = 476");
  assert.equal(await countOf(page, ".links path"), 3);
  await marks(page, '[data-sheet="array-2"] .write', "sum", 119);

  await pointAt(page, "threads", 5 * 32 + 12);
  await says(page, ".readout", "touches no memory");
  await page.mouse.move(1, 1);
  await says(page, ".readout", "Thread (0, 0) of block (0, 0)");
});

test("an element drives the grid, the thread, the warp and the source", async () => {
  const page = await open("explain --size 37x11 --block 8x4 --element 13,10");
  await marks(page, '[data-sheet="grid"] .chosen', "grid", 2 * 5 + 1);
  for (const choose of [pointAt, click]) {
    await choose(page, "data", 5 * 37 + 30);
    if (choose === click) await page.mouse.move(1, 1);
    await says(page, ".readout", "Thread (6, 1) of block (3, 1)", "warp 0, lane 14", "along x: 3 × 8 + 6 = 30");
    await says(page, ".readout", "data[215] at (30, 5)", "lies at 5 × 37 + 30 = 215");
    await marks(page, '[data-sheet="grid"] .chosen', "grid", 5 + 3);
    await marks(page, '[data-sheet="threads"] .chosen', "threads", 8 * 32 + 14);
    await says(page, ".warp option:checked", "warp 0 of block (3, 1)");
    await says(page, ".access", "Lane 14 writes data[215]");
    await says(page, LINE, "data.add(");
  }
});

test("the offset follows the layout", async () => {
  const page = await open("explain --size 7x4 --block 4x3 --layout column --pitch 6");
  await click(page, "data", 5 * 6 + 2);
  await says(page, ".readout", "data[32] at (5, 2)", "lies at 5 × 6 + 2 = 32");
});

test("an element brings its block's shared memory, and a block keeps the thread", async () => {
  const page = await open("transpose --size 64x64 --variant tiled");
  const shown = () => page.$eval('[data-block][display="inline"]', (it) => it.dataset.block);
  await click(page, "output", 3 * 64 + 34);
  await says(page, ".readout", "Thread (2, 3) of block (0, 1)");
  assert.equal(await shown(), "2");
  await click(page, "grid", 1);
  await says(page, ".readout", "Thread (2, 3) of block (1, 0)");
  assert.equal(await shown(), "1");
});

test("an element with no thread leaves no other panel's answer standing", async () => {
  const page = await open("pitfall wrong-axis");
  await pointAt(page, "output", 33 * 64 + 40);
  await says(page, ".readout", "output[2152] at (40, 33)", "written by thread (8, 1) of block (1, 1)");
  await pointAt(page, "output", 8 * 64);
  await says(page, ".readout", "no thread touches it");
  await says(page, ".access", "no warp");
  assert.equal(await shapes(page, '[data-sheet="grid"] .chosen'), 0);
  assert.equal(await countOf(page, `${LINE}, ${STEP}, .links path`), 0);
});

test("a race names both sides, and opens on the access of each", async () => {
  const page = await open("pitfall missing-barrier");
  await says(page, ".access", "Lane 31 writes shared[63]");
  await click(page, "shared", 63);
  await says(page, ".readout", "read by thread 0 of block 0", "written by thread 63 of block 0");
  await page.click(".banners button + button");
  await says(page, ".readout", "Thread 0 of block 0");
  await says(page, ".access", "Lane 0 reads shared[63]");
  await page.click(".banners button");
  await says(page, ".access", "Lane 31 writes shared[63]");
  assert.equal(await countOf(page, `${LINE}.faulty`), 1);
});

test("other findings, and a wrong result, open on their own access too", async () => {
  await says(await open("pitfall uninitialized-shared"), ".access", "reads shared[7]");
  const skipped = await open("pitfall barrier-in-branch");
  await says(skipped, ".access", "Lane 10 reads shared[0]");
  await skipped.click(".banners > :nth-child(2) button");
  await says(skipped, ".access", "waits at a barrier", "Lane 10 is off");
  await says(await open("pitfall index-overflow"), ".access", "Lane 16 writes output[16]");
  const page = await open("pitfall missing-guard");
  await says(page, ".access", "Lane 0 writes output[896]", "dropped");
  await pointAt(page, "output", 900);
  await says(page, ".readout", "output[900]", "written by thread 132 of block 3: a bad access");
});

test("the passes of a grid-stride loop come one at a time", async () => {
  const page = await open("scale --n 300 --block 64 --grid 2 --variant grid-stride");
  await click(page, "threads", 7);
  await says(page, ".readout", "writes data[7], [135], [263]");
  assert.equal(await countOf(page, '[hidden] [name="phase"]'), 1);
  await press(page, "]", "]", "]", "]");
  await says(page, ".dock", "reads data[263] writes data[263]", "2 (0 to 2)");
  await says(page, ".access", "data[263]");
  assert.equal(await shapes(page, '[data-sheet="array-0"] .written'), 300 - 256);
  await press(page, "[");
  await says(page, ".access", "data[135]");
  assert.equal(await shapes(page, '[data-sheet="array-0"] .written'), 128);
});

test("each phase of a reduction writes half as much, and moves the warp's panel", async () => {
  const page = await open("reduce --n 128 --block 64 --variant sequential");
  await click(page, "threads", 64);
  const [written, lanes] = [[], []];
  for (let phase = 0; phase < 7; phase++) {
    await press(page, ".");
    await says(page, ".steppers", `${phase} (0 to`);
    written.push(await shapes(page, '[data-sheet="array-2"] .written'));
    lanes.push(await shapes(page, `${STEP} .on`));
  }
  assert.deepEqual(written, [64, 32, 16, 8, 4, 2, 1]);
  assert.deepEqual(lanes, [32, 32, 16, 8, 4, 2, 1]);
  await chooseStep(page, "runs");
  await says(page, ".steppers", "0 (0 to");
});

test("the keyboard alone reaches blocks, threads, elements, steps and lanes", async () => {
  const page = await open(MATRIX);
  await tabTo(page, '[data-sheet="grid"] svg');
  await press(page, "ArrowUp");
  await says(page, ".readout", "Thread (5, 2) of block (1, 0)");
  await press(page, "Tab", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowUp");
  await says(page, ".readout", "Thread (0, 1) of block (2, 0)");
  const before = await textOf(page, ".readout");
  await tabTo(page, '[data-sheet="array-2"] svg');
  assert.equal(await textOf(page, ".readout"), before, "passing through a panel chooses nothing");
  await press(page, "ArrowDown", "ArrowRight");
  await says(page, ".readout", "sum[57]", "written by thread (1, 2) of block (2, 0)");
  await tabTo(page, ".steps");
  await press(page, "Home");
  await says(page, ".access", "The warp runs, with 32 lanes");
  await press(page, "ArrowDown", "ArrowLeft");
  await says(page, ".access", "splits at a branch");
  await says(page, ".readout", "Thread (0, 2) of block (2, 0)");
});

test("a thread of a huge launch keeps its exact index", async () => {
  const page = await open("explain --size 2^33 --block 1024 --block-idx 4194304 --thread-idx 1");
  await says(page, ".readout", "writes data[4294967297]", "4,194,304 × 1024 + 1 = 4,294,967,297");
  await says(page, ".waves", "a wave is 264 blocks", "31,776 waves, with 8 blocks in the last");
});
