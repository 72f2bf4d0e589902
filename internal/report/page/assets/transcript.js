import { badge, button, el, finding, state, turnsOf } from "./dom.js";

/** A longer result is folded, unless something in it is marked. */
const shortResult = 6;

/**
 * Moves to a turn or a call, so that it stands just below the panel's header.
 * @param {string} id
 */
export function goTo(id) {
  const target = document.getElementById(id);
  if (!target) return;
  target.style.scrollMarginTop = `${(document.querySelector(".sheet > header")?.clientHeight ?? 0) + 8}px`;
  target.focus({ preventScroll: true });
  target.scrollIntoView();
}

/** @param {Finding} found */
export function linkedFinding(found) {
  const shown = finding(found);
  if (found.call) shown.append(" ", button("link", () => goTo(`call-${found.call}`), `Go to call ${found.call}`));
  else if (found.turn) shown.append(" ", button("link", () => goTo(`turn-${found.turn}`), `See turn ${found.turn}`));
  return shown;
}

/**
 * @param {HTMLElement} element
 * @param {string} id
 */
function anchored(element, id) {
  return Object.assign(element, { id, tabIndex: -1 });
}

/**
 * A turn is a reply, with what was said to the model before it.
 * @param {number} number
 */
function turnMark(number) {
  return anchored(el("li", "turn-mark", `Turn ${number}`), `turn-${number}`);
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
    const ending = findings.filter(({ last }) => last === number);
    block.append(el(marked ? "mark" : "span", "line", line), ...ending.map(linkedFinding));
  });
  block.append(...findings.filter(({ last }) => !last).map(linkedFinding));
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

/**
 * @param {string} summary
 * @param {Node} content
 */
function folded(summary, content) {
  return el("details", "", el("summary", "", summary), content);
}

/**
 * @param {string} role
 * @param {string | undefined} text
 */
function shownSpeech(role, text) {
  if (role === "system") return speech(role, folded("Show the system prompt", said(text)));
  if (role === "earlier result" && (text?.length ?? 0) > 300) return speech(role, folded("Show the result", said(text)));
  return speech(role, said(text));
}

/** @param {Listing} payload */
function resultListing(payload) {
  const text = payload.text ?? "";
  const isShort = text.split("\n").length <= shortResult && text.length <= shortResult * 80;
  return isShort || payload.findings ? listing(payload) : folded("Show the result", listing(payload));
}

/** @param {Result} result */
function resultSpeech({ disposition, facts, payload, reason }) {
  const isMarked = payload?.findings?.some(({ message }) => message === reason?.message);
  const heading = el("p", "heading", disposition && badge(disposition), el("span", "note", facts));
  return speech("result", heading, payload && resultListing(payload), reason && !isMarked && finding(reason));
}

/**
 * @param {Call} call
 * @param {number} number
 */
function callSpeeches(call, number) {
  const heading = el("p", "heading", el("code", "tool", call.tool ?? "(no tool)"), state(call.bucket));
  const told = call.refusal ? "Not run. The model was told:" : "Not run.";
  return [
    anchored(speech("call", heading, listing(call.arguments)), `call-${number}`),
    call.result && resultSpeech(call.result),
    call.refused && speech("refusal", el("p", "note", told), call.refusal && said(call.refusal)),
  ];
}

/**
 * @param {Turn} turn
 * @param {number} callsBefore
 */
function replySpeeches({ text, error, ending, answer, trial, calls = [] }, callsBefore) {
  return [
    trial && speech("fault", el("p", "note", trial)),
    (!!text || (!error && !answer && calls.length === 0)) && speech("model", said(text)),
    answer && speech("answer", el("p", "heading", state(answer.bucket)), listing(answer.arguments)),
    error && speech("provider", state("provider_error"), said(error)),
    ...calls.flatMap((call, index) => callSpeeches(call, callsBefore + index + 1)),
    ending && speech("provider", el("p", "note", ending)),
  ];
}

/**
 * @param {Answer} answer
 * @param {Cell} cell
 */
export function transcript({ suite, row }, cell) {
  const turns = turnsOf(cell);
  const replies = turns.filter(({ role }) => !role).length;
  const list = el("ol", "transcript", replies > 0 && turnMark(1));
  /** @param {import("./dom.js").Child[]} speeches */
  const add = (...speeches) => list.append(...speeches.filter((one) => one instanceof Node));
  // A recording that has the user's words has all that the model was told.
  const isOwn = turns.some(({ role }) => role === "user");
  if (!isOwn) {
    add(suite.system && shownSpeech("system", suite.system));
    add(...(row.earlier ?? []).map(({ role, text }) => speech(role, said(text))));
    add(row.prompt && speech("user", said(row.prompt)));
  }
  let [number, calls, userTurn] = [1, 0, 0];
  for (const turn of turns) {
    if (turn.role) {
      add(shownSpeech(turn.role, turn.text));
      continue;
    }
    if (!isOwn && (turn.user_turn ?? 0) > userTurn) {
      userTurn = turn.user_turn ?? 0;
      add(speech("user", said(row.later?.[userTurn - 1])));
    }
    add(...replySpeeches(turn, calls), number < replies && turnMark(++number));
    calls += turn.calls?.length ?? 0;
  }
  const misses = (cell.misses ?? []).map(finding);
  add(cell.expectation && speech("expectation", el("p", "heading", badge(cell.expectation)), ...misses));
  return list;
}
