"""The folders that hold the two search policies. docs/formats.md describes them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from fsttta_nav.files import read_json
from fsttta_nav.perception.config import PerceptionConfig
from fsttta_nav.policy.search.survey import SearchRules

MATCH_FILE, SEARCH_FILE = "match.json", "search.json"
NEEDS_FILE, SEARCH_WEIGHTS_FILE = "needs.safetensors", "search.safetensors"


class MatchConfig(BaseModel):
    """The contents of match.json."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1] = 1
    perception: PerceptionConfig
    rules: SearchRules = SearchRules()
    everyday: dict[str, list[str]]  # rooms and things, each with the needs that it meets


class SearchConfig(BaseModel):
    """The contents of search.json. It names other bundles as the `policy` setting does."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1] = 1
    routes: str = "concept"  # follows routes, and names what each view shows
    match: str = "match"  # has the everyday things
    rules: SearchRules = SearchRules()
    training: dict[str, Any] = {}  # how the weights were made; for people, not for the loader


@dataclass(frozen=True)
class MatchBundle:
    """A match bundle on disk."""

    folder: Path
    config: MatchConfig

    @staticmethod
    def open(folder: Path) -> "MatchBundle":
        """Read its configuration."""
        return MatchBundle(folder, read_json(folder / MATCH_FILE, MatchConfig))
