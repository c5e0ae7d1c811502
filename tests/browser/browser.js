// Starts the browser that WARPLAB_BROWSER names: chromium, which is the default, or firefox. Both
// are the system's own builds. CHROMIUM and FIREFOX give their paths, if they are not on the PATH.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import puppeteer from "puppeteer-core";

export const browserName = process.env.WARPLAB_BROWSER ?? "chromium";

const BROWSERS = {
  chromium: {
    commands: ["google-chrome", "chromium", "chromium-browser"],
    browser: "chrome",
    // Its sandbox does not start for root, whom containers run as.
    args: ["--disable-gpu", "--disable-component-update", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
  },
  firefox: { commands: ["firefox-esr", "firefox"], browser: "firefox" },
};

export function launch() {
  assert(browserName in BROWSERS, "WARPLAB_BROWSER is chromium or firefox");
  const { commands, ...options } = BROWSERS[browserName];
  const paths = commands.flatMap((command) => process.env.PATH.split(delimiter).map((it) => join(it, command)));
  const executablePath = process.env[browserName.toUpperCase()] ?? paths.find((path) => existsSync(path));
  assert(executablePath, `${browserName} is not installed; .ci/web installs it`);
  return puppeteer.launch({ ...options, executablePath, timeout: 180_000 });
}
