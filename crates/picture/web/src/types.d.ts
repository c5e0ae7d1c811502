// The data in the page, which crates/picture/src/data.rs writes, and what the script makes of it.

type Triple = [number, number, number];

interface Data {
  grid: Triple;
  block: Triple;
  /** The thread to start on. Threads are numbered on from block to block of the window. */
  focus: number;
  gridSheet: SheetData;
  threadSheet: SheetData;
  arrays: ArrayData[];
  blocks: { index: Triple; linear: number; warps: { cut: boolean; steps: Step[] }[] }[];
}

interface SheetData {
  cell: number;
  strips: { index: number; step: number; count: number; left: number; top: number; at: Triple }[];
}

interface ArrayData {
  name: string;
  perBlock: boolean;
  banked: boolean;
  elementBytes: number;
  /** The low bits of its address. */
  alignment: number;
  rank: number;
  sheet: SheetData;
}

interface Step {
  kind: "run" | "split" | "barrier" | "trap" | "read" | "write" | "atomic";
  /** File, line and column. */
  site: Triple;
  lanes: number;
  phase: number;
  access?: Access;
}

interface Access {
  /** `null` for memory that is not drawn. */
  array: number | null;
  width: number;
  /** Sectors, or bank conflicts. */
  cost: number;
  /** The first active lane's offset in bytes, then the gap to each next one: only one, if all are equal. */
  first: number;
  gaps: number[];
  stray?: boolean;
}

/** One warp's access, with an offset and a pass for each active lane. */
interface Visit {
  block: number;
  firstThread: number;
  step: Step;
  access: Access;
  lanes: number[];
  offsets: number[];
  passes: number[];
}

/** One thread's access to one element. */
interface Contact {
  thread: number;
  index: number;
  visit: Visit;
}

/** Both count from 1, and 0 stands for all. */
interface Moment {
  pass: number;
  phase: number;
}

/** An element of an array or, with no array, a thread. */
interface Target {
  array: number | null;
  index: number;
}
