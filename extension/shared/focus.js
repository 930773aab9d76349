/** Keeps the keyboard's place when part of the page is built anew. */

/**
 * Run `render`, and if that removes the focused element, focus the new one with the same `data-key`.
 * @param {() => void} render
 */
export function keepingFocus(render) {
  const focused = document.activeElement;
  const key = focused?.getAttribute("data-key");
  render();
  if (key && !focused?.isConnected) focusKey(key);
}

/** @param {string} key */
export function focusKey(key) {
  /** @type {HTMLElement | null} */ (document.querySelector(`[data-key="${CSS.escape(key)}"]`))?.focus();
}
