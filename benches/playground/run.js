// Measures the built playground, opened from the disk: its size, the time until it is usable, and
// the time from a keystroke to the frame that shows its launch.
//
//     npm ci && python3 .ci/playground.py && WARPLAB_BROWSER=firefox node benches/playground/run.js

import { statSync } from "node:fs";
import { browserName, launch } from "../../tests/browser/browser.js";

const FILE = new URL("../../docs/warplab-playground.html", import.meta.url);
const [STARTS, CHANGES] = [5, 15];

/** Each is a launch, a field, and two values to give it in turn. */
const CASES = [
  ["formulas, 480 threads", "v=1", "size", ["37x11", "38x11"]],
  ["formulas, 4,096 threads", "v=1&size=64x64&block=16x16", "offset", ["y * width + x", "x * height + y"]],
  ["scale_simple, 4,096 threads", "v=1&view=kernel&block=256", "size", ["4000", "4001"]],
  ["reduce_sequential, 4,096 threads", "v=1&view=kernel&kernel=reduce_sequential&block=256", "size", ["4000", "4001"]],
  ["transpose_tiled, 2,304 threads", "v=1&view=kernel&kernel=transpose_tiled", "size", ["96x96", "95x96"]],
  ["missing-guard, 3,072 threads", "v=1&view=pitfall", "size", ["3000", "3001"]],
];

/** In the page: `shown()` gives the time of the first frame after the running launch has been drawn. */
function watchLaunches() {
  window.shown = () =>
    new Promise((resolve) => {
      const look = () =>
        document.body?.dataset.launch === "done"
          ? setTimeout(() => resolve(performance.now()))
          : requestAnimationFrame(look);
      requestAnimationFrame(look);
    });
  window.usable = window.shown();
}

/** @param {string} name @param {number[]} times @param {number} target */
function report(name, times, target) {
  times.sort((a, b) => a - b);
  const [median, most] = [times[times.length >> 1], times[times.length - 1]].map(Math.round);
  console.log(`| ${name} | ${median} ms | ${most} ms | ${target} ms${median > target ? ", missed" : ""} |`);
}

const browser = await launch();
try {
  const open = async (/** @type {string} */ link) => {
    const page = await browser.newPage();
    await page.setViewport({ width: 1440, height: 900 });
    await page.evaluateOnNewDocument(watchLaunches);
    await page.goto(`${FILE}#${link}`);
    return { page, usable: await page.evaluate(() => window.usable) };
  };
  console.log(`${statSync(FILE).size.toLocaleString("en")} bytes, in ${browserName} (${await browser.version()})\n`);
  console.log("| Until it is drawn | Median | Slowest | Target |\n|---|---|---|---|");

  const starts = [];
  while (starts.length < STARTS) {
    const { page, usable } = await open("");
    starts.push(usable);
    await page.close();
  }
  report("From opening the file", starts, 2000);

  for (const [name, link, key, values] of CASES) {
    const { page } = await open(link);
    const change = async (field, value) => {
      const start = performance.now();
      field.value = value;
      field.dispatchEvent(new Event("input"));
      return (await window.shown()) - start;
    };
    const times = [];
    while (times.length < CHANGES) times.push(await page.$eval(`#field-${key}`, change, values[times.length % 2]));
    report(`From a change: ${name}`, times, 200);
    await page.close();
  }
} finally {
  await browser.close();
}
