// How numbers, places and accesses are written.

import { data, locate } from "./trace.js";

/** @type {(value: number) => string} */
export const grouped = (value) => value.toLocaleString("en-US").replace("-", "−");

/** @type {(count: number, noun: string, plural?: string) => string} */
export const counted = (count, noun, plural = `${noun}s`) => `${grouped(count)} ${count === 1 ? noun : plural}`;

/** @type {(shape: number[]) => number} */
export const rankOf = (shape) => Math.max(1, shape.findLastIndex((length) => length > 1) + 1);

/** @type {(at: number[], rank: number) => string} */
export const position = (at, rank) => (rank === 1 ? String(at[0]) : `(${at.slice(0, rank).join(", ")})`);

/** @type {(block: number) => string} */
export const blockName = (block) => `block ${position(data.blocks[block].index, rankOf(data.grid))}`;

/** @param {number} thread */
export function threadName(thread) {
  const { index, block } = locate(thread);
  return `${position(index, rankOf(data.block))} of ${blockName(block)}`;
}

/** @type {(array: number | null) => string} */
export const arrayName = (array) => (array === null ? "other memory" : data.arrays[array].name);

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
