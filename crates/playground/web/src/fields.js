// The form. The engine says which fields there are; a field that stays keeps its element, and so its focus.

import { find, html } from "../../../picture/web/src/dom.js";
import { say } from "./text.js";

/** @import { Edit, Field } from "./types.js" */
/** @typedef {{ element: HTMLElement, update: (field: Field) => void }} Control */

/** @type {(form: HTMLElement, edit: Edit) => (fields: Field[]) => void} */
export function wireFields(form, edit) {
  /** @type {Map<string, Control>} */
  let controls = new Map();
  form.addEventListener("submit", (event) => event.preventDefault());
  return (fields) => {
    const before = controls;
    controls = new Map();
    /** @type {(name: string, make: () => Control) => Control} */
    const kept = (name, make) => {
      const control = controls.get(name) ?? before.get(name) ?? make();
      controls.set(name, control);
      return control;
    };
    for (const field of fields) {
      kept(field.group, () => ({ element: html("h2", {}, field.group), update() {} }));
      kept(`${field.key} ${field.label}`, () => control(field, edit)).update(field);
    }
    for (const [name, { element }] of before) if (!controls.has(name)) element.remove();
    [...controls.values()].forEach(({ element }, place) => {
      if (form.children[place] !== element) form.insertBefore(element, form.children[place] ?? null);
    });
    form.hidden = false;
  };
}

/** @type {(field: Field, edit: Edit) => Control} */
function control(field, edit) {
  const id = `field-${field.key}`;
  const make = { text, formula, menu, buttons, switch: toggle }[field.kind];
  const { element, update } = make(field, id, (value) => edit(field.key, value));
  const problem = html("p", { id: `${id}-problem`, class: "problem", role: "status" });
  element.classList.add("control", field.kind);
  return {
    element: html("div", { class: "field" }, element, problem),
    update(field) {
      update(field);
      say(problem, field.problem?.message);
      for (const input of element.querySelectorAll("input, select, textarea")) {
        input.setAttribute("aria-describedby", problem.id);
        input.setAttribute("aria-invalid", String(Boolean(field.problem)));
      }
    },
  };
}

/** @typedef {(field: Field, id: string, change: (value: string) => void) => Control} Maker */

const AS_TYPED = { spellcheck: "false", autocapitalize: "off", autocorrect: "off", maxlength: 400 };

/** @type {(input: HTMLInputElement | HTMLTextAreaElement, field: Field) => void} */
function fill(input, { value, placeholder }) {
  if (input.value !== value) input.value = value;
  input.placeholder = placeholder;
}

/** @type {Maker} */
function text({ label, options }, id, change) {
  const element = html("div", {}, html("label", { for: id }, label), html("input", { id, ...AS_TYPED }));
  const input = find(element, "input", HTMLInputElement);
  if (options.length) {
    element.append(html("datalist", { id: `${id}-list` }, ...options.map(({ value }) => html("option", { value }))));
    input.setAttribute("list", `${id}-list`);
  }
  input.addEventListener("input", () => change(input.value));
  return { element, update: (field) => fill(input, field) };
}

/** A copy of the text lies under the box. It gives the box its height, and has the mark. @type {Maker} */
function formula({ label }, id, change) {
  const copy = html("div", { "aria-hidden": "true" });
  const box = html("div", { class: "box" }, copy, html("textarea", { id, rows: 1, enterkeyhint: "done", ...AS_TYPED }));
  const input = find(box, "textarea", HTMLTextAreaElement);
  input.addEventListener("input", () => change(input.value));
  input.addEventListener("beforeinput", (event) => event.inputType === "insertLineBreak" && event.preventDefault());
  return {
    element: html("div", {}, html("label", { for: id }, label), box),
    update(field) {
      fill(input, field);
      const [before, mistake, after] = field.problem?.parts ?? [field.value || field.placeholder];
      copy.replaceChildren(before, ...(field.problem ? [html("mark", {}, mistake || " "), after ?? ""] : []));
    },
  };
}

/** @type {Maker} */
function menu({ label, options }, id, change) {
  const element = html("div", {}, html("label", { for: id }, label), html("select", { id }));
  const select = find(element, "select", HTMLSelectElement);
  for (const [group, members] of Map.groupBy(options, (option) => option.group)) {
    const entries = members.map(({ value, label }) => html("option", { value }, label));
    select.append(...(group ? [html("optgroup", { label: group }, ...entries)] : entries));
  }
  select.addEventListener("change", () => change(select.value));
  return { element, update: ({ value }) => (select.value = value) };
}

/** @type {Maker} */
function buttons({ label, options }, id, change) {
  const radios = options.map(({ value, label }) =>
    html("label", {}, html("input", { type: "radio", name: id, value }), label),
  );
  const group = html("div", { id, role: "radiogroup", "aria-labelledby": `${id}-label` }, ...radios);
  const inputs = [...group.querySelectorAll("input")];
  for (const input of inputs) input.addEventListener("change", () => change(input.value));
  return {
    element: html("div", {}, html("span", { id: `${id}-label` }, label), group),
    update: ({ value }) => inputs.forEach((input) => (input.checked = input.value === value)),
  };
}

/** @type {Maker} */
function toggle({ label, options: [off, on] }, id, change) {
  const element = html("div", {}, html("label", {}, html("input", { id, type: "checkbox" }), label));
  const input = find(element, "input", HTMLInputElement);
  input.addEventListener("change", () => change((input.checked ? on : off).value));
  return { element, update: ({ value }) => (input.checked = value === on.value) };
}
