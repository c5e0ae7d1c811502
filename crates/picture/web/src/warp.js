// One warp's steps, each with its active lanes and its line of source.

import { showAccess } from "./access.js";
import { box, byId, html, path, svg, upTo } from "./dom.js";
import { LANES, data, lanesOf } from "./trace.js";
import { VERBS, arrayName } from "./words.js";

/** More than any access can waste. */
const NAMED_BY_A_FINDING = 1000;

const stepList = byId("steps", HTMLElement);
/** @type {Step[]} */
let shownSteps = [];
let chosenStep = 0;

/** @type {(step: Step) => HTMLElement | null} */
const sourceRow = ({ site: [file, line] }) => document.getElementById(`line-${file}-${line}`);

/** @type {(block: number, warp: number) => void} */
export function showWarp(block, warp) {
  const { steps, cut } = data.blocks[block].warps[warp];
  if (steps === shownSteps) return;
  shownSteps = steps;
  stepList.replaceChildren(...steps.map(stepRow));
  if (cut) stepList.append(html("p", {}, "The warp goes on, past what was recorded."));
  if (!steps.length) {
    stepList.append(html("p", {}, "This warp never ran."));
    return byId("access", HTMLElement).replaceChildren();
  }
  const interests = steps.map(interest);
  chooseStep(interests.indexOf(Math.max(...interests)));
}

/** The step to open on: a fault, else the access that wastes most, else a branch that splits the warp.
 * @type {(step: Step) => number} */
function interest(step) {
  const { access, lanes, kind } = step;
  if (access?.stray || kind === "trap") return Infinity;
  const isNamed = sourceRow(step)?.classList.contains("faulty");
  if (isNamed && kind !== "run") return NAMED_BY_A_FINDING;
  if (!access) return kind === "split" ? 1.5 : 0;
  const isBanked = access.array !== null && data.arrays[access.array].banked;
  return 1 + (isBanked ? access.cost : access.cost - Math.ceil((lanesOf(lanes).length * access.width) / 32));
}

/** @type {(step: Step, number: number) => HTMLElement} */
function stepRow(step, number) {
  const { access, kind, site } = step;
  const lanes = lanesOf(step.lanes);
  /** @type {(lane: number) => string} */
  const bar = (lane) => box(lane * 6, 0, 5, 12);
  const frame = { width: LANES * 6, height: 12, role: "img", "aria-label": `${lanes.length} lanes` };
  const code = sourceRow(step)?.querySelector(".code")?.textContent?.trim() ?? "";
  const row = html(
    "div",
    { id: `step-${number}`, role: "option", "data-kind": access?.stray ? "stray" : kind, "aria-selected": "false" },
    svg("svg", frame, path("off", upTo(LANES).map(bar)), path("on", lanes.map(bar))),
    html("span", {}, access ? `${VERBS[kind]} ${arrayName(access.array)}` : VERBS[kind]),
    html("code", {}, `${site[1]}  ${code}`),
  );
  row.addEventListener("click", () => chooseStep(number));
  return row;
}

/** @param {number} number */
function chooseStep(number) {
  const step = shownSteps[number];
  if (!step) return;
  chosenStep = number;
  const row = byId(`step-${number}`, HTMLElement);
  stepList.querySelector('[aria-selected="true"]')?.setAttribute("aria-selected", "false");
  row.setAttribute("aria-selected", "true");
  stepList.setAttribute("aria-activedescendant", row.id);
  // `scrollIntoView` would move the whole page as well.
  const least = row.offsetTop + 2 * row.offsetHeight - stepList.clientHeight;
  stepList.scrollTop = Math.min(Math.max(stepList.scrollTop, least), row.offsetTop - row.offsetHeight);
  document.querySelector("tr.current")?.classList.remove("current");
  sourceRow(step)?.classList.add("current");
  showAccess(step);
}

stepList.addEventListener("keydown", (event) => {
  /** @type {Record<string, number | undefined>} */
  const moves = { ArrowUp: chosenStep - 1, ArrowDown: chosenStep + 1, Home: 0, End: shownSteps.length - 1 };
  const next = moves[event.key];
  if (next === undefined) return;
  event.preventDefault();
  chooseStep(next);
});
