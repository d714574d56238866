"""Online calibration: correcting each concept's score for the building that the robot is in."""

from collections import OrderedDict
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from fsttta_nav.geometry import Position
from fsttta_nav.records import Views
from fsttta_nav.settings.learning import MAX_BUILDINGS, CalibrationSettings

_SPOTS = 256  # of a building, the most recently seen
_CELL = 0.75  # metres; a robot that lingers must not outweigh the rest of the building
_TINY = 1e-12

_Spot = tuple[int, ...]


class BuildingOffsets:
    """Moves each concept towards being marked in this building as often as in the training data.

    The source's calibration is an offset of 0, towards which the offsets are shrunk. Buildings do
    differ, so a concept is lowered only if it is marked in many views, where it says nothing and
    crowds others out. It is raised only a little, or a room that is absent would be invented.
    """

    def __init__(
        self, frequencies: Sequence[float], per_view: int, settings: CalibrationSettings
    ) -> None:
        rates = torch.tensor(frequencies)
        self._rates = (rates * per_view / rates.sum()).clamp(max=1.0)
        self._per_view, self._settings = per_view, settings
        self._scores: OrderedDict[str, OrderedDict[_Spot, Tensor]] = OrderedDict()  # raw
        self.offsets: dict[str, Tensor] = {}  # (concepts,) logits, by building

    def observe(self, building: str, position: Position, scores: Views) -> None:
        """Take a panorama's raw scores, in place of any earlier ones from the same spot."""
        spots = self._scores.setdefault(building, OrderedDict())
        self._scores.move_to_end(building)
        spot = tuple(round(each / _CELL) for each in position)
        spots[spot] = scores.features[scores.features.any(1)].cpu()
        spots.move_to_end(spot)
        if len(spots) > _SPOTS:
            spots.popitem(last=False)
        self.offsets[building] = self._fit(list(spots.values()))
        if len(self._scores) > MAX_BUILDINGS:
            del self.offsets[self._scores.popitem(last=False)[0]]

    def state_dict(self) -> dict[str, Any]:
        """Return the raw scores; the offsets follow from them."""
        return {building: list(spots.items()) for building, spots in self._scores.items()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Restore what `state_dict` returned."""
        self._scores = OrderedDict(
            (building, OrderedDict(spots)) for building, spots in state.items()
        )
        self.offsets = {name: self._fit([*spots.values()]) for name, spots in self._scores.items()}

    def _fit(self, spots: list[Tensor]) -> Tensor:
        logits, settings = torch.cat(spots).clamp_min(_TINY).log(), self._settings
        margins = logits - logits.topk(self._per_view).values[:, -1:]  # 0 or more where marked
        ranked = margins.sort(0, descending=True).values

        def needed(rates: Tensor) -> Tensor:
            """Return the offsets at which the concepts would be marked at these rates."""
            ranks = (rates * len(ranked)).long().clamp(max=len(ranked) - 1)
            return -ranked.gather(0, ranks[None])[0]

        lowered = needed((settings.tolerance * self._rates).clamp(min=settings.common_rate))
        raised = needed(self._rates / settings.tolerance)
        trust = settings.strength * len(spots) / (len(spots) + settings.prior_places)
        return trust * (lowered.clamp(max=0) + raised.clamp(0, settings.max_boost))
