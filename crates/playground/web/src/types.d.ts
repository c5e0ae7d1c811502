// What crates/playground replies with: views/mod.rs and outcome/mod.rs write it.

/** A key of the link and its new value, or null to take it out. */
export type Edit = (key: string, value: string | null) => void;

export interface Screen {
  link: string;
  view: string;
  notice: string | null;
  fields: Field[];
  title: string;
  prose: [lead: string, text: string][];
  code: string | null;
  examples: { name: string; link: string }[];
  /** The link of its launch: the same for any choice in the picture. Null if it has none. */
  launch: string | null;
  choice: string;
  occupancy: Occupancy | null;
  quiz: Sheet | null;
}

export interface Field {
  key: string;
  group: string;
  label: string;
  kind: "text" | "formula" | "menu" | "buttons" | "switch";
  value: string;
  placeholder: string;
  options: { value: string; label: string; group: string }[];
  problem: { message: string; parts: [before: string, mistake: string, after: string] } | null;
}

export interface Outcome {
  verdicts: { question: string; answer: string; detail: string; tone: string; pointer: Pointer | null }[];
  figures: { name: string; value: string; note: string; telling: boolean }[];
  map: { width: number; height: number; paths: [kind: string, outline: string][] } | null;
  picture: { markup: string; data: string };
}

/** The way to the section of the picture that explains a verdict. */
export interface Pointer {
  section: string;
  label: string;
}

export type Reply = Outcome | { refusal: string };

export interface Occupancy {
  headline: string;
  refusal: string | null;
  /** For each warp that the SM can hold, the block that has it. */
  slots: (number | null)[];
  limits: { cells: string[]; decides: boolean }[];
  advice: string[];
  bars: { threads: number; share: number; label: string; chosen: boolean }[];
}

export interface Sheet {
  score: string;
  questions: Question[];
}

export interface Question {
  key: string;
  topic: string;
  prompt: string;
  /** How to write an answer of several numbers. Empty for one. */
  hint: string;
  typed: string;
  state: "open" | "right" | "wrong" | "shown";
  remark: string;
  solution: string[];
}
