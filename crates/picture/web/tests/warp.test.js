// One warp's lanes, over sectors and banks and through a branch, and the source beside them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open, says, shapes } from "./support.js";

test("a column of a tile lies in one bank, unless the tile is padded", async () => {
  const tiled = await open("transpose --size 64x64 --variant tiled");
  await says(tiled, "#access", "reads shared", "31 conflicts");
  assert.equal(await shapes(tiled.locator("#access .late")), 31);
  await says(tiled, "tr.current .poor", (31 * 128).toLocaleString("en-US"));

  const padded = await open("transpose --size 64x64 --variant padded");
  await padded.getByRole("option", { name: "reads shared" }).first().click();
  await says(padded, "#access", "No conflicts");
  assert.equal(await shapes(padded.locator("#access .late")), 0);
});

test("a strided access takes a sector for each lane, and a coalesced one four in all", async () => {
  const page = await open("transpose --size 64x64 --variant naive");
  const drawn = () => shapes(page.locator("#access .sector"));
  await says(page, "#access", "writes output", "32 sectors: 1,024 bytes moved for 128 wanted");
  assert.equal(await drawn(), 32);
  await page.getByRole("option", { name: "reads input" }).first().click();
  await says(page, "#access", "4 sectors", "100% is used");
  assert.equal(await drawn(), 4);
});

test("a divergent branch runs each half of the lanes in turn", async () => {
  const lanes = async (command) => {
    const rows = await (await open(command)).locator("#steps .on").all();
    return Promise.all(rows.map(shapes));
  };
  assert.match((await lanes("pitfall divergence")).join(), /^(32,)+16,16(,32)+$/);
  assert.match((await lanes("pitfall divergence --fixed")).join(), /^32(,32)+$/);
});

test("the menu follows another warp", async () => {
  const page = await open("scale --n 100 --block 64 --variant simple");
  await page.selectOption("#warp", { label: "warp 1 of block 1" });
  await page.getByRole("option", { name: "writes data" }).click();
  await says(page, "#access", "with 4 lanes", "1 sector");
  await says(page, "tr.current", "*data.add(i) *= factor;");
});
