// Says in words what the map shows.

import { byId, html, upTo } from "./dom.js";
import { sheetOf } from "./map.js";
import { data, isWhole, locate } from "./trace.js";
import { VERBS, arrayName, grouped, listed, position, rankOf, threadName } from "./words.js";

const PASSIVE = { read: "read by", write: "written by", atomic: "atomically updated by" };

/**
 * @param {Target} target
 * @param {Contact[]} contacts
 * @param {Moment} moment
 */
export function showReadout({ array, index }, contacts, moment) {
  const [name, ...facts] = array === null ? threadFacts(index) : elementFacts(array, index);
  const phrases = array === null ? whatItTouches(contacts) : whoTouchesIt(contacts);
  const nothing = array === null ? untouching(index) : `no ${isWhole ? "" : "recorded "}thread touches it`;
  const when = moment.pass || moment.phase ? " in this step" : "";
  byId("readout", HTMLElement).replaceChildren(
    html(
      "div",
      {},
      html("span", {}, html("b", {}, name)),
      ...facts.map((fact) => html("span", { class: "quiet" }, ` ${fact}`)),
    ),
    html("div", {}, ...(phrases.length ? phrases : [nothing + when])),
  );
}

/** @param {number} thread */
function untouching(thread) {
  const { block, warp } = locate(thread);
  return data.blocks[block].warps[warp].cut ? "touches no memory in what was recorded" : "touches no memory";
}

/** @param {number} thread */
function threadFacts(thread) {
  const { block, index, warp, lane } = locate(thread);
  const blockIndex = data.blocks[block].index;
  const formulas = upTo(Math.max(rankOf(data.grid), rankOf(data.block))).map((axis) => {
    const [b, width, t] = [blockIndex[axis], data.block[axis], index[axis]];
    return `${"xyz"[axis]} = ${grouped(b)} × ${width} + ${t} = ${grouped(b * width + t)}`;
  });
  return [`Thread ${threadName(thread)}`, `warp ${warp}, lane ${lane}`, `in the grid, ${formulas.join(" and ")}`];
}

/** @type {(array: number, index: number) => string[]} */
function elementFacts(array, index) {
  const { name, rank, elementBytes } = data.arrays[array];
  const at = sheetOf(array).cells.get(index)?.at ?? [];
  const axes =
    rank > 1
      ? [
          upTo(rank)
            .map((axis) => `${"xyz"[axis]} = ${grouped(at[axis])}`)
            .join(", "),
        ]
      : [];
  return [`${name}[${index}]`, ...axes, `byte ${grouped(index * elementBytes)}`];
}

/** @type {(contact: Contact, number: number, group: Contact[]) => string} */
function elementName({ index, visit }, _, group) {
  const { array } = visit.access;
  if (array === null) return ` at 0x${index.toString(16)}`;
  const at = sheetOf(array).cells.get(index)?.at;
  const { rank } = data.arrays[array];
  // Not grouped: [1,044] would read as two indices.
  return `[${index}]` + (rank > 1 && at && group.length === 1 ? ` at ${position(at, rank)}` : "");
}

/** @param {Contact[]} contacts */
const whatItTouches = (contacts) =>
  sentences(contacts, elementName, ({ step, access }) => `${VERBS[step.kind]} ${arrayName(access.array)}`);

/** @param {Contact[]} contacts */
const whoTouchesIt = (contacts) =>
  sentences(
    contacts,
    ({ thread }) => ` thread ${threadName(thread)}`,
    ({ step }) => PASSIVE[/** @type {keyof PASSIVE} */ (step.kind)],
  );

/**
 * One phrase for each opening, followed by its items.
 * @param {Contact[]} contacts
 * @param {(contact: Contact, number: number, group: Contact[]) => string} item
 * @param {(visit: Visit) => string} opening
 */
function sentences(contacts, item, opening) {
  const groups = Map.groupBy(contacts, ({ visit }) => `${opening(visit)} ${visit.access.stray}`);
  return [...groups.values()].map((group) => {
    const { visit } = group[0];
    const text = ` ${opening(visit)}${listed([...new Set(group.map(item))], 4)}`;
    return visit.access.stray
      ? html("span", { class: "stray" }, `${text}: a bad access, dropped`)
      : html("span", {}, text);
  });
}
