"""Plain, typical pages for tests and benches of the interfaces."""

import json
from pathlib import Path

RECIPE = {
    "url": "https://cook.example.org/recipes/red-lentil-dal",
    "html": """<!doctype html><html lang="en"><head><title>Red lentil dal recipe</title>
<script type="application/ld+json">{"@context": "https://schema.org", "@type": "Recipe", "name": "Red lentil dal"}
</script></head><body><main><article class="recipe"><h1>Red lentil dal recipe</h1>
<p>A quick, warming dinner of lentils simmered with onion, garlic and spices. Prep 10 minutes, cook 25. Serves 4.</p>
<h2>Ingredients</h2><ul class="ingredients"><li>1 cup red lentils</li><li>2 tablespoons butter</li>
<li>1 onion, chopped</li><li>3 cloves garlic</li><li>1 teaspoon cumin</li><li>1/2 teaspoon salt</li></ul>
<h2>Instructions</h2><ol class="instructions"><li>Rinse the lentils and boil them in three cups of water.</li>
<li>Heat the butter in a pan and fry the onion, garlic and cumin until golden.</li>
<li>Stir into the lentils, simmer for 20 minutes, season and serve with rice.</li></ol>
</article></main></body></html>""",
}
TOPICS = (
    "The telescope found water vapour in the atmosphere of a planet that orbits a distant star.",
    "The striker scored twice in the second half, and the home team won the league match.",
    "The compiler checks each function's types before it generates code for the program.",
    "Prune the roses in early spring, and feed the soil with compost before new shoots appear.",
    "The central bank raised interest rates again, and bond markets fell on fears of inflation.",
)


def article(number: int, site: str = "example.org") -> dict[str, str]:
    sentence = TOPICS[number % len(TOPICS)]
    title = f"{sentence[:40].rpartition(' ')[0]}, part {number}"
    body = f"<p>{sentence}</p>" * 5
    return {
        "url": f"https://{site}/articles/{number}",
        "html": f"<html><head><title>{title}</title></head><body><article><h1>{title}</h1>{body}</article></body>",
    }


def long_page(size: int) -> dict[str, str]:
    """About this many bytes in many small elements, like the one-page HTML standard."""
    section = (
        f'<section><h2 id="part">Parsing</h2><p>{TOPICS[2]} See <a href="#part"><code>this</code></a>.</p></section>'
    )
    return {
        "url": "https://example.org/standard",
        "html": "<title>A standard</title>" + section * (size // len(section)),
    }


def write_lines(path: Path, pages: list[dict[str, str]]) -> Path:
    path.write_text("".join(json.dumps(page) + "\n" for page in pages), "utf-8")
    return path
