"""Each word's stem, rarity and language, and each language's function words."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import wordfreq
from nltk.stem.snowball import SnowballStemmer
from sentencepiece import SentencePieceProcessor

from pagegrove.features.lexicon import RARITY_STEP
from pagegrove.features.tokens import UNSPACED, WORD_START, hash_words, runs
from training.vocabulary import common_words

STEMMERS = {
    "ar": "arabic", "da": "danish", "de": "german", "en": "english", "es": "spanish", "fi": "finnish",
    "fr": "french", "hu": "hungarian", "it": "italian", "nb": "norwegian", "nl": "dutch", "pt": "portuguese",
    "ro": "romanian", "ru": "russian", "sv": "swedish",
}  # fmt: skip
ENGLISH_FUNCTION_WORDS = Path(__file__).parent / "knowledge" / "function-words.txt"
FUNCTION_WORDS = 130
"""In other languages, the commonest words stand in for a list."""
SHARES = {"en": 20.0, "de": 1.0, "fr": 1.0, "es": 1.0, "ru": 1.0, "pt": 1.0, "zh": 1.0, "ja": 1.0}
SMALL_SHARE = 0.4
"""Roughly how much of the web is in each language, which settles whose word "war" or "rust" is."""
RAREST = 1e-7
COMMONEST = 5e-3


def build(vocabulary: dict[str, Any]) -> dict[str, Any]:
    tokenizer = SentencePieceProcessor(model_proto=vocabulary["tokenizer"])
    pieces = tokenizer.id_to_piece(list(range(len(tokenizer))))
    words = [piece[1:] if piece[0] == WORD_START else piece * bool(UNSPACED.match(piece)) for piece in pieces]
    row_of = {word: row for row, word in enumerate(words) if runs(word) == [word.casefold()]}
    languages = ["", "en", *vocabulary["foreign"]]
    uses = np.zeros((len(languages), len(words)), np.float32)
    for place, language in enumerate(languages[1:], 1):
        frequencies = wordfreq.get_frequency_dict(language, "small" if language != "en" else "best")
        uses[place, list(row_of.values())] = [frequencies.get(word, 0) for word in row_of]
    # Jargon that only the corpora know is English too.
    jargon = [row_of[word] for word in vocabulary["english"] if word in row_of]
    uses[1, jargon] = np.maximum(uses[1, jargon], RAREST)
    homes = (uses * np.array([[SHARES.get(language, SMALL_SHARE)] for language in languages])).argmax(0)
    frequency = uses[homes, np.arange(len(words))]

    stemmers = {language: SnowballStemmer(name) for language, name in STEMMERS.items()}
    families = defaultdict(list)
    for word, row in row_of.items():
        if stemmer := stemmers.get(languages[homes[row]]):
            families[homes[row], stemmer.stem(word)].append(row)
    stems = np.arange(len(words))
    for rows in families.values():
        stems[rows] = rows[frequency[rows].argmax()]

    hashes = np.zeros(len(words), np.uint32)
    hashes[list(row_of.values())] = hash_words(row_of)
    function_words = {language: common_words(language, FUNCTION_WORDS) for language in languages[2:]}
    function_words["en"] = ENGLISH_FUNCTION_WORDS.read_text().split()
    return {
        "tokenizer": vocabulary["tokenizer"],
        "hashes": hashes,
        "stem_offsets": (stems - np.arange(len(words))).astype(np.int32),
        "rarities": np.round(np.log(COMMONEST / frequency.clip(RAREST, COMMONEST)) / RARITY_STEP).astype(np.uint8),
        "homes": homes.astype(np.uint8),
        "languages": languages,
        "function_rows": {
            language: np.array([row_of[word] for word in listed if word in row_of], np.int32)
            for language, listed in function_words.items()
        },
    }
