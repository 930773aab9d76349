/**
 * When this browser last visited each address that the daemon was told of. The history API does not say how old a
 * removed entry was, and its age is all that tells expiry from deletion. Addresses are kept only as digests.
 */

import { digest } from "../shared/signing.js";
import { result, transact } from "./database.js";

/** @param {{url: string, time: number}[]} visits */
export async function noteSeen(visits) {
  const keys = await Promise.all(visits.map(({ url }) => digest(url)));
  await transact("readwrite", ({ seen }) => {
    for (const [index, key] of keys.entries()) seen.put(visits[index].time, key);
  });
}

/**
 * Give, and forget, the time of the last visit to each of these addresses that has one.
 * @param {string[]} urls
 * @returns {Promise<{url: string, time: number}[]>}
 */
export async function takeSeen(urls) {
  const keys = await Promise.all(urls.map(digest));
  return transact("readwrite", async ({ seen }) => {
    const times = await Promise.all(keys.map((key) => result(seen.get(key))));
    for (const key of keys) seen.delete(key);
    return urls.map((url, index) => ({ url, time: times[index] })).filter(({ time }) => time !== undefined);
  });
}

export function clearSeen() {
  return transact("readwrite", ({ seen }) => void seen.clear());
}
