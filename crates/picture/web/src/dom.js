// Makes elements. Text only ever becomes text nodes, so nothing from a kernel can be markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 * @returns {T}
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {(tag: string, attributes: Attributes, ...children: (Node | string)[]) => HTMLElement} */
export const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: (Node | string)[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(name: string, outlines: string[]) => SVGElement} */
export const path = (name, outlines) => svg("path", { class: name, d: outlines.join("") });

/** @type {(x: number, y: number, width: number, height?: number) => string} */
export const box = (x, y, width, height = width) => `M${x} ${y}h${width}v${height}h${-width}z`;

/**
 * @template {Element} T
 * @param {Element} root
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(root, selector, type) {
  const element = root.querySelector(selector);
  if (element instanceof type) return element;
  throw new Error(`the view has no ${selector}`);
}

/** The number in a data attribute of what an event hit, or of what holds that.
 * @type {(event: Event, name: string) => number | undefined} */
export function numberAt({ target }, name) {
  const holder = target instanceof Element ? target.closest(`[data-${name}]`) : null;
  return holder ? Number(holder.getAttribute(`data-${name}`)) : undefined;
}

/** @type {(length: number) => number[]} */
export const upTo = (length) => Array.from({ length }, (_, index) => index);

/**
 * The first of those that score most.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} score
 * @returns {T | undefined}
 */
export function best(items, score) {
  let [found, most] = [items.at(0), -Infinity];
  for (const item of items) {
    const own = score(item);
    if (own > most) [found, most] = [item, own];
  }
  return found;
}
