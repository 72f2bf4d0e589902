import { address, followAddress, setAddress } from "./address.js";
import { byId, changesOf, data, turnsOf } from "./dom.js";

/** @typedef {{words: string[], bucket: string, model: string, changed: boolean, missed: boolean, stale: boolean, differ: boolean}} Filters */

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
  const [fields, boxes] = [["text", "bucket", "model"], ["changed", "missed", "stale", "differ"]];
  const chosen = () => Object.fromEntries([...fields.map((name) => [name, control(name).value]), ...boxes.map((name) => [name, control(name).checked ? "1" : ""])]);
  let applied = "";
  const report = () => {
    const now = chosen();
    // Drawing the grids again would lose their page and the focus.
    if (applied === JSON.stringify(now)) return;
    applied = JSON.stringify(now);
    const words = control("text").value.toLowerCase().split(/\s+/).filter(Boolean);
    apply({ words, bucket: now.bucket, model: now.model, changed: !!now.changed, missed: !!now.missed, stale: !!now.stale, differ: !!now.differ });
  };
  /** @param {URLSearchParams} wanted */
  const choose = (wanted) => {
    for (const name of fields) control(name).value = wanted.get(name) ?? "";
    for (const name of boxes) control(name).checked = wanted.has(name);
    report();
  };
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("filters").addEventListener("input", (event) => {
    setAddress(chosen(), event.target === control("text") && address().has("text"));
    report();
  });
  for (const count of document.querySelectorAll("[data-view]")) {
    count.addEventListener("click", () => {
      choose(new URLSearchParams(count.getAttribute("data-view") ?? ""));
      setAddress(chosen());
      byId("cases").scrollIntoView();
    });
  }
  control("clear").addEventListener("click", () => {
    choose(new URLSearchParams());
    setAddress(chosen());
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== control("text") && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      control("text").focus();
    }
  });
  followAddress(() => choose(address()));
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
    text = textsIn([row.id, row.prompt, row.earlier, { ...cell, recording: undefined }, turnsOf(cell), changesOf(cell)]).toLowerCase();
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
    && (!filters.stale || cell.stale === true)
    && (!filters.differ || row.cells.some((other) => other && (other.state !== cell.state || other.expectation !== cell.expectation)))
    && filters.words.every((word) => searchText(row, cell).includes(word));
}
