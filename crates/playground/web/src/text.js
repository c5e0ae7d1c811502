// The engine's sentences as nodes. They may quote a link, so they only ever become text.

import { html } from "../../../picture/web/src/dom.js";

/** What stands between backticks becomes code. @type {(text: string) => (Node | string)[]} */
export const quoted = (text) => text.split("`").map((part, place) => (place % 2 ? html("code", {}, part) : part));

/** A message as the terminal has it, with a capital and a full stop. @type {(text: string) => (Node | string)[]} */
export const sentence = (text) => quoted(text.replace(/^[a-z]/, (it) => it.toUpperCase()).replace(/[^.?]$/, "$&."));

/** Leaves the element alone if it says the same, so that a screen reader is not told again.
 * @type {(element: HTMLElement, text: string | null | undefined) => void} */
export function say(element, text) {
  element.hidden = !text;
  if (element.dataset.said === (text ?? "")) return;
  element.dataset.said = text ?? "";
  element.replaceChildren(...sentence(text ?? ""));
}

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
