"""Words that change an instruction's sense, and that the network may read past."""

import re

from fsttta_nav.errors import InputError
from fsttta_nav.language.labels import Reading, Span
from fsttta_nav.language.words import words_of

_NEGATION = re.compile(
    r" (dont|not|never|without|no|nicht|nie|nunca|ne|navance\w* pas|non|nao|niet|"
    "не|别|不 要|な い で) "
)
_UNSUPPORTED = {
    "repeat a step; say each one": re.compile(
        r" (twice|thrice|times|repeat\w*|zweimal|dreimal|veces|vezes|deux fois|trois fois) "
    ),
    "act at a later time": re.compile(r" (oclock|\d+ ?[ap]m|tomorrow|uhr|demain|点 钟) "),
    "test a condition": re.compile(r"^ (if|unless|falls) (?!you |youre |youd |possible |its not )"),
}
_NAMING_ROLES = ("target", "detail", "avoid", "name", "wish")


def is_negated(reading: Reading, span: Span) -> bool:
    """Whether a move, a turn or the like is one not to make, as in "don't turn left"."""
    if span.role in _NAMING_ROLES:
        return False
    clause = re.split("[,.;!?]", reading.text[: span.start])[-1]
    before, within = words_of(clause), words_of(reading.said(span))
    # Only the last word before it counts, so that "why don't you turn" is no negation.
    reach = 2 if before[-1:] == ("要",) else 1
    return bool(_NEGATION.search(_spaced((*before[-reach:], *within))))


def require_supported(reading: Reading) -> None:
    """Refuse repetitions, times of day and conditions, rather than do the rest without them."""
    text = reading.text
    for span in reversed(reading.spans):
        if span.role in _NAMING_ROLES:
            text = f"{text[: span.start]} place {text[span.end :]}"
    for job in reading.left_out:
        text = text.replace(job, " ")
    for what, pattern in _UNSUPPORTED.items():
        if pattern.search(_spaced(words_of(text))):
            raise InputError(f"it cannot {what}")


def _spaced(words: tuple[str, ...]) -> str:
    return f" {' '.join(words)} "
