import { badge, button, byId, changeEntry, changesOf, el, finding, state, turnsOf } from "./dom.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("conversation"));

// The dialog has no padding of its own, so only the backdrop is its own target.
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());

/**
 * Shows a value with each finding under the lines that it marks.
 * @param {Listing} shown
 */
function listing({ text, findings = [] }) {
  const block = el("pre", "listing");
  (text ?? "(empty)").split("\n").forEach((line, index) => {
    const number = index + 1;
    const marked = findings.some(({ first = 0, last = 0 }) => first <= number && number <= last);
    block.append(el(marked ? "mark" : "span", "line", line), ...findings.filter(({ last }) => last === number).map(finding));
  });
  block.append(...findings.filter(({ last }) => !last).map(finding));
  return block;
}

/**
 * @param {string} role
 * @param {import("./dom.js").Child[]} content
 */
function speech(role, ...content) {
  return el("li", "speech", el("span", "role", role), el("div", "", ...content));
}

/** @param {string | undefined} text */
function said(text) {
  return el("p", "said", text ?? "(empty)");
}

/** @param {string | undefined} text */
function systemSpeech(text) {
  return speech("system", el("details", "", el("summary", "", "Show the system prompt"), said(text)));
}

/** @param {Result} result */
function resultSpeech({ disposition, facts, payload, reason }) {
  const isMarked = payload?.findings?.some(({ message }) => message === reason?.message);
  const heading = el("p", "heading", disposition && badge(disposition), el("span", "note", facts));
  return speech("result", heading, payload && listing(payload), reason && !isMarked && finding(reason));
}

/** @param {Turn} turn */
function turnSpeeches({ role, text, error, ending, answer, calls = [] }) {
  if (role) return [role === "system" ? systemSpeech(text) : speech(role, said(text))];
  const speeches = [];
  if (text || (!error && !answer && calls.length === 0)) speeches.push(speech("model", said(text)));
  if (answer) speeches.push(speech("answer", el("p", "heading", state(answer.bucket)), listing(answer.arguments)));
  if (error) speeches.push(speech("provider", state("provider_error"), said(error)));
  for (const call of calls) {
    speeches.push(speech("call", el("p", "heading", el("code", "tool", call.tool ?? "(no tool)"), state(call.bucket)), listing(call.arguments)));
    if (call.result) speeches.push(resultSpeech(call.result));
  }
  if (ending) speeches.push(speech("provider", el("p", "note", ending)));
  return speeches;
}

/**
 * @param {Answer} answer
 * @param {Cell} cell
 */
function transcript({ suite, row }, cell) {
  return el("ol", "transcript",
    suite.system && systemSpeech(suite.system),
    ...(row.earlier ?? []).map(({ role, text }) => speech(role, said(text))),
    row.prompt && speech("user", said(row.prompt)),
    ...turnsOf(cell).flatMap((turn, index, turns) => {
      const reached = turn.user_turn ?? 0;
      const opens = reached > (turns[index - 1]?.user_turn ?? 0);
      return [...(opens ? [speech("user", said(row.later?.[reached - 1]))] : []), ...turnSpeeches(turn)];
    }),
    cell.expectation && speech("expectation", el("p", "heading", badge(cell.expectation)), ...(cell.misses ?? []).map(finding)),
  );
}

/** @param {Cell} cell */
function cautions(cell) {
  return [
    cell.stale && "This recording is stale: the prompt below is today's, and the model may have seen something else.",
    cell.failed && "The suite's program failed in this case.",
    cell.reached_max_turns && "max_turns stopped this conversation.",
    cell.abridged && `This page has no room for the whole conversation, which is at ${cell.place}.`,
    cell.state === "missing" && "There is no transcript for this case.",
    cell.reason && `This case is pending: ${cell.reason}`,
  ].map((text) => text && el("p", "caution", text));
}

/**
 * Opens one conversation, with a switch to the other models' answers to the same case.
 * @param {Answer} answer
 */
export function openConversation(answer) {
  const { suite, row, column } = answer;
  const cell = /** @type {Cell} */ (row.cells[column]);
  const title = el("h2", "", row.id);
  title.id = "conversation-title";
  const switches = row.cells.map((other, index) => {
    if (!other) return undefined;
    const choice = button("choice", () => openConversation({ suite, row, column: index }), el("span", "model", suite.models[index]), state(other.state));
    choice.ariaPressed = String(index === column);
    return choice;
  });
  dialog.replaceChildren(el("div", "sheet",
    el("header", "", el("div", "", el("p", "eyebrow", suite.name), title), button("plain close", () => dialog.close(), "Close")),
    el("div", "choices", ...switches),
    ...cautions(cell),
    ...changesOf(cell).map((change) => changeEntry(change, false)),
    ...(cell.breaks ?? []).map(finding),
    cell.command && el("p", "steps", "Keep it as a regression case with:", el("code", "", cell.command)),
    transcript(answer, cell),
  ));
  if (!dialog.open) dialog.showModal();
  switches[column]?.focus();
}
