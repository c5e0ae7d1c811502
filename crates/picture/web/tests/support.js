// Draws launches with the real binary, and opens them in Chromium as files.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const { CHROMIUM, WARPLAB_BINARY } = process.env;
assert(CHROMIUM && WARPLAB_BINARY, "run these tests with .ci/web");

const root = fileURLToPath(new URL("../../../..", import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), "warplab-"));
const browser = await chromium.launch({ executablePath: CHROMIUM });
/** What no page may do: throw, log an error, open a dialog or ask for anything but itself. */
const misdeeds = [];

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(misdeeds.splice(0), []);
});

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export function warplab(...words) {
  const run = spawnSync(WARPLAB_BINARY, [...words, "--device", "sim", "--json"], { cwd: root, encoding: "utf8" });
  assert(run.status === 0 || run.status === 1, run.stdout + run.stderr);
  return JSON.parse(run.stdout);
}

/** `command` is an array of words, or words between spaces. */
export async function open(command, { format = "html", ...options } = {}) {
  const file = join(folder, `picture.${format}`);
  warplab(...(Array.isArray(command) ? command : command.split(" ")), `--${format}`, file);
  const page = await browser.newPage({ viewport: { width: 1400, height: 1100 }, offline: true, ...options });
  const url = pathToFileURL(file).href;
  page.on("pageerror", (error) => misdeeds.push(error.message));
  page.on("console", (message) => message.type() === "error" && misdeeds.push(message.text()));
  page.on("dialog", (dialog) => misdeeds.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url() !== url && misdeeds.push(request.url()));
  await page.goto(url);
  return page;
}

/** Where in the window a panel's cell is. Threads are numbered on from block to block. */
export function centre(page, panel, index) {
  return page.evaluate(
    ([panel, index]) => {
      const { gridSheet, threadSheet, arrays } = JSON.parse(document.getElementById("trace").text);
      const array = arrays.findIndex(({ name }) => name === panel);
      const { cell, strips } = arrays[array]?.sheet ?? { grid: gridSheet, threads: threadSheet }[panel];
      const strip = strips.find((strip) => index >= strip.index && index < strip.index + strip.count);
      const frame = document.getElementById(array < 0 ? panel : `array-${array}`).getBoundingClientRect();
      return [frame.left + strip.left + (index - strip.index + 0.5) * cell, frame.top + strip.top + cell / 2];
    },
    [panel, index],
  );
}

export const pointAt = async (page, panel, index) => page.mouse.move(...(await centre(page, panel, index)));
export const click = async (page, panel, index) => page.mouse.click(...(await centre(page, panel, index)));

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

export async function says(page, selector, ...phrases) {
  const text = (await page.textContent(selector)).replace(/\s+/g, " ");
  for (const phrase of phrases) assert(text.includes(phrase), `no "${phrase}" in "${text}"`);
}

/** How many outlines a path has. */
export const shapes = async (locator) => (await locator.getAttribute("d")).split("M").length - 1;

/** The red, green and blue on the screen at each of these points. */
export async function colours(page, points) {
  return page.evaluate(
    async ([bytes, points]) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(atob(bytes), (c) => c.charCodeAt(0))]));
      const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
      canvas.drawImage(image, 0, 0);
      return points.map(([x, y]) => [...canvas.getImageData(x, y, 1, 1).data.slice(0, 3)]);
    },
    [(await page.screenshot()).toString("base64"), points],
  );
}
