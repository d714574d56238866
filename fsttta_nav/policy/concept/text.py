"""Instructions as the concept policy reads them."""

import gzip
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import torch
from rapidfuzz import process
from rapidfuzz.distance import OSA
from torch import Tensor

from fsttta_nav.policy.concept.vocabulary import NO_CONCEPT, Vocabulary, split_words

PADDING, UNKNOWN, START = 0, 1, 2
RESERVED_WORDS = 3
MAX_TOKENS = 100
_LETTERS_PER_SLIP, _MOST_SLIPS = 4, 2
_SIDES = {"left": 1, "right": -1}


class Tokenizer:
    """Gives each word its own id and, where it names one, a concept."""

    def __init__(self, words: Sequence[str], vocabulary: Vocabulary) -> None:
        self._ids = {word: number for number, word in enumerate(words, RESERVED_WORDS)}
        self._vocabulary = vocabulary
        # In order of preference, should a misspelling be as close to several.
        self._spellings = dict.fromkeys([*vocabulary.words, *_SIDES, *words])

    def __call__(self, text: str) -> Tensor:
        """Return (tokens, 3): each word's id, its concept plus one, and its side; 0 for none."""
        words = self._words(text)
        labels = self._vocabulary.label(words)
        rows = [
            (self._ids.get(word, UNKNOWN), label + 1, _SIDES.get(word, 0))
            for word, label in zip(words, labels, strict=True)
        ]
        return torch.tensor([(START, 0, 0), *rows])

    def meanings(self, text: str) -> list[str]:
        """Return the words that the policy reads, with each concept under its one name."""
        words = [word for word in self._words(text)[:MAX_TOKENS] if word != "."]
        labels, names = self._vocabulary.label(words), self._vocabulary.names
        return [
            word if label == NO_CONCEPT else names[label]
            for word, label in zip(words, labels, strict=True)
        ]

    def _words(self, text: str) -> list[str]:
        words = split_words(text)
        return [*map(self._respell, words[:MAX_TOKENS]), *words[MAX_TOKENS:]]

    def _respell(self, word: str) -> str:
        """Mend a typing slip. A real word may change only between singular and plural."""
        slips = min(len(word) // _LETTERS_PER_SLIP, _MOST_SLIPS)
        if word in self._spellings or not slips:
            return word
        found = process.extractOne(
            word, self._spellings.keys(), scorer=OSA.distance, score_cutoff=slips
        )
        if not found:
            return word
        if not _is_english(word):
            return found[0]
        forms = (word + "s", word + "es", word.removesuffix("s"), word.removesuffix("es"))
        return found[0] if found[0] in forms else word


def _is_english(word: str) -> bool:
    """Whether a word is real, also as a plural, or as a possessive without its apostrophe."""
    return word in _english() or word.removesuffix("s") in _english()


@cache
def _english() -> frozenset[str]:
    packed = Path(__file__).with_name("english") / "words.txt.gz"
    return frozenset(gzip.decompress(packed.read_bytes()).decode().split())
