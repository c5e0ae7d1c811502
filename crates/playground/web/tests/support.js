// Opens the playground that `.ci/playground` built, from the disk.

import assert from "node:assert/strict";
import { eventually, visit } from "../../../../tests/browser/harness.js";

const FILE = new URL("../../../../docs/warplab-playground.html", import.meta.url).href;

/** Waits until the page has answered, and any launch has ended. */
export const settled = (page) =>
  eventually(async () => assert.match(await page.evaluate(() => document.body.dataset.launch), /done|refused|none/));

export async function arrive(link, options) {
  const page = await visit(`${FILE}#${link}`, options);
  await page.waitForSelector("#fields .control");
  return page;
}

export async function open(link, options) {
  const page = await arrive(link, options);
  await settled(page);
  return page;
}

/** Types over what a field holds, key by key. */
export async function retype(page, key, text) {
  await page.$eval(`#field-${key}`, (it) => (it.focus(), it.select()));
  await (text ? page.keyboard.type(text) : page.keyboard.press("Backspace"));
}

export const valueOf = (page, key) => page.$eval(`#field-${key}`, (it) => it.value);

export const hasAddress = (page, pattern) =>
  eventually(async () => assert.match(await page.evaluate(() => location.hash), pattern));

/** Another link in the same tab, which saves starting the page again. */
export async function goTo(page, link) {
  await page.evaluate(
    (link) =>
      new Promise((done) => (addEventListener("hashchange", () => done(), { once: true }), (location.hash = link))),
    link,
  );
  await settled(page);
}
