// The data that the report embeds for its script. Whatever is empty is left out.

interface Data {
  buckets: string[];
  /** The kinds of change, the gravest first. */
  kinds: string[];
  suites: Suite[];
  /** Cells refer to these two by index. */
  turns: Turn[];
  changes: Change[];
}

interface Suite {
  name: string;
  system?: string;
  models: string[];
  rows: Row[];
}

interface Row {
  id: string;
  prompt?: string;
  /** The user's turns after the prompt. */
  later?: string[];
  /** The first words of a checked conversation, whose turns have them all. */
  opening?: string;
  earlier?: { role: string; text?: string }[];
  /** One for each model, and null where its run does not cover the case. */
  cells: (Cell | null)[];
}

interface Cell {
  /** A bucket, or missing, pending or removed. */
  state: string;
  /** Why the case is pending. */
  reason?: string;
  expectation?: "met" | "missed";
  misses?: Finding[];
  stale?: true;
  failed?: true;
  reached_max_turns?: true;
  /** For a checked conversation: where it is, each clause that it breaks, and the command that imports it. */
  place?: string;
  breaks?: Finding[];
  command?: string;
  /** Its turns are left out. */
  abridged?: true;
  turns?: number[];
  changes?: number[];
  recording?: Recording;
}

interface Recording {
  path: string;
  input_tokens: number;
  output_tokens: number;
  ending?: string;
  responses: { text?: string }[];
  /** Each cause, with its diff. */
  stale?: string;
}

interface Turn {
  /** Set where the text is not the model's. */
  role?: "system" | "user";
  /** The user's turn that it belongs to, counted from 0. */
  user_turn?: number;
  /** A structured answer, in the place of the text. */
  answer?: Call;
  text?: string;
  error?: string;
  /** How the reply ended, unless the model ended it itself. */
  ending?: string;
  calls?: Call[];
}

interface Call {
  tool?: string;
  bucket: string;
  arguments: Listing;
  result?: Result;
}

interface Result {
  disposition?: string;
  facts: string;
  payload?: Listing;
  reason?: Finding;
}

interface Listing {
  text?: string;
  findings?: Finding[];
}

interface Finding {
  clause: string;
  message: string;
  place?: string;
  /** The turn that holds its evidence, counted from 1. */
  turn?: number;
  /** The lines of the listing that it marks, counted from 1. */
  first?: number;
  last?: number;
}

interface Change {
  kind: string;
  text: string;
  findings?: Finding[];
  /** How sure it is, where it came with a new recording. */
  evidence?: string;
  cause?: string;
}

/** One model's answer to one case. */
interface Answer {
  suite: Suite;
  row: Row;
  column: number;
}
