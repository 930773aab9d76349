"""From a page and the model's reading of it to the sketches that the personal tree compares."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pagegrove.features.embedding import PARTS, content_vector, part_vectors, sum_rows, weighted_rows
from pagegrove.features.lexicon import lexicon
from pagegrove.features.tokens import hash_words
from pagegrove.features.words import Words, page_words, read_words
from pagegrove.model import Model, Reading
from pagegrove.model.sites import site_hint
from pagegrove.page import Page, Region
from pagegrove.page.address import site_of, split_address
from pagegrove.tree.sketch import Channel, Features, Ids, Sketch, Vector, feature_id, named_features, spans, unit


def _by_region(weights: Mapping[Region, float]) -> Vector:
    return np.array([weights.get(region, 0) for region in Region], np.float32)


ABOUT = _by_region(
    {Region.TITLE: 2, Region.ADDRESS: 1, Region.META: 1, Region.H1: 1, Region.TRAIL: 1, Region.LINK_TEXT: 1}
    | {Region.BODY: 1, Region.HEADINGS: 1}
)
HEAD = _by_region({Region.TITLE: 1, Region.ADDRESS: 1})
SIGNPOSTS = _by_region({Region.TITLE: 4, Region.ADDRESS: 4, Region.H1: 4, Region.HEADINGS: 2, Region.LABELS: 1})
IN_EMBEDDED_HEAD = _by_region(PARTS["head"]) > 0
MOST_WORDS = 48
MOST_HEAD_WORDS = 30
MOST_RUNS = 56
MOST_CLASSES = 6
MOST_STEPS = 6
LONGEST_PATH = 200
LONGEST_WORD = 24
RUN = 4

_RUN_MIXERS = np.array([0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D, 0x27D4EB2F], np.uint32)
_DIGITS = re.compile(r"\d+")
_STEP_PARTS = re.compile(r"[^\W_]+")


def sketch_page(model: Model, page: Page, reading: Reading) -> Sketch:
    """What a page is about. The name of a platform is left out, or all of GitHub would look like one interest."""
    found, vector = page_words(page), reading.vector
    if platform := platform_of(page.url):
        found = replace(found, is_content=found.is_content & (found.hashes != hash_words([platform])[0]))
        in_head = replace(found, is_content=found.is_content & IN_EMBEDDED_HEAD[found.regions])
        rows, weights = weighted_rows(in_head)
        vector = content_vector(np.array([unit(sum_rows(rows, weights[:1])[0]), *part_vectors(page)[1:]]))
    channels = {
        Channel.WORD: _telling(found, ABOUT, MOST_WORDS),
        Channel.HEAD: _head(found),
        Channel.SITE: _site(page),
        Channel.CLASS: _classes(model.subjects, reading.subject_scores),
    }
    return Sketch.of(vector, channels)


def sketch_kind(model: Model, page: Page, reading: Reading) -> Sketch:
    """What kind of page it is: the model's view of its form, its headings and labels, and the shape of its address."""
    channels = {
        Channel.WORD: _telling(page_words(page), SIGNPOSTS, MOST_WORDS // 2, by_rarity=False),
        Channel.HEAD: named_features(dict.fromkeys(_address_shape(page.url), 1.0)),
        Channel.SITE: _site(page),
        Channel.CLASS: _classes(model.genres, reading.genre_scores),
    }
    return Sketch.of(reading.genre_vector, channels)


def sketch_name(model: Model, name: str) -> Sketch:
    """What a category's name says about its pages."""
    found = read_words({Region.TITLE: name})
    return Sketch.of(model.embed(name), {Channel.WORD: _telling(found, HEAD, MOST_WORDS), Channel.HEAD: _head(found)})


def sketch_genre_name(name: str) -> Sketch:
    channels = {
        Channel.WORD: _telling(read_words({Region.TITLE: name}), HEAD, MOST_WORDS, by_rarity=False),
        Channel.HEAD: named_features(dict.fromkeys(_STEP_PARTS.findall(name), 1.0)),
    }
    return Sketch.of(np.zeros(0, np.float32), channels)


def platform_of(url: str) -> str:
    """The name of a well-known site that has pages on any subject, and so says nothing about this one's."""
    hint = site_hint(url)
    host = hint.pattern.partition("/")[0].rpartition(".")[0]
    return "" if hint.subjects else max(reversed(host.split(".")), key=lambda label: len(label) > 3)


def class_id(label: str | tuple[str, ...]) -> int:
    """The feature for one of the model's genres or subjects."""
    return feature_id(Channel.CLASS, _class_name(label))


def spellings(found: Words) -> dict[int, str]:
    """How a text first wrote each of its `Channel.WORD` features."""
    return dict(zip((found.stems >> 2 << 2).tolist()[::-1], found.tokens[::-1], strict=True))


def _class_name(label: str | tuple[str, ...]) -> str:
    return label if isinstance(label, str) else "\n".join(label)


def _telling(found: Words, region_weights: Vector, most: int, *, by_rarity: bool = True) -> Features:
    counts = region_weights[found.regions] * found.is_content
    used = np.flatnonzero(counts)
    stems, first, places = np.unique(found.stems[used], return_index=True, return_inverse=True)
    weights = np.sqrt(np.bincount(places, counts[used]))
    if by_rarity:
        known = lexicon()
        weights *= known.rarities[known.stems[found.rows[used[first]]]]
    return _strongest(stems, weights, most)


def _head(found: Words) -> Features:
    """Letter runs of the title and address, which also find a word inside another, as in "rustlang" and "neovim"."""
    places = np.flatnonzero((HEAD[found.regions] > 0) & found.is_content)[:MOST_HEAD_WORDS]
    words = [f"<{found.written(place)[:LONGEST_WORD]}>".ljust(RUN) for place in places.tolist()]
    letters = np.frombuffer("".join(words).encode("utf-32-le", "replace"), "<u4")
    lengths = np.fromiter(map(len, words), np.intp)
    counts = lengths - (RUN - 1)
    starts = spans(lengths.cumsum() - lengths, counts)
    hashes, runs = np.unique(letters[starts[:, None] + np.arange(RUN)] @ _RUN_MIXERS, return_inverse=True)
    squares = lexicon().rarities[found.rows[places]] ** 2 / np.sqrt(counts)
    return _strongest(hashes, np.sqrt(np.bincount(runs, squares.repeat(counts))), MOST_RUNS)


def _strongest(hashes: Ids, weights: NDArray[np.floating], most: int) -> Features:
    best = np.argsort(-weights, kind="stable")[:most]
    return Features(hashes[best], weights[best])


def _site(page: Page) -> Features:
    return named_features({site: 1.0} if (site := site_of(page.url)) else {})


def _classes(labels: Sequence[str | tuple[str, ...]], scores: Vector) -> Features:
    best = np.argsort(-scores)[:MOST_CLASSES].tolist()
    return named_features({_class_name(labels[place]): math.sqrt(scores[place]) for place in best})


def _address_shape(url: str) -> Iterator[str]:
    """Each step of the path, where it stands and anywhere, with numbers and slugs reduced to their kind."""
    address = split_address(url)
    steps = [_DIGITS.sub("0", step) for step in address.path[:LONGEST_PATH].split("/") if step][:MOST_STEPS]
    yield f"{len(steps)} steps"
    yield f"host {address.site.partition('.')[0]}"
    for place, step in enumerate(steps):
        parts = _STEP_PARTS.findall(step)
        yield f"{place} {'slug' if len(parts) > 2 else step}"
        yield from parts if len(parts) <= 2 else ()
