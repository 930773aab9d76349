"""Whatever tree a page builds, its snapshot has all that is shown, in order, and nothing that was typed."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

PAGE = "http://trees.example.org/"
AWKWARD = [
    "<",
    ">",
    '"',
    "'",
    "&",
    "=",
    " ",
    "<!--",
    "-->",
    "<script>",
    "<svg>",
    ' value="',
    ' type="submit"',
    "$1",
    "é",
]
noise = st.lists(st.sampled_from(AWKWARD), max_size=5).map("".join)
SHOWING = ["div", "span", "section", "host", "slotted"]
HIDING = ["editable", "textbox", "svg", "template", "noscript"]
LEAVES = ["text", "input", "textarea", "script", "style", "comment"]
trees = st.recursive(
    st.tuples(st.sampled_from(LEAVES), noise, st.just([])),
    lambda children: st.tuples(st.sampled_from(SHOWING * 2 + HIDING), noise, st.lists(children, max_size=4)),
    max_leaves=20,
)
SNAPSHOT = """async (tabId, forest) => {
  const func = async (forest) => {
    const make = (tag, attributes = {}) => {
      const element = document.createElement(tag);
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
      return element;
    };
    const build = ([kind, noise, children], hidden) => {
      const secret = `${noise}SECRET${noise}`;
      if (kind === "text") return new Text(hidden ? secret : `[${noise}]`);
      if (kind === "comment") return new Comment(secret.replaceAll("-->", ""));
      if (kind === "input") return make("input", { title: noise, value: secret, class: noise });
      if (!children.length && ["textarea", "script", "style"].includes(kind)) {
        return Object.assign(make(kind, { type: "text/plain" }), { textContent: secret });
      }
      const attributes = { title: noise, "data-state": secret, id: noise };
      if (kind === "editable") attributes.contenteditable = "";
      if (kind === "textbox") attributes.role = "textbox";
      const element = make(["editable", "textbox", "host", "slotted"].includes(kind) ? "div" : kind, attributes);
      const hides = ["editable", "textbox", "svg", "template", "noscript"].includes(kind);
      if (kind === "slotted") element.attachShadow({ mode: "open" }).append(make("slot"));
      const parent = kind === "host" ? element.attachShadow({ mode: "open" }) : (element.content ?? element);
      parent.append(...children.map((child) => build(child, hidden || hides)));
      return element;
    };
    document.body.replaceChildren(...forest.map((tree) => build(tree, false)));
    const html = await pageSnapshot.ofPage();
    return { html, text: new DOMParser().parseFromString(html, "text/html").body.textContent };
  };
  return (await chrome.scripting.executeScript({ target: { tabId }, func, args: [forest] }))[0].result;
}"""


def shown(kind, noise, children):
    if kind == "text":
        return f"[{noise}]"
    return "".join(shown(*child) for child in children) if kind in SHOWING else ""


@pytest.mark.both_browsers
def test_a_snapshot_holds_what_is_shown_and_no_secret(unpaired):
    unpaired.open(unpaired.web.serve(PAGE, "<title>Trees</title>"))
    tab_id = unpaired.tab_id(PAGE)
    unpaired.control.wait("(tabId) => chrome.tabs.sendMessage(tabId, { type: 'look' })", tab_id)

    @settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck))
    @given(st.lists(trees, min_size=3, max_size=8))
    def check(forest):
        snapshot = unpaired.control.run(SNAPSHOT, tab_id, forest)
        assert "SECRET" not in snapshot["html"]
        assert snapshot["text"] == "".join(shown(*tree) for tree in forest)

    check()
