import { openConversation } from "./conversation.js";
import { badge, button, changesOf, el, state, turnsOf } from "./dom.js";
import { matches, passes } from "./matching.js";
import { pager } from "./pager.js";

/**
 * Returns what is notable about an answer on the other axes, and in the gate.
 * @param {Cell} cell
 */
function flagsOf(cell) {
  const dispositions = turnsOf(cell).flatMap(({ calls = [] }) => calls.map(({ result }) => result?.disposition));
  const flags = [changesOf(cell)[0]?.kind, cell.stale && "stale", cell.failed && "failed", ...(cell.breaks?.map(({ clause }) => clause) ?? dispositions), cell.expectation];
  return [...new Set(flags)].filter((flag) => flag !== undefined).filter((flag) => !["accept", cell.state].includes(flag));
}

/** @param {Answer} answer */
function gridCell(answer) {
  const cell = answer.row.cells[answer.column];
  if (!cell) return el("td", "uncovered", "not run");
  const model = answer.suite.models[answer.column];
  const flags = flagsOf(cell);
  const opener = button("cell", () => openConversation(answer), el("span", "model", model), state(cell.state), ...flags.map(badge));
  opener.ariaLabel = `${answer.row.id}, ${model}: ${[cell.state, ...flags].join(", ")}`;
  opener.tabIndex = -1;
  return el("td", "", opener);
}

/**
 * Makes a table one stop for Tab, within which the arrow keys move.
 * @param {HTMLTableSectionElement} body
 */
function steerByArrows(body) {
  const openers = [...body.rows].map((row) => [...row.cells].map((cell) => cell.querySelector("button")));
  const all = openers.flat().filter((opener) => opener !== null);
  all[0].tabIndex = 0;
  body.addEventListener("focusin", (event) => all.forEach((opener) => (opener.tabIndex = opener === event.target ? 0 : -1)));
  body.addEventListener("keydown", (event) => {
    const current = /** @type {HTMLButtonElement} */ (event.target);
    const y = openers.findIndex((row) => row.includes(current));
    const x = openers[y].indexOf(current);
    const [across, down] = [openers[y], openers.map((row) => row[x])];
    const ahead = {
      ArrowRight: across.slice(x + 1), ArrowLeft: across.slice(0, x).toReversed(),
      ArrowDown: down.slice(y + 1), ArrowUp: down.slice(0, y).toReversed(),
      Home: down, End: down.toReversed(),
    }[event.key];
    if (ahead && !event.altKey && !event.metaKey) {
      event.preventDefault();
      ahead.find(Boolean)?.focus();
    }
  });
}

/**
 * @param {Suite} suite
 * @param {number[]} columns
 * @param {Row[]} rows
 */
function gridTable(suite, columns, rows) {
  const body = el("tbody", "", ...rows.map((row) => {
    const heading = el("th", "", el("span", "id", row.id), el("span", "prompt", row.opening ?? row.prompt?.slice(0, 200)));
    heading.scope = "row";
    return el("tr", "", heading, ...columns.map((column) => gridCell({ suite, row, column })));
  }));
  steerByArrows(body);
  const head = el("thead", "", el("tr", "", el("th", "", "Case"), ...columns.map((column) => el("th", "", suite.models[column]))));
  const table = el("table", "grid", head, body);
  table.ariaLabel = `The cases of ${suite.name}, by model`;
  return el("div", "panel scrolls", table);
}

/**
 * Returns the rows that only one of two models passes, the first's first, and a sentence about all that both answered.
 * @param {Suite} suite
 * @param {number[]} pair
 * @param {Row[]} rows
 */
function compared(suite, pair, rows) {
  const shared = rows.filter((row) => pair.every((column) => row.cells[column]?.turns));
  /** @param {boolean[]} wanted */
  const where = (...wanted) => shared.filter((row) => pair.every((column, i) => passes(/** @type {Cell} */ (row.cells[column])) === wanted[i]));
  const [first, second] = [where(true, false), where(false, true)];
  const [a, b] = pair.map((column) => suite.models[column]);
  const alike = `Both pass ${where(true, true).length}, and neither ${where(false, false).length}.`;
  return { rows: [...first, ...second], sentence: `Only ${a} passes ${first.length}. Only ${b} passes ${second.length}. ${alike}` };
}

/**
 * Builds a suite's cases × models grid.
 * @param {Suite} suite
 */
export function grid(suite) {
  /** @type {number[]} */
  let columns = [];
  const pages = pager("Cases", 50, (/** @type {Row[]} */ rows) => gridTable(suite, columns, rows));
  const comparison = el("p", "comparison");
  const element = el("div", "suite", el("h3", "", suite.name), comparison, pages.element);

  /** @param {Filters} filters */
  function apply(filters) {
    const wanted = [filters.model, filters.against].filter(Boolean);
    columns = wanted.length > 0 ? wanted.map((model) => suite.models.indexOf(model)) : [...suite.models.keys()];
    element.hidden = columns.includes(-1) || (!!filters.only && filters.only !== suite.name);
    const rows = element.hidden ? [] : suite.rows.filter((row) => columns.some((column) => matches(filters, row, row.cells[column])));
    const shown = filters.against ? compared(suite, columns, rows) : { rows, sentence: "" };
    comparison.textContent = element.hidden ? "" : shown.sentence;
    pages.show(shown.rows);
  }

  return { element, apply };
}
