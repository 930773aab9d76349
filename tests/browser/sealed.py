"""What the user sees of Pagegrove on a web page, read through the extension, since the page itself cannot."""

from tests.browser.tab import until

READ = """async (tabId, selector) => {
  const func = (selector) => [...document.querySelectorAll("pagegrove-mark")].flatMap((host) => {
    const root = host.openOrClosedShadowRoot ?? chrome.dom.openOrClosedShadowRoot(host);
    return [...root.querySelectorAll(selector)].filter((element) => !element.hidden).map((element) => {
      const generated = [element, ...element.querySelectorAll("*")].map((inner) => inner.dataset.text ?? "");
      const box = element.getBoundingClientRect();
      return {
        text: [element.textContent, ...generated].join(" ").trim(),
        beside: host.parentElement.querySelector("a")?.textContent,
        width: box.width,
        x: Math.round(box.x + box.width / 2),
        y: Math.round(box.y + box.height / 2),
      };
    });
  });
  return (await chrome.scripting.executeScript({ target: { tabId }, func, args: [selector] }))[0].result;
}"""
# All that a script of the page's own can get at.
LEAKS = """(secrets) => {
  getSelection().selectAllChildren(document.documentElement);
  const hosts = [...document.querySelectorAll("pagegrove-mark")];
  const seen = [document.documentElement.outerHTML, document.documentElement.innerText, getSelection()].join();
  const found = (secret) => (getSelection().removeAllRanges(), window.find(secret, true, false, true));
  return [
    ...secrets.filter((secret) => seen.includes(secret) || found(secret)),
    ...hosts.filter((host) => host.shadowRoot || host.attributes.length || host.childNodes.length).map(String),
  ];
}"""


class Sealed:
    def __init__(self, browser, tab):
        self._browser = browser
        self._tab = tab
        self._id = browser.tab_id(tab.run("location.href"))

    def all(self, selector):
        return self._browser.control.run(READ, self._id, selector)

    def see(self, selector, text=""):
        return until(lambda: next((e for e in self.all(selector) if text in e["text"]), None), lambda: self.all("*"))

    def gone(self):
        self._tab.wait("!document.querySelector('pagegrove-mark')")

    def click(self, text):
        button = self.see("button", text)
        move = {"type": "pointerMove", "x": button["x"], "y": button["y"]}
        self._tab.act("pointer", [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}])

    def leaks(self, *secrets):
        return self._tab.run(LEAKS, secrets)
