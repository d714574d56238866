"""The tensors that tie an image encoder to a bundle's concepts."""

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor

from fsttta_nav.adaptation.statistics import Statistics


@dataclass(frozen=True, eq=False)
class Calibration:
    """The contents of a bundle's perception.safetensors."""

    text_embeddings: Tensor  # (concepts, width), unit vectors
    concept_offsets: Tensor  # (concepts,), added to the scaled cosines
    source_means: Tensor  # (layers, width), of the inputs of the encoder's first blocks
    source_variances: Tensor  # (layers, width)

    @staticmethod
    def from_tensors(tensors: Mapping[str, Tensor], device: torch.device) -> "Calibration":
        """Move a file's tensors to `device`."""
        return Calibration(**{name: tensor.to(device).float() for name, tensor in tensors.items()})

    @staticmethod
    def shapes(concepts: int, layers: int, width: int) -> dict[str, tuple[int, ...]]:
        """Return the shape that each tensor must have."""
        return {
            "text_embeddings": (concepts, width),
            "concept_offsets": (concepts,),
            "source_means": (layers, width),
            "source_variances": (layers, width),
        }

    def scores(self, embeddings: Tensor, cosine_scale: float) -> Tensor:
        """Turn unit vectors, (images, width), into (images, concepts) with rows that sum to 1."""
        cosines = embeddings @ self.text_embeddings.T
        return (cosine_scale * cosines + self.concept_offsets).softmax(-1)

    def sources(self) -> list[Statistics]:
        """Return FIND's source statistics, layer by layer."""
        pairs = zip(self.source_means, self.source_variances, strict=True)
        return [Statistics(mean, variance) for mean, variance in pairs]
