"""Pages for the tests of capture."""

import json

from tests.pages import RECIPE, TOPICS

DAL = "http://cook.example.org/recipes/red-lentil-dal"
DAL_HTML = RECIPE["html"]
ORDER_HTML = """<!doctype html><title>Your orders</title><nav><a href="/account">Your account</a>
<a href="/logout">Sign out</a></nav><main><h1>Order 4471-2209</h1><p>Shipping address: 12 Alder Lane.
Order total: 48.00. Payment method: card ending in 4242.</p>
<p><a href="/files/4471.png">Receipt for the walnut desk</a></p>
<p><a href="http://cook.example.org/recipes/red-lentil-dal">Because you bought the walnut desk</a></p></main>"""


def story(title, topic=0, more=""):
    return (
        f"<!doctype html><title>{title}</title><article><h1>{title}</h1>{f'<p>{TOPICS[topic]}</p>' * 4}{more}</article>"
    )


def app(views, delay=0):
    """A single-page app. It changes its address and title at once, and shows the view `delay` milliseconds later."""
    links = "".join(f'<a href="{path}">{title}</a> ' for path, (title, _) in views.items())
    return f"""<!doctype html><title>App</title><nav>{links}</nav><main></main><script>
    const views = {json.dumps(views)};
    const show = (delay) => {{
      const [title, text] = views[location.pathname + location.hash];
      document.title = title;
      setTimeout(() => document.querySelector("main").replaceChildren(text.repeat(4)), delay);
    }};
    document.querySelector("nav").onclick = (event) => {{
      event.preventDefault();
      history.pushState(null, "", event.target.href);
      show({delay});
    }};
    onpopstate = () => show({delay});
    show(0);
    </script>"""
