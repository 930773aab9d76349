/** The frame of a Library screen: its title, what it is for, and its main control. */

import { el } from "../shared/dom.js";
import { t } from "../shared/i18n.js";

/**
 * @param {string} place
 * @param {HTMLElement} [control]
 */
export function sheet(place, control) {
  const title = el("div", { class: "grow" }, el("h1", {}, t(`place_${place}`)), el("p", {}, t(`placeHint_${place}`)));
  const body = el("div", { class: "stack" });
  return { element: el("div", { class: `sheet ${place}` }, el("header", {}, title, control), body), body };
}
