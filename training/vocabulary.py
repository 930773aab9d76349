"""The rows of the embedding table: the multilingual teacher's useful word pieces, and common whole words."""

import random
import re
from collections import Counter
from pathlib import Path
from typing import Any

import wordfreq
from huggingface_hub import hf_hub_download
from sentencepiece import SentencePieceProcessor
from sentencepiece.sentencepiece_model_pb2 import ModelProto

from pagegrove.features.tokens import UNSPACED, WORD_START, runs
from training.teachers import MULTILINGUAL
from training.workshop import Workshop

ENGLISH_WORDS = 52_000
# How many of a language's commonest words get a row of their own. Half as many again teach the pieces.
WHOLE_WORDS = {
    "de": 20_000,
    "zh": 18_000,
    "ru": 13_000,
    "fr": 13_000,
    "es": 13_000,
    "ja": 12_000,
    "pt": 8_000,
    "it": 8_000,
}
WHOLE_WORDS |= {"pl": 4_000, "nl": 4_000, "tr": 2_000, "ko": 3_000, "cs": 2_000}
TEACHING_WORDS = 2_000
PIECES = 75_000
# Scripts that wordfreq has no list for: Thai, Lao, and Gujarati to Malayalam.
UNLISTED_SCRIPTS = re.compile("[\u0a80-\u0b7f\u0c00-\u0d7f\u0e00-\u0eff]")
UNLISTED_PIECES = 6_000
WHOLE_WORD_SCORE = -10.0
ENGLISH_CORPORA = "weborganizer wikipedia dmoz stackexchange_titles awesome_lists wiki_links reddit_titles kagi_bangs"
PASSAGES = 170_000
PASSAGE_WORDS = 28


def is_word(text: str) -> bool:
    return runs(text) == [text] and len(text) < 25 and not text[0].isdigit()


def common_words(language: str, count: int) -> list[str]:
    return list(filter(is_word, wordfreq.top_n_list(language, count)))


def english_passages(workshop: Workshop) -> list[str]:
    """Titles, and the texts cut into lengths of a sentence or two."""
    passages = []
    for corpus in ENGLISH_CORPORA.split():
        for row in workshop.rows(corpus):
            words = f"{row.get('title', '')} {row.get('text', '')}".split()[: 12 * PASSAGE_WORDS]
            passages += [" ".join(words[at : at + PASSAGE_WORDS]) for at in range(0, len(words) - 3, PASSAGE_WORDS)]
    random.Random(0).shuffle(passages)
    return passages


def english_words(passages: list[str]) -> list[str]:
    """Ranked by their use in general English and in the corpora, which add the jargon of many interests."""
    counts = Counter(word for passage in passages for word in set(runs(passage.lower())))
    total = counts.total()
    use = Counter({word: count / total for word, count in counts.items() if count > 2 and word.isascii()})
    use.update({word: wordfreq.word_frequency(word, "en") for word in common_words("en", 80_000)})
    return [word for word, _ in use.most_common() if is_word(word)][:ENGLISH_WORDS]


def covering(passages: list[str], words: list[str]) -> list[str]:
    """The passages that show each word a few times, since the teacher has no time to read them all."""
    seen, chosen = dict.fromkeys(words, 0), []
    for passage in passages:
        known = seen.keys() & runs(passage.lower())
        if sum(1 / (1 + seen[word]) for word in known) > 0.03 * (len(passage.split()) + 4):
            chosen.append(passage)
            for word in known:
                seen[word] += 1
    return chosen[:PASSAGES]


def teacher_tokenizer() -> bytes:
    return Path(hf_hub_download(MULTILINGUAL, "sentencepiece.bpe.model")).read_bytes()


def tokenizer(whole_words: list[str]) -> bytes:
    """The teacher's SentencePiece model, less the pieces that lower-case text seldom needs, plus whole words."""
    original = teacher_tokenizer()
    model, splitter = ModelProto.FromString(original), SentencePieceProcessor(model_proto=original)
    use: Counter[str] = Counter()
    whole = set(whole_words)
    for language in wordfreq.available_languages():
        frequencies = wordfreq.get_frequency_dict(language)
        words = [word for word in common_words(language, 60_000) if word not in whole]
        for word, pieces in zip(words, splitter.encode(words, out_type=str), strict=True):
            for piece in pieces:
                use[piece] += frequencies[word] ** 0.5 * (4 if language in {"en", *WHOLE_WORDS} else 1)
    kept = {piece for piece, _ in use.most_common(PIECES)}
    kept.update([p.piece for p in model.pieces if UNLISTED_SCRIPTS.search(p.piece)][:UNLISTED_PIECES])
    kept.update(p.piece for p in model.pieces if len(p.piece) == 1 and p.piece.isascii() and not p.piece.isupper())
    scores = {p.piece: p.score for p in model.pieces[3:] if p.piece in kept}
    # Without spaces a word is the same wherever it stands, so it needs only one row.
    scores = {
        piece: score for piece, score in scores.items() if not (piece[0] == WORD_START and UNSPACED.search(piece))
    }
    for word in whole_words:
        piece = word if UNSPACED.search(word) else WORD_START + word
        scores[piece] = scores.get(piece, WHOLE_WORD_SCORE - 2) if piece == word else WHOLE_WORD_SCORE + 5
    del model.pieces[3:]
    for piece, score in scores.items():
        model.pieces.add(piece=piece, score=score)
    model.trainer_spec.vocab_size = len(model.pieces)
    return bytes(model.SerializeToString())


def build(workshop: Workshop) -> dict[str, Any]:
    passages = english_passages(workshop)
    english = english_words(passages)
    whole = [word for language, count in WHOLE_WORDS.items() for word in common_words(language, count)]
    foreign = {
        language: common_words(language, max(TEACHING_WORDS, 3 * WHOLE_WORDS.get(language, 0) // 2))
        for language in sorted(wordfreq.available_languages())
        if language != "en"
    }
    return {
        "tokenizer": tokenizer(english + whole),
        "english": english,
        "foreign": foreign,
        "passages": covering(passages, english),
    }
