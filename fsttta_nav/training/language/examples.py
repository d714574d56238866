"""Labelled utterances, roughened as typing and speech recognition roughen them."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass

from fsttta_nav.language.encoder import Encoder, Pieces
from fsttta_nav.language.labels import ORDERS, ROLES
from fsttta_nav.language.words import UNSPACED, fold
from fsttta_nav.training.language.grammar import Grammar, Label

LANGUAGE_SHARES = {
    "en": 62, "de": 6, "es": 6, "fr": 6, "zh": 6, "it": 3, "pt": 3, "nl": 2.5, "ru": 2.5, "ja": 3,
}  # fmt: skip
KIND_SHARES = {
    "steps": 42, "wish": 7, "route": 4.5, "errand": 4, "prohibition": 6,
    "stop": 3.5, "pause": 1.5, "resume": 1.5, "chatter": 27, "unable": 3,
}  # fmt: skip

_NEEDLESS_SPACE = re.compile(
    rf"^ +| +$|(?<= ) +| +(?=[,.;!?])|(?<=[{UNSPACED}]) +| +(?=[{UNSPACED}])"
)
_HESITATIONS = ("uh", "um", "er", "like", "you know", "erm", "uhh", "ah", "just", "please")
_COMMON_PIECES = 60_000

Letters = list[tuple[str, Label]]


@dataclass(frozen=True)
class Example:
    """An utterance, its kind, and the labels of its words."""

    text: str
    kind: str
    pieces: Pieces
    tags: list[int]
    orders: list[int]
    left_out: list[int]


def draw_examples(encoder: Encoder, seed: int) -> Iterator[Example]:
    """Yield examples without end."""
    generator = random.Random(seed)
    pieces = map(encoder.piece, range(_COMMON_PIECES))
    vocabulary = [piece[1:] for piece in pieces if re.fullmatch(" [a-z]{5,}", piece)]
    grammars = {language: Grammar(language, vocabulary) for language in LANGUAGE_SHARES}
    while True:
        (language,) = generator.choices(list(LANGUAGE_SHARES), list(LANGUAGE_SHARES.values()))
        (kind,) = generator.choices(list(KIND_SHARES), list(KIND_SHARES.values()))
        stretches = grammars[language].draw(kind, generator)
        if kind == "chatter" and generator.random() < 0.08:
            stretches = [(_noise(encoder, generator), Label())]
        letters = _tidied([(c, label) for text, label in stretches for c in text if c != "~"])
        letters = _tidied(_roughened(letters, language, kind, generator))
        if any(letter.isalnum() for letter, _ in letters):
            yield _labelled(letters, kind, encoder)


def _text(letters: Letters) -> str:
    return "".join(letter for letter, _ in letters)


def _tidied(letters: Letters) -> Letters:
    spaces = _NEEDLESS_SPACE.finditer(_text(letters))
    needless = {index for match in spaces for index in range(*match.span())}
    return [each for index, each in enumerate(letters) if index not in needless]


def _noise(encoder: Encoder, generator: random.Random) -> str:
    """Make text that means nothing: keys struck at random, or words of any language."""
    count = generator.randint(1, 7)
    if generator.random() < 0.3:
        return "".join(generator.choices("asdfghjklqwertzxcvbnmuiop  0123", k=2 * count + 1))
    return "".join(encoder.piece(generator.randrange(3, _COMMON_PIECES)) for _ in range(count + 1))


def _roughened(letters: Letters, language: str, kind: str, generator: random.Random) -> Letters:
    def sometimes(chance: float) -> bool:
        return generator.random() < chance

    text = _text(letters)
    words = [match.span() for match in re.finditer(r"[^\W\d]+(?= )", text)]
    if words and sometimes(0.12):  # a hesitation, or a word said twice
        start, end = generator.choice(words)
        label, following = letters[end - 1][1], letters[end + 1][1]
        if language == "en" and sometimes(0.6):
            extra = generator.choice(_HESITATIONS)
            label = label if label == following else Label()
        else:
            extra = text[start:end]
        letters = [*letters[:end], *((c, label) for c in f" {extra}"), *letters[end:]]
    elif language == "en" and sometimes(0.06):  # a telegram's style
        dropped = {i for m in re.finditer(r"\bthe ", text) for i in range(*m.span())}
        letters = [each for index, each in enumerate(letters) if index not in dropped]
    elif kind == "chatter" and len(words) > 4 and sometimes(0.1):  # overheard in part
        letters = letters[: generator.choice(words[2:])[1]]
    inner = [m.start() for m in re.finditer(r"(?<=[a-z]{2})[a-z](?=[a-z])", _text(letters))]
    if inner and sometimes(0.1):  # a slip of the finger
        at = generator.choice(inner)
        one, other = letters[at : at + 2]
        wrong = (generator.choice("aeiounrstl"), one[1])
        slip = generator.choice([[other], [other, one], [one, one, other], [wrong, other]])
        letters = [*letters[:at], *slip, *letters[at + 2 :]]
    if language not in ("zh", "ja", "ru") and sometimes(0.15):  # no accents or apostrophes
        letters = [(plain, label) for letter, label in letters for plain in fold(letter)]
    if sometimes(0.3):  # a transcript
        return [(c, label) for c, label in letters if c not in ",.;!?" or label.role]
    ending = generator.choice(["", "", ".", ".", ".", "!", "?", "?", "...", "!!"])
    if language in ("zh", "ja"):
        ending = ending.replace(".", "\u3002")[:1]
    return [*letters, *((letter, Label()) for letter in ending)]


def _labelled(letters: Letters, kind: str, encoder: Encoder) -> Example:
    text = _text(letters)
    pieces = encoder.split(text)
    tags, orders, left_out, previous = [], [], [], Label()
    for start, end in pieces.words:
        # A piece of Chinese may straddle a span's edge; it then belongs to the span.
        label = max((label for _, label in letters[start:end]), key=lambda each: each.span)
        tags.append(1 + 2 * ROLES.index(label.role) + (label == previous) if label.role else 0)
        orders.append(ORDERS.index(label.order))
        left_out.append(int(label.is_left_out))
        previous = label
    return Example(text, kind, pieces, tags, orders, left_out)
