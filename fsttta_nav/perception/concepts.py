"""From views to the concepts that each direction shows."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from fsttta_nav.adaptation.find import restandardize_inputs
from fsttta_nav.perception.building_offsets import BuildingOffsets
from fsttta_nav.perception.calibration import Calibration
from fsttta_nav.perception.config import PerceptionConfig
from fsttta_nav.perception.cuda_graphs import Function, Replayed
from fsttta_nav.perception.panoramas import Perception
from fsttta_nav.perception.siglip import ImageEncoder
from fsttta_nav.records import Observation, Recognition, Views
from fsttta_nav.sensing.views import level_views
from fsttta_nav.settings import AgentSettings


class ConceptPerception(Perception):
    """SigLIP, FIND and concept scores. A view's raw scores sum to 1."""

    def __init__(
        self,
        encoder: ImageEncoder,
        config: PerceptionConfig,
        calibration: Calibration,
        concepts: Sequence[str],
        frequencies: Sequence[float],
        settings: AgentSettings,
    ) -> None:
        layout = level_views(config.views, config.field_of_view, config.image_size)
        device, form = calibration.text_embeddings.device, settings.normalize
        super().__init__(layout, device, settings.reuse_panoramas)
        self.encoder, self._config, self._calibration = encoder, config, calibration
        self._names = list(concepts)
        self.per_view = min(config.concepts_per_view, len(concepts))
        self._find = None
        if form != "none":
            self._find = restandardize_inputs(
                encoder.normalized_blocks,
                calibration.sources(),
                settings.find,
                selective=form == "find-selective",
                gate=config.shift_threshold if form == "auto" else None,
                form="find" if form == "auto" or form == "find-selective" else form,
            )
        self.offsets = None
        if form == "auto" and settings.calibration.strength:
            self.offsets = BuildingOffsets(frequencies, self.per_view, settings.calibration)
        # S-FABN's choice of layers is state, which a recorded graph would not follow.
        replayed = device.type == "cuda" and encoder.quick and form != "find-selective"
        self._run: Function = Replayed(self._scores) if replayed else self._scores

    @property
    def settled(self) -> bool:
        """Whether S-FABN, if it is used, has chosen its layers."""
        return self._find is None or self._find.settled

    def encode(self, views: Tensor) -> tuple[Tensor, bool]:
        """Return (views, concepts), and whether FIND acted."""
        scores, *active = self._run(views)
        return scores, any(active)

    def read(self, building: str, views: Views) -> Views:
        """Calibrate raw scores, and mark the best."""
        return self.detect(self._correct(building, views))

    def recognize(self, building: str, observation: Observation) -> tuple[Recognition, ...]:
        """Let the calibration learn from a panorama, and then name what it shows."""
        scores = observation.views
        if self.offsets and not observation.blank:
            self.offsets.observe(building, observation.pose.position, scores)
        named = self.name_concepts(self._correct(building, scores))
        return tuple(map(Recognition, scores.yaws.tolist(), map(tuple, named)))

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
        return super().state_dict() | {
            "selection": selection.state_dict() if selection else None,
            "buildings": self.offsets.state_dict() if self.offsets else {},
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Restore what `state_dict` returned."""
        super().load_state_dict(state)
        if self.offsets:
            self.offsets.load_state_dict(state.get("buildings", {}))
        if self._find and self._find.selection:
            self._find.selection.load_state_dict(state["selection"])
            self._known.clear()  # they were encoded with another choice of layers

    def _correct(self, building: str, scores: Views) -> Views:
        return self.offsets.correct(building, scores) if self.offsets else scores

    def _scores(self, views: Tensor) -> tuple[Tensor, ...]:
        scores = self._calibration.scores(self.encoder(views), self._config.cosine_scale)
        return (scores,) if self._find is None else (scores, self._find.active)
