// Runs a screen's launch and shows what came of it. The last outcome stays, faded, until there is a new one.

import { find, html, svg } from "../../../picture/web/src/dom.js";
import { mount } from "../../../picture/web/src/mount.js";
import { Runner } from "./runner.js";
import { byId, quoted, say } from "./text.js";

/** @import { Options } from "../../../picture/web/src/types.js" */
/** @import { Edit, Outcome, Pointer, Reply, Screen } from "./types.js" */

/** A launch that takes longer gets a line that says so, with a button to stop it. */
const SLOW_MS = 400;

/** @type {(module: WebAssembly.Module, ask: (request: object) => any, edit: Edit) => (screen: Screen) => void} */
export function wireLaunches(module, ask, edit) {
  const [running, picture] = [byId("running"), byId("picture")];
  const [words, button] = [find(running, "span", HTMLElement), find(running, "button", HTMLElement)];
  const runner = new Runner(module, byId("worker").textContent ?? "", finish);
  /** @type {Screen} */
  let current;
  /** @type {ReturnType<typeof mount> | undefined} */
  let mounted;
  let timer = 0;

  /** @param {"none" | "running" | "slow" | "stopped" | "refused" | "done"} state */
  function enter(state) {
    clearTimeout(timer);
    document.body.dataset.launch = state;
    running.hidden = state !== "slow" && state !== "stopped";
    words.textContent = state === "stopped" ? "The launch was stopped." : "Simulating a long launch…";
    button.textContent = state === "stopped" ? "Run it again" : "Stop";
    if (state !== "running") byId("outcome").inert = picture.inert = state !== "done";
    if (state !== "running" && state !== "refused") say(byId("refusal"), null);
  }

  function run() {
    runner.want(current.launch ?? undefined);
    enter(current.launch ? "running" : "none");
    if (current.launch) timer = setTimeout(() => enter("slow"), SLOW_MS);
  }

  /** @param {Reply} reply */
  function finish(reply) {
    enter("refusal" in reply ? "refused" : "done");
    if ("refusal" in reply) return say(byId("refusal"), reply.refusal);
    showOutcome(reply);
    const { launch: link, view, choice } = current;
    /** @type {Options["working"]} */
    const working = (block, thread, write) => ask({ ask: "working", link, block, thread, write });
    mounted = mount(picture, reply.picture, {
      choice,
      onChoice: (it) => edit("choice", it),
      working: view === "formula" ? working : undefined,
    });
  }

  button.addEventListener("click", () => {
    if (document.body.dataset.launch === "stopped") return (run(), enter("slow"));
    runner.want();
    enter("stopped");
  });

  return (screen) => {
    const before = current;
    current = screen;
    if (screen.view !== before?.view) {
      mounted?.unmount();
      mounted = undefined;
      byId("outcome").hidden = byId("code").hidden = true;
    }
    byId("launched").hidden = screen.view === "occupancy" || screen.view === "quiz";
    if (screen.code) showCode(screen.code);
    // Only the formulas' kernel is a whole file.
    byId("copy-code").hidden = screen.view !== "formula";
    byId("code").inert = !screen.code;
    if (screen.launch !== before?.launch) run();
    else if (mounted && screen.choice !== before.choice && screen.choice !== mounted.choice) {
      mounted.choice = screen.choice;
    }
  };
}

/** @param {string} code */
function showCode(code) {
  const lines = code.split(/(?<=\n)/).map((line) => {
    const attributes = { style: `--indent: ${line.search(/[^ ]/)}`, class: /^ *\/\//.test(line) ? "comment" : "" };
    return html("span", attributes, line);
  });
  find(byId("code"), "pre", HTMLElement).replaceChildren(...lines);
  byId("code").hidden = false;
}

/** A button, since a link would replace the address, which holds the state. @param {Pointer} pointer */
function wayTo({ section, label }) {
  const button = html("button", { type: "button" }, label);
  button.addEventListener("click", () => {
    const target = byId(section);
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
    target.scrollIntoView();
  });
  return button;
}

/** @param {Outcome} outcome */
function showOutcome({ verdicts, figures, map }) {
  const verdict = (/** @type {Outcome["verdicts"][0]} */ { question, answer, detail, tone, pointer }) =>
    html(
      "li",
      { class: tone },
      html("span", {}, question),
      " ",
      html("b", {}, answer),
      " ",
      html("p", {}, ...quoted(detail)),
      ...(pointer ? [wayTo(pointer)] : []),
    );
  byId("verdicts").replaceChildren(...verdicts.map(verdict));

  const figure = (/** @type {Outcome["figures"][0]} */ { name, value, note, telling }) =>
    html(
      "div",
      telling ? { class: "telling" } : {},
      html("dt", {}, name),
      " ",
      html("dd", {}, html("b", {}, value), " ", note),
      " ",
    );
  byId("figures").replaceChildren(...figures.map(figure));

  byId("writes").hidden = !map;
  if (map) {
    const cells = find(byId("writes"), ".cells", HTMLElement);
    const paths = map.paths.map(([kind, d]) => svg("path", { class: kind, d }));
    const attributes = { viewBox: `0 0 ${map.width} ${map.height}`, role: "img", "aria-label": "A map of the array" };
    cells.replaceChildren(svg("svg", attributes, ...paths));
    cells.style.cssText = `--across: ${map.width}; --down: ${map.height}`;
  }
  byId("outcome").hidden = false;
}
