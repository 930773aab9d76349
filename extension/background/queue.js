/** Requests that wait, in order and on disk, until the daemon can take them. */

import { result, transact } from "./database.js";

/**
 * @typedef {object} Parcel
 * @property {string} path
 * @property {object} body
 * @property {{url: string, time: number, tabId: number}} [visit] absent from a request to delete something
 */
/** @typedef {Omit<Parcel, "body"> & {key: number, size: number}} Entry */

/** Past either limit the oldest visits go. Requests to delete are small, and are never dropped. */
const MOST_VISITS = 1_000;
const MOST_CHARACTERS = 50_000_000;

/** @param {Parcel} parcel */
export function enqueue({ body, ...label }) {
  return transact("readwrite", async ({ waiting, bodies }) => {
    bodies.put(body, await result(waiting.add({ ...label, size: JSON.stringify(body).length })));
    /** @type {Entry[]} */
    const entries = await result(waiting.getAll());
    let count = 0;
    let characters = 0;
    for (const { key, size } of entries.filter((entry) => entry.visit).reverse()) {
      characters += size;
      if (++count <= MOST_VISITS && characters <= MOST_CHARACTERS) continue;
      waiting.delete(key);
      bodies.delete(key);
    }
  });
}

/**
 * @param {Entry} entry
 * @returns {Promise<Parcel | undefined>} undefined if it has been purged since it was listed
 */
export async function parcelOf(entry) {
  const body = await transact("readonly", ({ bodies }) => result(bodies.get(entry.key)));
  return body && { ...entry, body };
}

/** @param {number} key */
export function dequeue(key) {
  return transact("readwrite", ({ waiting, bodies }) => {
    waiting.delete(key);
    bodies.delete(key);
  });
}

/** @returns {Promise<Entry[]>} oldest first */
export function entries() {
  return transact("readonly", ({ waiting }) => result(waiting.getAll()));
}

/** @param {(visit: NonNullable<Parcel["visit"]>) => boolean} unwanted */
export async function purgeVisits(unwanted) {
  const doomed = (await entries()).filter(({ visit }) => visit && unwanted(visit));
  await Promise.all(doomed.map(({ key }) => dequeue(key)));
}
