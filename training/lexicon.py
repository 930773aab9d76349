"""Each word's stem, rarity and language, and each language's function words."""

import zlib
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import wordfreq
from nltk.stem.snowball import SnowballStemmer
from numpy.typing import NDArray

from pagegrove.features.lexicon import RARITY_STEP
from pagegrove.features.tokens import hash_words
from training.vocabulary import common_words

STEMMERS = {
    "ar": "arabic", "da": "danish", "de": "german", "en": "english", "es": "spanish", "fi": "finnish",
    "fr": "french", "hu": "hungarian", "it": "italian", "nb": "norwegian", "nl": "dutch", "pt": "portuguese",
    "ro": "romanian", "ru": "russian", "sv": "swedish",
}  # fmt: skip
INFLECTIONS = {"de": 90_000, "ru": 70_000, "fr": 45_000, "es": 45_000, "pt": 30_000, "it": 30_000, "nl": 20_000}
"""How far down each language's list to look for further forms of the taught words."""
ENGLISH_FUNCTION_WORDS = Path(__file__).parent / "knowledge" / "function-words.txt"
FUNCTION_WORDS = 130
"""In other languages, the commonest words stand in for a list."""
SHARES = {"en": 20.0, "de": 1.0, "fr": 1.0, "es": 1.0, "ru": 1.0, "pt": 1.0, "zh": 1.0, "ja": 1.0}
SMALL_SHARE = 0.4
"""Roughly how much of the web is in each language, which settles whose word "war" or "rust" is."""
RAREST = 1e-7
COMMONEST = 5e-3


def build(vocabulary: dict[str, Any]) -> dict[str, Any]:
    """The taught words, and every listed inflection of one."""
    languages = ["", "en", *vocabulary["foreign"]]
    taught = {*vocabulary["english"], *vocabulary["others"]}
    listed = (word for language, count in INFLECTIONS.items() for word in common_words(language, count))
    candidates = sorted(taught.union(listed))
    homes, frequencies = _homes(candidates, languages, set(vocabulary["english"]))

    stemmers = {language: SnowballStemmer(name) for language, name in STEMMERS.items()}
    families = defaultdict(list)
    for at, word in enumerate(candidates):
        stemmer = stemmers.get(languages[homes[at]])
        families[homes[at], stemmer.stem(word) if stemmer else word].append(at)
    heads = np.full(len(candidates), -1)
    for family in families.values():
        heads[family] = max((at for at in family if candidates[at] in taught), key=frequencies.__getitem__, default=-1)

    # Row 0 is for unknown words.
    kept = np.flatnonzero(heads >= 0)
    words, rows = ["", *(candidates[at] for at in kept)], (heads >= 0).cumsum()
    row_of = {word: row for row, word in enumerate(words)}
    rarities = np.log(COMMONEST / np.append(0, frequencies[kept]).clip(RAREST, COMMONEST))
    function_words = {language: common_words(language, FUNCTION_WORDS) for language in languages[2:]}
    function_words["en"] = ENGLISH_FUNCTION_WORDS.read_text().split()
    return {
        "splitter": vocabulary["splitter"],
        "words": zlib.compress("".join(f"{word}\n" for word in words).encode(), 9),
        "hashes": hash_words(words),
        "stem_offsets": np.append(0, rows[heads[kept]] - rows[kept]).astype(np.int32),
        "rarities": np.round(rarities / RARITY_STEP).astype(np.uint8),
        "homes": np.append(0, homes[kept]).astype(np.uint8),
        "languages": languages,
        "function_rows": {
            language: np.array([row_of[word] for word in common if word in row_of], np.int32)
            for language, common in function_words.items()
        },
    }


def _homes(words: list[str], languages: list[str], english: set[str]) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """The language that uses each word most, and how often it does."""
    uses = np.zeros((len(languages), len(words)), np.float32)
    for place, language in enumerate(languages[1:], 1):
        frequencies = wordfreq.get_frequency_dict(language, "best" if language in {"en", *INFLECTIONS} else "small")
        uses[place] = [frequencies.get(word, 0) for word in words]
    # Jargon that only the corpora know is English too.
    uses[1] = np.maximum(uses[1], [RAREST * (word in english) for word in words])
    homes = (uses * np.array([[SHARES.get(language, SMALL_SHARE)] for language in languages], np.float32)).argmax(0)
    return homes, uses[homes, np.arange(len(words))]
