// What the tests of every page share. A test file that imports this gets one browser. After each
// test its pages are closed, and it fails if one threw, logged an error, opened a dialog or asked
// the network for anything. Pages are Puppeteer's: `page.mouse`, `page.touchscreen`, `page.tap`.
//
//     WARPLAB_BROWSER=firefox node --test --test-name-pattern=phone crates/picture/web/tests/layout.test.js

import assert from "node:assert/strict";
import { after, afterEach } from "node:test";
import { setTimeout } from "node:timers/promises";
import axe from "axe-core";
import { browserName, launch } from "./browser.js";

export { browserName };

export const PHONE = { width: 390, height: 844, hasTouch: true };
export const LAPTOP = { width: 1280, height: 800 };
export const DESKTOP = { width: 1920, height: 1080 };

/** Only a test that fails waits this long. */
const PATIENCE_MS = Number(process.env.WARPLAB_PATIENCE_MS ?? 60_000);

const browser = await launch();
const pages = [];
const misdeeds = [];

afterEach(async () => {
  for (const page of pages.splice(0)) if (!page.isClosed()) await page.close();
  assert.deepEqual(misdeeds.splice(0), []);
});

after(() => browser.close());

/** Opens `url`, which is a file's, on a screen of that size, and in the light or the dark theme. */
export async function visit(url, { screen = LAPTOP, theme = "light" } = {}) {
  const page = await browser.newPage();
  pages.push(page);
  page.setDefaultTimeout(Math.max(PATIENCE_MS, 60_000));
  const isOwn = (asked) => /^(data|blob):/.test(asked) || asked.split(/[?#]/)[0] === url.split(/[?#]/)[0];
  page.on("pageerror", (error) => misdeeds.push(error.message));
  page.on("console", (message) => message.type() === "error" && misdeeds.push(message.text()));
  page.on("dialog", (dialog) => misdeeds.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => isOwn(request.url()) || misdeeds.push(request.url()));
  await page.setViewport(screen);
  // Only Chromium can pretend that the system has a theme. Firefox gets it as from the page's switch.
  const canPretend = browserName === "chromium";
  if (canPretend) await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: theme }]);
  await page.goto(url);
  if (!canPretend && theme === "dark") await page.evaluate(() => (document.documentElement.dataset.theme = "dark"));
  return page;
}

/** Runs `check` until it no longer throws, and gives what it returns. */
export async function eventually(check) {
  for (const start = Date.now(); ; await setTimeout(20)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() - start > PATIENCE_MS) throw error;
    }
  }
}

/** The text of all that `selector` matches, with each stretch of white space as one space. */
export const textOf = (page, selector) =>
  page.evaluate((selector) => {
    const texts = [...document.querySelectorAll(selector)].map((it) => it.textContent);
    return texts.join(" ").replace(/\s+/g, " ");
  }, selector);

export const countOf = (page, selector) => page.evaluate((it) => document.querySelectorAll(it).length, selector);

/** Waits until the text of `selector` has every phrase. */
export const says = (page, selector, ...phrases) =>
  eventually(async () => {
    const text = await textOf(page, selector);
    for (const phrase of phrases) assert(text.includes(phrase), `no "${phrase}" in ${selector}: "${text}"`);
  });

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Presses Tab until `selector` has the focus. */
export async function tabTo(page, selector) {
  for (let presses = 0; !(await page.evaluate((it) => document.activeElement.matches(it), selector)); presses++) {
    assert(presses < 80, `Tab never reaches ${selector}`);
    await press(page, "Tab");
  }
}

/** Fails with whatever axe finds against WCAG 2.2 AA and its own best practices. */
export async function assertAccessible(page) {
  await page.evaluate(`if (!window.axe) { ${axe.source} }`);
  const violations = await page.evaluate(async () => {
    const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];
    const { violations } = await window.axe.run({ runOnly, resultTypes: ["violations"], preload: false });
    return violations.flatMap(({ id, nodes }) => nodes.map((it) => `${id} at ${it.target}: ${it.failureSummary}`));
  });
  assert.deepEqual(violations, []);
}

/** Fails if the page as a whole scrolls sideways. */
export const assertFitsWidth = (page) =>
  eventually(async () => {
    const spare = await page.evaluate(
      () => document.documentElement.scrollWidth - document.documentElement.clientWidth,
    );
    assert.equal(spare, 0, "the page scrolls sideways");
  });
