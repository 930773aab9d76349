"""Fit the two small networks that weigh a page's likeness to a user's examples, on simulated people.

usage: python -m training.judges DATA/train

They depend on the embedding, so fit them again whenever it changes.
"""

import argparse
import json
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pagegrove.library.grove.sketching import sketch_genre_name, sketch_name
from pagegrove.model import Model, shipped_model
from pagegrove.tree import filing
from pagegrove.tree.filing import SHORTLIST, Filer, Judge, Shelf
from pagegrove.tree.sketch import Sketch, Vector
from training.people import Sample, folder_name, grouped, interests, sample
from training.workshop import Workshop

# Corpus: labels, rows of each, and how often it is drawn.
SOURCES = {
    "wiki_links": (260, 30, 4),
    "awesome_lists": (120, 24, 2),
    "wikipedia": (70, 20, 2),
    "stackexchange_titles": (45, 20, 1),
    "dmoz": (45, 20, 1),
}
HIDDEN = 16
IDLE_NAMES = ("stuff", "project", "later", "work", "favourites", "research")

Groups = Mapping[str, Sequence[Sample]]


class Case(NamedTuple):
    """A page's shortlist, the place of the right shelf in it (None for none), and how much the case counts."""

    evidence: Vector
    right: int | None
    weight: float


def cases_of(filer: Filer[str], inside: Sequence[tuple[str, Sketch]], outside: Sequence[Sketch]) -> Iterator[Case]:
    """Weighted as if each shelf drew a twentieth of a person's pages, and all of them together half at most."""
    share = len(filer.shelves) / (2 * len(filer.shelves) + 18)
    total = len(inside) + len(outside)
    # A shelf with more examples draws more of the later pages too.
    tried = Counter(label for label, _ in inside)
    pulls = {label: len(filer.shelves[label].examples) / count for label, count in tried.items()}
    pull = sum(pulls[label] for label, _ in inside)
    for label, sketch in inside:
        keys, evidence = filer.evidence(sketch)
        if label in keys:
            yield Case(evidence, keys.index(label), total * share * pulls[label] / pull)
    for sketch in outside:
        yield Case(filer.evidence(sketch)[1], None, total * (1 - share) / len(outside))


