/** What turns up beside the plan: duplicates and dead links. */

import { el } from "../shared/dom.js";
import { plural, t } from "../shared/i18n.js";
import { bookmarkLabel, foldout, pagedList } from "./lists.js";
import { bookmarksIn, pathOf } from "./tree.js";

/** @import { Draft } from "./draft.js" */
/** @import { Entry } from "./tree.js" */

/** @typedef {{url: string, outcome: "dead" | "failed" | "refused", detail: string}} Unfetched */

/**
 * @param {Draft} draft
 * @param {Unfetched[]} unfetched
 */
export function findings(draft, unfetched) {
  const bookmarks = new Map(bookmarksIn(draft.root).map((entry) => [entry.url, entry]));
  const placeOf = (/** @type {string} */ id) => pathOf(draft.index, draft.index.get(id)?.parent.id ?? "");

  /** @param {string[]} ids */
  const duplicateRow = (ids) => {
    const first = /** @type {Entry} */ (draft.index.get(ids[0])?.entry);
    return el("li", { class: "row" }, bookmarkLabel(first, t("organiseNowIn", ids.map(placeOf).join("; "))));
  };
  /** @param {Unfetched} link */
  const linkRow = ({ url, detail }) => {
    const entry = bookmarks.get(url);
    const label = bookmarkLabel(entry ?? { url, title: "" }, t("organiseNowIn", placeOf(entry?.id ?? "")));
    return el("li", { class: "row" }, label, el("span", { class: "chip" }, detail));
  };

  const sections = [
    section("duplicates", draft.duplicates, duplicateRow),
    ...["dead", "failed", "refused"].map((kind) =>
      section(
        kind,
        unfetched.filter(({ outcome }) => outcome === kind),
        linkRow,
      ),
    ),
  ];
  return sections.some(Boolean) && el("section", { class: "card groups" }, sections);
}

/**
 * @template Value
 * @param {string} id
 * @param {Value[]} values
 * @param {(value: Value) => HTMLElement} draw
 */
function section(id, values, draw) {
  if (!values.length) return null;
  const heading = el("h3", { class: "grow" }, plural(`organiseFound_${id}`, values.length));
  return el(
    "div",
    { id, class: "group" },
    foldout([heading], () => pagedList(values, draw), false),
  );
}
