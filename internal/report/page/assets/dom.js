/** @typedef {Node | string | false | undefined} Child */

/** @type {Data} */
export const data = JSON.parse(byId("data").textContent ?? "");

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Builds an element. A string is always text: the page never parses markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children
 */
export function el(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/**
 * @param {string} className
 * @param {() => void} action
 * @param {Child[]} children
 */
export function button(className, action, ...children) {
  const element = el("button", className, ...children);
  element.addEventListener("click", action);
  return element;
}

/** @type {Record<string, string>} */
const symbols = {
  valid: "✓", semantic_violation: "!", schema_violation: "✕", unknown_tool: "?",
  parse_failure: "{", no_call: "–", provider_error: "⊘", validator_disagreement: "≠",
};

/**
 * Shows a bucket by symbol and by name, so that it needs no colour.
 * @param {string} name
 */
export function state(name) {
  const symbol = el("span", `symbol ${name}`, symbols[name] ?? "");
  symbol.ariaHidden = "true";
  return el("span", "state", symbol, name);
}

/** @type {Record<string, string>} */
const tones = {
  accept: "good", met: "good", fixed: "good",
  regressed: "bad loud", reject: "bad", escalate: "bad", failed: "bad",
  retry: "warn", missed: "warn",
};

/**
 * Shows a kind of change, a disposition or an outcome.
 * @param {string} name
 */
export function badge(name) {
  return el("span", `badge ${tones[name] ?? ""}`, name);
}

/** @param {Finding} found */
export function finding(found) {
  return el("span", "finding", el("b", "", found.clause), " ", found.message, "\u2002", found.place && el("span", "place", found.place));
}

/** @param {Cell} cell */
export function turnsOf(cell) {
  return (cell.turns ?? []).map((index) => data.turns[index]);
}

/** @param {Cell | null} cell */
export function changesOf(cell) {
  return (cell?.changes ?? []).map((index) => data.changes[index]);
}

/**
 * @param {Change} change
 * @param {Child} heading
 */
export function changeEntry(change, heading) {
  const cause = change.cause && el("p", "note", "cause: ", change.cause);
  const evidence = change.evidence && el("p", "evidence", change.evidence);
  const findings = (change.findings ?? []).map(finding);
  const body = el("div", "", heading, el("p", "transition", change.text), ...findings, evidence, cause);
  return el("div", "entry", badge(change.kind), body);
}

/**
 * Puts a Copy button after each command.
 * @param {HTMLElement} within
 */
export function offerCopies(within) {
  for (const command of within.querySelectorAll(".steps code")) {
    const copy = button("plain copy", async () => {
      copy.textContent = await navigator.clipboard?.writeText(command.textContent ?? "").then(() => "Copied", () => undefined) ?? "Not copied";
      setTimeout(() => (copy.textContent = "Copy"), 1500);
    }, "Copy");
    command.after(copy);
  }
}
