// Pointing at threads and elements, and stepping through a launch.

import assert from "node:assert/strict";
import { test } from "node:test";
import { centre, click, open, pointAt, press, says, shapes } from "./support.js";

const MATRIX = "matrix-add --size 20x11 --block 8x4";

test("a thread shows its arithmetic and its elements, until the pointer leaves", async () => {
  const page = await open(MATRIX);
  await click(page, "threads", 0);
  await pointAt(page, "threads", 5 * 32 + 11);
  await says(page, "#readout", "Thread (3, 1) of block (2, 1)", "lane 11", "x = 2 × 8 + 3 = 19", "y = 1 × 4 + 1 = 5");
  await says(page, "#readout", "reads a[119] at (19, 5)", "reads b[119]", "writes sum[119]");
  assert.equal(await page.locator("#links path").count(), 3);
  const mark = await page.locator("#array-2 .write").boundingBox();
  const [x, y] = await centre(page, "sum", 119);
  assert(Math.hypot(mark.x + mark.width / 2 - x, mark.y + mark.height / 2 - y) < 2);

  await pointAt(page, "threads", 5 * 32 + 12);
  await says(page, "#readout", "touches no memory");
  await page.mouse.move(0, 0);
  await says(page, "#readout", "Thread (0, 0) of block (0, 0)");
});

test("an element shows its threads, or that it has none", async () => {
  const page = await open("pitfall wrong-axis");
  await pointAt(page, "output", 33 * 64 + 40);
  await says(page, "#readout", "output[2152]", "x = 40, y = 33", "written by thread (8, 1) of block (1, 1)");
  await pointAt(page, "output", 8 * 64);
  await says(page, "#readout", "no thread touches it");
});

test("a race names both sides, and its button goes to the thread", async () => {
  const page = await open("pitfall missing-barrier");
  await click(page, "shared", 63);
  await says(page, "#readout", "read by thread 0 of block 0", "written by thread 63 of block 0");
  await page.click("#findings button");
  await says(page, "#readout", "Thread 63 of block 0");
});

test("an overrun can be pointed at, past the end of its array", async () => {
  const page = await open("pitfall missing-guard");
  await pointAt(page, "output", 900);
  await says(page, "#readout", "output[900]", "written by thread 132 of block 3: a bad access");
});

test("the passes of a grid-stride loop come one at a time", async () => {
  const page = await open("scale --n 300 --block 64 --grid 2 --variant grid-stride");
  await click(page, "threads", 7);
  await says(page, "#readout", "writes data[7], [135], [263]");
  assert(await page.isHidden("#phase"));
  await press(page, "]", "]", "]", "]");
  await says(page, "#bar", "reads data[263] writes data[263]", "2 (0 to 2)");
  assert.equal(await shapes(page.locator("#array-0 .written")), 300 - 256);
  await press(page, "[");
  await says(page, "#readout", "writes data[135]");
  assert.equal(await shapes(page.locator("#array-0 .written")), 128);
});

test("each phase of a reduction writes half as much, in the chosen block's shared memory", async () => {
  const page = await open("reduce --n 128 --block 64 --variant sequential");
  await click(page, "threads", 64 + 1);
  const written = [];
  for (let phase = 1; phase <= 7; phase++) {
    await press(page, ".");
    written.push(await shapes(page.locator("#array-2 .written")));
  }
  assert.deepEqual(written, [64, 32, 16, 8, 4, 2, 1]);
  assert.equal(await page.getAttribute('[data-block][display="inline"]', "data-block"), "1");
});

test("the keyboard alone reaches threads, elements and steps", async () => {
  const page = await open(MATRIX);
  const tabTo = async (id) => {
    for (let presses = 0; (await page.evaluate(() => document.activeElement.id)) !== id; presses++) {
      assert(presses < 12, `Tab never reaches #${id}`);
      await press(page, "Tab");
    }
  };
  await tabTo("threads");
  await says(page, "#readout", "Thread (5, 2) of block (1, 1)");
  await press(page, "ArrowRight", "ArrowRight", "ArrowRight", "ArrowUp");
  await says(page, "#readout", "Thread (0, 1) of block (2, 1)");
  await tabTo("array-2");
  await press(page, "ArrowDown", "ArrowRight");
  await says(page, "#readout", "sum[21]", "written by thread (1, 1) of block (0, 0)");
  await tabTo("steps");
  await press(page, "Home");
  await says(page, "#access", "The warp runs, with 32 lanes");
  await press(page, "ArrowDown");
  await says(page, "#access", "splits at a branch");
});

test("a thread of a huge launch keeps its exact index", async () => {
  const page = await open("explain --size 2^33 --block 1024 --block-idx 4194304 --thread-idx 1");
  await says(page, "#readout", "writes data[4294967297]");
  await says(page, "#waves", "a wave is 264 blocks", "31,776 waves, with 8 blocks in the last");
});
