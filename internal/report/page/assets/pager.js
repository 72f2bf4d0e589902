import { button, el } from "./dom.js";

/**
 * Shows a list one page at a time, so that the document stays small with any number of cases.
 * @template Item
 * @param {string} noun what the items are called
 * @param {number} size
 * @param {(items: Item[]) => Node} render
 */
export function pager(noun, size, render) {
  /** @type {Item[]} */
  let items = [];
  let start = 0;
  const content = el("div", "");
  const status = el("span", "status");
  status.role = "status";
  const previous = button("plain previous", () => turn(-size), "Previous");
  const next = button("plain next", () => turn(size), "Next");
  const element = el("div", "paged", content, el("div", "pager", status, previous, next));

  /** @param {number} by */
  function turn(by) {
    if (start + by < 0 || start + by >= items.length) return;
    start += by;
    draw();
    if (element.getBoundingClientRect().top < 0) element.scrollIntoView();
  }

  function draw() {
    const shown = items.slice(start, start + size);
    const [first, last, all] = [start + 1, start + shown.length, items.length].map((n) => n.toLocaleString("en"));
    content.replaceChildren(shown.length > 0 ? render(shown) : "");
    status.textContent = shown.length > 0 ? `${noun} ${first}–${last} of ${all}` : `No ${noun.toLowerCase()} match the filters.`;
    previous.hidden = next.hidden = items.length <= size;
    // A disabled button would drop the focus on the last page.
    previous.ariaDisabled = String(start === 0);
    next.ariaDisabled = String(start + size >= items.length);
  }

  /** @param {Item[]} list */
  function show(list) {
    [items, start] = [list, 0];
    draw();
  }

  return { element, show };
}
