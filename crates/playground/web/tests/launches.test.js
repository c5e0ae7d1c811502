import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, countOf, eventually, press, says, tabTo, textOf } from "../../../../tests/browser/harness.js";
import { arrive, goTo, hasAddress, open, retype, settled, valueOf } from "./support.js";

test("a formula that is typed is run, marked where it is wrong, copied, and kept in the address", async () => {
  const page = await open("");
  await says(page, "#verdicts", "Missed none", "Written twice none", "Overrun none");
  await retype(page, "offset", "y * height + x");
  await says(page, "#verdicts", "Missed 260 elements", "Written twice 125 elements");

  await retype(page, "offset", "y * Width + x");
  await says(page, "#field-offset-problem", "It is spelt width.");
  assert.equal(await textOf(page, "#fields mark"), "Width");
  assert(await page.$eval("#outcome", (it) => it.inert), "an outcome that is out of date is faded");

  await retype(page, "offset", "y * width + x + 1");
  await says(page, "#verdicts", "Overrun 1 write");
  await page.evaluate(() => (navigator.clipboard.writeText = async (text) => (window.copied = text)));
  await page.click("#copy-code");
  assert.match(await page.evaluate(() => window.copied), /^use cuda_std[^]*\(y \* width \+ x \+ 1\) as usize/);

  await page.click("#copy-link");
  const other = await open((await page.evaluate(() => window.copied)).split("#")[1]);
  assert.equal(await valueOf(other, "offset"), "y * width + x + 1");
  await says(other, "#verdicts", "Overrun 1 write");

  await goTo(other, "offset=y*height+x&choice=block1.1.0_thread5.1.0_step1");
  await says(other, ".readout .sums", "Your formulas", "offset = 5 × 11 + 13 = 68");
  await goTo(other, "size=300&block=32&grid=3&loop=yes&choice=block2.0.0_thread15.0.0_pass2");
  await says(other, ".readout .sums", "now x = 79 + 2 × 96 = 271");
});

test("the keyboard alone reaches a kernel, changes its launch and chooses a thread, which a reload keeps", async () => {
  const page = await open("");
  await tabTo(page, '[data-view="kernel"]:is(a)');
  await press(page, "Enter");
  await says(page, "h1", "Scale a vector");
  await tabTo(page, "#field-grid");
  await page.keyboard.type("4");
  await says(page, "#verdicts", "elements 256 to 299");
  await tabTo(page, '[data-sheet="threads"] svg');
  await press(page, "ArrowRight", "ArrowRight");
  await hasAddress(page, /grid=4&choice=block/);
  const readout = await textOf(page, ".readout");
  await page.reload();
  await says(page, ".readout", readout);
});

test("a finger goes from a pitfall to its fix, and Back returns from another view", async () => {
  const page = await open("v=1&view=pitfall&pitfall=bank-conflicts", { screen: PHONE });
  await says(page, ".telling", "31,744", "0 with the fix");
  await page.tap('#field-fixed [value="yes"]');
  await says(page, ".telling", "31,744 with the fault");
  await says(page, "#code", "32 * 33");
  await page.tap('a[data-view="quiz"]');
  await says(page, "h1", "Quiz");
  await page.evaluate(() => history.back());
  await says(page, "#code", "32 * 33");
  await page.select("#field-pitfall", "index-overflow");
  await says(page, "#verdicts", "8 of 24 wrong");
});

test("an illegal or huge launch says why, and a long one can be stopped or replaced", async () => {
  const slow = `v=1&size=2^22&block=1&grid=1&loop=yes&offset=x${"/3".repeat(100)}`;
  const page = await arrive(slow);
  await says(page, "#running:not([hidden]) button", "Stop");
  await page.click("#running button");
  await says(page, "#running", "The launch was stopped");
  await page.click("#running button");
  await says(page, "#running:not([hidden]) button", "Stop");
  await retype(page, "size", "9");
  await says(page, "#verdicts", "Missed 8 elements");

  await goTo(page, "v=1&block=64x32");
  await says(page, "#refusal", "over the limit of 1,024 threads per block");
  await retype(page, "block", "4x4");
  await retype(page, "grid", "2^30");
  await says(page, "#refusal", "the playground runs up to");
  await retype(page, "grid", "");
  await settled(page);
  await eventually(async () => assert.equal(await countOf(page, "#refusal[hidden]"), 1));
});

test("text from a link stays text", async () => {
  const markup = "</textarea><img src=x onerror=alert(1)>`<img>`";
  const text = encodeURIComponent(markup);
  const page = await open(`v=1&x=${text}&size=${text}&${text}=1`);
  assert.equal(await valueOf(page, "x"), markup);
  await says(page, "#notice", "onerror=alert(1)");
  for (const link of [
    `choice=${text}`,
    `view=pitfall&pitfall=${text}`,
    `view=occupancy&card=${text}`,
    `view=quiz&a1=${text}`,
  ]) {
    assert.equal(await countOf(page, "img"), 0);
    await goTo(page, link);
  }
  assert.equal(await page.$eval("#a1", (it) => it.value), markup);
  await goTo(page, "v=2");
  await says(page, "#notice", "version 2");
});
