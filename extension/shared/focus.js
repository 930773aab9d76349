/** Keeps the keyboard's place when part of the page is built anew. */

/**
 * Run `render`, and if that removes the focused element, focus the new one with the same `data-key`.
 * @param {() => void} render
 */
export function keepingFocus(render) {
  const restore = markFocus();
  render();
  restore();
}

/** @param {string} key */
export function focusKey(key) {
  /** @type {HTMLElement | null} */ (document.querySelector(`[data-key="${CSS.escape(key)}"]`))?.focus();
}

/** Note where the focus is. What this returns puts it back, if that element has been replaced or has gone. */
export function markFocus() {
  const focused = document.activeElement;
  const key = focused?.getAttribute("data-key");
  const region = focused?.closest("section[id], main");
  return () => {
    if (!key || focused?.isConnected) return;
    focusKey(key);
    if (document.activeElement !== document.body) return;
    /** @type {HTMLElement | null | undefined} */ (region?.querySelector('[tabindex="0"]') ?? region)?.focus();
  };
}
