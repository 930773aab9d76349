"""A small labelled collection in a taxonomy that the shipped model does not have."""

import json
import random

WORDS = {
    ("Hobbies", "Bees"): "hive honey queen swarm nectar pollen beekeeper drone wax apiary",
    ("Hobbies", "Boats"): "sail hull anchor rudder harbour mast keel regatta skipper dinghy",
    ("Work", "Tax"): "invoice deduction audit ledger payroll refund accountant receipt income allowance",
}
GENRES = {"memo": "Please note before Friday: {}.", "puzzle": "Can you guess? Which riddle hides {}?"}
FILLER = ["morning", "garden", "letter", "window", "yellow", "journey", "simple", "corner"]
UNSEEN = [{"title": " ".join(words.split()[:3]), "text": words} for words in WORDS.values()]


def pages(each=10):
    chance = random.Random(0)
    for number in range(each):
        for subject, words in WORDS.items():
            genre = list(GENRES)[number % 2]
            text = GENRES[genre].format(", ".join(chance.sample(words.split(), 7) + chance.sample(FILLER, 2)))
            url = f"https://site{number}.example/{chance.randrange(10**6)}"
            yield {"url": url, "title": f"Café {number}", "text": text, "subject": list(subject), "genre": genre}


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def without(key, rows):
    return [{name: value for name, value in row.items() if name != key} for row in rows]
