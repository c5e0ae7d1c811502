// A launch inside another page: mounted again and again, with its choice read, set and announced.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { DESKTOP, browserName, click, countOf, draw, eventually, folder } from "./support.js";
import { pointAt, press, says, visit } from "./support.js";

const LOOP = "scale --n 300 --block 64 --grid 2 --variant grid-stride";

/** A page with a text field, whose `show(choice)` mounts this launch. */
async function host(command) {
  const own = "mount(main, { data: data.textContent });";
  const hosting = `
    const view = { markup: main.innerHTML, data: data.textContent };
    main.before(document.createElement("input"));
    window.told = [];
    window.show = (choice) => void (window.shown = mount(main, view, { choice, onChoice: (it) => told.push(it) }));`;
  const file = join(folder, "host.html");
  writeFileSync(file, readFileSync(draw(command), "utf8").replace(own, hosting));
  const page = await visit(pathToFileURL(file).href, { screen: DESKTOP });
  await page.evaluate("show()");
  return page;
}

test("a choice is announced when it is kept, and brings the same view back", async () => {
  const page = await host(LOOP);
  await pointAt(page, "threads", 3);
  await says(page, ".readout", "Thread 3 of block 0");
  await page.type("input", "]");
  assert.deepEqual(await page.evaluate("told"), []);
  await click(page, "data", 200);
  await press(page, "]", "]");
  await says(page, ".dock", "data[200]", "1 (0 to 2)");
  const choice = await page.evaluate("shown.choice");
  assert.match(choice, /^block1\.0\.0_thread8\.0\.0_element0\.200_step\d+_pass1$/);
  assert.equal(await page.evaluate("told.at(-1)"), choice);

  await page.mouse.move(1, 1);
  await page.evaluate('told.length = 0; shown.choice = "block0.0.0_thread9.0.0"');
  await says(page, ".dock", "Thread 9 of block 0", "all 3");
  assert.equal(await page.evaluate(`show("${choice}"); shown.choice`), choice);
  await says(page, ".dock", "data[200]", "1 (0 to 2)");
  assert.deepEqual(await page.evaluate("told"), []);
});

test("what a launch lacks of a choice is passed over", async () => {
  const page = await host(LOOP);
  const opening = await page.evaluate("shown.choice");
  for (const text of ["<img>", "block9.0.0_thread64.0.0", "element7.1", "element0.999", "phase5", "pass-1", "step."]) {
    assert.equal(await page.evaluate(`show("${text}"); shown.choice`), opening, text);
  }
  await page.evaluate('show("block0.0.0_thread7.0.0_step9999_pass99")');
  await says(page, ".dock", "Thread 7 of block 0", "2 (0 to 2)");
});

test("a launch that is replaced or unmounted leaves nothing behind", async () => {
  const page = await host(LOOP);
  await page.evaluate('window.first = new WeakRef(document.querySelector(".launch")); for (let n = 9; n--; ) show()');
  await press(page, "]");
  await says(page, ".dock", "0 (0 to 2)");
  assert.equal(await page.evaluate("told.length"), 1);
  if (browserName === "chromium") {
    const session = await page.createCDPSession();
    await eventually(async () => {
      await session.send("HeapProfiler.collectGarbage");
      assert(await page.evaluate("first.deref() === undefined"), "the first launch is still held");
    });
  }
  await page.evaluate("shown.unmount()");
  await press(page, "]");
  assert.deepEqual([await countOf(page, ".launch"), await page.evaluate("told.length")], [0, 1]);
});
