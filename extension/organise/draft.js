/** A plan while the user looks it over: what is ticked, where each bookmark goes, and the tree that would result. */

import { daemon } from "../shared/daemon.js";
import { indexOf, lineage, readTree, stores } from "./tree.js";

/** @import { Changes, NewFolder } from "./state.js" */
/** @import { Entry } from "./tree.js" */

/** @typedef {"keep" | "afresh"} Mode */
/** @typedef {{id: string, to: string, confidence: number}} Proposal */
/** @typedef {{folders: NewFolder[], moves: Proposal[], unsure: Proposal[], duplicates: string[][]}} Plan */
/**
 * @typedef {object} Item
 * @property {Entry} entry
 * @property {string} from
 * @property {string} to empty where no folder fits
 * @property {number | null} confidence null once the user has chosen the folder
 * @property {boolean} sure
 * @property {boolean} ticked
 */

export class Draft {
  /**
   * @param {Mode} mode
   * @param {AbortSignal} signal
   */
  static async request(mode, signal) {
    const root = await readTree();
    const asked = stores(root).map((tree) => daemon.post("/v1/bookmarks/plan", { tree, mode }, { signal }));
    return new Draft(root, mode, await Promise.all(asked));
  }

  /**
   * @param {Entry} root
   * @param {Mode} mode
   * @param {Plan[]} plans
   */
  constructor(root, mode, plans) {
    this.root = root;
    this.mode = mode;
    /** Every entry as it is now, and every folder that the plan could make. */
    this.index = indexOf(root);
    /** @type {NewFolder[]} */
    this.folders = [];
    for (const folder of plans.flatMap((plan) => plan.folders)) this.addFolder(folder);
    this.duplicates = plans.flatMap((plan) => plan.duplicates);
    this.items = plans.flatMap((plan) => [...this.toItems(plan.moves, true), ...this.toItems(plan.unsure, false)]);
  }

  /**
   * @param {Proposal[]} proposals
   * @param {boolean} sure
   * @returns {Item[]}
   */
  toItems(proposals, sure) {
    return proposals.flatMap(({ id, to, confidence }) => {
      const found = this.index.get(id);
      return found ? { entry: found.entry, from: found.parent.id, to, confidence, sure, ticked: sure } : [];
    });
  }

  /** @param {NewFolder} folder */
  addFolder(folder) {
    const parent = this.index.get(folder.parent)?.entry ?? this.root;
    this.folders.push(folder);
    this.index.set(folder.id, {
      parent,
      entry: {
        id: folder.id,
        kind: "folder",
        title: folder.title,
        url: "",
        role: "",
        syncing: parent.syncing,
        children: [],
      },
    });
  }

  /**
   * The folders that a bookmark may be moved to.
   * @param {Entry} bookmark
   */
  foldersFor(bookmark) {
    const [store] = lineage(this.index, bookmark.id);
    return [...this.index.values()]
      .map(({ entry }) => entry)
      .filter(({ id, kind }) => {
        const top = kind === "folder" && lineage(this.index, id)[0];
        return top && top.role !== "fixed" && top.syncing === store.syncing;
      });
  }

  /** The tree as the ticked moves would leave it, and the changes that get it there. */
  outcome() {
    const moving = this.items.filter(({ ticked, from, to }) => ticked && to !== from);
    const leaving = new Set(moving.map(({ entry }) => entry.id));
    const arriving = Map.groupBy(moving, ({ to }) => to);
    const planned = Map.groupBy(this.folders, ({ parent }) => parent);
    /** @type {Changes} */
    const changes = { folders: [], moves: [], emptied: [] };

    /** @type {(folder: Entry) => Entry} */
    const rebuild = (folder) => {
      const children = [];
      for (const entry of folder.children.filter(({ id }) => !leaving.has(id))) {
        const rebuilt = entry.kind === "folder" ? rebuild(entry) : entry;
        const emptied = this.mode === "afresh" && !entry.role && !isHollow(entry) && isHollow(rebuilt);
        if (emptied) changes.emptied.push(entry.id);
        else children.push(rebuilt);
      }
      for (const made of planned.get(folder.id) ?? []) {
        const rebuilt = rebuild(lineage(this.index, made.id).at(-1) ?? folder);
        if (rebuilt.children.length) children.push(rebuilt);
      }
      for (const { entry, from, to } of arriving.get(folder.id) ?? []) {
        children.push(entry);
        changes.moves.push({ id: entry.id, from, to });
      }
      return { ...folder, children };
    };

    const after = rebuild(this.root);
    const standing = indexOf(after);
    changes.folders = this.folders.filter(({ id }) => standing.has(id));
    return { after, changes };
  }
}

/** @param {Entry} folder */
function isHollow(folder) {
  return folder.children.every(({ kind }) => kind === "separator");
}
