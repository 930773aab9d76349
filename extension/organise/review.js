/** Shows a plan: the folders before and after, and each move with a tick box and a way to choose another folder. */

import { openDialog } from "../shared/dialog.js";
import { el, fill } from "../shared/dom.js";
import { percent, plural, t } from "../shared/i18n.js";
import { icon } from "../shared/icons.js";
import { emptyState } from "../shared/trouble.js";
import { fold, typeAhead } from "../shared/type-ahead.js";
import { bookmarkLabel, foldout, pagedList, tally } from "./lists.js";
import { bookmarksIn, pathOf } from "./tree.js";

/** @import { Draft, Item } from "./draft.js" */
/** @import { Changes } from "./state.js" */
/** @import { Entry } from "./tree.js" */

const GROUPS_OPEN = 3;

/**
 * @param {Draft} draft
 * @param {(changes: Changes) => unknown} onApply
 */
export function review(draft, onApply) {
  if (!draft.items.length) return emptyState("check", t("organiseNothingTitle"), t(`organiseNothing_${draft.mode}`));
  const sizesBefore = sizes(draft.root);
  const afterTree = el("div", { id: "after" });
  const summary = el("p", { id: "summary", class: "grow", role: "status" });
  const apply = el("button", { id: "apply", class: "primary", onclick: () => onApply(draft.outcome().changes) });

  function update() {
    const { after, changes } = draft.outcome();
    fill(afterTree, folderTree(after, sizes(after), sizesBefore));
    const sentences = [
      changes.folders.length && plural("organiseMade", changes.folders.length),
      changes.emptied.length && plural("organiseEmptied", changes.emptied.length),
      t("organiseSummary"),
    ];
    summary.textContent = sentences.filter(Boolean).join(" ");
    apply.textContent = plural("organiseApply", changes.moves.length);
    apply.disabled = !changes.moves.length;
  }

  const groups = Map.groupBy(draft.items, ({ sure, to }) => (sure ? to : ""));
  const unsure = groups.get("");
  groups.delete("");
  const sections = [...groups]
    .sort(([, some], [, others]) => others.length - some.length)
    .map(([to, items], place) => group(draft, pathOf(draft.index, to), items, update, place < GROUPS_OPEN));
  if (unsure) sections.push(group(draft, t("organiseUnsure"), unsure, update, !sections.length));
  update();
  return el(
    "div",
    { class: "stack" },
    el(
      "div",
      { class: "pair" },
      pane(t("organiseBefore"), el("div", { id: "before" }, folderTree(draft.root, sizesBefore, sizesBefore))),
      pane(t("organiseAfter"), afterTree),
    ),
    el("section", { id: "moves", class: "card groups", "aria-label": t("organiseMoves") }, sections),
    el("div", { class: "card row wrap bar" }, summary, apply),
  );
}

/**
 * @param {string} title
 * @param {HTMLElement} tree
 */
function pane(title, tree) {
  const scroller = el("div", { class: "folders", tabindex: 0, role: "group", "aria-label": title }, tree);
  return el("section", { class: "card stack" }, el("h2", { class: "eyebrow" }, title), scroller);
}

/**
 * How many bookmarks each folder holds itself.
 * @param {Entry} folder
 * @param {Map<string, number>} counts
 */
function sizes(folder, counts = new Map()) {
  counts.set(folder.id, folder.children.filter(({ kind }) => kind === "bookmark").length);
  for (const entry of folder.children) if (entry.kind === "folder") sizes(entry, counts);
  return counts;
}

/**
 * @param {Entry} folder
 * @param {Map<string, number>} now
 * @param {Map<string, number>} before
 * @returns {HTMLElement}
 */
function folderTree(folder, now, before) {
  const shown = folder.children.filter(
    (entry) => entry.kind === "folder" && (!entry.role || before.get(entry.id) || bookmarksIn(entry).length),
  );
  const rows = shown.map((entry) => {
    const size = now.get(entry.id) ?? 0;
    const gain = size - (before.get(entry.id) ?? size);
    const change = before.has(entry.id) ? gain.toLocaleString(undefined, { signDisplay: "always" }) : t("organiseNew");
    const line = el(
      "div",
      { class: "row" },
      icon("folder"),
      el("span", { class: "grow clip" }, entry.title),
      (gain !== 0 || !before.has(entry.id)) && el("span", { class: gain < 0 ? "chip" : "chip gain" }, change),
      tally(size),
    );
    return el("li", {}, line, folderTree(entry, now, before));
  });
  return el("ul", { class: "plain", hidden: !rows.length }, rows);
}

