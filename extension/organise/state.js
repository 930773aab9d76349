/** What the Organise page, the popup and the background share through storage. */

/** @import { Entry } from "./tree.js" */

/** @typedef {{id: string, parent: string, title: string}} NewFolder */
/** @typedef {{id: string, from: string, to: string}} Move */
/**
 * @typedef {object} Changes
 * @property {NewFolder[]} folders parents first
 * @property {Move[]} moves
 * @property {string[]} emptied folders to remove if the moves leave nothing in them, children first
 */
/** @typedef {Changes & {snapshot: Entry}} Job */
/**
 * @typedef {object} Run
 * @property {"apply" | "undo"} goal
 * @property {"running" | "stopped" | "finished"} phase
 * @property {boolean} settled whether the browser has had time to write the result to disk
 * @property {number} started
 * @property {number} done
 * @property {number} total
 * @property {number} left how many were left alone because the user had changed them
 * @property {string} [error]
 * @property {Record<string, {id: string, added?: number}>} made what was created, by its id in the plan or snapshot
 * @property {string[]} removed
 */
/** @typedef {Move & {url: string, title: string, path: string, confidence: number, filed: boolean}} Suggestion */
/**
 * @typedef {object} BookmarkState
 * @property {Job} organiseJob The last plan that was applied, with the bookmarks as they were before.
 * @property {Run} organiseRun How far that job has come.
 * @property {"suggest" | "file" | "nothing"} newBookmarks What to do about a new bookmark. Unset means suggest.
 */

/** The suggestion for the newest bookmark. It is kept in memory only, and goes when the browser closes. */
export async function lastSuggestion() {
  return /** @type {{suggestion?: Suggestion}} */ (await chrome.storage.session.get("suggestion")).suggestion;
}

/** @param {Suggestion | undefined} suggestion */
export function keepSuggestion(suggestion) {
  return suggestion ? chrome.storage.session.set({ suggestion }) : chrome.storage.session.remove("suggestion");
}
