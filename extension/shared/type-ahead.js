/** A text box over a list that narrows as one types, after the ARIA combobox pattern. */

import { el, fill } from "./dom.js";
import { t } from "./i18n.js";

/** @import { Child } from "./dom.js" */

/**
 * @template Value
 * @typedef {{value: Value, content: Child[]}} Choice
 */

const MOST_SHOWN = 60;
let made = 0;

/**
 * @template Value
 * @param {object} options
 * @param {string} options.label
 * @param {(typed: string) => Choice<Value>[]} options.choices best first
 * @param {(value: Value) => unknown} options.onPick
 */
export function typeAhead({ label, choices, onPick }) {
  const id = `type-ahead-${++made}`;
  const list = el("div", { id, role: "listbox", "aria-label": label, tabindex: -1 });
  const none = el("p", { class: "muted", role: "status" });
  const input = el("input", {
    type: "text",
    role: "combobox",
    placeholder: label,
    autocomplete: "off",
    autofocus: true,
    "aria-label": label,
    "aria-controls": id,
    "aria-expanded": true,
    "aria-autocomplete": "list",
    oninput: narrow,
    onkeydown: steer,
  });
  /** @type {Choice<Value>[]} */
  let shown = [];
  let active = 0;

  function narrow() {
    shown = choices(input.value.trim()).slice(0, MOST_SHOWN);
    fill(
      list,
      shown.map(({ value, content }, index) =>
        el("div", { id: `${id}-${index}`, role: "option", onclick: () => onPick(value) }, content),
      ),
    );
    none.textContent = shown.length ? "" : t("noMatches");
    activate(0);
  }

  /** @param {number} index */
  function activate(index) {
    list.children[active]?.removeAttribute("aria-selected");
    active = index;
    const option = list.children[active];
    option?.setAttribute("aria-selected", "true");
    option?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", option?.id ?? "");
  }

  /** @param {KeyboardEvent} event */
  function steer(event) {
    if (event.isComposing || !shown.length) return;
    if (event.key === "ArrowDown") activate((active + 1) % shown.length);
    else if (event.key === "ArrowUp") activate((active + shown.length - 1) % shown.length);
    else if (event.key === "Enter") onPick(shown[active].value);
    else return;
    event.preventDefault();
  }

  narrow();
  return el("div", { class: "type-ahead" }, input, list, none);
}

/**
 * Text without case or accents, for matching what was typed.
 * @param {string} text
 */
export function fold(text) {
  return text
    .normalize("NFKD")
    .replace(/\p{Diacritic}/gu, "")
    .toLowerCase();
}
