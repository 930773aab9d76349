/** Decides when a page is ready to be read, once for each address, and notes the links that the user follows. */

(() => {
  const QUIET_MS = 300;
  /** A ticker or a carousel never goes quiet. */
  const LONGEST_UNREST_MS = 2_000;
  /** With less text than this, a page that has scripts is probably a shell that is still loading. */
  const THIN_CHARACTERS = 200;
  const PATIENCE_MS = { thin: 4_000, unchanged: 10_000 };
  /** An app shows another view once this much text, or this share of it, has gone and as much has come. */
  const VIEW_CHANGE = { characters: 200, share: 0.2 };
  const LINK_TEXT_CHARACTERS = 300;
  const LINK_CONTEXT_CHARACTERS = 250;

  const isFile = /^(?:image\/|video\/|audio\/|application\/pdf$)/.test(document.contentType);
  const isReadable = isFile || /^(?:text\/html|application\/xhtml\+xml|text\/plain)$/.test(document.contentType);

  /** @typedef {{title: string, texts: Set<string>, excluded?: boolean}} View */

  /** The visit under way. It is replaced when the address changes, which ends the work on it. */
  let visit = { address: "", allowed: false };
  /** @type {View | undefined} */
  let lastView;

  /**
   * @template {keyof import("../background/main.js").ContentMessages} Type
   * @param {Type} type
   * @param {Parameters<import("../background/main.js").ContentMessages[Type]>} body
   * @returns {Promise<ReturnType<import("../background/main.js").ContentMessages[Type]> | undefined>}
   */
  async function ask(type, ...body) {
    // The background may be stopped halfway, so ask again; after an update it is gone for good.
    for (let tries = 0; tries < 2; tries++) {
      try {
        return (await chrome.runtime.sendMessage({ type, body: body[0] })).value;
      } catch {
        await sleep(QUIET_MS);
      }
    }
  }

  /** @param {number} milliseconds */
  const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

  /** The address without a fragment that only names a place on the page. "#/inbox" and "#!inbox" are routes. */
  const address = () => location.href.replace(/^([^#]*)#(?![/!]).*/, "$1");

  /** Wait until the page has stopped changing and the browser has nothing better to do. */
  async function settled() {
    const deadline = performance.now() + LONGEST_UNREST_MS;
    let changed = document.scripts.length > 0;
    // One change is enough to know, so a busy page pays for one record in each round.
    const observer = new MutationObserver(() => {
      changed = true;
      observer.disconnect();
    });
    while (changed && performance.now() < deadline) {
      changed = false;
      observer.observe(document, { childList: true, characterData: true, subtree: true });
      await sleep(QUIET_MS);
    }
    observer.disconnect();
    await new Promise((resolve) => window.requestIdleCallback(resolve, { timeout: QUIET_MS }));
  }

  /** @param {Iterable<string>} texts */
  const size = (texts) => Array.from(texts).reduce((sum, text) => sum + text.length, 0);

  /**
   * Whether much of the text of `view` is missing from `other`.
   * @param {View} view
   * @param {View} other
   */
  function hasOwnText(view, other) {
    const own = size(Array.from(view.texts).filter((text) => !other.texts.has(text)));
    return own >= Math.min(VIEW_CHANGE.characters, VIEW_CHANGE.share * size(view.texts));
  }

  /**
   * The page's HTML once it shows what belongs to the address. An app changes its address first and its content
   * later, or, when it only notes a scroll position or a map's centre there, never: that gives null.
   * @param {() => boolean} isCurrent
   */
  async function readWhenReady(isCurrent) {
    const started = performance.now();
    for (let pause = QUIET_MS; ; pause *= 1.5) {
      await settled();
      if (!isCurrent()) return null;
      const { html, texts } = await pageSnapshot.ofPage();
      const view = { title: document.title, texts: new Set(texts) };
      const waited = performance.now() - started;
      const mayBeShell = document.scripts.length > 0 && size(texts) < THIN_CHARACTERS && waited < PATIENCE_MS.thin;
      const replaced = !lastView || (hasOwnText(view, lastView) && hasOwnText(lastView, view));
      if (replaced && !mayBeShell) return { html, view };
      if (waited > PATIENCE_MS.unchanged) {
        return view.title === lastView?.title || lastView?.excluded ? null : { html, view };
      }
      await sleep(pause);
    }
  }

  /** Capture the page, unless this address has been dealt with. */
  async function look() {
    if (visit.address === address() || !isReadable) return;
    const current = { address: address(), allowed: false };
    const isCurrent = () => visit === current && address() === current.address;
    visit = current;
    const url = location.href;
    const { id, siteAllowed } = (await ask("beginVisit", { url })) ?? {};
    current.allowed = Boolean(id);
    if (isFile) return id && ask("finishVisit", { id, url });
    if (!id && !siteAllowed) return;
    const page = await readWhenReady(isCurrent);
    if (!isCurrent()) return;
    // An excluded view of an allowed app is sent nowhere. It is read so that it cannot pass for the next view.
    if (page) lastView = { ...page.view, excluded: !id };
    if (id) await (page ? ask("finishVisit", { id, url, html: page.html }) : ask("sameView", { url }));
  }

  /** Capture the page as a new visit, whatever was done before. */
  function lookAfresh() {
    visit = { address: "", allowed: false };
    lastView = undefined;
    look();
  }

  /** @param {MouseEvent} event */
  function noteLink(event) {
    if (!visit.allowed || !event.isTrusted) return;
    const path = event.composedPath().filter((target) => target instanceof Element);
    const link = path.find((element) => element instanceof HTMLAnchorElement);
    if (!link?.protocol.startsWith("http") || path.some(pageSnapshot.isEditable)) return;
    const text = pageSnapshot.textOf(link) || link.ariaLabel || link.querySelector("img")?.alt || link.title;
    const around = pageSnapshot.textOf(link.parentElement?.closest("p, li, td, dd, figure, section, div") ?? link);
    const at = around.indexOf(text);
    const start = Math.max(0, at - LINK_CONTEXT_CHARACTERS);
    ask("followLink", {
      href: link.href,
      text: text.slice(0, LINK_TEXT_CHARACTERS),
      context: at < 0 ? "" : around.slice(start, at + LINK_CONTEXT_CHARACTERS * 2),
    });
  }

  for (const type of /** @type {const} */ (["click", "auxclick", "contextmenu"])) {
    window.addEventListener(type, noteLink, { capture: true, passive: true });
  }
  window.addEventListener("pageshow", (event) => event.isTrusted && event.persisted && lookAfresh());
  chrome.runtime.onMessage.addListener((message, _sender, reply) => {
    if (message.type !== "look") return;
    if (message.afresh) lookAfresh();
    else look();
    reply(isReadable);
  });
  // A page that the browser loads ahead of time is not a visit until the user opens it.
  if ("prerendering" in document && document.prerendering) document.addEventListener("prerenderingchange", look);
  else look();
})();
