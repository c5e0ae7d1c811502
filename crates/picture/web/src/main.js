// What is chosen, and how the pointer and the keyboard change it.

import { byId, html } from "./dom.js";
import { sheetOf, showContacts, showMoment } from "./map.js";
import { showReadout } from "./readout.js";
import { LANES, blockThreads, contactsOf, data, lastMoment, locate } from "./trace.js";
import { showWarp } from "./warp.js";
import { blockName } from "./words.js";

/** @type {Record<string, number[] | undefined>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, [keyof Moment, number] | undefined>} */
const STEP_KEYS = { "[": ["pass", -1], "]": ["pass", 1], ",": ["phase", -1], ".": ["phase", 1] };

const sliders = { pass: byId("pass", HTMLInputElement), phase: byId("phase", HTMLInputElement) };
const warpMenu = byId("warp", HTMLSelectElement);

/** @type {Target} */
let kept = { array: null, index: data.focus };
/** The block of the last thread that was kept. */
let keptBlock = 0;
/** The moment and the block that the map shows, which are costly to redraw. */
let staged = "";

/** @param {Target} target */
function show(target) {
  const moment = { pass: sliders.pass.valueAsNumber, phase: sliders.phase.valueAsNumber };
  const block = target.array === null ? locate(target.index).block : keptBlock;
  const stage = [moment.pass, moment.phase, block].join();
  if (stage !== staged) showMoment(moment, block);
  staged = stage;
  const contacts = contactsOf(target, moment, block);
  showContacts(target, contacts);
  showReadout(target, contacts, moment);
}

/** @param {Target} target */
function keep(target) {
  kept = target;
  if (target.array === null) {
    const { block, warp, lane } = locate(target.index);
    keptBlock = block;
    warpMenu.value = String(target.index - lane);
    showWarp(block, warp);
  }
  show(target);
}

/** @param {number | null} array */
function wireSheet(array) {
  const sheet = sheetOf(array);
  /** Where the keyboard is in this panel. */
  let cursor = array === null ? data.focus : sheet.cells.keys().next().value;
  /** @param {number | undefined} index */
  const moveTo = (index) => {
    if (index !== undefined) keep({ array, index: (cursor = index) });
  };
  const here = () => (kept.array === array ? kept.index : cursor);
  sheet.element.addEventListener("pointermove", (event) => {
    const index = sheet.indexAt(event);
    show(index === undefined ? kept : { array, index });
  });
  sheet.element.addEventListener("pointerleave", () => show(kept));
  sheet.element.addEventListener("click", (event) => moveTo(sheet.indexAt(event)));
  sheet.element.addEventListener("focus", () => sheet.element.matches(":focus-visible") && moveTo(here()));
  sheet.element.addEventListener("keydown", (event) => {
    const [direction, from] = [DIRECTIONS[event.key], here()];
    if (!direction || from === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    moveTo(sheet.neighbour(from, direction));
  });
}

function updateSliders() {
  const [last, overall] = [lastMoment(sliders.phase.valueAsNumber), lastMoment(0)];
  for (const name of /** @type {const} */ (["pass", "phase"])) {
    const slider = sliders[name];
    slider.max = String(overall[name] > 1 ? last[name] : 0);
    // Counted from 0, as `explain` counts passes.
    const text = slider.valueAsNumber ? `${slider.valueAsNumber - 1} (0 to ${last[name] - 1})` : `all ${last[name]}`;
    slider.setAttribute("aria-valuetext", text);
    slider.nextElementSibling?.replaceChildren(text);
    slider.parentElement?.toggleAttribute("hidden", overall[name] <= 1);
  }
  show(kept);
}

function wireSteppers() {
  Object.values(sliders).forEach((slider) => slider.addEventListener("input", updateSliders));
  document.addEventListener("keydown", (event) => {
    const step = STEP_KEYS[event.key];
    if (!step || event.metaKey || (event.ctrlKey && !event.altKey)) return;
    sliders[step[0]].valueAsNumber += step[1];
    updateSliders();
  });
  updateSliders();
  byId("stepping", HTMLElement).hidden = Object.values(sliders).every(({ max }) => max === "0");
}

function wireWarpMenu() {
  data.blocks.forEach(({ warps }, block) => {
    for (const warp of warps.keys()) {
      warpMenu.append(
        html("option", { value: block * blockThreads + warp * LANES }, `warp ${warp} of ${blockName(block)}`),
      );
    }
  });
  warpMenu.addEventListener("change", () => keep({ array: null, index: Number(warpMenu.value) }));
}

function wireFindings() {
  for (const button of document.querySelectorAll("[data-thread]")) {
    button.addEventListener("click", () => {
      keep({ array: null, index: Number(button.getAttribute("data-thread")) });
      sheetOf(null).element.focus();
    });
  }
}

function wireTheme() {
  const button = byId("theme", HTMLButtonElement);
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement.dataset;
  const isDark = () => (root.theme ? root.theme === "dark" : system.matches);
  const announce = () => button.setAttribute("aria-pressed", String(isDark()));
  button.addEventListener("click", () => {
    root.theme = isDark() ? "light" : "dark";
    announce();
  });
  system.addEventListener("change", announce);
  announce();
}

[null, ...data.arrays.keys()].forEach(wireSheet);
wireWarpMenu();
wireFindings();
wireTheme();
keep(kept);
wireSteppers();
// Either can move the panels under the lines that join them.
for (const event of ["resize", "scroll"]) addEventListener(event, () => show(kept));
