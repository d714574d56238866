"""The folders that hold the two search policies. docs/formats.md describes them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from fsttta_nav.perception.config import PerceptionConfig

MATCH_FILE, SEARCH_FILE, NEEDS_FILE = "match.json", "search.json", "needs.safetensors"
SEARCH_ENCODER = "google/siglip2-base-patch16-224"


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Odds(_Strict):
    """How the scores of a candidate give the log-odds that it is the target."""

    constant: float
    views: float  # for each logit of the score that its views give it
    close: float  # for each logit of its close views
    context: float = 0.0  # for each logit of its whole views, since a false match is diffuse
    rivals: float = 0.0  # for each logit of the next best places, since a right match stands out
    room: float = 0.0  # for a room, whose match is diffuse even when it is right
    room_rivals: float = 0.0  # added to `rivals` for a room, for each logit of theirs above zero
    seen: float = 0.0  # once all is seen that might have held a better candidate
    sure: float  # the odds that end a search at its start
    trusted: float = 0.0  # below these, a search that has ended at a candidate says it is unsure


_FORWARD = Odds(
    constant=-2.87,
    views=0.93,
    close=0.05,
    context=-0.31,
    rivals=-0.22,
    room=1.46,
    room_rivals=-0.87,
    seen=0.77,
    sure=2.2,
    trusted=0.3,
)
_ALL_ROUND = Odds(
    constant=-2.25,
    views=0.77,
    close=0.05,
    context=-0.17,
    rivals=-0.07,
    room=0.46,
    seen=0.77,
    sure=2.2,
    trusted=0.3,
)


class SearchRules(_Strict):
    """A search's thresholds. docs/search.md says how they were chosen."""

    claim_odds: float = 0.1  # that end a search when nothing is left
    score_offset: float = 0.0  # added to each score, for an encoder that scores lower
    forward: Odds = _FORWARD
    all_round: Odds = _ALL_ROUND  # any other camera
    graph: Odds = Odds(constant=-0.85, views=0.45, close=0.15, sure=3.0)  # no range sensor


class MatchConfig(_Strict):
    """The contents of match.json."""

    format: Literal[2] = 2
    perception: PerceptionConfig
    rules: SearchRules = SearchRules()
    everyday: dict[str, list[str]]  # rooms and then things, each with the needs that it meets
    rooms: int  # how many of them are rooms


class SearchConfig(_Strict):
    """The contents of search.json. It names other bundles as the `policy` setting does."""

    format: Literal[2] = 2
    routes: str = "concept"  # follows routes
    match: str = "match"  # searches


@dataclass(frozen=True)
class MatchBundle:
    """A match bundle on disk."""

    folder: Path
    config: MatchConfig
