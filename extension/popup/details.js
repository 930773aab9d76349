/** Why a page has its labels, and what else the user has read like it. Each is fetched when it is opened. */

import { daemon } from "../shared/daemon.js";
import { el, fill, webLink } from "../shared/dom.js";
import { genreLook, genreName } from "../shared/genres.js";
import { percent, subjectName, t } from "../shared/i18n.js";
import { icon } from "../shared/icons.js";
import { act } from "./frame.js";

/** @import { StoredPage } from "../shared/daemon.js" */
/** @import { Child } from "../shared/dom.js" */

/**
 * @typedef {object} Explanation
 * @property {string[]} phrases
 * @property {string[]} traits
 * @property {{subject: string[], confidence: number}[]} subject_options
 * @property {{genre: string, confidence: number}[]} genre_options
 * @property {{subject: string | null, genre: string | null}} personal
 */

const MOST_RELATED = 5;
const MOST_RUNNERS_UP = 2;

/**
 * @param {StoredPage} page
 * @returns {Promise<Explanation>}
 */
export function explanationOf(page) {
  return daemon.get(`/v1/pages/${page.id}/explain`);
}

/** @param {StoredPage} page */
export function reasons(page) {
  return disclosure("why", t("popupWhy"), async () => {
    const why = await explanationOf(page);
    const own = [why.personal.subject, why.personal.genre].filter(Boolean);
    const subjects = why.subject_options.map(({ subject, confidence }) => ({ name: subjectName(subject), confidence }));
    const genres = why.genre_options.map(({ genre, confidence }) => ({ name: genreName(genre), confidence }));
    const chosen = [subjectName(page.subject), genreName(page.genre)];
    const others = [subjects, genres]
      .flatMap((options) => options.filter(({ name }) => !chosen.includes(name)).slice(0, MOST_RUNNERS_UP))
      .map(({ name, confidence }) => `${name} ${percent(confidence)}`);
    return el(
      "div",
      { class: "stack" },
      group(t("popupWhyPersonal"), own, sentences),
      group(t("popupWhyPhrases"), why.phrases, chips),
      group(t("popupWhyTraits"), why.traits, sentences),
      group(t("popupWhyOthers"), others, chips),
    );
  });
}

/** @param {StoredPage} page */
export function relatedPages(page) {
  return disclosure("related", t("popupRelated"), async () => {
    /** @type {{pages: StoredPage[]}} */
    const { pages } = await daemon.get(`/v1/pages/${page.id}/related`);
    if (!pages.length) return el("p", { class: "muted" }, t("popupNoRelated"));
    return el("ul", { class: "plain" }, pages.slice(0, MOST_RELATED).map(relatedPage));
  });
}

/** @param {StoredPage} page */
function relatedPage({ url, title, site, genre }) {
  const look = genreLook(genre);
  const symbol = icon(look.icon);
  symbol.style.color = look.colour;
  const name = el("span", { class: "title grow clip", dir: "auto" }, title || url);
  const place = el("span", { class: "muted small clip" }, site);
  return el("li", {}, webLink(url, { class: "related row", title }, symbol, name, place));
}

/**
 * @param {string} id
 * @param {string} summary
 * @param {() => Promise<Child>} load
 */
function disclosure(id, summary, load) {
  const content = el("div", { "aria-live": "polite" }, el("p", { class: "muted" }, t("loading")));
  const details = el("details", { id, name: "details" }, el("summary", {}, summary), content);
  const open = async () => {
    fill(content, await load());
    details.scrollIntoView({ block: "nearest" });
  };
  details.addEventListener("toggle", () => details.open && act(open));
  return details;
}

/**
 * @param {string} heading
 * @param {Child[]} items
 * @param {(items: Child[]) => HTMLElement} layOut
 */
function group(heading, items, layOut) {
  return items.length > 0 && el("div", {}, el("h3", { class: "eyebrow" }, heading), layOut(items));
}

/** @param {Child[]} items */
function sentences(items) {
  const lines = items.map((item) => el("li", {}, item));
  return el("ul", {}, lines);
}

/** @param {Child[]} items */
function chips(items) {
  const pills = items.map((item) => el("li", { class: "chip" }, item));
  return el("ul", { class: "plain row wrap" }, pills);
}
