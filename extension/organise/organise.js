/** The Organise page: choose a kind of plan, look it over, apply it, undo it. */

import { daemon } from "../shared/daemon.js";
import { byId, el, fill } from "../shared/dom.js";
import { localise, plural, t } from "../shared/i18n.js";
import { recall, remember } from "../shared/local.js";
import { send } from "../shared/messages.js";
import { emptyState, troublePanel } from "../shared/trouble.js";
import { Draft } from "./draft.js";
import { findings } from "./findings.js";
import { showRun } from "./progress.js";
import { review } from "./review.js";
import { bookmarksIn, readTree } from "./tree.js";

/** @import { Unfetched } from "./findings.js" */
/** @import { BookmarkState, Changes } from "./state.js" */

const POLL_MS = 400;

const form = byId("choices", HTMLFormElement);
const result = byId("result");
const newBookmarks = byId("new-bookmarks", HTMLSelectElement);
let planning = new AbortController();

localise();
form.addEventListener("submit", (event) => {
  event.preventDefault();
  plan();
});
newBookmarks.addEventListener("change", () => {
  remember("newBookmarks", /** @type {BookmarkState["newBookmarks"]} */ (newBookmarks.value));
});
byId("add-to-library").addEventListener("click", addToLibrary);
chrome.storage.local.onChanged.addListener((changes) => changes.organiseRun && showProgress());
newBookmarks.value = (await recall("newBookmarks")) ?? "suggest";
byId("count").textContent = plural("organiseIntro", bookmarksIn(await readTree()).length);
await showProgress();

async function showProgress() {
  const run = await recall("organiseRun");
  showRun(byId("run"), run);
  form.hidden = run?.phase === "running";
}

async function plan() {
  planning.abort();
  planning = new AbortController();
  const { signal } = planning;
  const choices = new FormData(form);
  try {
    const tree = await readTree();
    if (!bookmarksIn(tree).length)
      return fill(result, emptyState("bookmark", t("organiseNone"), t("organiseNoneText")));
    const unfetched = choices.has("fetch") ? await download(tree, signal) : [];
    fill(result, busy(t("organisePlanning")));
    const draft = await Draft.request(choices.get("mode") === "afresh" ? "afresh" : "keep", signal);
    fill(result, findings(draft, unfetched), review(draft, apply));
  } catch (error) {
    if (!signal.aborted) fill(result, troublePanel(error, plan));
  }
}

/**
 * Have the daemon download the pages, and show its progress until it ends or is stopped.
 * @param {import("./tree.js").Entry} tree
 * @param {AbortSignal} signal
 * @returns {Promise<Unfetched[]>}
 */
async function download(tree, signal) {
  const path = "/v1/bookmarks/fetch";
  const label = el("p", { class: "grow" });
  const bar = el("progress", { "aria-label": t("organiseFetch") });
  const stop = el("button", { id: "stop-fetch", onclick: () => daemon.delete(path) }, t("organiseStopFetch"));
  fill(result, el("section", { class: "card stack" }, el("div", { class: "row" }, label, stop), bar));
  let status = await daemon.post(path, { tree }, { signal });
  while (status.running) {
    label.textContent = t("organiseFetching", status.done, status.total);
    Object.assign(bar, { max: status.total || 1, value: status.done });
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    status = await daemon.get(path, { signal });
  }
  if (status.error) throw new Error(status.error);
  return status.unfetched;
}

/** @param {Changes} changes */
async function apply(changes) {
  fill(result);
  await send("applyPlan", changes).catch((error) => fill(result, troublePanel(error, plan)));
  byId("run").focus();
}

async function addToLibrary() {
  fill(result, busy(t("organiseAdding")));
  try {
    const { pages } = await daemon.post("/v1/bookmarks/import", { tree: await readTree() });
    fill(result, el("p", { class: "notice", role: "status" }, plural("organiseAdded", pages)));
  } catch (error) {
    fill(result, troublePanel(error, addToLibrary));
  }
}

/** @param {string} text */
function busy(text) {
  return el("p", { class: "card row", role: "status" }, el("span", { class: "spinner" }), text);
}
