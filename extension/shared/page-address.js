/**
 * The address without a fragment that only names a place on the page. "#/a", "#!a" and "#a/4" are routes, and stay.
 * @param {string} url
 */
export function pageAddress(url) {
  return url.replace(/^([^#]*)#(?![/!]|[^=/]+\/).*/, "$1");
}

/**
 * @param {string} url
 * @param {{url?: string}} tab
 */
export function isCurrentPage(url, tab) {
  return pageAddress(url) === pageAddress(tab.url ?? "");
}
