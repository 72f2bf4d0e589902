import { address, setAddress } from "./address.js";
import { button, byId, changeEntry, changesOf, data, el, offerCopies, state } from "./dom.js";
import { goTo, linkedFinding, transcript } from "./transcript.js";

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
dialog.addEventListener("close", () => !dialog.open && setAddress({ suite: "", case: "", run: "", nth: "" }));

/**
 * Logs may give several conversations one id.
 * @param {Suite} suite
 * @param {string | null} id
 */
function namesakes(suite, id) {
  return suite.rows.filter((row) => row.id === id);
}

/** Opens the case that the address names, or shuts the panel if it names none. */
export function restoreConversation() {
  const wanted = address();
  if (!wanted.has("case")) return dialog.close();
  for (const suite of data.suites.filter(({ name }) => (name ?? "") === (wanted.get("suite") ?? ""))) {
    const row = namesakes(suite, wanted.get("case"))[Number(wanted.get("nth") ?? 1) - 1];
    const column = suite.models.findIndex((model) => (model ?? "") === (wanted.get("run") ?? ""));
    if (row?.cells[column]) return openConversation({ suite, row, column });
  }
  const words = `This report has no case ${wanted.get("case")} for ${wanted.get("run") ?? "that model"}.`;
  return showSheet("", "No such case", el("p", "caution", `${words} The link may be from another report.`));
}

/**
 * @param {string} eyebrow
 * @param {string} heading
 * @param {import("./dom.js").Child[]} content
 */
function showSheet(eyebrow, heading, ...content) {
  const title = Object.assign(el("h2", "", heading), { id: "conversation-title" });
  const close = button("plain close", () => dialog.close(), "Close");
  dialog.replaceChildren(el("div", "sheet", el("header", "", el("div", "", el("p", "eyebrow", eyebrow), title), close), ...content));
  offerCopies(dialog);
  pressed = null;
  if (!dialog.open) dialog.showModal();
}

/** @param {Recording} recording */
function recorded({ path, input_tokens, output_tokens, ending, responses }) {
  const facts = [path, `${input_tokens}+${output_tokens} tokens`, ending && `ending: ${ending}`].filter(Boolean).join(" · ");
  const raw = responses.map(({ text }, index) => el("details", "", el("summary", "", `Response ${index + 1}, as recorded`), el("pre", "", text)));
  return el("div", "recording", el("p", "note", facts), ...raw);
}

/**
 * @param {Cell} cell
 * @param {string | undefined} shadowed
 */
function cautions(cell, shadowed) {
  return [
    shadowed && `This is not one conversation. Each turn answers the history of ${shadowed}, and no call of this model was run.`,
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
  const switches = row.cells.map((other, index) => {
    if (!other) return undefined;
    const choice = button("choice", () => openConversation({ suite, row, column: index }), el("span", "model", suite.models[index]), state(other.state));
    choice.ariaPressed = String(index === column);
    return choice;
  });
  showSheet(suite.name, row.id,
    el("div", "choices", ...switches),
    ...cautions(cell, suite.shadowed?.[column]),
    cell.recording?.stale && el("pre", "caution", cell.recording.stale),
    ...changesOf(cell).map((change) => changeEntry(change, false)),
    ...(cell.breaks ?? []).map(linkedFinding),
    cell.command && el("p", "steps", "Keep it as a regression case with:", el("code", "", cell.command)),
    transcript(answer, cell),
    cell.recording && recorded(cell.recording),
  );
  const nth = namesakes(suite, row.id).indexOf(row) + 1;
  setAddress({ suite: suite.name, case: row.id, run: suite.models[column], nth: nth > 1 ? String(nth) : "" });
  switches[column]?.focus();
  const sought = cell.breaks?.find(({ clause }) => clause === address().get("rule"));
  if (sought?.call) goTo(`call-${sought.call}`);
}
