// How numbers, places and accesses are written.

/** @import { Data, Item, Step } from "./types.js" */

const NUMBERS = new Intl.NumberFormat("en-US");

/** @type {(value: number) => string} */
export const grouped = (value) => NUMBERS.format(value).replace("-", "−");

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(data: Data, block: number, thread: number) => string} */
export const threadName = (data, block, thread) => `${data.threads[thread].name} of block ${data.blocks[block].name}`;

/** @type {(data: Data, array: number | null) => string} */
export const arrayName = (data, array) => (array === null ? "other memory" : data.arrays[array].name);

/** Not grouped: [1,044] would read as two indices.
 * @type {(data: Data, item: Item) => string} */
export const itemName = (data, { array, index }) => arrayName(data, array) + (array === null ? "" : `[${index}]`);

/** @type {(data: Data, step: Step) => string} */
export const doing = (data, { kind, access }) => VERBS[kind] + (access ? ` ${arrayName(data, access.array)}` : "");

/** @type {(items: string[], most: number) => string} */
export const listed = (items, most) =>
  items.slice(0, most).join(", ") + (items.length > most ? ` and ${grouped(items.length - most)} more` : "");

/** @type {Record<Step["kind"], string>} */
export const VERBS = {
  run: "runs",
  split: "splits at a branch",
  barrier: "waits at a barrier",
  trap: "traps",
  read: "reads",
  write: "writes",
  atomic: "atomically updates",
};