def subject_cases(model: Model, sources: Mapping[str, Groups], web: Sequence[Sample], people: int) -> Iterator[Case]:
    chance = random.Random(0)
    everything = [page for groups in sources.values() for group in groups.values() for page in group]
    for _ in range(people):
        groups = sources[chance.choices(list(SOURCES), [often for _, _, often in SOURCES.values()])[0]]
        count = min(chance.choice([1, 1, 1, 2, 4, 10, 25, 60]), len(groups) * 2 // 3)
        # Labels that sort together are often siblings, as one person's folders are.
        start = chance.randrange(len(groups) - count + 1)
        labels = chance.choice([sorted(groups)[start : start + count], chance.sample(sorted(groups), count)])
        most, named = chance.choice([1, 3, 12, 30, 30]), chance.random() < 0.8
        shelves, inside = {}, []
        for label in labels:
            pages = chance.sample(groups[label], len(groups[label]))
            known = chance.randint(1, min(most, len(pages) - 4))
            name = sketch_name(model, folder_name(label) if named else chance.choice(IDLE_NAMES))
            shelves[label] = Shelf.of(name, [page.about for page in pages[:known]])
            inside += [(label, page.about) for page in pages[known:][: 2 + 6 // len(labels)]]
        near = [page for label in groups if label not in shelves for page in groups[label]]
        far = [page for page in chance.sample(everything, 12) if page.row.get("label") not in shelves]
        outside = chance.sample(near, 8 + len(labels) // 2) + far + chance.sample(web, 6 + len(labels) // 4)
        filer: Filer[str] = Filer()
        filer.update(shelves)
        yield from cases_of(filer, inside, [page.about for page in outside])


def site_cases(model: Model, pages: Sequence[Sample], kind: filing.Kind, people: int) -> Iterator[Case]:
    """A page or two corrected on one site. The site's other pages with that label are to follow."""
    chance = random.Random(0)
    labelled = [(page.row["site"], labels[0], page) for page in pages if (labels := page.row.get(f"{kind}s"))]
    sites: dict[str, dict[str, list[Sketch]]] = {}
    for site, label, page in labelled:
        sites.setdefault(site, {}).setdefault(label, []).append(page.about if kind == "subject" else page.kind)
    kinds = [(site, label) for site in sites for label, group in sites[site].items() if len(group) > 1]
    for site, label in chance.choices(kinds, k=people):
        group = chance.sample(sites[site][label], len(sites[site][label]))
        known = min(chance.choice([1, 1, 1, 2, 4]), len(group) - 1)
        name = sketch_name(model, folder_name(label)) if kind == "subject" else sketch_genre_name(label)
        filer: Filer[str] = Filer(kind)
        filer.update({label: Shelf.of(name, group[:known])})
        # Another site's pages of this genre stand for those that the model is right about, and must stay.
        outside = [
            page.about if kind == "subject" else page.kind
            for other_site, other, page in chance.sample(labelled, 30)
            if other != label or (kind == "genre" and other_site != site)
        ]
        outside += [sketches[0] for other, sketches in sites[site].items() if other != label]
        yield from cases_of(filer, [(label, sketch) for sketch in group[known:][:4]], outside)


def own_genre_cases(kinds: Groups, others: Sequence[Sample], people: int) -> Iterator[Case]:
    """A few examples, from several sites, of kinds of page that are finer than the shipped genres."""
    chance = random.Random(0)
    for _ in range(people):
        shelves, inside, members = {}, [], set()
        for label in chance.sample(sorted(kinds), chance.choice([1, 1, 2, 5])):
            pages, known = chance.sample(kinds[label], len(kinds[label])), chance.choice([2, 3, 3, 5, 8])
            name = sketch_genre_name(label.lower() if chance.random() < 0.5 else chance.choice(IDLE_NAMES))
            shelves[label] = Shelf.of(name, [page.kind for page in pages[:known]])
            inside += [(label, page.kind) for page in pages[known:][:5]]
            members |= set(map(id, pages))
        filer: Filer[str] = Filer("genre")
        filer.update(shelves)
        yield from cases_of(filer, inside, [page.kind for page in chance.sample(others, 40) if id(page) not in members])


def kinds_of_page(web: Sequence[Sample], university: Sequence[Sample]) -> Groups:
    """By their format, by a step of their address such as "about" or "podcast", and by their role in a university."""
    kinds: dict[str, list[Sample]] = {}
    for page in [*web, *university]:
        steps = re.findall(r"(?<=[^/]/)[a-z]{3,}(?=/|$)", page.row["url"]) if "format" in page.row else []
        for name in {page.row.get("format") or page.row["label"], *steps} - {"other"}:
            kinds.setdefault(name, []).append(page)
    return {name: pages for name, pages in kinds.items() if len(pages) >= 12}


def fit(cases: Iterable[Case], steps: int = 2500) -> Judge:
    """Adam on the softmax over each shortlist and "none", whose log-odds are 0."""
    cases = list(cases)
    table = np.zeros((len(cases), SHORTLIST, cases[0].evidence.shape[1]), np.float32)
    truth = np.zeros(table.shape[:2], np.float32)
    for place, case in enumerate(cases):
        table[place, : len(case.evidence)] = case.evidence
        if case.right is not None:
            truth[place, case.right] = 1
    # The last measurement is a constant 1, which marks the rows in use and carries the bias.
    used, weights = table[:, :, -1] > 0, np.array([case.weight for case in cases], np.float32)
    mean, spread = table[used].mean(axis=0), table[used].std(axis=0) + 0.05
    mean[-1], spread[-1] = 0, 1
    table = (table - mean) / spread

    chance = np.random.default_rng(0)
    layers = [chance.normal(0, 0.1, shape) for shape in ((len(mean), HIDDEN), HIDDEN, len(mean))]
    moments = [(np.zeros_like(layer), np.zeros_like(layer)) for layer in layers]
    for step in range(steps):
        batch = chance.integers(len(cases), size=512)
        rows = table[batch][used[batch]]
        hidden = np.tanh(rows @ layers[0])
        odds = np.zeros((len(batch), SHORTLIST))
        odds[used[batch]] = np.exp(hidden @ layers[1] + rows @ layers[2])
        errors = (odds / (1 + odds.sum(axis=1, keepdims=True)) - truth[batch]) * weights[batch, None]
        error = errors[used[batch]] / len(batch)
        slopes = rows.T @ (np.outer(error, layers[1]) * (1 - hidden**2)), error @ hidden, error @ rows
        for layer, slope, (first, second), decay in zip(layers, slopes, moments, (3e-4, 1e-4, 0), strict=True):
            slope = slope + decay * layer
            first += 0.1 * (slope - first)
            second += 0.01 * (slope**2 - second)
            layer -= 0.02 * (1 - step / steps) * first / (np.sqrt(second) + 1e-8)

    into_hidden, direct = layers[0] / spread[:, None], layers[2] / spread
    into_hidden[-1] -= mean @ into_hidden
    direct[-1] -= mean @ direct
    return Judge(*(layer.astype(np.float32) for layer in (into_hidden, layers[1], direct)))


def read_samples(workshop: Workshop, model: Model) -> tuple[dict[str, Groups], dict[str, list[Sample]]]:
    """The interests of each of `SOURCES`, and plain lists of whole pages, web texts and university pages."""
    sources: dict[str, Groups] = {}
    for corpus, (count, size, _) in SOURCES.items():
        groups = interests(workshop, corpus, count, size)
        # Most bookmarks are an address and a title alone.
        kept = ("url", "title", "label") if corpus == "wiki_links" else ("url", "title", "text", "label")
        sources[corpus] = {
            label: [sample(model, {key: row[key] for key in kept if key in row}) for row in rows]
            for label, rows in groups.items()
        }
    rows = {
        "pages": (row for group in grouped(workshop.rows("pages"), "site", 2).values() for row in group),
        "weborganizer": islice(workshop.rows("weborganizer"), 0, None, 3),
        "webkb": islice(workshop.rows("webkb"), 0, None, 10),
    }
    return sources, {corpus: [sample(model, row) for row in chosen] for corpus, chosen in rows.items()}


def fit_judges(model: Model, sources: Mapping[str, Groups], plain: Mapping[str, list[Sample]]) -> None:
    pages, web, university = plain["pages"], plain["weborganizer"], plain["webkb"]
    subject = [*subject_cases(model, sources, web + pages, 900), *site_cases(model, pages, "subject", 300)]
    own_genres = own_genre_cases(kinds_of_page(web, university), web + university + pages, 400)
    judges = {"subject": fit(subject), "genre": fit([*site_cases(model, pages, "genre", 600), *own_genres])}
    layers = {
        kind: {name: layer.astype(float).round(3).tolist() for name, layer in judge._asdict().items()}
        for kind, judge in judges.items()
    }
    filing.JUDGES_FILE.write_text(json.dumps(layers, separators=(",", ":")) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data, model = parser.parse_args().data, shipped_model()
    fit_judges(model, *read_samples(Workshop(data, cache=data), model))


if __name__ == "__main__":
    main()
