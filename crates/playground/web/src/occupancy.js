// An SM's warps, the limits that decide how many are in use, and the chart of other block sizes.

import { find, html } from "../../../picture/web/src/dom.js";
import { sentence } from "./text.js";

/** @import { Edit, Occupancy } from "./types.js" */

/** @type {(element: HTMLElement, edit: Edit) => (report: Occupancy) => void} */
export function wireOccupancy(element, edit) {
  const headline = html("h2", { "aria-live": "polite" });
  const [sm, advice] = [html("div", {}), html("p", {})];
  const [bars, axis] = [
    html("div", { class: "bars", "aria-hidden": "true" }),
    html("div", { class: "axis", "aria-hidden": "true" }),
  ];
  // The slider lies over the bars, so pointer, touch and keyboard all choose one alike.
  const plot = html(
    "div",
    { class: "plot" },
    bars,
    html("input", { type: "range", min: 0, "aria-label": "Threads in a block" }),
  );
  const slider = find(plot, "input", HTMLInputElement);
  const scale = html(
    "div",
    { class: "scale", "aria-hidden": "true" },
    ...["100%", "50%", "0"].map((it) => html("span", {}, it)),
  );
  element.append(
    html("section", { class: "card" }, headline, sm),
    html(
      "section",
      { class: "card" },
      html("h2", {}, "The same kernel in other blocks"),
      advice,
      html("div", { class: "chart" }, scale, plot, axis),
    ),
  );
  /** @type {Occupancy["bars"]} */
  let shown = [];
  slider.addEventListener("input", () => edit("block", String(shown[slider.valueAsNumber].threads)));

  return (report) => {
    shown = report.bars;
    headline.textContent = report.headline;
    const refusal = report.refusal ? [html("p", { class: "refusal" }, ...sentence(report.refusal))] : [];
    sm.replaceChildren(...refusal, ...slots(report), limits(report));
    advice.textContent = [...report.advice, "Choose a bar to try its size."].join(" ");
    const bar = (/** @type {Occupancy["bars"][0]} */ { share, chosen }) =>
      html("i", { style: `--share: ${share}`, class: chosen ? "chosen" : "" });
    bars.replaceChildren(...shown.map(bar));
    axis.replaceChildren(
      ...shown.map(({ threads, chosen }) => html("span", { class: chosen ? "chosen" : "" }, String(threads))),
    );
    plot.style.setProperty("--bars", String(shown.length));
    slider.max = String(shown.length - 1);
    slider.valueAsNumber = shown.findIndex((it) => it.chosen);
    slider.setAttribute("aria-valuetext", shown[slider.valueAsNumber].label);
  };
}

/** @param {Occupancy} report */
function slots({ slots }) {
  const byBlock = [...Map.groupBy(slots, (block) => block)].map(([block, warps]) =>
    html("span", { class: block === null ? "free" : "" }, ...warps.map(() => html("i", {}))),
  );
  return [
    html("p", {}, "Each square is room for a warp, and each run of them a block."),
    html("div", { class: "slots", "aria-hidden": "true" }, ...byBlock),
  ];
}

/** @param {Occupancy} report */
function limits({ limits }) {
  const headings = ["Resource", "An SM has", "A block takes", "Blocks"].map((it) => html("th", { scope: "col" }, it));
  const rows = limits.map(({ cells: [name, ...rest], decides }) => {
    const mark = decides ? [" ", html("em", {}, "the limit")] : [];
    const cells = rest.map((cell) => html("td", {}, cell));
    return html("tr", { class: decides ? "decides" : "" }, html("th", { scope: "row" }, name, ...mark), ...cells);
  });
  return html("table", {}, html("thead", {}, html("tr", {}, ...headings)), html("tbody", {}, ...rows));
}
