import { openConversation } from "./conversation.js";
import { button, byId, changeEntry, changesOf, data, el } from "./dom.js";
import { pager } from "./pager.js";

/** @typedef {{answer: Answer, changes: Change[]}} Listed */

/** @param {Listed} listed */
function rankOf({ changes }) {
  return data.kinds.indexOf(changes[0].kind);
}

/** @param {Listed[]} page */
function changeList(page) {
  const entries = page.flatMap(({ answer, changes }) => changes.map((change, index) => changeEntry(change, index === 0 && el("p", "", button("link", () => openConversation(answer), answer.row.id)))));
  return el("div", "panel", ...entries);
}

/** @param {Listed} listed */
function isFlaky({ changes }) {
  return changes[0].kind === "flaky";
}

/**
 * @param {string} noun
 * @param {Listed[]} listed
 */
function paged(noun, listed) {
  const pages = pager(noun, 25, changeList);
  pages.show(listed);
  return pages.element;
}

/** Lists each run's changes on their own, since no count may span models. Runs with regressions come first. */
export function showChanges() {
  const runs = data.suites.flatMap((suite) => suite.models.map((model, column) => ({
    suite,
    model,
    listed: suite.rows
      .map((row) => ({ answer: { suite, row, column }, changes: changesOf(row.cells[column]) }))
      .filter(({ changes }) => changes.length > 0)
      .toSorted((a, b) => rankOf(a) - rankOf(b)),
  })));
  const changed = runs.filter(({ listed }) => listed.length > 0).toSorted((a, b) => rankOf(a.listed[0]) - rankOf(b.listed[0]));
  for (const { suite, model, listed } of changed) {
    const flaky = listed.filter(isFlaky);
    const others = listed.filter((entry) => !isFlaky(entry));
    byId("changes").append(el("h3", "", model, el("span", "aside", ` on ${suite.name}`)));
    if (others.length > 0) byId("changes").append(paged("Changed cases", others));
    if (flaky.length > 0) {
      const summary = el("summary", "", `Flaky cases (${flaky.length})`);
      byId("changes").append(el("details", "flaky", summary, paged("Flaky cases", flaky)));
    }
  }
  byId("changes").hidden = changed.length === 0;
}
