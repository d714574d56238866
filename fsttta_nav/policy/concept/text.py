"""Instructions as the concept policy reads them."""

from collections.abc import Sequence

import torch
from torch import Tensor

from fsttta_nav.perception.vocabulary import Vocabulary, split_words

PADDING, UNKNOWN, START = 0, 1, 2
RESERVED_WORDS = 3
MAX_TOKENS = 100
_SIDES = {"left": 1, "right": -1}


class Tokenizer:
    """Gives each word its own id and, where it names one, a concept."""

    def __init__(self, words: Sequence[str], vocabulary: Vocabulary) -> None:
        self._ids = {word: number for number, word in enumerate(words, RESERVED_WORDS)}
        self._vocabulary = vocabulary

    def __call__(self, text: str) -> Tensor:
        """Return (tokens, 3): each word's id, its concept plus one, and its side; 0 for none."""
        words = split_words(text)
        labels = self._vocabulary.label(words)
        rows = [
            (self._ids.get(word, UNKNOWN), label + 1, _SIDES.get(word, 0))
            for word, label in zip(words, labels, strict=True)
        ]
        return torch.tensor([(START, 0, 0), *rows])
