/** The rendered page as HTML, without what the user typed and without what says nothing of the page. */

/** @typedef {{html: string, texts: string[]}} Snapshot `texts` is every piece of text that is not hidden */

// biome-ignore lint/correctness/noUnusedVariables: capture.js shares this script's scope
const pageSnapshot = (() => {
  /** The daemon classifies a huge page from its beginning, and one message this long is sent well within a frame. */
  const MOST_CHARACTERS = 1_500_000;
  const LONGEST_TEXT = 200_000;
  const LONGEST_ATTRIBUTE = 2_000;
  const SLICE_MS = 8;
  const NODES_BETWEEN_CLOCK_READS = 64;

  const names = (/** @type {string} */ list) => new Set(list.split(" "));
  const DROPPED = names("style template noscript datalist pagegrove-mark");
  const VOID = names("area base br col embed hr img input link meta source track wbr");
  const EMPTIED = names("svg textarea output iframe selectedcontent");
  const BUTTON_TYPES = names("submit button reset");
  const KEPT_ATTRIBUTES = names(
    "class id role hidden open itemprop itemtype itemscope typeof property name content href src rel type lang dir " +
      "alt title datetime placeholder action method for http-equiv autocomplete contenteditable",
  );
  const TYPED_STATES = names("aria-valuenow aria-valuetext aria-checked aria-selected");
  const EDITABLE_ROLES = names("textbox searchbox spinbutton");
  /** Code editors draw their text in plain elements, beside a hidden text area. */
  const EDITOR_CLASS = /(?:^|\s)(?:monaco-editor|CodeMirror|ace_editor)(?:\s|$)/;
  const SECRET_META = /csrf|xsrf|token|nonce/i;
  const INLINE_DATA = /^\s*(?:data|blob|javascript):/i;
  const STYLED_AWAY = /display:\s*none/i;
  const MARKUP = /[&<"]/g;
  /** @type {Record<string, string>} */
  const ENTITIES = { "&": "&amp;", "<": "&lt;", '"': "&quot;" };

  /** @param {string} text */
  const escaped = (text) => text.replace(MARKUP, (character) => ENTITIES[character]);

  /**
   * An element's start tag, and what its attributes say of its content.
   * @param {Element} element
   * @param {string} tag
   */
  function opening(element, tag) {
    let html = `<${tag}`;
    let hidden = false;
    let editable = Boolean(/** @type {{editContext?: object}} */ (element).editContext);
    for (const name of element.getAttributeNames()) {
      if (name === "style") {
        if (!STYLED_AWAY.test(element.getAttribute(name) ?? "")) continue;
        html += ' style="display:none"';
        hidden = true;
      } else if (isKept(element, tag, name)) {
        const value = element.getAttribute(name) ?? "";
        if (name === "class") editable ||= EDITOR_CLASS.test(value);
        else if (name === "role") editable ||= EDITABLE_ROLES.has(value);
        else if (name === "contenteditable") editable ||= value !== "false";
        else if (name === "hidden") hidden = true;
        else if (INLINE_DATA.test(value)) continue;
        html += ` ${name}="${escaped(value.slice(0, LONGEST_ATTRIBUTE))}"`;
      }
    }
    return { html: `${html}>`, hidden, editable };
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {string} name
   */
  function isKept(element, tag, name) {
    if (name === "value") return tag === "input" && BUTTON_TYPES.has(/** @type {HTMLInputElement} */ (element).type);
    if (name === "content" && tag === "meta") return !SECRET_META.test(element.getAttribute("name") ?? "");
    return KEPT_ATTRIBUTES.has(name) || (name.startsWith("aria-") && !TYPED_STATES.has(name));
  }

  /** @param {Element} script */
  function linkedData(script) {
    if (!script.getAttribute("type")?.toLowerCase().includes("ld+json")) return "";
    const json = script.textContent ?? "";
    if (json.length > LONGEST_TEXT) return "";
    return `<script type="application/ld+json">${json.replaceAll("<", "\\u003c")}</script>`;
  }

  /**
   * One open element of a walk. Children come from `assigned` in a slot, and else by following `next`.
   * @typedef {{end: string, hidden: boolean, next: Node | null, assigned?: Node[]}} Level
   */

  /**
   * Walk the tree as it is shown, through open shadow roots. Yields now and then, so that the caller can pause.
   * @param {Element} root
   * @param {number} mostCharacters
   * @returns {Generator<void, Snapshot>}
   */
  function* walk(root, mostCharacters) {
    let html = "";
    const texts = [];
    const wholePageEditable = document.designMode === "on";
    /** @type {Level[]} */
    const levels = [{ end: "", hidden: false, next: null, assigned: [root] }];
    for (let count = 1; levels.length && html.length < mostCharacters; count++) {
      if (count % NODES_BETWEEN_CLOCK_READS === 0) yield;
      const level = levels[levels.length - 1];
      const node = level.assigned ? level.assigned.pop() : level.next;
      if (!node) {
        html += level.end;
        levels.pop();
        continue;
      }
      level.next = node.nextSibling;
      const type = node.nodeType;
      if (type === 3) {
        const text = /** @type {Text} */ (node).data.slice(0, LONGEST_TEXT);
        html += escaped(text);
        const words = level.hidden ? "" : text.trim();
        if (words) texts.push(words);
      }
      if (type !== 1) continue;

      const element = /** @type {Element} */ (node);
      const tag = element.localName;
      // A form's fields shadow its own properties, so <input name="localName"> leaves nothing to go by.
      if (typeof tag !== "string" || typeof element.getAttributeNames !== "function" || DROPPED.has(tag)) continue;
      if (tag === "script") {
        html += linkedData(element);
        continue;
      }
      const start = opening(element, tag);
      html += start.html;
      if (VOID.has(tag)) continue;
      /** @type {Level} */
      const inner = { end: `</${tag}>`, hidden: level.hidden || start.hidden || tag === "head", next: null };
      levels.push(inner);
      if (start.editable || EMPTIED.has(tag) || (wholePageEditable && tag === "body")) continue;
      const assigned = tag === "slot" ? /** @type {HTMLSlotElement} */ (element).assignedNodes?.() : undefined;
      if (assigned?.length) inner.assigned = Array.from(assigned).reverse();
      else inner.next = (element.shadowRoot ?? element).firstChild;
    }
    return { html, texts };
  }

  /** Let the page run. Unlike a timer, a message is not held back in a background tab. */
  function nextTask() {
    const { port1, port2 } = new MessageChannel();
    return new Promise((resolve) => {
      port1.onmessage = () => resolve(port1.close());
      port2.postMessage(null);
    });
  }

  /**
   * Read the whole page in short slices of the main thread.
   * @param {() => Promise<unknown>} [pause] what to wait for between slices
   */
  async function ofPage(pause = nextTask) {
    const steps = walk(document.documentElement, MOST_CHARACTERS);
    for (let deadline = performance.now() + SLICE_MS; ; ) {
      const step = steps.next();
      if (step.done) return step.value;
      if (performance.now() > deadline) {
        await pause();
        deadline = performance.now() + SLICE_MS;
      }
    }
  }

  /**
   * The text at the start of a small part of the page, at once.
   * @param {Element} element
   */
  function textOf(element) {
    const steps = walk(element, 10_000);
    let step = steps.next();
    while (!step.done) step = steps.next();
    return step.value.texts.join(" ").replace(/\s+/g, " ");
  }

  /**
   * Whether the element lies in something that the user can type in.
   * @param {Element} element
   */
  const isEditable = (element) => document.designMode === "on" || opening(element, element.localName).editable;

  return { ofPage, textOf, isEditable };
})();
