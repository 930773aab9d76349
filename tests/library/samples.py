"""Plain, typical pages."""

import json


def html(title, body, head=""):
    return f'<html lang="en"><title>{title}</title>{head}<main><h1>{title}</h1>{body}</main></html>'


def recipe(path="dal", title="Red lentil dal recipe", extra="", site="cook.example.org"):
    schema = json.dumps({"@context": "https://schema.org", "@type": "Recipe", "name": title})
    body = f"""<p>This easy dinner simmers red lentils with onion, garlic and warm spices until creamy. {extra}</p>
    <p>Prep time 10 minutes. Cook time 25 minutes. Serves 4.</p>
    <h2>Ingredients</h2><ul class="ingredients"><li>1 cup red lentils</li><li>2 tablespoons olive oil</li>
    <li>1 onion, chopped</li><li>3 cloves garlic</li><li>1 teaspoon turmeric</li><li>1 teaspoon salt</li></ul>
    <h2>Instructions</h2><ol class="instructions">
    <li>Heat the oil in a large saucepan over medium heat, and fry the onion and garlic until soft and golden.</li>
    <li>Stir in the turmeric, add the lentils and three cups of water, and bring the pot to a boil.</li>
    <li>Simmer for twenty minutes, season with salt and lemon juice, and serve hot with rice or flatbread.</li></ol>"""
    head = f'<script type="application/ld+json">{schema}</script>'
    return {"url": f"https://{site}/recipes/{path}", "html": html(title, body, head)}


def note(url, title, text="", **more):
    return {"url": url, "title": title, "text": text, **more}


CHESS = note(
    "https://chess.example.net/openings/sicilian",
    "The Sicilian Defence for club players",
    "The Sicilian is the most popular chess opening against the king's pawn. Black fights for the centre with a pawn, "
    "develops a knight and a bishop, castles, and attacks on the queen's side. Grandmasters play it in tournaments.",
)
STARS = note(
    "https://sky.example.com/articles/nebula",
    "Telescope finds a young planet in a distant nebula",
    "Astronomers using a space telescope have found a planet in orbit around a young star. The galaxy holds many such "
    "solar systems, and the observatory will watch this one for a year to measure its atmosphere.",
)
LOGIN_WALL = html(
    "Sign in",
    """<form class="login" action="/login" method="post"><label>Email <input type="email" name="email"></label>
    <label>Password <input type="password" name="password"></label><button>Sign in</button></form>
    <a href="/forgot">Forgot your password?</a> <a href="/signup">Create an account</a>""",
)
NOT_FOUND = html("404 Not Found", "<p>Sorry, the page you are looking for could not be found.</p>")


def urls(answer):
    return [page["url"] for page in answer["pages"]]


def files_holding(folder, marker):
    """The names of the files that hold a marker, in any letter case."""
    return [path.name for path in folder.rglob("*") if path.is_file() and marker.encode() in path.read_bytes().lower()]
