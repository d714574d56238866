"""From a panorama to the concepts that each direction shows."""

import hashlib
from collections import OrderedDict
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from fsttta_nav.adaptation.find import restandardize_inputs
from fsttta_nav.errors import InputError
from fsttta_nav.perception.building_offsets import BuildingOffsets
from fsttta_nav.perception.calibration import Calibration
from fsttta_nav.perception.config import PerceptionConfig
from fsttta_nav.perception.siglip import ImageEncoder
from fsttta_nav.records import Image, Mask, Views
from fsttta_nav.sensing.views import ViewCutter, check_panorama, turn_panorama
from fsttta_nav.settings import AgentSettings

_LEAST_COVERED = 0.4  # of a view; an ordinary 4:3 camera of 70 degrees fills about half of one


class ConceptPerception:
    """Views, encoder, FIND and concept scores, all on one device."""

    def __init__(
        self,
        encoder: ImageEncoder,
        config: PerceptionConfig,
        calibration: Calibration,
        concepts: Sequence[str],
        frequencies: Sequence[float],
        settings: AgentSettings,
    ) -> None:
        self._encoder, self._config, self._calibration = encoder, config, calibration
        self._names = list(concepts)
        self.per_view = min(config.concepts_per_view, len(concepts))
        device = calibration.text_embeddings.device
        self._cut = ViewCutter(config.views, config.field_of_view, config.image_size, device)
        self._find = None
        if settings.normalize != "none":
            self._find = restandardize_inputs(
                encoder.normalized_blocks,
                calibration.sources(),
                settings.find,
                selective=settings.normalize == "find-selective",
                gate=config.shift_threshold if settings.normalize == "auto" else None,
            )
        self.offsets = None
        if settings.normalize == "auto" and settings.calibration.strength:
            self.offsets = BuildingOffsets(frequencies, self.per_view, settings.calibration)
        self._capacity = settings.reuse_panoramas
        self._known: OrderedDict[bytes, tuple[Tensor, bool]] = OrderedDict()
        self.panoramas = self.panoramas_normalized = 0

    def score(self, panorama: Image, yaw: float, covered: Mask | None = None) -> Views:
        """Return each view's concept scores, which sum to 1, for a centre column facing `yaw`.

        Views lie at fixed world yaws, so the result does not depend on how the robot is turned.
        One that is mostly outside `covered`, which has the panorama's shape, scores all zeros.
        """
        check_panorama(panorama)
        aligned = np.ascontiguousarray(turn_panorama(panorama, yaw, 0.0))
        seen = np.ones(self._config.views, bool)
        if covered is not None:
            seen = self._cut.shares(turn_panorama(covered, yaw, 0.0)) >= _LEAST_COVERED
            if not seen.any():
                raise InputError("no direction is in view; check the camera's mount and mask")
        if self._capacity and (self._find is None or self._find.settled):
            key = hashlib.sha256(aligned.data).digest() + seen.tobytes()
            if key not in self._known:
                self._known[key] = self._encode(aligned, seen)
            self._known.move_to_end(key)
            scores, normalized = self._known[key]
            if len(self._known) > self._capacity:
                self._known.popitem(last=False)
        else:
            scores, normalized = self._encode(aligned, seen)
        self.panoramas += 1
        self.panoramas_normalized += normalized
        return Views(scores, self._cut.bearings, np.zeros(len(scores)))

    def correct(self, building: str, scores: Views) -> Views:
        """Return raw scores as they are now calibrated for a building."""
        return self.offsets.correct(building, scores) if self.offsets else scores

    def detect(self, scores: Views) -> Views:
        """Mark each view's best few concepts with 1, as a caption would name them."""
        best = scores.features.topk(self.per_view).indices
        present = torch.zeros_like(scores.features).scatter_(1, best, 1.0)
        return Views(present * (scores.features > 0), scores.yaws, scores.elevations)

    def name_concepts(self, scores: Views) -> list[dict[str, float]]:
        """Return the concepts that `detect` marks in each view, best first, with their scores."""
        values, best = scores.features.topk(self.per_view)
        return [
            {self._names[concept]: score for concept, score in zip(*view, strict=True) if score}
            for view in zip(best.tolist(), values.tolist(), strict=True)
        ]

    def state_dict(self) -> dict[str, Any]:
        """Return the counts, S-FABN's layer scores and the buildings' raw scores."""
        selection = self._find and self._find.selection
        return {
            "panoramas": self.panoramas,
            "panoramas_normalized": self.panoramas_normalized,
            "selection": selection.state_dict() if selection else None,
            "buildings": self.offsets.state_dict() if self.offsets else {},
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Restore what `state_dict` returned."""
        self.panoramas, self.panoramas_normalized = (
            state["panoramas"],
            state["panoramas_normalized"],
        )
        if self.offsets:
            self.offsets.load_state_dict(state.get("buildings", {}))
        if self._find and self._find.selection:
            self._find.selection.load_state_dict(state["selection"])
            self._known.clear()  # they were encoded with another choice of layers

    def _encode(self, aligned: Image, seen: Mask) -> tuple[Tensor, bool]:
        rows = np.flatnonzero(seen).tolist()  # blank views would spoil FIND's statistics
        embeddings = self._encoder(self._cut(aligned)[rows])
        scores = embeddings.new_zeros(len(seen), len(self._names))
        scores[rows] = self._calibration.scores(embeddings, self._config.cosine_scale)
        return scores, self._find is not None and bool(self._find.active)
