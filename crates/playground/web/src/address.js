// Keeps the address up with the page. Browsers refuse a history that changes on every keystroke.

const DELAY_MS = 300;
let timer = 0;
/** @type {string | undefined} */
let pending;

/** @param {string} link */
export function remember(link) {
  clearTimeout(timer);
  pending = link;
  timer = setTimeout(flush, DELAY_MS);
}

/** Gives the whole address, once it is up to date. */
export function flush() {
  if (pending !== undefined) history.replaceState(null, "", `#${pending}`);
  pending = undefined;
  return location.href;
}

/** Calls `open` now, and whenever a link or the Back button changes the address. @param {(link: string) => void} open */
export function follow(open) {
  const arrive = () => {
    pending = undefined;
    open(location.hash.slice(1));
  };
  // Before a link is followed, so that Back leads to the page as it was left.
  addEventListener("click", ({ target }) => target instanceof Element && target.closest("a") && flush(), true);
  addEventListener("hashchange", arrive);
  arrive();
}
