/** A line at the foot of the screen that says what just happened. */

import { el, fill } from "./dom.js";
import { t } from "./i18n.js";
import { messageOf } from "./trouble.js";

const SHOWN_MS = 8000;

// A screen reader announces changes only in a region that was there before them.
const region = document.body.appendChild(el("div", { class: "toasts", role: "status" }));
let timer = 0;

/**
 * @param {string} text
 * @param {{undo?: () => Promise<unknown>, error?: boolean}} [options]
 */
export function toast(text, { undo, error = false } = {}) {
  const button = undo && el("button", { class: "quiet", onclick: () => attempt(undo) }, t("undo"));
  fill(region, el("div", { class: error ? "toast row error" : "toast row" }, el("span", {}, text), button));
  clearTimeout(timer);
  timer = setInterval(() => {
    if (region.matches(":hover, :focus-within")) return;
    clearInterval(timer);
    fill(region);
  }, SHOWN_MS);
}

/**
 * Do something that the user asked for, and say why if it fails.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(messageOf(error), { error: true });
  }
}
