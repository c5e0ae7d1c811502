// The page as a whole: its colours, its accessibility, and its safety.

import assert from "node:assert/strict";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { LAPTOP, PHONE, assertAccessible, browserName, centre, colours, countOf } from "./support.js";
import { folder, open, press, says, tap } from "./support.js";

const OWN = "run tests/pictures/kernels.ptx";

function luminance(colour) {
  const linear = colour.map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2];
}

/** The least contrast, as WCAG measures it, of the text in drawings, which axe passes over. */
async function leastContrast(page) {
  const pairs = await page.$$eval(".launch text", (texts) =>
    texts.map((it) => [getComputedStyle(it).fill, getComputedStyle(it.closest("section")).backgroundColor]),
  );
  const contrasts = pairs.map((pair) => {
    const [a, b] = pair.map((colour) => luminance(colour.match(/\d+/g).map(Number)) + 0.05);
    return Math.max(a / b, b / a);
  });
  return Math.min(...contrasts);
}

for (const theme of ["light", "dark"]) {
  test(`it is accessible in the ${theme} theme, and has a switch`, async () => {
    const page = await open("pitfall barrier-in-branch", { theme, screen: LAPTOP });
    const isDark = async () => luminance((await colours(page, [[1, 1]]))[0]) < 0.1;
    assert.equal(await isDark(), theme === "dark");
    await assertAccessible(page);
    assert((await leastContrast(page)) >= 4.5);
    await page.click("#theme");
    assert.equal(await isDark(), theme !== "dark");

    const phone = await open("pitfall bank-conflicts", { theme, screen: PHONE });
    await tap(phone, "grid", 0);
    await press(phone, ".");
    await says(phone, ".readout", "of block 0");
    await assertAccessible(phone);
  });
}

const skip = browserName !== "chromium" && "only Chromium emulates it";
test("the colours of blocks stay apart with each kind of colour blindness", { skip }, async () => {
  const page = await open("scale --n 40 --block 8 --variant simple");
  const points = await Promise.all([0, 1, 2, 3, 4].map((block) => centre(page, "grid", block)));
  const firsts = new Set();
  for (const type of ["none", "protanopia", "deuteranopia", "tritanopia"]) {
    await page.emulateVisionDeficiency(type);
    const seen = await colours(page, points);
    const distances = seen.flatMap((a, n) => seen.slice(0, n).map((b) => Math.hypot(...a.map((v, k) => v - b[k]))));
    assert(Math.min(...distances) > 40, `${type}: ${distances}`);
    firsts.add(seen[0].join());
  }
  assert.equal(firsts.size, 4, "each emulation took effect");
});

test("paths and source stay text, in the page and in the still picture", async () => {
  const source = `</script><img src=x onerror="alert(1)"><!-- @@script@@ &amp; ]]>`;
  const [ptx, file] = [join(folder, "k.ptx"), "<img src=x onerror=alert(2)>.cu"];
  writeFileSync(join(folder, file), source);
  const head = `.version 7.8\n.target sm_70\n.address_size 64\n.file 1 "${file}"\n`;
  writeFileSync(ptx, `${head}.visible .entry $k() {\n.loc 1 1 1\ntrap; }`);
  const command = ["run", ptx, "$k", "--grid", "1", "--block", "1"];

  const page = await open(command);
  await says(page, "h1", "$k");
  await says(page, ".source", file, source);
  await says(page, ".steps", source);
  await says(page, ".banners", file);
  assert.equal(await countOf(page, "img"), 0);

  const still = await open(command, { format: "svg" });
  await says(still, ":root", "<img");
  assert.equal(await countOf(still, "img, parsererror"), 0);
});

test("a trace that would pass 5 MB is cut, says so, and still works", async () => {
  const page = await open(`${OWN} scatter --grid 4 --block 1024 --arg u8:2^24=zeros --no-checks`);
  const { size } = statSync(new URL(page.url()));
  assert(size > 2e6 && size < 5e6, `${size} bytes`);
  await says(page, ".summary", "too long to record whole");
  await says(page, ".steps + p:not([hidden])", "past what was recorded");
});
