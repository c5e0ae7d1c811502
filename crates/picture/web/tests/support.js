// Draws launches with the real binary, opens them as files, and finds their cells on the screen.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { DESKTOP, eventually, visit } from "../../../../tests/browser/harness.js";

export * from "../../../../tests/browser/harness.js";

const root = fileURLToPath(new URL("../../../..", import.meta.url));
const binary = process.env.WARPLAB_BINARY ?? join(root, "target/debug/warplab");
export const folder = mkdtempSync(join(tmpdir(), "warplab-"));
const drawn = new Map();

after(() => rmSync(folder, { recursive: true }));

export function warplab(...words) {
  const run = spawnSync(binary, [...words, "--device", "sim", "--json"], { cwd: root, encoding: "utf8" });
  assert(run.status === 0 || run.status === 1, run.stdout + run.stderr);
  return JSON.parse(run.stdout);
}

/** The picture's path. `command` is an array of words, or words between spaces. */
export function draw(command, format = "html") {
  const key = `${command} ${format}`;
  if (!drawn.has(key)) {
    drawn.set(key, join(folder, `${drawn.size}.${format}`));
    warplab(...(Array.isArray(command) ? command : command.split(" ")), `--${format}`, drawn.get(key));
  }
  return drawn.get(key);
}

export const open = (command, { format, ...options } = {}) =>
  visit(pathToFileURL(draw(command, format)).href, { screen: DESKTOP, ...options });

/**
 * Where in the window a cell is, going by the data alone. `panel` is an array's name, `grid` or
 * `threads`, whose cells are numbered on from block to block. `shown` scrolls it into view first.
 */
export function centre(page, panel, index, shown = false) {
  return page.evaluate(
    (panel, index, shown) => {
      const { gridSheet, threadSheet, arrays } = JSON.parse(document.getElementById("trace").text);
      const array = arrays.findIndex(({ name }) => name === panel);
      const { cell, strips } = arrays[array]?.sheet ?? { grid: gridSheet, threads: threadSheet }[panel];
      const place = (strip) => (index - strip.index) / strip.step;
      const strip = strips.find((it) => Number.isInteger(place(it)) && place(it) >= 0 && place(it) < it.count);
      const svg = document.querySelector(`[data-sheet="${array < 0 ? panel : `array-${array}`}"] svg`);
      const own = new DOMPoint(strip.left + (place(strip) + 0.5) * cell - 0.5, strip.top + cell / 2 - 0.5);
      const now = () => {
        const frame = svg.getBoundingClientRect();
        const zoom = frame.width / svg.viewBox.baseVal.width;
        return [frame.left + own.x * zoom, frame.top + own.y * zoom];
      };
      if (shown && document.elementFromPoint(...now())?.closest("svg") !== svg) {
        svg.parentElement.scrollBy(now()[0] - innerWidth / 2, 0);
        scrollBy(0, now()[1] - innerHeight / 3);
      }
      return now();
    },
    panel,
    index,
    shown,
  );
}

const spot = async (page, panel, index) => (await centre(page, panel, index, true)).map(Math.round);
export const pointAt = async (page, ...cell) => page.mouse.move(...(await spot(page, ...cell)));
export const click = async (page, ...cell) => page.mouse.click(...(await spot(page, ...cell)));
export const tap = async (page, ...cell) => page.touchscreen.tap(...(await spot(page, ...cell)));

/** The middle of what `selector` draws. */
export const middle = (page, selector) =>
  page.evaluate((selector) => {
    const { left, top, width, height } = document.querySelector(selector).getBoundingClientRect();
    return [left + width / 2, top + height / 2];
  }, selector);

export const isNear = ([x, y], [otherX, otherY]) => Math.hypot(x - otherX, y - otherY) < 2;

/** Waits until `selector` is drawn on that cell. */
export const marks = (page, selector, ...cell) =>
  eventually(async () =>
    assert(isNear(await middle(page, selector), await centre(page, ...cell)), `${selector} is not on ${cell}`),
  );

/** How many outlines a path has. */
export const shapes = (page, selector) =>
  page.evaluate((it) => document.querySelector(it).getAttribute("d").split("M").length - 1, selector);

/** Clicks or taps the first of the warp's steps that has these words. */
export async function chooseStep(page, words, by = "click") {
  // A pointer left over the map would preview a cell as the page scrolls, and move the list.
  if (by === "click") await page.mouse.move(0, 0);
  const find = (rows, words) => {
    const row = rows.find((it) => it.textContent.includes(words));
    row.scrollIntoView({ block: "center" });
    return row.id;
  };
  await page[by](`#${await page.$$eval("[role=option]", find, words)}`);
}

/** The red, green and blue on the screen at each of these points. */
export async function colours(page, points) {
  return page.evaluate(
    async (bytes, points) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(atob(bytes), (c) => c.charCodeAt(0))]));
      const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
      canvas.drawImage(image, 0, 0);
      return points.map(([x, y]) => [...canvas.getImageData(x, y, 1, 1).data.slice(0, 3)]);
    },
    await page.screenshot({ encoding: "base64" }),
    points,
  );
}
