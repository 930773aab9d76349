/**
 * Carries out a plan, or takes it back.
 *
 * Each step looks at the bookmarks as they are and keeps no place in a list. So it can be repeated after a crash, even
 * one that lost the browser's last few changes, and it leaves alone whatever the user has changed meanwhile.
 */

import { indexOf, nodeNow, toEntry } from "../organise/tree.js";

/** @import { Job, Run } from "../organise/state.js" */
/** @import { BrowserNode, Entry } from "../organise/tree.js" */

export class Mover {
  /**
   * @param {Job} job
   * @param {Run} run
   * @param {() => Promise<void>} save stores `run`
   */
  constructor(job, run, save) {
    this.job = job;
    this.run = run;
    this.save = save;
    this.before = indexOf(job.snapshot);
    this.planned = new Map(job.folders.map((folder) => [folder.id, folder]));
    this.moves = new Map(job.moves.map((move) => [move.id, move]));
    /** @type {Map<string, BrowserNode>} */
    this.foundFolders = new Map();
  }

  /** Yields after each bookmark, with whether it is now where it should be. */
  async *apply() {
    for (const { id, from, to } of this.job.moves) {
      const node = await this.find(id);
      const untouched = node?.parentId === from;
      const target = untouched ? await this.destination(to) : await this.findFolder(to);
      if (untouched && target) await chrome.bookmarks.move(id, { parentId: target.id });
      yield target !== undefined && (untouched || node?.parentId === target.id);
    }
    for (const id of this.job.emptied) await this.removeIfEmptied(id);
  }

  /** Yields as `apply` does. */
  async *undo() {
    for (const folder of this.job.snapshot.children) yield* this.restore(folder);
    for (const { id, parent, title } of this.job.folders.toReversed()) {
      const node = await this.find(id);
      const untouched = node?.title === title && node.parentId === (await this.find(parent))?.id;
      if (untouched && !(await chrome.bookmarks.getChildren(node.id)).length) await chrome.bookmarks.remove(node.id);
    }
  }

  /**
   * What an id of the snapshot or the plan stands for now. Chromium gives the ids of lost entries out again, so an id
   * alone proves nothing.
   * @param {string} id
   */
  async find(id) {
    const made = this.run.made[id];
    const old = this.before.get(id)?.entry;
    for (const known of [old, made]) {
      const node = known && (await nodeNow(known.id));
      if (node && (toEntry(node).added === known.added || (known === old && looksLike(node, old)))) return node;
    }
    return undefined;
  }

  /**
   * As `find`, but once for all the bookmarks that go to one folder.
   * @param {string} id
   */
  async findFolder(id) {
    const node = this.foundFolders.get(id) ?? (await this.find(id));
    if (node) this.foundFolders.set(id, node);
    return node;
  }

  /**
   * @param {string} id
   * @returns {Promise<BrowserNode | undefined>}
   */
  async destination(id) {
    const node = await this.findFolder(id);
    const planned = this.planned.get(id);
    if (node || !planned) return node;
    const parent = await this.destination(planned.parent);
    return parent && this.create(id, { parentId: parent.id, title: planned.title });
  }

  /**
   * Create a folder or separator, or adopt the one that was created just before a crash kept it from being noted.
   * @param {string} id
   * @param {{parentId: string, title: string, index?: number, type?: "separator"}} details
   */
  async create(id, details) {
    const noted = Object.values(this.run.made);
    const kind = details.type ?? "folder";
    const stray = (await chrome.bookmarks.getChildren(details.parentId)).find((sibling) => {
      const entry = toEntry(sibling);
      const known =
        this.before.has(entry.id) || noted.some((made) => made.id === entry.id && made.added === entry.added);
      return !known && entry.kind === kind && entry.title === details.title;
    });
    const node = stray ?? (await chrome.bookmarks.create(details));
    this.run.made[id] = { id: node.id, added: toEntry(node).added };
    await this.save();
    return node;
  }

  /** @param {string} id */
  async removeIfEmptied(id) {
    if (!(await this.find(id))) return;
    const inside = (await chrome.bookmarks.getChildren(id)).map(toEntry);
    if (!inside.every((entry) => entry.kind === "separator")) return;
    const ids = [...inside.map((entry) => entry.id), id];
    this.run.removed.push(...ids);
    await this.save();
    // Unlike removeTree, this fails on a folder that has just been given a bookmark.
    for (const each of ids) await chrome.bookmarks.remove(each);
  }

  /**
   * Put each entry that we took out of a folder back after the neighbour that it used to follow.
   * @param {Entry} folder
   * @returns {AsyncGenerator<boolean>}
   */
  async *restore(folder) {
    const parentId = (await this.find(folder.id))?.id;
    const siblings = parentId ? (await chrome.bookmarks.getChildren(parentId)).map(({ id }) => id) : [];
    const idsNow = await Promise.all(
      folder.children.map(async ({ id }) => (this.run.removed.includes(id) ? ((await this.find(id))?.id ?? "") : id)),
    );
    const anchors = stillInOrder(idsNow, siblings);
    let index = 0;
    for (const [place, entry] of folder.children.entries()) {
      const present = siblings.includes(idsNow[place]);
      const returned = parentId && !present && (await this.bringBack(entry, parentId, index));
      if (returned && !siblings.includes(returned.id)) siblings.splice(index, 0, returned.id);
      const anchor = returned ? returned.id : anchors.has(idsNow[place]) && idsNow[place];
      if (anchor) index = Math.max(index, siblings.indexOf(anchor) + 1);
      if (this.moves.has(entry.id)) yield present || Boolean(returned);
    }
    for (const entry of folder.children) if (entry.children.length) yield* this.restore(entry);
  }

  /**
   * @param {Entry} entry
   * @param {string} parentId
   * @param {number} index
   */
  async bringBack(entry, parentId, index) {
    const node = await this.find(entry.id);
    if (!node && this.run.removed.includes(entry.id)) {
      const type = entry.kind === "separator" ? { type: entry.kind } : {};
      return this.create(entry.id, { parentId, index, title: entry.title, ...type });
    }
    const move = this.moves.get(entry.id);
    const whereWePutIt = node && move && node.parentId === (await this.findFolder(move.to))?.id;
    return whereWePutIt ? chrome.bookmarks.move(node.id, { parentId, index }) : undefined;
  }
}

/**
 * @param {BrowserNode} node
 * @param {Entry} old
 */
function looksLike(node, old) {
  const { kind, url, title } = toEntry(node);
  return kind === old.kind && (url ? url === old.url : title === old.title);
}

/**
 * Those of `ids` that stand in `siblings`, but for any that the user has dragged past the next one.
 * @param {string[]} ids
 * @param {string[]} siblings
 */
function stillInOrder(ids, siblings) {
  const places = new Map(siblings.map((id, place) => [id, place]));
  const present = ids.filter((id) => places.has(id));
  return new Set(present.filter((id, at) => (places.get(id) ?? 0) < (places.get(present[at + 1]) ?? Infinity)));
}
