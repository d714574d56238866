"""From the network's outputs to spans of the text."""

import itertools

import numpy as np
import torch
from numpy.typing import NDArray

from fsttta_nav.language.labels import KINDS, ORDERS, ROLES, TAG_COUNT, Reading, Span
from fsttta_nav.language.network import Network

_REPEATABLE = ("forward", "backward", "sideways", "turn")
_TAGS = np.arange(TAG_COUNT)
_IS_WITHIN = (_TAGS > 0) & (_TAGS % 2 == 0)
# (tag, next tag): a word is within a span only after a word of the same role.
_TRANSITIONS = np.where(_IS_WITHIN & ((_TAGS[:, None] + 1) // 2 != _TAGS // 2), -np.inf, 0.0)


def read(network: Network, text: str) -> Reading:
    """Run the network on a text that has at least one word."""
    pieces = network.encoder.split(text)
    with torch.no_grad():
        logits = network([pieces])
    kinds = dict(zip(KINDS, logits.kinds[0].softmax(-1).tolist(), strict=True))
    scores, words = logits.tags[0].log_softmax(-1).numpy(), pieces.words
    tags, spans = _joined(best_tags(scores)), []
    for first, tag in enumerate(tags):
        if tag % 2:
            end = first + 1
            while end < len(tags) and tags[end] == tag + 1:
                end += 1
            order = ORDERS[int(logits.orders[0, first:end].mean(0).argmax())]
            confidence = float(np.exp(scores[first:end, tag : tag + 2]).sum(1).mean())
            spans.append(
                Span(ROLES[tag // 2], words[first][0], words[end - 1][1], order, confidence)
            )
    left_out = []
    marked = zip(words, logits.left_out[0].argmax(-1).tolist(), strict=True)
    for is_left_out, group in itertools.groupby(marked, key=lambda pair: pair[1]):
        run = [word for word, _ in group]
        left_out += [text[run[0][0] : run[-1][1]]] if is_left_out else []
    return Reading(text, kinds, tuple(spans), tuple(left_out), pieces.is_whole)


def _joined(tags: list[int]) -> list[int]:
    """Join spans of one role that touch. Only moves and turns follow each other without a word."""
    return [
        tag + (tag % 2 == 1 and before in (tag, tag + 1) and ROLES[tag // 2] not in _REPEATABLE)
        for before, tag in itertools.pairwise([0, *tags])
    ]


def best_tags(scores: NDArray[np.float32]) -> list[int]:
    """Find the likeliest well-formed tags for (words, TAG_COUNT) log probabilities, by Viterbi."""
    best, choices = np.where(_TAGS == 0, 0.0, -np.inf), []
    for word in scores:
        candidates = best[:, None] + _TRANSITIONS
        choices.append(candidates.argmax(0))
        best = candidates.max(0) + word
    tags = [int(best.argmax())]
    for choice in reversed(choices):
        tags.append(int(choice[tags[-1]]))
    return tags[-2::-1]
