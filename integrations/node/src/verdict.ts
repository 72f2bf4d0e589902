/** One broken clause. Its message is fit to be sent to the model. */
export interface Finding {
  clause: string;
  path: string;
  message: string;
  /** With "warn", the call stays valid. */
  level: "error" | "warn";
}

/** What the contract makes of one call. */
export interface Verdict {
  id: string;
  tool: string;
  bucket:
    | "valid"
    | "semantic_violation"
    | "schema_violation"
    | "unknown_tool"
    | "parse_failure"
    | "validator_disagreement";
  valid: boolean;
  findings: Finding[];
  /** What to give the model as the call's result. It is empty for a valid call. */
  refusal: string;
}
