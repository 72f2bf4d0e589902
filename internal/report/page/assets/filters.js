import { address, followAddress, setAddress } from "./address.js";
import { byId, data } from "./dom.js";
import { clausesOf, verdictsOf } from "./matching.js";

const fields = ["text", "only", "model", "against", "bucket", "rule"];
const boxes = ["changed", "stale"];

/** @param {string} name */
function control(name) {
  return /** @type {HTMLInputElement} */ (byId(`filter-${name}`));
}

/** @type {Record<string, string>} */
const verdictLabels = { fails: "Failing", "fails-by-result": "Failing only for a result", passes: "Passing" };

/**
 * Fills in a list, and hides it if it has fewer choices than are worth asking about.
 * @param {string} name
 * @param {Iterable<string | undefined>} choices
 * @param {number} fewest
 */
function offer(name, choices, fewest) {
  const options = [...new Set(choices)].filter((choice) => choice !== undefined);
  control(name).append(...options.map((choice) => new Option(name === "bucket" ? verdictLabels[choice] ?? choice : choice, choice)));
  /** @type {HTMLElement} */ (control(name).parentElement).hidden = options.length < fewest;
}

function offerChoices() {
  const cells = data.suites.flatMap((suite) => suite.rows.flatMap((row) => row.cells)).filter((cell) => cell !== null);
  const found = new Set(cells.flatMap(verdictsOf));
  const others = [...data.buckets, "missing", "pending", ...data.dispositions, "met", "missed"];
  // A card may lead to a figure that is 0 today, or whose rows are past the page's limit.
  const linked = [...document.querySelectorAll("[data-view]")].map((link) => new URLSearchParams(link.getAttribute("data-view") ?? ""));
  const isOffered = (/** @type {string} */ name) => found.has(name) || linked.some((view) => view.get("bucket") === name);
  offer("only", data.suites.map(({ name }) => name), 2);
  offer("model", data.suites.flatMap(({ models }) => models), 2);
  offer("against", data.suites.filter(({ models }) => models.length > 1).flatMap(({ models }) => models), 2);
  offer("bucket", [...Object.keys(verdictLabels), ...others].filter(isOffered), 1);
  offer("rule", [...cells.flatMap(clausesOf), ...linked.map((view) => view.get("rule") ?? undefined)].toSorted(), 1);
}

function chosen() {
  const ticks = boxes.map((name) => [name, control(name).checked ? "1" : ""]);
  return Object.fromEntries([...fields.map((name) => [name, control(name).value]), ...ticks]);
}

/**
 * Fills in the choices, and reports the filters now and after each change.
 * @param {(filters: Filters) => void} apply
 */
export function watchFilters(apply) {
  offerChoices();
  let applied = "";
  const report = () => {
    const now = chosen();
    // Drawing the grids again would lose their page and the focus.
    if (applied === JSON.stringify(now)) return;
    applied = JSON.stringify(now);
    control("against").disabled = !now.model;
    const { only, model, bucket, rule } = now;
    const words = control("text").value.toLowerCase().split(/\s+/).filter(Boolean);
    const against = model && now.against !== model ? now.against : "";
    apply({ words, only, model, against, bucket, rule, changed: !!now.changed, stale: !!now.stale });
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
  for (const link of document.querySelectorAll("[data-view]")) {
    link.addEventListener("click", () => {
      choose(new URLSearchParams(link.getAttribute("data-view") ?? ""));
      setAddress(chosen());
      byId("cases").scrollIntoView();
      const first = /** @type {HTMLElement | null} */ (document.querySelector(".suite:not([hidden]) .cell"));
      (first ?? control("text")).focus({ preventScroll: true });
      if (link.hasAttribute("data-opens")) first?.click();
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
