// The data of a view, which crates/picture/src/data writes, and what the script makes of it.
// Blocks go by their place in the window, and threads by their number in the block.

export type Triple = [number, number, number];
/** A number for each active lane: the first, then the gap to each next one. The last gap repeats. */
export type Packed = number[];

export interface Data {
  grid: Triple;
  block: Triple;
  /** Every step of every block was recorded. */
  isWhole: boolean;
  gridSheet: SheetData;
  threadSheet: SheetData;
  arrays: ArrayData[];
  /** Of any one block. */
  threads: { index: Triple; name: string; warp: number; lane: number }[];
  blocks: Block[];
  /** How many there are in each phase. */
  passes: number[];
  landings: Landing[];
  /** The first is where the view opens, and the others belong to the banners' buttons. */
  openings: Pick<Choice, "block" | "thread" | "step" | "element">[];
}

export interface Block {
  index: Triple;
  name: string;
  /** Its cell on the grid's sheet, and its first on the threads'. */
  linear: number;
  firstCell: number;
  /** For each axis in use and each thread index along it, the index in the whole grid. */
  inGrid: number[][];
  warps: { cut: boolean; steps: Step[] }[];
}

export interface SheetData {
  cell: number;
  strips: { index: number; step: number; count: number; left: number; top: number; at: Triple }[];
}

export interface ArrayData {
  name: string;
  perBlock: boolean;
  elementBytes: number;
  /** Each axis and its stride, the largest first. */
  strides: [number, number][];
  sheet: SheetData;
}

export interface Step {
  kind: "run" | "split" | "barrier" | "trap" | "read" | "write" | "atomic";
  /** File, line and column. */
  site: Triple;
  lanes: number;
  phase: number;
  /** How much it deserves to be shown: 100,000 for a fault, 1,000 if a finding names its line. */
  interest: number;
  access?: Access;
}

export interface Access {
  /** `null` for memory that is not drawn. */
  array: number | null;
  width: number;
  /** Sectors, or bank conflicts. */
  cost: number;
  landing: number;
  /** How many elements each lane touches, from its own on. */
  span: number;
  /** In bytes. */
  offsets: Packed;
  elements: Packed;
  passes: Packed;
  stray?: boolean;
}

export type Landing = OnSectors | OnBanks;

export interface OnSectors {
  on: "sectors";
  text: string;
  count: number;
  /** For each active lane: which of the sectors, and which byte of it. */
  lanes: [number, number][];
}

export interface OnBanks {
  on: "banks";
  text: string;
  /** For each active lane: its bank, and its word. */
  lanes: [number, number][];
  /** Each word's bank, its number, and how many it waits for. */
  words: Triple[];
}

/** One thread's access to one element. */
export interface Contact extends Item {
  block: number;
  thread: number;
  /** The step's number in its warp. */
  step: number;
  kind: Step["kind"];
  stray: boolean;
  /** The byte at which the access starts, if that is in this element. */
  offset: number | null;
}

/** An element of an array or, with no array, some memory that is not drawn. */
export interface Item {
  array: number | null;
  index: number;
}

/** Both count from 1, and 0 stands for all. */
export interface Moment {
  pass: number;
  phase: number;
}

/** What every panel shows. */
export interface Choice extends Moment {
  block: number;
  /** `null` for an element that no thread touches. */
  thread: number | null;
  /** Of the thread's warp. */
  step: number | null;
  /** If the choice began with one. */
  element: { array: number; index: number } | null;
}

/** How panels change the choice. What a change leaves open is filled in. */
export interface Chooser {
  kept(): Choice;
  keep(change: Partial<Choice>): void;
  /** Shows a change without keeping it. With none, it shows what is kept again. */
  preview(change?: Partial<Choice>): void;
  /** Ends listeners on what outlives the view. */
  signal: AbortSignal;
}

/** A launch, as `view` in crates/picture gives it. */
export interface View {
  /** Left out if the element holds it already. */
  markup?: string;
  data: string;
}

export interface Options {
  /** What to open on. */
  choice?: string;
  /** Is told whenever the user keeps another choice, and not when they only point. */
  onChoice?: (choice: string) => void;
  /** The user's own formulas, worked out for a thread as far as its access of this number, from 1. */
  working?: (block: Triple, thread: Triple, access: number) => string[];
}

export interface Mounted {
  /** Letters, digits and `._-`. Setting it tells nobody. */
  choice: string;
  /** Stops listening, and empties the element. */
  unmount(): void;
}
