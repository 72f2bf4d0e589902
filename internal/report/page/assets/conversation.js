import { address, setAddress } from "./address.js";
import { badge, button, byId, changeEntry, changesOf, data, el, finding, offerCopies, state, turnsOf } from "./dom.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("conversation"));

/**
 * Where the latest click began, if it began after the panel opened.
 * @type {EventTarget | null}
 */
let pressed = null;
dialog.addEventListener("mousedown", (event) => event.detail === 1 && (pressed = event.target));
dialog.addEventListener("click", (event) => {
  // The second half of the double click that opened the panel must not press what is under it.
  if (event.detail > 1 && !pressed) event.stopPropagation();
  // The dialog has no padding of its own, so only the backdrop is its own target.
  else if (event.target === dialog && pressed === dialog) dialog.close();
}, { capture: true });
dialog.addEventListener("close", () => !dialog.open && setAddress({ suite: "", case: "", run: "" }));

/** Opens the case that the address names, or shuts the panel if it names none. */
export function restoreConversation() {
  const wanted = address();
  for (const suite of data.suites.filter(({ name }) => (name ?? "") === (wanted.get("suite") ?? ""))) {
    const row = suite.rows.find(({ id }) => id === wanted.get("case"));
    const column = suite.models.findIndex((model) => (model ?? "") === (wanted.get("run") ?? ""));
    if (row?.cells[column]) return openConversation({ suite, row, column });
  }
  return dialog.close();
}

/** @param {Finding} found */
function findingWithEvidence(found) {
  const shown = finding(found);
  if (found.turn) shown.append(" ", button("link", () => document.getElementById(`turn-${found.turn}`)?.focus(), `See turn ${found.turn}`));
  return shown;
}

/**
 * A turn is a reply, with what was said to the model before it.
 * @param {number} number
 */
function turnMark(number) {
  return Object.assign(el("li", "turn-mark", `Turn ${number}`), { id: `turn-${number}`, tabIndex: -1 });
}

/** @param {Recording} recording */
function recorded({ path, input_tokens, output_tokens, ending, responses }) {
  const facts = [path, `${input_tokens}+${output_tokens} tokens`, ending && `ending: ${ending}`].filter(Boolean).join(" · ");
  const raw = responses.map(({ text }, index) => el("details", "", el("summary", "", `Response ${index + 1}, as recorded`), el("pre", "", text)));
  return el("div", "recording", el("p", "note", facts), ...raw);
}

/**
 * Shows a value with each finding under the lines that it marks.
 * @param {Listing} shown
 */
function listing({ text, findings = [] }) {
  const block = el("pre", "listing");
  (text ?? "(empty)").split("\n").forEach((line, index) => {
    const number = index + 1;
    const marked = findings.some(({ first = 0, last = 0 }) => first <= number && number <= last);
    block.append(el(marked ? "mark" : "span", "line", line), ...findings.filter(({ last }) => last === number).map(findingWithEvidence));
  });
  block.append(...findings.filter(({ last }) => !last).map(findingWithEvidence));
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
  const replies = turnsOf(cell).filter(({ role }) => !role).length;
  let number = 1;
  return el("ol", "transcript",
    replies > 0 && turnMark(1),
    suite.system && systemSpeech(suite.system),
    ...(row.earlier ?? []).map(({ role, text }) => speech(role, said(text))),
    row.prompt && speech("user", said(row.prompt)),
    ...turnsOf(cell).flatMap((turn, index, turns) => {
      const reached = turn.user_turn ?? 0;
      const opens = reached > (turns[index - 1]?.user_turn ?? 0);
      return [...(opens ? [speech("user", said(row.later?.[reached - 1]))] : []), ...turnSpeeches(turn), !turn.role && number < replies && turnMark(++number)];
    }),
    cell.expectation && speech("expectation", el("p", "heading", badge(cell.expectation)), ...(cell.misses ?? []).map(finding)),
  );
}

/** @param {Cell} cell */
function cautions(cell) {
  return [
    cell.stale && "This recording is stale, and the prompt below is today's.",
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
    cell.recording?.stale && el("pre", "caution", cell.recording.stale),
    ...changesOf(cell).map((change) => changeEntry(change, false)),
    ...(cell.breaks ?? []).map(finding),
    cell.command && el("p", "steps", "Keep it as a regression case with:", el("code", "", cell.command)),
    transcript(answer, cell),
    cell.recording && recorded(cell.recording),
  ));
  offerCopies(dialog);
  setAddress({ suite: suite.name, case: row.id, run: suite.models[column] });
  pressed = null;
  if (!dialog.open) dialog.showModal();
  switches[column]?.focus();
}
