// The quiz's sheet. The engine marks each answer.

import { find, html } from "../../../picture/web/src/dom.js";
import { quoted } from "./text.js";

/** @import { Edit, Question, Sheet } from "./types.js" */

/** @type {(element: HTMLElement, edit: Edit) => (sheet: Sheet) => void} */
export function wireQuiz(element, edit) {
  const [list, score] = [html("ol", {}), html("b", { role: "status" })];
  const again = html("button", { type: "button" }, "New questions");
  // Short enough to write on a board.
  again.addEventListener("click", () => edit("seed", String(Math.floor(Math.random() * 100_000))));
  element.append(html("p", { class: "score" }, score, again), list);
  /** @type {ReturnType<typeof card>[]} */
  let cards = [];

  return (sheet) => {
    score.textContent = sheet.score;
    if (cards.map((it) => it.prompt).join() !== sheet.questions.map((it) => it.prompt).join()) {
      cards = sheet.questions.map((question) => card(question, edit));
      list.replaceChildren(...cards.map((it) => it.element));
    }
    sheet.questions.forEach((question, place) => cards[place].update(question));
  };
}

/** @param {Question} question @param {Edit} edit */
function card({ key, topic, prompt, hint }, edit) {
  const [marking, giveUp] = [html("div", { role: "status" }), html("button", { type: "button" }, "Show me")];
  const form = html(
    "form",
    { autocomplete: "off" },
    html("label", { for: key }, ...quoted(prompt), ...(hint ? [" ", html("small", {}, hint)] : [])),
    html("input", { id: key, maxlength: 60, spellcheck: "false" }),
    html("button", {}, "Check"),
    giveUp,
  );
  const input = find(form, "input", HTMLInputElement);
  const element = html("li", { class: "card" }, html("p", { class: "topic" }, topic), form, marking);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    edit(key, input.value.trim() || null);
  });
  giveUp.addEventListener("click", () => edit(key, "?"));

  let last = "";
  /** Only if its marking changed, so that an answer which is half typed stays. @param {Question} question */
  function update(question) {
    if (last === (last = JSON.stringify(question))) return;
    input.value = question.typed;
    element.dataset.state = question.state;
    const steps = question.solution.map((step) => html("p", { class: "step" }, ...quoted(step)));
    marking.replaceChildren(...(question.remark ? [html("p", { class: "remark" }, question.remark)] : []), ...steps);
  }
  return { element, prompt, update };
}
