"""Bundles: folders that hold a concept policy. docs/formats.md describes them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict
from torch import Tensor

from fsttta_nav.errors import InputError
from fsttta_nav.files import read_json, write_json
from fsttta_nav.perception.config import PerceptionConfig
from fsttta_nav.policy.concept.network import NetworkShape
from fsttta_nav.policy.weights import read_tensors, write_tensors

SHIPPED_BUNDLE = Path(__file__).parents[2] / "bundles" / "concept"
CONFIG_FILE = "config.json"
POLICY_FILE = "policy.safetensors"
PERCEPTION_FILE = "perception.safetensors"


class BundleConfig(BaseModel):
    """The contents of a bundle's config.json."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1, 2] = 2  # 2 added `reviews` and `stride_bonus` to `network`
    network: NetworkShape
    adapted_layers: tuple[str, ...]
    perception: PerceptionConfig | None = None  # absent until the bundle is calibrated
    training: dict[str, Any] = {}  # how the weights were made; for people, not for the loader
    concepts: dict[str, list[str]]
    concept_frequencies: list[float]  # the share of training captions that name each concept
    words: list[str]


@dataclass(frozen=True)
class Bundle:
    """A bundle on disk."""

    folder: Path
    config: BundleConfig

    @staticmethod
    def open(folder: Path) -> "Bundle":
        """Read a bundle's configuration."""
        if not (folder / CONFIG_FILE).is_file():
            raise InputError(f"{folder} is not a bundle: it has no {CONFIG_FILE}")
        return Bundle(folder, read_json(folder / CONFIG_FILE, BundleConfig))

    def read_tensors(self, name: str) -> dict[str, Tensor]:
        """Read one of the bundle's safetensors files."""
        return read_tensors(self.folder / name)

    def write(self, files: dict[str, dict[str, Tensor]]) -> None:
        """Write safetensors files by name, and then the configuration."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, tensors in files.items():
            write_tensors(self.folder / name, tensors)
        write_json(self.folder / CONFIG_FILE, self.config.model_dump(mode="json"), indent=1)
