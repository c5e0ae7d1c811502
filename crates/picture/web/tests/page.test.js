// The page as a whole: its colours, its safety, and that it opens whatever was launched.

import assert from "node:assert/strict";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { centre, colours, folder, open, press, says, warplab } from "./support.js";

const OWN = "run tests/pictures/kernels.ptx";

function luminance(colour) {
  const linear = colour.map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2];
}

/** The least contrast, as WCAG measures it, of any text with what lies behind it. */
async function leastContrast(page) {
  const pairs = await page.evaluate(() => {
    const ground = (element) => {
      const colour = getComputedStyle(element).backgroundColor;
      return colour.startsWith("rgba") ? ground(element.parentElement) : colour;
    };
    const texts = document.querySelectorAll("h1, p, b, a, td, th, em, code, #readout span, #map text, #legend text");
    return [...texts].map((it) => [getComputedStyle(it)[it instanceof SVGElement ? "fill" : "color"], ground(it)]);
  });
  const contrasts = pairs.map((pair) => {
    const [a, b] = pair.map((colour) => luminance(colour.match(/\d+/g).map(Number)) + 0.05);
    return Math.max(a / b, b / a);
  });
  return Math.min(...contrasts);
}

test("it follows the system's theme, has a switch, and is legible in both", async () => {
  for (const colorScheme of ["light", "dark"]) {
    const page = await open("pitfall barrier-in-branch", { colorScheme });
    const isDark = async () => luminance((await colours(page, [[1, 1]]))[0]) < 0.1;
    assert.equal(await isDark(), colorScheme === "dark");
    assert((await leastContrast(page)) >= 4.5, colorScheme);
    await page.click("#theme");
    assert.equal(await isDark(), colorScheme !== "dark");
  }
});

test("the colours of blocks stay apart with each kind of colour blindness", async () => {
  const page = await open("scale --n 40 --block 8 --variant simple");
  const session = await page.context().newCDPSession(page);
  const points = await Promise.all([0, 1, 2, 3, 4].map((block) => centre(page, "grid", block)));
  const firsts = new Set();
  for (const type of ["none", "protanopia", "deuteranopia", "tritanopia"]) {
    await session.send("Emulation.setEmulatedVisionDeficiency", { type });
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
  await says(page, "#source", file, source);
  await says(page, "#steps", source);
  await says(page, "#findings", file);
  assert.equal(await page.locator("img").count(), 0);

  const still = await open(command, { format: "svg" });
  await says(still, ":root", "<img");
  assert.equal(await still.locator("img, parsererror").count(), 0);
});

test("a trace that would pass 5 MB is cut, says so, and still works", async () => {
  const page = await open(`${OWN} scatter --grid 4 --block 1024 --arg u8:2^24=zeros --no-checks`);
  const { size } = statSync(new URL(page.url()));
  assert(size > 2e6 && size < 5e6, `${size} bytes`);
  await says(page, "header", "too long to record whole");
  await says(page, "#steps", "past what was recorded");
});

test("every kind of launch opens, steps and fits a phone", async () => {
  const pitfalls = warplab("pitfall").pitfalls.map(({ name }) => `pitfall ${name}`);
  const others = [
    "add --n 1",
    "matrix-add --layout column",
    "volume",
    "reduce",
    "transpose",
    "explain --size 50x3x2 --block 1x1x64 --pitch 64",
    `${OWN} wild --grid 2 --block 40 --arg u64=2^63`,
    `${OWN} endless --grid 9 --block 64 --max-steps 99`,
  ];
  for (const command of [...pitfalls, ...others]) {
    const page = await open(command, { viewport: { width: 400, height: 800 } });
    await press(page, "]", ".");
    await says(page, "#readout", "Thread");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 400, command);
    await page.close();
  }
});
