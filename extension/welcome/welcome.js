/** The first-run page: consent, then pairing, then what to try. It shows whichever step is still to do. */

import { IS_FIREFOX } from "../shared/browser.js";
import { DaemonError, DEFAULT_PORT, HOST_ACCESS, pair } from "../shared/daemon.js";
import { byId, el, fill } from "../shared/dom.js";
import { historyImport } from "../shared/history-import.js";
import { localise, t } from "../shared/i18n.js";
import { icon } from "../shared/icons.js";
import { recall, remember } from "../shared/local.js";
import { send } from "../shared/messages.js";
import { messageOf, troublePanel, updateNotice } from "../shared/trouble.js";

const STEPS = /** @type {const} */ (["consent", "pair", "browse"]);
const PROMISES = /** @type {const} */ ({ kept: "book", where: "house", never: "lock", control: "sliders" });

const code = byId("code", HTMLInputElement);
const port = byId("port", HTMLInputElement);
const pairButton = byId("pair", HTMLButtonElement);

/** @param {(typeof STEPS)[number]} current */
function showStep(current) {
  for (const [index, step] of STEPS.entries()) {
    const item = byId(`step-${step}`);
    item.ariaCurrent = step === current ? "step" : null;
    item.classList.toggle("done", index < STEPS.indexOf(current));
  }
  byId(`step-${current}`).querySelector("h2")?.focus();
}

async function showProgress() {
  if (!(await recall("consent"))) return showStep("consent");
  try {
    if (!(await chrome.permissions.contains(HOST_ACCESS))) throw new DaemonError("blocked");
    fill(byId("notices"), await updateNotice());
  } catch (error) {
    if (error instanceof DaemonError && ["unpaired", "stranger"].includes(error.kind)) return showStep("pair");
    fill(byId("notices"), troublePanel(error, showProgress));
  }
  showStep("browse");
}

async function agree() {
  // Firefox may have installed the extension without host access, and asks only within a click.
  await chrome.permissions.request(HOST_ACCESS);
  await remember("consent", true);
  await send("refresh");
  await showProgress();
}

async function withdraw() {
  await send("withdrawConsent");
  await showProgress();
}

/** @param {SubmitEvent} event */
async function submitCode(event) {
  event.preventDefault();
  const error = byId("pair-error");
  error.textContent = "";
  pairButton.disabled = true;
  try {
    await pair(code.value, port.valueAsNumber, await browserName());
    code.value = "";
    await send("refresh");
    await showProgress();
  } catch (fault) {
    const kind = fault instanceof DaemonError && fault.kind;
    error.textContent =
      kind === "down" || kind === "stranger" ? t(`welcomePort_${kind}`, port.value) : messageOf(fault);
    code.focus();
  }
  pairButton.disabled = false;
}

/** What the daemon lists this browser as, such as "Firefox on Linux". */
async function browserName() {
  const { userAgentData } = /** @type {{userAgentData?: {brands: {brand: string}[]}}} */ (navigator);
  const brand = userAgentData?.brands.find(({ brand }) => !/Chromium|Brand/.test(brand))?.brand;
  const { os } = await chrome.runtime.getPlatformInfo();
  /** @type {Record<string, string>} */
  const systems = { linux: "Linux", mac: "macOS", win: "Windows", cros: "ChromeOS" };
  const engine = IS_FIREFOX ? "Firefox" : "Chromium";
  return t("welcomeBrowserName", brand ?? engine, systems[os] ?? os);
}

localise();
fill(
  byId("promises"),
  Object.entries(PROMISES).map(([key, symbol]) =>
    el(
      "li",
      {},
      el("h3", { class: "row" }, icon(symbol), t(`welcomeHeading_${key}`)),
      el("p", { class: "muted" }, t(`welcome_${key}`)),
    ),
  ),
);
fill(byId("import"), historyImport());
port.valueAsNumber = (await recall("pairing"))?.port ?? DEFAULT_PORT;
byId("agree").addEventListener("click", agree);
byId("decline").addEventListener("click", () =>
  chrome.management.uninstallSelf({ showConfirmDialog: true }).catch(() => {}),
);
byId("withdraw").addEventListener("click", withdraw);
byId("pair-again").addEventListener("click", () => showStep("pair"));
byId("pairing").addEventListener("submit", submitCode);
await showProgress();