/**
 * @param {Draft} draft
 * @param {string} title
 * @param {Item[]} items
 * @param {() => void} onChange
 * @param {boolean} open
 */
function group(draft, title, items, onChange, open) {
  const movable = () => items.filter(({ to }) => to);
  /** @type {(() => void)[]} */
  const redraws = [];
  const all = el("input", {
    type: "checkbox",
    "aria-label": t("organiseTickAll", title),
    onchange: () => {
      for (const item of movable()) item.ticked = all.checked;
      for (const redraw of redraws) redraw();
      onChange();
    },
  });
  const showTicks = () => {
    all.checked = items.some(({ ticked }) => ticked);
    all.indeterminate = all.checked && movable().some(({ ticked }) => !ticked);
  };
  showTicks();
  const draw = (/** @type {Item} */ item) => {
    const { row, redraw } = moveRow(draft, item, () => {
      showTicks();
      onChange();
    });
    redraws.push(redraw);
    return row;
  };
  const heading = [el("h3", { class: "grow clip" }, title), tally(items.length)];
  return el(
    "div",
    { class: "group" },
    all,
    foldout(heading, () => pagedList(items, draw), open),
  );
}

/**
 * @param {Draft} draft
 * @param {Item} item
 * @param {() => void} onChange
 */
function moveRow(draft, item, onChange) {
  const name = item.entry.title || item.entry.url;
  const change = (/** @type {Partial<Item>} */ changes) => {
    Object.assign(item, changes);
    redraw();
    onChange();
  };
  /** @type {HTMLInputElement} */
  const tick = el("input", {
    type: "checkbox",
    "aria-label": t("organiseTick", name),
    onchange: () => change({ ticked: tick.checked }),
  });
  const confidence = el("span", { class: "muted small tally", title: t("organiseConfidence") });
  const target = el("button", {
    class: "quiet target",
    title: t("organiseChoose"),
    onclick: () => chooseFolder(draft, item.entry, (to) => change({ to, confidence: null, ticked: true })),
  });
  function redraw() {
    tick.checked = item.ticked;
    tick.disabled = !item.to;
    confidence.textContent = item.to && item.confidence !== null ? percent(item.confidence) : "";
    const folder = draft.index.get(item.to)?.entry.title ?? t("organiseChoose");
    fill(target, icon("folder"), el("span", { class: "clip" }, folder));
  }
  redraw();
  const label = bookmarkLabel(item.entry, t("organiseNowIn", pathOf(draft.index, item.from)));
  return { row: el("li", { class: "row", "data-id": item.entry.id }, tick, label, target, confidence), redraw };
}

/**
 * @param {Draft} draft
 * @param {Entry} bookmark
 * @param {(id: string) => void} onPick
 */
function chooseFolder(draft, bookmark, onPick) {
  const folders = draft.foldersFor(bookmark).map((entry) => ({ entry, path: pathOf(draft.index, entry.id) }));
  const home = folders.find(({ entry }) => entry.role === "other")?.entry;
  const makeFolder = (/** @type {string} */ title) => {
    const id = crypto.randomUUID();
    draft.addFolder({ id, parent: home?.id ?? "", title });
    return id;
  };
  const picker = typeAhead({
    label: t("organiseFindFolder"),
    choices(typed) {
      const named = (/** @type {{entry: Entry}} */ { entry }) => Number(fold(entry.title) === fold(typed));
      const found = folders.filter(({ path }) => fold(path).includes(fold(typed))).sort((a, b) => named(b) - named(a));
      const choices = found.map(({ entry, path }) => ({ value: () => entry.id, content: [icon("folder"), path] }));
      if (typed && home && !found.some(named)) {
        choices.push({ value: () => makeFolder(typed), content: [icon("plus"), t("createNamed", typed)] });
      }
      return choices;
    },
    onPick(idOf) {
      dialog.close();
      onPick(idOf());
    },
  });
  const dialog = openDialog(bookmark.title || bookmark.url, picker);
}
