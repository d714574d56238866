"""Words as the word lists see them: without case, accents or punctuation."""

import re
import unicodedata

# Chinese and Japanese put no spaces between words, so each of their characters counts as one.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{UNSPACED}]|(?:(?![{UNSPACED}])[^\W_]|[\u0900-\u0963])+")
_ACCENTS_AND_APOSTROPHES = re.compile("[\u0300-\u036f'\u2018\u2019`\u200b-\u200d\ufeff]")
_ELIDED_ARTICLE = re.compile("^\\s*l['\u2019]", re.IGNORECASE)
_ARTICLE = re.compile("^(the|an?|der|die|das|de[nm]?|el|l[aeo]s?|il|[oa]s?|het|un[ea]?) ")


def fold(text: str) -> str:
    """Drop case, accents and apostrophes, and make full-width forms plain."""
    bare = _ACCENTS_AND_APOSTROPHES.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare)


def words_of(text: str) -> tuple[str, ...]:
    """Split a text into folded words."""
    return tuple(_WORD.findall(fold(text)))


def phrases(listing: str) -> frozenset[tuple[str, ...]]:
    """Read a list of phrases that commas or line ends separate."""
    return frozenset(filter(None, map(words_of, re.split("[,\n]", listing))))


def name_key(name: str) -> str:
    """Give one key to the ways of saying a name: "The Print Room" and "print room" share one."""
    return _ARTICLE.sub("", " ".join(words_of(_ELIDED_ARTICLE.sub("", name))))
