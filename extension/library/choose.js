/** Showing a picker, which has to fetch its choices first, and acting on what is picked. */

import { openDialog, popover } from "../shared/dialog.js";
import { attempt } from "../shared/toast.js";

/**
 * Builds a picker. It calls `pick` with what to do, which closes the picker and reports a failure.
 * @typedef {(pick: (action: () => unknown) => void) => HTMLElement | Promise<HTMLElement>} MakePicker
 */

/**
 * @param {string} title
 * @param {MakePicker} makePicker
 */
export function chooseInDialog(title, makePicker) {
  return choose(makePicker, (picker) => {
    const dialog = openDialog(title, picker);
    return () => dialog.close();
  });
}

/**
 * @param {HTMLElement} anchor
 * @param {MakePicker} makePicker
 */
export function chooseUnder(anchor, makePicker) {
  return choose(makePicker, (picker) => popover(anchor, picker));
}

/**
 * @param {MakePicker} makePicker
 * @param {(picker: HTMLElement) => () => void} open
 */
function choose(makePicker, open) {
  return attempt(async () => {
    const picker = await makePicker((action) => {
      close();
      attempt(action);
    });
    const close = open(picker);
  });
}
