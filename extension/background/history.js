/** Following the browser's history: what the user deletes there goes here too, and what is there can be brought in. */

import { IS_FIREFOX } from "../shared/browser.js";
import { daemon } from "../shared/daemon.js";
import { fetchRules, refusal } from "../shared/exclusions.js";
import { recall, remember } from "../shared/local.js";
import { submit } from "./delivery.js";
import { relabelTabs } from "./forgetting.js";
import { purgeVisitsTo, purgeVisitsUntil } from "./queue.js";
import { clearSeen, noteSeen, takeSeen } from "./seen.js";

const DAY_MS = 86_400_000;
const BATCH = 1_000;
/** Chromium expires what is 90 days old, and nothing younger. */
const CHROMIUM_KEEPS_DAYS = 89;
/** Firefox expires the oldest visits when it has too many, and long addresses after 60 days, but never last week's. */
const FIREFOX_KEEPS = { days: 7, longAddressDays: 59, longAddress: 255 };

/**
 * Whether the browser cannot have dropped this entry by itself. Where it may have, the page is kept.
 * @param {{url: string, time: number}} visit
 */
async function wasDeletedByUser({ url, time }) {
  const days = (Date.now() - time) / DAY_MS;
  if (!IS_FIREFOX) return days < CHROMIUM_KEEPS_DAYS;
  if (days < FIREFOX_KEEPS.days) return true;
  if (days > FIREFOX_KEEPS.longAddressDays && url.length > FIREFOX_KEEPS.longAddress) return false;
  const older = await chrome.history.search({ text: "", startTime: 0, endTime: time - DAY_MS, maxResults: 1 });
  return older.length > 0;
}

/** @param {string[]} removed */
async function followRemoval(removed) {
  const visits = await takeSeen(removed);
  const verdicts = await Promise.all(visits.map(wasDeletedByUser));
  const urls = visits.filter((_, index) => verdicts[index]).map(({ url }) => url);
  if (!urls.length) return;
  await purgeVisitsTo(urls);
  for (let start = 0; start < urls.length; start += BATCH) {
    await submit({ path: "/v1/history/remove", body: { urls: urls.slice(start, start + BATCH) } });
  }
  await relabelTabs();
}

async function followClearing() {
  await clearSeen();
  const choice = await recall("historyCleared");
  if (choice) return settleClearing({ choice, until: Date.now() });
  // Clearing may come as the browser closes, so the question stays until it is answered.
  await remember("historyClearedAt", Date.now());
  await askAboutClearing();
}

async function askAboutClearing() {
  if (!(await recall("historyClearedAt"))) return;
  const url = chrome.runtime.getURL("welcome/history-cleared.html");
  const tabs = await chrome.tabs.query({});
  if (!tabs.some((tab) => (tab.pendingUrl ?? tab.url) === url)) await chrome.tabs.create({ url });
}

/**
 * Act on the clearing of all history at the time `until`, and do the same from now on.
 * @param {{choice: "keep" | "remove", until?: number}} answer
 */
export async function settleClearing({ choice, until }) {
  if (choice === "remove" && until) {
    await purgeVisitsUntil(until);
    await submit({ path: "/v1/history/remove", body: { until: new Date(until).toISOString() } });
    await relabelTabs();
  }
  await remember("historyCleared", choice);
  await remember("historyClearedAt", undefined);
}

/**
 * Have entries of the browser's history classified, under the same exclusions as visits.
 * @param {{visits: {url: string, title: string, time: number}[]}} batch
 * @returns {Promise<{added: number}>}
 */
export async function importVisits({ visits }) {
  // Asking for an import is not browsing, so a pause does not hold it back.
  const rules = { ...(await fetchRules()), paused: false };
  const allowed = visits.filter(({ url }) => !refusal(url, rules));
  await noteSeen(allowed);
  return daemon.post("/v1/history", {
    visits: allowed.map(({ url, title, time }) => ({ url, title, visited_at: new Date(time).toISOString() })),
  });
}

chrome.history.onVisitRemoved.addListener(({ allHistory, urls = [] }) =>
  navigator.locks.request("history", async () => {
    if (await recall("consent")) await (allHistory ? followClearing() : followRemoval(urls));
  }),
);
chrome.runtime.onStartup.addListener(askAboutClearing);
