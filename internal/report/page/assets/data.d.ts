// The data that the report embeds for its script. Whatever is empty is left out.

interface Data {
  buckets: string[];
  /** The kinds of change, the gravest first. */
  kinds: string[];
  dispositions: string[];
  suites: Suite[];
  /** Cells refer to these two by index. */
  turns: Turn[];
  changes: Change[];
}

interface Suite {
  name: string;
  system?: string;
  models: string[];
  /** For each model, the run whose history it answers, or "". */
  shadowed?: string[];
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
  /** A call, a result or the expectation fails. */
  fails?: true;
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
  role?: "system" | "user" | "earlier reply" | "earlier result";
  /** What a sweep did before this reply, and how the model took it. */
  trial?: string;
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
  /** callpact did not run it, and gave the model the refusal if it was asked again. */
  refused?: true;
  refusal?: string;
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
  /** The call that it is about, counted from 1, where it stands apart from that. */
  call?: number;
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

interface Filters {
  words: string[];
  /** A suite's name. */
  only: string;
  model: string;
  /** The model that it is compared with. */
  against: string;
  /** A bucket, a disposition, an expectation's outcome, or whether it fails. */
  bucket: string;
  rule: string;
  changed: boolean;
  stale: boolean;
}
