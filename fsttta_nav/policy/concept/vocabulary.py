"""Concepts, and finding them in captions and instructions."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

NO_CONCEPT = -1


def split_words(text: str) -> list[str]:
    """Return the words, numbers and full stops of a text, without case or accents."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+|\.", plain)


class Vocabulary:
    """An ordered list of concepts, each with the other phrases that mean it."""

    def __init__(self, synonyms: Mapping[str, Sequence[str]]) -> None:
        self.synonyms = {name: list(phrases) for name, phrases in synonyms.items()}
        self.names = list(synonyms)
        self._concepts: dict[tuple[str, ...], int] = {}
        for plural in ("", "s", "es"):
            for concept, name in enumerate(self.names):
                for phrase in (name, *synonyms[name]):
                    self._concepts.setdefault(tuple(split_words(phrase + plural)), concept)
        self.words = list(dict.fromkeys(word for words in self._concepts for word in words))
        self._longest: dict[str, int] = {}  # by first word
        for words in self._concepts:
            self._longest[words[0]] = max(len(words), self._longest.get(words[0], 0))

    def __len__(self) -> int:
        return len(self.names)

    def label(self, words: Sequence[str]) -> list[int]:
        """Mark the last word of each phrase with its concept. The longest phrase wins."""
        labels = [NO_CONCEPT] * len(words)
        start = 0
        while start < len(words):
            for end in range(
                min(len(words), start + self._longest.get(words[start], 0)), start, -1
            ):
                concept = self._concepts.get(tuple(words[start:end]))
                if concept is not None:
                    labels[end - 1] = concept
                    start = end - 1
                    break
            start += 1
        return labels

    def presence(self, captions: Sequence[str]) -> NDArray[np.float32]:
        """Return (captions, concepts): 1 where a caption names a concept, and otherwise 0."""
        present = np.zeros((len(captions), len(self)), np.float32)
        for row, caption in zip(present, captions, strict=True):
            row[[label for label in self.label(split_words(caption)) if label != NO_CONCEPT]] = 1
        return present
