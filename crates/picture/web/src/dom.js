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
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new Error(`the page has no #${id}`);
}

/** @type {(length: number) => number[]} */
export const upTo = (length) => Array.from({ length }, (_, index) => index);
