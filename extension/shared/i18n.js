/** Strings from `_locales`, and numbers and dates as the user's browser writes them. */

const TRANSLATED_ATTRIBUTES = { label: "aria-label", placeholder: "placeholder", title: "title" };

/**
 * The string named `key`, with `$1`, `$2`... replaced.
 * @param {string} key
 * @param {...(string | number)} values
 */
export function t(key, ...values) {
  const texts = values.map((value) => (typeof value === "number" ? value.toLocaleString() : value));
  return chrome.i18n.getMessage(key, texts) || key;
}

/**
 * The string `key_one` or `key_other` (or another plural form of the language), with the count as `$1`.
 * @param {string} key
 * @param {number} count
 * @param {...(string | number)} values
 */
export function plural(key, count, ...values) {
  const form = `${key}_${new Intl.PluralRules(t("language")).select(count)}`;
  return t(chrome.i18n.getMessage(form) ? form : `${key}_other`, count, ...values);
}

/** Fill in the page's `data-i18n` texts and its `data-i18n-label`, `-placeholder` and `-title` attributes. */
export function localise() {
  document.documentElement.lang = t("language");
  for (const element of document.querySelectorAll("[data-i18n]")) {
    element.textContent = t(element.getAttribute("data-i18n") ?? "");
  }
  for (const [suffix, attribute] of Object.entries(TRANSLATED_ATTRIBUTES)) {
    for (const element of document.querySelectorAll(`[data-i18n-${suffix}]`)) {
      element.setAttribute(attribute, t(element.getAttribute(`data-i18n-${suffix}`) ?? ""));
    }
  }
}

/** @param {number} share from 0 to 1 */
export function percent(share) {
  return share.toLocaleString(undefined, { style: "percent" });
}

/** @param {string | number} time ISO 8601, or milliseconds since 1970 */
export function day(time) {
  return new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
}

/** @param {string[]} path a subject, from the top of the tree down */
export function subjectName(path) {
  return path.length ? path.join(" › ") : t("noSubject");
}
