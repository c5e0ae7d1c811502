// The playground. A link is its whole state, and the engine turns a link into all that is shown.

import { find, html } from "../../../picture/web/src/dom.js";
import { wireTheme } from "../../../picture/web/src/theme.js";
import { flush, follow, remember } from "./address.js";
import { wireCopy } from "./copy.js";
import { start } from "./engine.js";
import { wireFields } from "./fields.js";
import { wireLaunches } from "./launches.js";
import { wireOccupancy } from "./occupancy.js";
import { wireQuiz } from "./quiz.js";
import { byId, quoted, say } from "./text.js";

/** @import { Edit, Screen } from "./types.js" */

async function compile() {
  const packed = atob(byId("wasm").textContent ?? "");
  const bytes = new Uint8Array(packed.length).map((_, place) => packed.charCodeAt(place));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}

/** @param {Screen} screen */
function introduce({ link, view, notice, title, prose, examples }) {
  document.title = `${title} · Warplab playground`;
  document.body.dataset.view = view;
  find(document.body, "h1", HTMLElement).textContent = title;
  say(byId("notice"), notice);
  const paragraph = (/** @type {[string, string]} */ [lead, text]) =>
    html("p", {}, ...(lead ? [html("b", {}, lead), " "] : []), ...quoted(text));
  byId("prose").replaceChildren(...prose.map(paragraph));

  const list = byId("examples");
  list.hidden = !examples.length;
  if (list.children.length !== examples.length) {
    list.replaceChildren(...examples.map(({ name, link }) => html("li", {}, html("a", { href: `#${link}` }, name))));
  }
  for (const example of list.querySelectorAll("a")) example.ariaCurrent = String(example.hash === `#${link}`);
  for (const tab of document.querySelectorAll("nav a")) {
    const isOpen = tab.getAttribute("data-view") === view;
    tab.setAttribute("aria-current", isOpen ? "page" : "false");
    // A tab leads back to its view as that was left.
    if (isOpen) tab.setAttribute("href", `#${link}`);
  }
}

async function main() {
  wireTheme(byId("theme"));
  const module = await compile();
  const ask = await start(module);
  /** @type {Screen} */
  let screen;
  /** @type {Edit} */
  const edit = (key, value) => {
    show(screen.link, [[key, value]]);
    remember(screen.link);
  };
  const showFields = wireFields(byId("fields"), edit);
  const showLaunch = wireLaunches(module, ask, edit);
  const showOccupancy = wireOccupancy(byId("occupancy"), edit);
  const showQuiz = wireQuiz(byId("quiz"), edit);

  /** @type {(link: string, edits?: Parameters<Edit>[]) => void} */
  function show(link, edits = []) {
    screen = ask({ ask: "screen", link, edits });
    showLaunch(screen);
    introduce(screen);
    showFields(screen.fields);
    if (screen.occupancy) showOccupancy(screen.occupancy);
    if (screen.quiz) showQuiz(screen.quiz);
    for (const view of /** @type {const} */ (["occupancy", "quiz"])) {
      byId(view).hidden = screen.view !== view || !(screen[view] || byId(view).dataset.filled);
      byId(view).inert = !screen[view];
      if (screen[view]) byId(view).dataset.filled = "yes";
    }
  }

  wireCopy(byId("copy-link"), () => (remember(screen.link), flush()));
  wireCopy(byId("copy-code"), () => screen.code ?? "");
  follow(show);
}

main().catch((error) => {
  say(
    byId("notice"),
    `the playground could not start (${error}). It needs a browser from 2024 or later, with WebAssembly on`,
  );
});
