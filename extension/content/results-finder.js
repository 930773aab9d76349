/**
 * Finds the results on a search page from its structure alone: the links that repeat in one shape, each with text
 * around it. It knows no engine's class names, so a redesign does not break it.
 *
 * @typedef {{element: HTMLElement, link: Element, url: string, title: string, text: string}} FoundResult
 * @typedef {{link: HTMLElement, url: string, title: string, heading: boolean}} Candidate
 */

// A content script is no module: `var` shares the name with results.js and survives a second injection.
// biome-ignore lint/correctness/noUnusedVariables: results.js uses it
var pagegroveFindResults = (() => {
  const FURNITURE = "nav, footer, aside, select, [role=navigation], [role=contentinfo], [role=menu], [hidden]";
  const HEADING = "h1, h2, h3, h4, h5, [role=heading]";
  const SEARCH_BOX = "input[type=search], input[type=text], input:not([type]), textarea";
  const ADDRESS = /^(?:https?:\/\/)?((?:[\w-]+\.)+[a-z]{2,}(?:\/\S*)?)(?:\s|›|$)/i;
  const MAX_LINKS = 3000;
  const MAX_TITLE = 300;
  const MAX_SNIPPET = 500;
  /** A block with more text than this is a column of the page, not one result. */
  const MAX_RESULT_TEXT = 2000;
  /** Menus and tag clouds score below this, on average. */
  const MIN_LIKENESS = 0.25;
  /** One or two plain links, such as "Log in" in a paragraph, need more. */
  const LONE_LIKENESS = 0.9;
  /** Other shapes (a featured result, a video) count too when they look nearly as much like results as the best. */
  const RUNNER_UP_SHARE = 0.75;

  /** @param {Node} node */
  const textOf = (node) => (node.textContent ?? "").replace(/\s+/g, " ").trim();

  /** @param {URL} url */
  const siteOf = (url) => url.hostname.replace(/^www\./, "");

  /**
   * The ways in which a piece of an address may spell another address.
   * @param {string} piece
   */
  function spellings(piece) {
    try {
      const encoded = piece.match(/aHR0c[\w-]+/)?.[0]; // "http" in Base64
      return decodeURIComponent(encoded ? atob(encoded.replaceAll("-", "+").replaceAll("_", "/")) : piece);
    } catch {
      return piece;
    }
  }

  /**
   * Where a link really leads: engines wrap the address in a redirect of their own, in its query or in its path.
   * @param {URL} url
   */
  function unwrap(url) {
    // Not `searchParams`, which a content script cannot iterate in Firefox.
    const pieces = [...url.search.split("&"), ...url.pathname.split("/"), url.pathname];
    for (const piece of pieces) {
      const target = URL.parse(spellings(piece).match(/https?:\/\/[\w-]+\.\S+/)?.[0] ?? "");
      if (target && siteOf(target) !== siteOf(url)) return target;
    }
    return url;
  }

  /**
   * The links that could be a result's title, grouped by the shape of the markup around them.
   * @param {Document} page
   * @param {URL} here
   * @param {(link: Element) => boolean} isShown
   */
  function groupLinks(page, here, isShown) {
    /** @type {Map<string, Candidate[]>} */
    const groups = new Map();
    for (const link of [...page.querySelectorAll("a")].slice(0, MAX_LINKS)) {
      const href = URL.parse(link.getAttribute("href") ?? "", here);
      if (!href?.protocol.startsWith("http") || link.closest(FURNITURE) || !isShown(link)) continue;
      const url = unwrap(href);
      // Related searches, further pages and tabs lead back to the search itself.
      if (siteOf(url) === siteOf(here) && (url.pathname === here.pathname || url.pathname === "/")) continue;
      const inner = link.querySelector(HEADING);
      const heading = inner ?? link.closest(HEADING);
      const title = textOf(inner ?? link).slice(0, MAX_TITLE);
      if (title.length < 2) continue;
      const parent = link.parentElement;
      const look = (link.classList[0] ?? parent?.classList[0] ?? "").replace(/\d+/g, "");
      const shape = [heading?.tagName, look, parent?.tagName, parent?.parentElement?.tagName].join();
      const group = groups.get(shape) ?? [];
      group.push({ link, url: url.href, title, heading: heading !== null });
      groups.set(shape, group);
    }
    return [...groups.values()];
  }

  /**
   * Each link's own block: the largest element around it that holds no other result of its group.
   * @param {Candidate[]} group
   * @param {(element: Element) => string} text
   */
  function withBlocks(group, text) {
    /** @type {Map<Element, string | null>} The one address under an element, or null where there are several. */
    const owners = new Map();
    for (const { link, url } of group) {
      for (let up = link.parentElement; up && owners.get(up) !== null; up = up.parentElement) {
        owners.set(up, (owners.get(up) ?? url) === url ? url : null);
      }
    }
    const chains = group.map(({ link }) => {
      const chain = [link];
      for (let up = link.parentElement; up && owners.get(up); up = up.parentElement) {
        if (up.matches("body, main") || text(up).length > MAX_RESULT_TEXT || up.querySelector(SEARCH_BOX)) break;
        chain.push(up);
      }
      return chain;
    });
    // A result that stands alone in a section would take the section along, so none climbs higher than most do.
    const usual = chains.map((chain) => chain.length).sort((a, b) => a - b)[chains.length >> 1] ?? 1;
    const blocks = group.map((found, i) => ({ ...found, element: chains[i]?.slice(0, usual).at(-1) ?? found.link }));
    return blocks.filter((block, i) => block.element !== blocks[i - 1]?.element);
  }

  /**
   * How much a block looks like a result, from 0 to about 2: a title of some length, a snippet, the query's words.
   * @param {Candidate} candidate
   * @param {string} blockText
   * @param {URL} here
   * @param {string[]} queryWords
   */
  function likeness({ url, title, heading }, blockText, here, queryWords) {
    const lower = blockText.toLowerCase();
    const body = Math.min(title.length / 30, 1) * 0.4 + Math.min((blockText.length - title.length) / 100, 1) * 0.6;
    const onTopic = queryWords.some((word) => lower.includes(word)) ? 1 : 0.5;
    const outside = siteOf(new URL(url)).endsWith(siteOf(here).split(".").slice(-2).join(".")) ? 1 : 1.3;
    return body * onTopic * outside * (heading ? 1.5 : 1) * (ADDRESS.test(title) ? 0.6 : 1);
  }

  /**
   * The words that were searched for, as the page's own search box shows them.
   * @param {Document} page
   */
  function queryWordsOf(page) {
    const boxes = /** @type {NodeListOf<HTMLInputElement>} */ (page.querySelectorAll(SEARCH_BOX));
    const query = [...boxes].find((box) => box.value)?.value ?? page.title;
    return query.toLowerCase().match(/[\p{L}\p{N}]{3,}|\p{Lo}+/gu) ?? [];
  }

  /**
   * The address to judge a result by. Behind an opaque redirect, it is the one that the result shows.
   * @param {string} url
   * @param {Element} element
   * @param {URL} here
   */
  function addressOf(url, element, here) {
    if (siteOf(new URL(url)) !== siteOf(here)) return url;
    const shown = textOf(element.querySelector("cite, [class*=url i]") ?? new Text()).match(ADDRESS);
    return shown ? `https://${shown[1]}` : url;
  }

  /**
   * @param {Document} page
   * @param {string} address
   * @param {(link: Element) => boolean} isShown
   * @returns {FoundResult[]}
   */
  return (page, address, isShown = (link) => link.checkVisibility()) => {
    const here = new URL(address);
    const queryWords = queryWordsOf(page);
    /** @type {Map<Element, string>} */
    const texts = new Map();
    /** @param {Element} element */
    const text = (element) => texts.get(element) ?? texts.set(element, textOf(element)).get(element) ?? "";
    const groups = groupLinks(page, here, isShown)
      .map((group) => {
        const blocks = withBlocks(group, text);
        const sum = blocks.reduce((total, block) => total + likeness(block, text(block.element), here, queryWords), 0);
        const mean = sum / blocks.length;
        return { blocks, mean, score: mean * mean * Math.min(blocks.length, 20) };
      })
      .filter(({ mean }) => mean >= MIN_LIKENESS)
      .sort((a, b) => b.score - a.score);

    /** @type {FoundResult[]} */
    const results = [];
    for (const [rank, { blocks, mean }] of groups.entries()) {
      const fresh = blocks.filter(
        ({ element }) => !results.some((kept) => kept.element.contains(element) || element.contains(kept.element)),
      );
      const alike = mean >= (groups[0]?.mean ?? 0) * RUNNER_UP_SHARE && fresh.length === blocks.length;
      const repeatedOrTitled = blocks.length > 2 || blocks[0]?.heading;
      if ((rank > 0 && !alike) || (!repeatedOrTitled && mean < LONE_LIKENESS)) continue;
      for (const { element, link, url, title } of fresh) {
        // biome-ignore lint/performance/useDomNodeTextContent: this keeps blocks apart and leaves out hidden menus
        const snippet = element.innerText.replace(/\s+/g, " ").replace(title, "");
        results.push({ element, link, url: addressOf(url, element, here), title, text: snippet.slice(0, MAX_SNIPPET) });
      }
    }
    return results;
  };
})();
