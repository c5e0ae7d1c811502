// The sliders that step through passes and phases, and their keys.

import { find } from "./dom.js";

/** @import { Trace } from "./trace.js" */
/** @import { Chooser, Moment } from "./types.js" */

/** @type {Record<string, [keyof Moment, number] | undefined>} */
const STEP_KEYS = { "[": ["pass", -1], "]": ["pass", 1], ",": ["phase", -1], ".": ["phase", 1] };

/** Gives the function that shows a moment.
 * @type {(root: HTMLElement, trace: Trace, chooser: Chooser) => (moment: Moment) => void} */
export function wireSteppers(root, trace, { keep, signal }) {
  const sliders = {
    pass: find(root, '[name="pass"]', HTMLInputElement),
    phase: find(root, '[name="phase"]', HTMLInputElement),
  };
  const names = /** @type {const} */ (["pass", "phase"]);
  const most = { pass: trace.passesIn(0), phase: trace.data.passes.length };
  for (const name of names) {
    sliders[name].addEventListener("input", () => keep({ [name]: sliders[name].valueAsNumber }));
    sliders[name].parentElement?.toggleAttribute("hidden", most[name] <= 1);
  }
  find(root, ".stepping", HTMLElement).hidden = most.pass <= 1 && most.phase <= 1;

  /** @param {KeyboardEvent} event */
  function step(event) {
    const [name, by] = STEP_KEYS[event.key] ?? [];
    // What is typed into the page round the view is not for it.
    const isOurs = event.target === document.body || event.composedPath().includes(root);
    if (!name || !by || !isOurs || most[name] <= 1 || event.metaKey || (event.ctrlKey && !event.altKey)) return;
    sliders[name].valueAsNumber += by;
    keep({ [name]: sliders[name].valueAsNumber });
  }
  document.addEventListener("keydown", step, { signal });

  return (moment) => {
    for (const name of names) {
      const [slider, last] = [sliders[name], name === "pass" ? trace.passesIn(moment.phase) : most.phase];
      slider.max = String(last);
      slider.valueAsNumber = moment[name];
      // Counted from 0, as `explain` counts passes.
      const text = moment[name] ? `${moment[name] - 1} (0 to ${last - 1})` : `all ${last}`;
      slider.setAttribute("aria-valuetext", text);
      slider.nextElementSibling?.replaceChildren(text);
    }
  };
}
