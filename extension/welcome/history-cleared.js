/** Asks, the first time that all history is cleared, whether the library should follow. */

import { byId } from "../shared/dom.js";
import { localise, t } from "../shared/i18n.js";
import { recall } from "../shared/local.js";
import { send } from "../shared/messages.js";

localise();
for (const choice of /** @type {const} */ (["keep", "remove"])) {
  byId(choice).addEventListener("click", async () => {
    byId("choices").hidden = true;
    await send("settleClearing", { choice, until: await recall("historyClearedAt") });
    byId("question").textContent = t(`clearedDone_${choice}`);
  });
}
byId("choices").hidden = false;
