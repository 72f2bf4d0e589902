import { byId, changesOf, data, turnsOf } from "./dom.js";

/** @typedef {{words: string[], bucket: string, model: string, changed: boolean, missed: boolean}} Filters */

/** @param {string} name */
function control(name) {
  return /** @type {HTMLInputElement} */ (byId(`filter-${name}`));
}

/**
 * Fills in the choices, and reports the filters now and after each change.
 * @param {(filters: Filters) => void} apply
 */
export function watchFilters(apply) {
  const states = new Set(data.suites.flatMap((suite) => suite.rows.flatMap((row) => row.cells.map((cell) => cell?.state))));
  const models = new Set(data.suites.flatMap((suite) => suite.models));
  const buckets = [...data.buckets, "missing", "pending"].filter((name) => states.has(name));
  control("bucket").append(...buckets.map((name) => new Option(name, name)));
  control("model").append(...[...models].map((name) => new Option(name, name)));
  const report = () => apply({
    words: control("text").value.toLowerCase().split(/\s+/).filter(Boolean),
    bucket: control("bucket").value,
    model: control("model").value,
    changed: control("changed").checked,
    missed: control("missed").checked,
  });
  byId("filters").addEventListener("input", report);
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== control("text") && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      control("text").focus();
    }
  });
  report();
}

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
 * @param {Row} row
 * @param {Cell} cell
 */
function searchText(row, cell) {
  let text = searchTexts.get(cell);
  if (text === undefined) {
    text = textsIn([row.id, row.prompt, row.earlier, cell, turnsOf(cell), changesOf(cell)]).toLowerCase();
    searchTexts.set(cell, text);
  }
  return text;
}

/**
 * Every filter must hold for the same answer.
 * @param {Filters} filters
 * @param {Row} row
 * @param {Cell | null} cell
 */
export function matches(filters, row, cell) {
  return cell !== null
    && (!filters.bucket || cell.state === filters.bucket)
    && (!filters.changed || cell.changes !== undefined)
    && (!filters.missed || cell.expectation === "missed")
    && filters.words.every((word) => searchText(row, cell).includes(word));
}
