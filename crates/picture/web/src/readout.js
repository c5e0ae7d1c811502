// Says in words what the map shows: the thread, its place in the grid, and where its element lies.
// A trace does not say how the kernel came by an index, so only a page that knows can add the working.

import { html } from "./dom.js";
import { VERBS, arrayName, grouped, itemName, listed, threadName } from "./words.js";

/** @import { LaunchMap } from "./map.js" */
/** @import { Choice, Contact, Data, Item, Options } from "./types.js" */

/** @type {Record<string, string>} */
const PASSIVE = { read: "read by", write: "written by", atomic: "atomically updated by" };

/** @type {(name: string, heading: string, ...lines: (string | HTMLElement)[]) => HTMLElement} */
const card = (name, heading, ...lines) =>
  html("div", { class: name }, html("b", {}, heading), ...lines.flatMap((line) => [" ", html("span", {}, line)]));

/**
 * @param {LaunchMap} map
 * @param {Choice} choice
 * @param {Contact[]} ofThread
 * @param {Contact[]} ofElement
 * @param {Options["working"]} working
 */
export function readout(map, choice, ofThread, ofElement, working) {
  const { data } = map.trace;
  const { block, thread, step, element } = choice;
  const when = choice.pass || choice.phase ? " in this step" : "";
  const drawn = ofThread.filter(({ array }) => array !== null);
  const cards = [];
  if (thread !== null) {
    const { index, warp, lane } = data.threads[thread];
    cards.push(
      card("who", `Thread ${threadName(data, block, thread)}`, `warp ${warp}, lane ${lane}`),
      working
        ? card("sums", "Your formulas", ...working(data.blocks[block].index, index, accessNumber(map, choice)))
        : card("sums", "Place in the grid", ...inGrid(data, block, thread)),
    );
  }
  const item = element ?? drawn.find((contact) => contact.step === step) ?? drawn.at(0);
  if (item) cards.push(place(map, item, [...ofElement, ...drawn]));

  if (element) {
    const nobody = `no ${data.isWhole ? "" : "recorded "}thread touches it${when}`;
    /** @type {(contact: Contact) => string} */
    const who = (contact) => ` thread ${threadName(data, contact.block, contact.thread)}`;
    cards.push(card("deeds", "This element is", ...phrases(ofElement, ({ kind }) => PASSIVE[kind], who, 2)));
    if (!ofElement.length) cards.splice(-1, 1, card("deeds", "Untouched", nobody));
  } else if (thread !== null) {
    const recorded = map.trace.warpOf(block, thread).cut ? " in what was recorded" : "";
    /** @type {(contact: Contact) => string} */
    const does = ({ kind, array }) => `${VERBS[kind]} ${arrayName(data, array)}`;
    const lines = phrases(ofThread, does, ({ array, index }) => (array === null ? "" : `[${index}]`), 4);
    cards.push(card("deeds", "This thread", ...(lines.length ? lines : [`touches no memory${recorded}${when}`])));
  }
  return cards;
}

/** Which of its thread's accesses the choice is of, from 1. @type {(map: LaunchMap, choice: Choice) => number} */
function accessNumber({ trace }, choice) {
  const all = trace.ofThread({ ...choice, pass: 0, phase: 0 });
  return choice.pass || all.findIndex(({ step }) => step === choice.step) + 1 || 1;
}

/** @type {(data: Data, block: number, thread: number) => string[]} */
function inGrid(data, block, thread) {
  const [{ index, inGrid: places }, own] = [data.blocks[block], data.threads[thread].index];
  return places.map(
    (all, axis) =>
      `along ${"xyz"[axis]}: ${grouped(index[axis])} × ${data.block[axis]} + ${own[axis]} = ${grouped(all[own[axis]])}`,
  );
}

/** An element, and where it lies in memory.
 * @type {(map: LaunchMap, item: Item, contacts: Contact[]) => HTMLElement} */
function place(map, item, contacts) {
  const [{ data }, array] = [map.trace, item.array ?? 0];
  const { strides, elementBytes } = data.arrays[array];
  const at = strides.length > 1 ? map.arrays[array].cells.get(item.index)?.at : undefined;
  const byte = contacts.find((it) => it.array === array && it.index === item.index)?.offset ?? null;
  const terms = strides.map(([axis, stride]) => grouped(at?.[axis] ?? 0) + (stride > 1 ? ` × ${grouped(stride)}` : ""));
  return card(
    "where",
    itemName(data, item) + (at ? ` at (${at.slice(0, strides.length).join(", ")})` : ""),
    ...(at ? [`lies at ${terms.join(" + ")} = ${grouped(item.index)}`] : []),
    ...(byte === null || byte % elementBytes
      ? []
      : [`byte = ${grouped(item.index)} × ${elementBytes} = ${grouped(byte)}`]),
  );
}

/**
 * One phrase for each opening, followed by at most `most` of its items.
 * @param {Contact[]} contacts
 * @param {(contact: Contact) => string} opening
 * @param {(contact: Contact) => string} item
 * @param {number} most
 */
function phrases(contacts, opening, item, most) {
  const groups = Map.groupBy(contacts, (contact) => `${opening(contact)} ${contact.stray}`);
  return [...groups.values()].map((group) => {
    const text = opening(group[0]) + listed([...new Set(group.map(item))], most);
    return group[0].stray ? html("em", {}, `${text}: a bad access, dropped`) : text;
  });
}
