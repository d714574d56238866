"""An instruction for a full-size DUET with random weights, which are as slow as trained ones."""

import numpy as np
import torch

from fsttta_nav.adaptation.method import Method
from fsttta_nav.policy.duet.inputs import VIEW_ELEVATIONS, VIEW_YAWS, VIEWS
from fsttta_nav.policy.duet.network import DuetNetwork, DuetShape
from fsttta_nav.policy.duet.policy import DuetPolicy
from fsttta_nav.policy.topological_map import TopologicalMap
from fsttta_nav.records import Instruction, Objects, Observation, Place, Pose, Views

SHAPE = DuetShape()
_STEPS, _TOKENS, _OBJECTS = 6, 24, 8  # about REVERIE's


class DuetWalk:
    """The path is fixed, so that every method is timed on the same work."""

    def __init__(self, device: torch.device) -> None:
        self.policy = DuetPolicy(DuetNetwork(SHAPE).to(device).eval().requires_grad_(False))
        self._views = Views(
            torch.randn(VIEWS, SHAPE.view_width).to(device), VIEW_YAWS, VIEW_ELEVATIONS
        )
        angles, features = np.zeros(_OBJECTS), torch.randn(_OBJECTS, SHAPE.object_width).to(device)
        ids = tuple(map(str, range(_OBJECTS)))
        self._objects = Objects(ids, features, angles, angles, np.full((_OBJECTS, 2), 0.2))

    def follow(self, method: Method) -> None:
        """Go along a corridor that has a side room to the left and the right of each place."""
        episode = self.policy.begin(Instruction("speed", "-", tuple(range(_TOKENS))))
        places = TopologicalMap()
        for step in range(_STEPS):
            here, *ways = (
                Place((2.0 * x, 2.0 * y, 0.0), f"{x} {y}")
                for x, y in ((step, 0), (step + 1, 0), (step - 1, 0), (step, 1), (step, -1))
            )
            places.visit(here, ways)
            seen = Observation(
                Pose(here.position, 0.0), self._views, tuple(ways), here.id, self._objects
            )
            valid = torch.from_numpy(np.append(True, places.frontier)).to(
                self._views.features.device
            )
            method.step(episode.assess(places, seen).head, valid).cpu()
        method.end_episode()
