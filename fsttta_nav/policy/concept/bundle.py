"""Bundles: folders that hold a concept policy. docs/formats.md describes them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import safetensors.torch
from pydantic import BaseModel, ConfigDict
from safetensors import SafetensorError
from torch import Tensor

from fsttta_nav.errors import InputError
from fsttta_nav.files import read_json, write_atomically, write_json
from fsttta_nav.perception.config import PerceptionConfig
from fsttta_nav.policy.concept.network import NetworkShape

SHIPPED_BUNDLE = Path(__file__).parents[2] / "bundles" / "concept"
# The shipped policy's first stage. State that was learned with it needs it, so it stays.
FIRST_BUNDLE = SHIPPED_BUNDLE.with_name("concept-1")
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
        try:
            return safetensors.torch.load((self.folder / name).read_bytes())
        except (OSError, SafetensorError) as error:
            raise InputError(f"{self.folder / name} is missing or damaged: {error}") from error

    def write(self, files: dict[str, dict[str, Tensor]]) -> None:
        """Write safetensors files by name, and then the configuration."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, tensors in files.items():
            packed = {key: tensor.detach().cpu().contiguous() for key, tensor in tensors.items()}
            write_atomically(self.folder / name, safetensors.torch.save(packed))
        write_json(self.folder / CONFIG_FILE, self.config.model_dump(mode="json"), indent=1)
