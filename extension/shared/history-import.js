/** A button that has the browser's history classified, with its progress. */

import { el } from "./dom.js";
import { plural, t } from "./i18n.js";
import { icon } from "./icons.js";
import { send } from "./messages.js";
import { messageOf } from "./trouble.js";

const BATCH = 250;
const MOST_ENTRIES = 200_000;

/** @param {{onDone?: () => unknown}} [options] */
export function historyImport({ onDone } = {}) {
  const start = el("button", { id: "import-history", onclick: run }, icon("clock"), t("importHistory"));
  const stop = el("button", { hidden: true }, t("importStop"));
  stop.addEventListener("click", () => stop.toggleAttribute("disabled", true));
  const progress = el("progress", { hidden: true, "aria-label": t("importHistory") });
  const status = el("p", { id: "import-status", class: "muted", role: "status" });

  /** @param {boolean} running */
  function showRunning(running) {
    start.hidden = running;
    stop.hidden = progress.hidden = !running;
    stop.disabled = false;
    (running ? stop : start).focus();
  }

  async function run() {
    showRunning(true);
    status.textContent = "";
    try {
      const items = await chrome.history.search({ text: "", startTime: 0, maxResults: MOST_ENTRIES });
      const visits = items.map(({ url = "", title, lastVisitTime }) => ({
        url,
        title: title ?? "",
        time: lastVisitTime ?? Date.now(),
      }));
      progress.max = visits.length;
      let added = 0;
      for (let done = 0; done < visits.length && !stop.disabled; done += BATCH) {
        progress.value = done;
        added += (await send("importVisits", { visits: visits.slice(done, done + BATCH) })).added;
      }
      status.textContent = plural("importDone", added);
      onDone?.();
    } catch (error) {
      status.textContent = messageOf(error);
    }
    showRunning(false);
  }

  return el("div", { class: "stack" }, el("div", { class: "row wrap" }, start, stop, status), progress);
}
