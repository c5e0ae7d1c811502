// A button that copies text, and says whether it could.

import { byId } from "./text.js";

const SHOWN_MS = 2000;

/** @type {(button: HTMLElement, text: () => string) => void} */
export function wireCopy(button, text) {
  const label = button.textContent;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text());
      button.textContent = "Copied";
    } catch {
      // A page that is served without HTTPS has no clipboard.
      button.textContent = "Copy it by hand";
    }
    byId("announcer").textContent = button.textContent;
    setTimeout(() => {
      button.textContent = label;
      byId("announcer").textContent = "";
    }, SHOWN_MS);
  });
}
