import { changesOf, turnsOf } from "./dom.js";

/**
 * @param {unknown} part
 * @returns {string}
 */
function textsIn(part) {
  if (typeof part === "string") return part;
  return part && typeof part === "object" ? Object.values(part).map(textsIn).join("\n") : "";
}

/** @type {Map<Cell, string>} */
const searchTexts = new Map();

/**
 * Leaves out the system prompt, which every conversation has.
 * @param {Row} row
 * @param {Cell} cell
 */
function searchText(row, cell) {
  let text = searchTexts.get(cell);
  if (text === undefined) {
    const turns = turnsOf(cell).filter(({ role }) => role !== "system");
    const about = [cell.state, cell.expectation, cell.misses, cell.breaks, cell.reason, changesOf(cell)];
    text = textsIn([row.id, row.prompt, row.earlier, row.later, about, turns]).toLowerCase();
    searchTexts.set(cell, text);
  }
  return text;
}

/** @param {Cell} cell */
function callsOf(cell) {
  return turnsOf(cell).flatMap(({ calls = [], answer }) => (answer ? [answer] : calls));
}

/**
 * Returns each rule that an answer breaks.
 * @param {Cell} cell
 */
export function clausesOf(cell) {
  const findings = cell.breaks ?? callsOf(cell).flatMap((call) => [...(call.arguments.findings ?? []), call.result?.reason]);
  return findings.filter((found) => found !== undefined).map(({ clause }) => clause);
}

/**
 * Returns all that the verdict filter finds an answer by.
 * @param {Cell} cell
 */
export function verdictsOf(cell) {
  const hasGoodCalls = ["valid", "no_call"].includes(cell.state);
  const byResult = cell.fails && hasGoodCalls && cell.expectation !== "missed" && "fails-by-result";
  const dispositions = callsOf(cell).map(({ result }) => result?.disposition);
  return [cell.state, cell.expectation, cell.fails && "fails", passes(cell) && "passes", byResult, ...dispositions];
}

/** @param {Cell} cell */
export function passes(cell) {
  return cell.turns !== undefined && !cell.fails;
}

/**
 * Every filter must hold for the same answer.
 * @param {Filters} filters
 * @param {Row} row
 * @param {Cell | null} cell
 */
export function matches(filters, row, cell) {
  return cell !== null
    && (!filters.bucket || verdictsOf(cell).includes(filters.bucket))
    && (!filters.rule || clausesOf(cell).includes(filters.rule))
    && (!filters.changed || cell.changes !== undefined)
    && (!filters.stale || cell.stale === true)
    && filters.words.every((word) => searchText(row, cell).includes(word));
}
