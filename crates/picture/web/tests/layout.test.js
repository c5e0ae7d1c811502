// On a phone, a laptop and a wide screen, the answer is in sight and nothing points astray.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, LAPTOP, PHONE, assertFitsWidth, centre, eventually, isNear, marks, middle } from "./support.js";
import { chooseStep, open, press, says, tabTo, tap, warplab } from "./support.js";

const OWN = "run tests/pictures/kernels.ptx";
const TILED = "transpose --size 200x90 --variant tiled";

/** Waits until the frame in this panel is on the screen, with nothing over it. */
const isInSight = (page, panel) =>
  eventually(async () => {
    const at = await middle(page, `[data-sheet="${panel}"] .chosen`);
    const found = await page.evaluate((at) => document.elementFromPoint(...at)?.closest("figure")?.dataset.sheet, at);
    assert.equal(found, panel, `at ${at}`);
  });

/** Both ends of each joining line, in the window. */
const lines = (page) =>
  page.$$eval(".links path", (paths) =>
    paths.map((path) => {
      const { left, top } = path.ownerSVGElement.getBoundingClientRect();
      return [0, path.getTotalLength()].map((at) => path.getPointAtLength(at)).map(({ x, y }) => [left + x, top + y]);
    }),
  );

/** What is cut off at the side, is clipped in the readout, or is set in less than 10 px. */
const blemishes = (page) =>
  page.evaluate(() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const dock = document.querySelector(".dock").getBoundingClientRect();
    const outside = (selector, { top, right, bottom }) =>
      all(selector).filter((it) => {
        const own = it.getBoundingClientRect();
        return own.width && (own.top < top - 1 || own.right > right + 1 || own.bottom > bottom + 1);
      });
    const size = (text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
    return [
      ...outside(".source td, .source th, .access svg, .banners *", { right: document.documentElement.clientWidth }),
      ...outside(".readout *", dock),
      ...all(".launch text").filter((text) => !text.closest("[display=none]") && size(text) < 9.9),
    ].map((it) => it.outerHTML.slice(0, 100));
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
    const page = await open(command, { screen: PHONE });
    await says(page, ".readout", "Thread");
    await press(page, "]", ".");
    await assertFitsWidth(page);
    assert.deepEqual(await blemishes(page), [], command);
    await page.close();
  }
});

test("the source keeps all its columns on the screen, as the window is resized", async () => {
  const page = await open(TILED, { screen: LAPTOP });
  for (const width of [1280, 1000, 700, 320, 1920]) {
    await page.setViewport({ width, height: 800 });
    await assertFitsWidth(page);
    await eventually(async () => assert.deepEqual(await blemishes(page), [], `${width} px`));
  }
});

test("a finger chooses a cell, moves by one, and sees the whole answer", async () => {
  const page = await open("explain --size 37x11 --block 8x4 --element 13,10", { screen: PHONE });
  await tap(page, "data", 5 * 37 + 30);
  await says(page, ".readout", "Thread (6, 1) of block (3, 1)", "lies at 5 × 37 + 30 = 215");
  await page.tap('[data-key="ArrowDown"]');
  await says(page, ".readout", "data[252] at (30, 6)");
  await isInSight(page, "array-0");
  const { top, bottom } = await page.$eval(".dock", (it) => it.getBoundingClientRect().toJSON());
  assert(
    top > 0 && bottom <= PHONE.height + 1 && bottom - top < PHONE.height / 4,
    `the readout is from ${top} to ${bottom}`,
  );
  await chooseStep(page, "runs", "tap");
  await says(page, ".access", "The warp runs");
});

test("lines stay on their cells through every scroll, and leave with them", async () => {
  const page = await open("explain --size 96x4 --block 8x4 --element 40,2", { screen: PHONE });
  const scroll = (left) => page.$eval('[data-sheet="array-0"] .pane', (pane, left) => pane.scrollTo(left, 0), left);
  const joins = () =>
    eventually(async () => {
      const [[start, end]] = await lines(page);
      assert(isNear(start, await centre(page, "threads", 5 * 32 + 16)), "its start");
      assert(isNear(end, await centre(page, "data", 2 * 96 + 40)), "its end");
    });
  await joins();
  const [before] = await centre(page, "data", 0);
  await scroll(30);
  await page.evaluate(() => scrollBy(0, 200));
  assert((await centre(page, "data", 0))[0] < before, "the panel scrolls");
  await joins();
  await tap(page, "data", 0);
  await says(page, ".readout", "data[0]");
  await scroll(1000);
  await eventually(async () => assert.deepEqual(await lines(page), []));
});

for (const screen of [PHONE, LAPTOP]) {
  test(`the keyboard's cursor and a finding's thread are in sight at ${screen.width} px`, async () => {
    const page = await open("pitfall missing-guard", { screen });
    await page[screen.hasTouch ? "tap" : "click"](".banners button");
    await marks(page, '[data-sheet="threads"] .chosen', "threads", 896);
    await isInSight(page, "threads");

    const wide = await open("pitfall wrong-layout", { screen: { ...screen, height: 500 } });
    await tabTo(wide, '[data-sheet="array-1"] svg');
    for (const [key, presses] of Object.entries({ ArrowDown: 24, ArrowRight: 39, ArrowUp: 24 })) {
      await press(wide, ...Array(presses).fill(key));
      await isInSight(wide, "array-1");
    }
    await says(wide, ".readout", "at (39, 0)");
  });
}

test("on a wide screen the arrays lie side by side, and every line ends in sight", async () => {
  for (const [command, screen] of [
    ["matrix-add --size 37x21 --block 8x8", DESKTOP],
    ["matrix-add --size 20x11 --block 8x4", LAPTOP],
    ["transpose --size 64x64 --variant tiled", DESKTOP],
    [TILED, DESKTOP],
    [TILED, LAPTOP],
  ]) {
    const page = await open(command, { screen });
    await page.$eval(".touches", (section) => section.scrollIntoView());
    const { top } = await page.$eval(".dock", (it) => it.getBoundingClientRect().toJSON());
    const ends = (await lines(page)).flat();
    assert(ends.length && ends.every(([, y]) => y > 0 && y < top), `${command}: ${ends} and ${top}`);
    const tops = await page.$$eval(".arrays figure", (figures) => figures.map((it) => it.offsetTop));
    assert.equal(tops[0], tops[1], command);
  }
});
