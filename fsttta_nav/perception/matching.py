"""How well what is seen matches a text. Scores are logits; docs/search.md explains each term."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from fsttta_nav.geometry import Floats
from fsttta_nav.perception.windows import window_shares
from fsttta_nav.records import Shot
from fsttta_nav.sensing.cuts import SPOTS

COSINE_SCALE = 100.0  # about SigLIP's own, so that a score reads as a logit
# The share of the everyday texts' mean that is taken from a text. All texts have that in common,
# and so it tells how typical a view is rather than what it shows.
_CENTRING = 0.7
_BACKGROUND_WEIGHT, _ZERO = 0.15, 4.0  # the latter is about the score of a poor match
# A view that is like nothing everyday, such as a blur, would otherwise match any text well.
_LEAST_BACKGROUND = 11.5
_WHOLE_SHARE = 1 / 4  # of a spot's score, beside that of the squares which hold it


class Encoding(NamedTuple):
    """One picture's windows, as in a `Shot`."""

    vectors: NDArray[np.int8]
    background: NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Query:
    """A target, encoded once for a whole search."""

    text: str
    embedding: NDArray[np.float32]  # (width,), as `centred` gives it
    is_room: bool = False  # the robot is to stand in it, and not before it
    offset: float = 0.0  # added to every score
    colour: NDArray[np.float32] | None = None  # what its colour words add to the embedding

    def score_windows(self, pictures: Sequence[Shot | Encoding]) -> Floats:
        """Return each window's score against the everyday things: (pictures, windows)."""
        scores = np.empty((len(pictures), len(pictures[0].background)))
        for row, picture in zip(scores, pictures, strict=True):
            vectors = picture.vectors.astype(np.float32)
            lengths = np.sqrt(np.einsum("wc,wc->w", vectors, vectors)).clip(1)
            row[:] = COSINE_SCALE * (vectors @ self.embedding) / lengths
            row -= _BACKGROUND_WEIGHT * picture.background.clip(_LEAST_BACKGROUND)
        return scores + self.offset - _ZERO

    def score_spots(self, pictures: Sequence[Shot | Encoding]) -> Floats:
        """Return (pictures, spots)."""
        return self.score_windows(pictures) @ _spot_weights()

    def colour_lead(self, views: Sequence[tuple[Shot, int]]) -> float:
        """Return by how much some shots' spots fit the text better than they would without colours.

        A brown sofa matches "the green sofa" well, but it matches "the sofa" better still.
        """
        if self.colour is None:
            return 0.0
        shots, spots = zip(*views, strict=True)
        plain = replace(self, embedding=self.embedding - self.colour)
        leads = self.score_spots(shots) - plain.score_spots(shots)
        return float(leads[range(len(spots)), spots].mean())


def centred(texts: Tensor, everyday: Tensor) -> NDArray[np.float32]:
    """Prepare unit vectors of texts, (..., width), for matching. `everyday` is (things, width)."""
    return (texts - _CENTRING * everyday.mean(0)).cpu().numpy()


def as_bytes(vectors: NDArray[np.float32]) -> NDArray[np.int8]:
    """Round vectors, (..., width), keeping only their directions."""
    return np.rint(127 * vectors / np.abs(vectors).max(-1, keepdims=True).clip(1e-12)).astype(
        np.int8
    )


@cache
def _spot_weights() -> Floats:
    """Return (windows, spots), with columns that sum to 1."""
    squares = window_shares(SPOTS)[:, 1:].double().numpy().T
    return np.vstack(
        [np.full(SPOTS**2, _WHOLE_SHARE), (1 - _WHOLE_SHARE) * squares / squares.sum(0)]
    )
