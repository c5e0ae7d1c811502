// Shows one launch inside an element of any page:
//
//     const shown = mount(element, view, { choice, onChoice: (choice) => remember(choice) });
//     shown.choice = "block1.0.0_thread5.0.0";
//
// `view` is what `view` in crates/picture gives, and the page must hold this folder's CSS, less page.css.
// Mounting on the same element again replaces the launch, and nothing of the old one stays behind.
// Its `choice` can be handed to the next: any part that the new launch lacks is passed over, as is
// any other text. The view's ids start with `launch-`, but for `hatch`, so a page shows one at a time.

import { spelled, understood } from "./address.js";
import { NO_CHOICE, changed } from "./choice.js";
import { wireMap } from "./controls.js";
import { find } from "./dom.js";
import { LaunchMap } from "./map.js";
import { readout } from "./readout.js";
import { Source } from "./source.js";
import { wireSteppers } from "./steppers.js";
import { Trace } from "./trace.js";
import { WarpPanel } from "./warp.js";

/** @import { Choice, Chooser, Mounted, Options, View } from "./types.js" */

/** @type {WeakMap<HTMLElement, AbortController>} */
const mounted = new WeakMap();

/** @type {(element: HTMLElement, view: View, options?: Options) => Mounted} */
export function mount(element, { markup, data }, options = {}) {
  mounted.get(element)?.abort();
  const ending = new AbortController();
  mounted.set(element, ending);
  // eslint-disable-next-line no-restricted-properties -- crates/picture wrote it, and escaped all text.
  if (markup !== undefined) element.innerHTML = markup;
  const trace = new Trace(JSON.parse(data));
  const root = find(element, ".launch", HTMLElement);
  // A launch can end before any block of the window has started.
  const panels = trace.data.blocks.length ? wire(root, trace, options, ending.signal) : undefined;
  return {
    get choice() {
      return panels?.read() ?? "";
    },
    set choice(text) {
      panels?.write(text);
    },
    unmount() {
      if (!ending.signal.aborted) element.replaceChildren();
      ending.abort();
    },
  };
}

/**
 * @param {HTMLElement} root
 * @param {Trace} trace
 * @param {Options} options
 * @param {AbortSignal} signal
 */
function wire(root, trace, { choice: first = "", onChoice, working }, signal) {
  const opening = changed(trace, NO_CHOICE, trace.data.openings[0]);
  let kept = opening;
  /** @type {Chooser} */
  const chooser = {
    kept: () => kept,
    keep(change) {
      const before = spelled(trace, kept);
      settle(changed(trace, kept, change));
      if (spelled(trace, kept) !== before) onChoice?.(spelled(trace, kept));
    },
    preview(change) {
      // A page that got shorter would scroll, and move another cell under the pointer.
      root.style.minHeight = change ? `${root.offsetHeight}px` : "";
      show(change ? changed(trace, kept, change) : kept);
    },
    signal,
  };
  const words = find(root, ".readout", HTMLElement);
  const map = new LaunchMap(root, trace);
  const source = new Source(root, trace, chooser);
  const warp = new WarpPanel(root, trace, source, chooser);
  const showMoment = wireSteppers(root, trace, chooser);
  wireMap(root, map, chooser);

  /** @param {Choice} choice */
  function show(choice) {
    const [ofThread, ofElement] = [trace.ofThread(choice), trace.ofElement(choice)];
    words.replaceChildren(...readout(map, choice, ofThread, ofElement, working).flatMap((card) => [card, " "]));
    showMoment(choice);
    source.light(trace.stepOf(choice));
    warp.show(choice);
    map.show(choice, ofThread, ofElement);
  }

  /** @param {Choice} choice */
  function settle(choice) {
    show((kept = choice));
    map.follow(choice, trace.ofThread(choice));
  }

  /** @param {string} text */
  function parsed(text) {
    const change = understood(trace, text, (array, index) => map.arrays[array].cells.has(index));
    return Object.keys(change).length ? changed(trace, opening, change) : opening;
  }

  let width = -1;
  function fit() {
    // Not on a change of height alone, which a phone makes whenever its address bar slides.
    if (map.element.clientWidth === width) return;
    width = map.element.clientWidth;
    warp.room = warp.access.clientWidth;
    map.fit(width);
    settle(kept);
  }
  kept = parsed(first);
  fit();
  // It watches a line with no height, since fitting changes the height of all else.
  const observer = new ResizeObserver(() => requestAnimationFrame(() => signal.aborted || fit()));
  observer.observe(find(root, ".gauge", HTMLElement));
  signal.addEventListener("abort", () => observer.disconnect());
  return { read: () => spelled(trace, kept), write: (/** @type {string} */ text) => settle(parsed(text)) };
}
