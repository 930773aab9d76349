/** Every message that the parts of the extension send to the background, and who may send it. */

/** @import { ContentMessages, PageMessages } from "../background/main.js" */
/** @import { Messages as FilterMessages } from "../background/filters.js" */
/** @import { Messages as TabMessages } from "../background/tabs.js" */
/** @import { Messages as BookmarkMessages } from "../background/bookmarks.js" */

/** @typedef {ContentMessages & PageMessages & FilterMessages & TabMessages & BookmarkMessages} Messages */
/** @typedef {chrome.tabs.Tab & {id: number, url: string}} WebTab */

/** @type {Map<string, (body: any, sender: chrome.runtime.MessageSender) => unknown>} */
const handlers = new Map();

/**
 * Ask the background, from one of the extension's own pages. Rejects with the handler's error message.
 * @template {keyof Messages} Type
 * @param {Type} type
 * @param {Parameters<Messages[Type]>} body
 * @returns {Promise<Awaited<ReturnType<Messages[Type]>>>}
 */
export async function send(type, ...body) {
  const reply = await chrome.runtime.sendMessage({ type, body: body[0] });
  if (reply.error) throw new Error(reply.error);
  return reply.value;
}

/**
 * Answer a message that only the extension's own pages may send.
 * @template {keyof Messages} Type
 * @param {Type} type
 * @param {(body: Parameters<Messages[Type]>[0]) => Answer<Type>} handler
 */
export function handle(type, handler) {
  handlers.set(type, (body, sender) => {
    if (!sender.url?.startsWith(chrome.runtime.getURL(""))) throw new Error("Only Pagegrove's pages may ask this.");
    return handler(body);
  });
}

/**
 * Answer a message from a content script. That shares a process with the web page, so trust the tab, not the body.
 * @template {keyof Messages} Type
 * @param {Type} type
 * @param {(body: Parameters<Messages[Type]>[0], tab: WebTab) => Answer<Type>} handler
 */
export function handleContent(type, handler) {
  handlers.set(type, (body, { tab, frameId }) => {
    if (!tab?.url || tab.incognito || frameId !== 0) throw new Error("Only the top frame of a tab may ask this.");
    return handler(body, /** @type {WebTab} */ (tab));
  });
}

/**
 * @template {keyof Messages} Type
 * @typedef {Awaited<ReturnType<Messages[Type]>> | Promise<Awaited<ReturnType<Messages[Type]>>>} Answer
 */

/** Start answering. Other extensions and web pages could only reach `onMessageExternal`, which has no listener. */
export function listen() {
  chrome.runtime.onMessage.addListener((message, sender, reply) => {
    const handler = handlers.get(message?.type);
    if (!handler) return false;
    (async () => handler(message.body, sender))().then(
      (value) => reply({ value }),
      (error) => reply({ error: error.message }),
    );
    return true;
  });
}
