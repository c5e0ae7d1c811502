// The chosen thread's warp: its steps, each with its active lanes and its line of source.

import { box, find, html, numberAt, path, svg } from "./dom.js";
import { landing } from "./landing.js";
import { lanesOf } from "./trace.js";
import { counted, doing } from "./words.js";

/** @import { Source } from "./source.js" */
/** @import { Trace } from "./trace.js" */
/** @import { Choice, Chooser, Step } from "./types.js" */

export class WarpPanel {
  /** @type {Step[] | undefined} */
  #listed;
  /** The width of a step's drawing. */
  room = 0;

  /**
   * @param {HTMLElement} root
   * @param {Trace} trace
   * @param {Source} source
   * @param {Chooser} chooser
   */
  constructor(root, trace, source, chooser) {
    this.trace = trace;
    this.source = source;
    this.menu = find(root, ".warp select", HTMLSelectElement);
    this.list = find(root, ".steps", HTMLElement);
    this.note = find(root, ".steps + p", HTMLElement);
    this.access = find(root, ".access", HTMLElement);
    for (const [block, { name, warps }] of trace.data.blocks.entries()) {
      const options = warps.map((_, warp) => new Option(`warp ${warp} of block ${name}`, `${block} ${warp}`));
      this.menu.append(...options);
    }
    this.#wire(chooser);
  }

  /** @param {Choice} choice */
  show(choice) {
    const { block, thread } = choice;
    const { warp, lane } = thread === null ? { warp: -1, lane: -1 } : this.trace.data.threads[thread];
    const { steps, cut } = this.trace.data.blocks[block].warps[warp] ?? { steps: [], cut: false };
    this.menu.value = `${block} ${warp}`;
    if (steps !== this.#listed) this.list.replaceChildren(...steps.map((step, number) => this.#row(step, number)));
    this.#listed = steps;
    this.list.hidden = !steps.length;
    this.list.style.setProperty("--lane", String(lane));
    this.note.hidden = !cut;
    this.#select(choice.step);
    const step = this.trace.stepOf(choice);
    const none = steps.length ? "This warp has no step in this phase." : "This warp never ran.";
    const nothing = html("p", {}, thread === null ? "The chosen element has no thread, and so no warp." : none);
    this.access.replaceChildren(...(step ? landing(this.trace, step, lane, this.room) : [nothing]));
  }

  /** @param {number | null} number */
  #select(number) {
    const { list } = this;
    list.querySelector('[aria-selected="true"]')?.setAttribute("aria-selected", "false");
    const row = list.children[number ?? -1];
    if (!(row instanceof HTMLElement)) return list.removeAttribute("aria-activedescendant");
    row.setAttribute("aria-selected", "true");
    list.setAttribute("aria-activedescendant", row.id);
    // `scrollIntoView` would move the whole page as well.
    const least = row.offsetTop + 2 * row.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, least), row.offsetTop - row.offsetHeight);
  }

  /**
   * @param {Step} step
   * @param {number} number
   */
  #row(step, number) {
    const lanes = lanesOf(step);
    const bars = lanes.map((lane) => box(lane * 6, 0, 5, 12));
    const frame = { viewBox: "0 0 192 12", preserveAspectRatio: "none", role: "img" };
    const kind = step.access?.stray ? "stray" : step.kind;
    return html(
      "div",
      { id: `launch-step-${number}`, role: "option", "data-step": number, "data-kind": kind, "aria-selected": "false" },
      svg("svg", { ...frame, "aria-label": counted(lanes.length, "lane") }, path("on", bars)),
      html("span", {}, doing(this.trace.data, step)),
      html("code", {}, `${step.site[1]}  ${this.source.code(step)}`),
    );
  }

  /** @param {Chooser} chooser */
  #wire({ kept, keep }) {
    const { data, warps } = this.trace;
    /** @type {(step: number | undefined, lane?: number) => void} */
    const go = (step, lane) => {
      const from = kept().thread;
      if (from === null || step === undefined || !this.#listed?.[step]) return;
      const thread = lane === undefined ? from : warps[data.threads[from].warp][lane];
      if (thread !== undefined) keep({ element: null, thread, step });
    };
    this.list.addEventListener("click", (event) => go(numberAt(event, "step")));
    this.access.addEventListener("click", (event) => {
      const lane = numberAt(event, "lane");
      if (lane !== undefined) go(kept().step ?? undefined, lane);
    });
    this.list.addEventListener("keydown", (event) => {
      const [step, { lane }] = [kept().step ?? -1, data.threads[kept().thread ?? 0]];
      /** @type {Record<string, [number, number?] | undefined>} */
      const moves = {
        ArrowUp: [step - 1],
        ArrowDown: [step + 1],
        ArrowLeft: [step, lane - 1],
        ArrowRight: [step, lane + 1],
        Home: [0],
        End: [this.list.childElementCount - 1],
      };
      const move = moves[event.key];
      if (!move || event.altKey || event.metaKey) return;
      event.preventDefault();
      go(...move);
      this.list.querySelector('[aria-selected="true"]')?.scrollIntoView({ block: "nearest" });
    });
    this.menu.addEventListener("change", () => {
      const [block, warp] = this.menu.value.split(" ").map(Number);
      const { lane } = data.threads[kept().thread ?? 0];
      keep({ element: null, block, thread: warps[warp][lane] ?? warps[warp][0] });
    });
  }
}
