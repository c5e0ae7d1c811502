import assert from "node:assert/strict";
import { test } from "node:test";
import { LAPTOP, PHONE, assertAccessible, assertFitsWidth, press, says } from "../../../../tests/browser/harness.js";
import { goTo, hasAddress, open, retype, valueOf } from "./support.js";

test("occupancy follows the card, and a bar of the chart sets the block", async () => {
  const page = await open("v=1&view=occupancy");
  await retype(page, "card", "NVIDIA H100 80GB HBM3");
  await says(page, "#occupancy h2", "sm_90 SM holds 5 blocks: 40 of 64 warps");
  await says(page, ".decides", "Registers");
  for (const place of [1, 12, 32]) {
    const box = await (await page.$(`.bars i:nth-child(${place})`)).boundingBox();
    await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
    assert.equal(await valueOf(page, "block"), String(32 * place));
  }
  await press(page, "ArrowLeft");
  await hasAddress(page, /block=992$/);
  await retype(page, "registers", "200");
  await says(page, "#occupancy .refusal", "the largest block that fits has 256 threads");
});

test("the quiz names a slip, marks the right answer, and shows a solution when asked", async () => {
  const page = await open("v=1&view=quiz");
  await says(page, "#quiz li:nth-child(2)", "1520 elements. How many blocks of 64");
  await page.type("#a2", "23\n");
  await says(page, "#quiz li:nth-child(2)", "rounded down");
  await press(page, "Backspace", "4", "Enter");
  await says(page, "#quiz", "1 of 7 right");
  await page.click('#quiz li:first-child button[type="button"]');
  await says(page, "#quiz li:first-child", "The answer is 1201.");
  await page.click("#quiz .score button");
  await hasAddress(page, /view=quiz&seed=\d+$/);
});

for (const [screen, theme] of [
  [PHONE, "dark"],
  [LAPTOP, "light"],
]) {
  test(`every view is accessible and fits ${screen.width} px, in the ${theme} theme`, async () => {
    const page = await open("", { screen, theme });
    for (const link of [
      "v=1&size=20x6&offset=y*9+x*2&loop=yes",
      "v=1&size=x&guard=x+",
      "v=1&view=pitfall&pitfall=missing-barrier",
      "v=1&view=occupancy&shared=30KB",
      "v=1&view=quiz&count=3&a1=1201&a2=23&a3=?",
    ]) {
      await goTo(page, link);
      await assertFitsWidth(page);
      await assertAccessible(page);
    }
  });
}
