/** The daemon that this browser talks to, and the browsers that are paired with it. */

import { daemon, hello } from "../shared/daemon.js";
import { formDialog } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { day, plural, t } from "../shared/i18n.js";
import { recall, remember } from "../shared/local.js";
import { send } from "../shared/messages.js";
import { openWelcome, updateNotice } from "../shared/trouble.js";

/** @typedef {{id: string, name: string, paired: string, last_seen: string | null}} Client */

/** @param {() => unknown} reload */
export async function connectionRows(reload) {
  const [{ port }, status, { clients }, pairing, notice] = await Promise.all([
    hello(),
    daemon.get("/v1/status"),
    daemon.get("/v1/clients"),
    recall("pairing"),
    updateNotice(),
  ]);
  const size = (status.bytes / 1e6).toLocaleString(undefined, {
    style: "unit",
    unit: "megabyte",
    maximumFractionDigits: 1,
  });
  const about = el(
    "div",
    { class: "grow" },
    el("b", { class: "connected" }, t("connectedTo", `127.0.0.1:${port}`)),
    el("p", { class: "muted" }, t("connectionFacts", status.version, plural("pageCount", status.pages), size)),
    el("p", { class: "muted" }, t("profileFolder"), " ", el("code", {}, status.home)),
  );
  const again = el("button", { onclick: openWelcome }, t("pairAgain"));
  const rows = clients.map((/** @type {Client} */ client) => clientRow(client, client.id === pairing?.client, reload));
  return [
    el("div", { class: "stack" }, el("div", { class: "setting" }, about, again), notice),
    el(
      "div",
      { class: "stack" },
      el("h3", {}, t("pairedBrowsers")),
      el("ul", { id: "clients", class: "plain stack" }, rows),
    ),
  ];
}

/**
 * @param {Client} client
 * @param {boolean} isThis
 * @param {() => unknown} reload
 */
function clientRow({ id, name, paired, last_seen }, isThis, reload) {
  async function submit() {
    await daemon.delete(`/v1/clients/${encodeURIComponent(id)}`);
    if (isThis) await remember("pairing", undefined).then(() => send("refresh"));
    reload();
  }
  const onclick = () =>
    formDialog(
      { title: t("unpairTitle", name), action: t("unpair"), danger: true, submit },
      el("p", {}, t("unpairText")),
    );
  return el(
    "li",
    { class: "row" },
    el(
      "div",
      { class: "grow" },
      el(
        "div",
        { class: "row" },
        el("span", { class: "clip" }, name),
        isThis && el("span", { class: "chip" }, t("thisBrowser")),
      ),
      el("div", { class: "muted small" }, t("clientDates", day(paired), day(last_seen ?? paired))),
    ),
    el("button", { "aria-label": t("unpairNamed", name), onclick }, t("unpair")),
  );
}
