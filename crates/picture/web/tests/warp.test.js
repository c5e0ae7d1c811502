// One warp's lanes, over sectors and banks and through a branch, and the source beside them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { chooseStep, open, says, shapes } from "./support.js";

test("a bank conflict names its bank, its words and its stride, in a full block", async () => {
  const tiled = await open("transpose --size 200x90 --variant tiled");
  await says(tiled, ".access", "reads shared, with 32 lanes", "the stride is 32 words", "31 conflicts");
  await says(tiled, ".access", "Lane 5 reads shared[162]: word 162, in bank 2");
  await says(tiled, ".access", "Bank 2 is asked for 32 words (2, 34, 66, …, 994)", "turn 32: word 994");
  assert.equal(await shapes(tiled, ".access .late"), 31);
  await says(tiled, "tr[aria-current] .poor", ",");

  const padded = await open("transpose --size 64x64 --variant padded");
  await chooseStep(padded, "reads shared");
  await says(padded, ".access", "the stride is 33 words", "No conflicts");
  assert.equal(await shapes(padded, ".access .late"), 0);
});

test("a strided access takes a sector for each lane, and a coalesced one four in all", async () => {
  const page = await open("transpose --size 64x64 --variant naive");
  await says(page, ".access", "writes output", "stride is 256 bytes", "32 sectors: 1,024 bytes moved for 128 wanted");
  assert.equal(await shapes(page, ".access .sector"), 32);
  await chooseStep(page, "reads input");
  await says(page, ".access", "4 sectors", "100% is used");
  assert.equal(await shapes(page, ".access .sector"), 4);
});

test("a divergent branch runs each half of the lanes in turn", async () => {
  const count = (rows) => rows.map((row) => row.getAttribute("d").split("M").length - 1).join();
  const lanes = async (command) => (await open(command)).$$eval(".steps .on", count);
  assert.match(await lanes("pitfall divergence"), /^(32,)+16,16(,32)+$/);
  assert.match(await lanes("pitfall divergence --fixed"), /^32(,32)+$/);
});

test("the menu, a line of the source and a lane each move the choice", async () => {
  const page = await open("scale --n 100 --block 64 --variant simple");
  await page.select(".warp select", "1 1");
  await says(page, ".readout", "Thread 37 of block 1", "touches no memory");
  const line = (rows) => rows.find((it) => it.textContent.includes("*data.add(i) *= factor;")).dataset.line;
  await page.click(`[data-line="${await page.$$eval("[data-line]", line)}"] .code`);
  await says(page, "tr[aria-current]", "*data.add(i) *= factor;");
  await chooseStep(page, "writes data");
  await says(page, ".access", "with 4 lanes", "1 sector", "Lane 5 is off");
  await page.click('[data-lane="2"]');
  await says(page, ".access", "Lane 2 writes data[98]");
  await says(page, ".readout", "Thread 34 of block 1");
});
