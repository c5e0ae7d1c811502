// The source's lines: the one that is lit, and choosing a step by its line.

import { find } from "./dom.js";

/** @import { Trace } from "./trace.js" */
/** @import { Chooser, Step } from "./types.js" */

/** @type {(step: Step) => string} */
const lineOf = ({ site: [file, line] }) => `${file}-${line}`;

export class Source {
  /** @type {Element | undefined} */
  #lit;

  /**
   * @param {HTMLElement} root
   * @param {Trace} trace
   * @param {Chooser} chooser
   */
  constructor(root, trace, { kept, keep }) {
    const table = find(root, ".source table", HTMLElement);
    this.rows = new Map([...table.querySelectorAll("[data-line]")].map((it) => [it.getAttribute("data-line"), it]));
    table.addEventListener("click", ({ target }) => {
      const line = target instanceof Element && target.closest("[data-line]")?.getAttribute("data-line");
      const { block, thread, step } = kept();
      if (thread === null || !getSelection()?.isCollapsed) return;
      const { steps } = trace.warpOf(block, thread);
      // Each click goes on to the warp's next step on that line.
      const own = [...steps.keys()].filter((number) => lineOf(steps[number]) === line);
      if (own.length) keep({ element: null, step: own.find((number) => number > (step ?? -1)) ?? own[0] });
    });
  }

  /** @type {(step: Step) => string} */
  code = (step) => this.rows.get(lineOf(step))?.querySelector(".code")?.textContent?.trim() ?? "";

  /** @param {Step | undefined} step */
  light(step) {
    this.#lit?.removeAttribute("aria-current");
    this.#lit = step && this.rows.get(lineOf(step));
    this.#lit?.setAttribute("aria-current", "true");
  }
}
