/** The address's fragment holds the filters and the open case, so that any view has a link. */
export function address() {
  return new URLSearchParams(location.hash.slice(1));
}

/**
 * Sets parts of the address, and drops the empty ones.
 * @param {Record<string, string>} parts
 * @param {boolean} [inPlace] Makes no step for Back.
 */
export function setAddress(parts, inPlace) {
  const next = address();
  for (const [name, text] of Object.entries(parts)) {
    if (text) next.set(name, text);
    else next.delete(name);
  }
  if (String(next) !== String(address())) history[inPlace ? "replaceState" : "pushState"](null, "", `#${next}`);
}

/** @param {() => void} restore Runs at once, and after each move through the history. */
export function followAddress(restore) {
  addEventListener("popstate", restore);
  restore();
}
