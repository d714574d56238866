"""Building memory: what was seen at each place, and the passages between places."""

import heapq
import math
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import torch

from fsttta_nav.navigation.memory.packing import pack, unpack
from fsttta_nav.records import Observation, Place
from fsttta_nav.settings.learning import MAX_BUILDINGS


class BuildingMap:
    """One building's remembered places, each as its latest observation, with raw views."""

    def __init__(self, frame: str, named: int = 0) -> None:
        self.frame, self.named = frame, named  # how many names have been handed out
        self.visits: OrderedDict[str, Observation] = OrderedDict()  # the least recently used first

    def new_place(self, place: Place) -> Place:
        """Give a position a name that no other has had."""
        self.named += 1
        return Place(place.position, f"m{self.named}")

    def place(self, name: str) -> Place:
        """Return a remembered place."""
        return Place(self.visits[name].pose.position, name)

    def settled(self, places: Iterable[Place]) -> tuple[Place, ...]:
        """Move those of the places that have been visited to where the robot really stood."""
        return tuple(self.place(each.id) if each.id in self.visits else each for each in places)

    def recall(self, name: str) -> Observation:
        """Return what was seen at a place."""
        self.visits.move_to_end(name)
        visit = self.visits[name]
        return replace(visit, candidates=self.settled(visit.candidates))

    def remember(self, observation: Observation) -> None:
        """Store a place. Its candidates replace its passages, on both sides of each."""
        name, earlier = observation.place_id, self.visits.get(observation.place_id)
        kept = {each.id for each in observation.candidates}
        for lost in earlier.candidates if earlier else ():
            if lost.id not in kept:
                self.cut(name, lost.id)
        # The first position stays, or a place would creep by the controller's tolerance.
        pose = earlier.pose if earlier else observation.pose
        self.visits[name] = Observation(
            pose, observation.views, observation.candidates, name, observation.objects
        )
        self.visits.move_to_end(name)
        for other in filter(None, (self.visits.get(each.id) for each in observation.candidates)):
            if all(each.id != name for each in other.candidates):
                self.visits[other.place_id] = replace(
                    other, candidates=(*other.candidates, self.place(name))
                )

    def cut(self, first: str, second: str) -> None:
        """Forget a passage, until it is seen again."""
        for here, there in ((first, second), (second, first)):
            if visit := self.visits.get(here):
                others = tuple(each for each in visit.candidates if each.id != there)
                self.visits[here] = replace(visit, candidates=others)

    def route(self, start: str, target: Place) -> tuple[Place, ...] | None:
        """Return the shortest way through remembered places, without its start (A*)."""
        queue: list[tuple[float, float, str]] = [(0.0, 0.0, start)]
        best: dict[str, tuple[float, Place, str]] = {start: (0.0, self.place(start), "")}
        while queue:
            _, length, name = heapq.heappop(queue)
            if name == target.id:
                way = []
                while name != start:
                    _, place, name = best[name]
                    way.append(place)
                return tuple(reversed(way))
            if length > best[name][0] or name not in self.visits:
                continue
            for place in self.settled(self.visits[name].candidates):
                further = length + math.dist(best[name][1].position, place.position)
                if further < best.get(place.id, (math.inf,))[0]:
                    best[place.id] = further, place, name
                    estimate = further + math.dist(place.position, target.position)
                    heapq.heappush(queue, (estimate, further, place.id))
        return None


class Memory:
    """The atlases of all buildings, which hold at most `size` places between instructions."""

    def __init__(self, size: int, device: torch.device) -> None:
        self._size, self._device = size, device
        self.atlases: OrderedDict[str, BuildingMap] = OrderedDict()  # the least recently used first

    def atlas(self, building: str, frame: str) -> BuildingMap:
        """Return a building's atlas. One in another frame is of no use, and is started again."""
        if building not in self.atlases or self.atlases[building].frame != frame:
            self.atlases[building] = BuildingMap(frame)
        self.atlases.move_to_end(building)
        return self.atlases[building]

    def trim(self) -> None:
        """Forget the places that have gone unused for longest, in the buildings least used."""
        excess = sum(len(each.visits) for each in self.atlases.values()) - self._size
        for building, atlas in list(self.atlases.items()):
            while excess > 0 and atlas.visits:
                atlas.visits.popitem(last=False)
                excess -= 1
            if not atlas.visits or len(self.atlases) > MAX_BUILDINGS:
                del self.atlases[building]

    def state_dict(self, frames: Sequence[str] | None = None) -> dict[str, Any]:
        """Return a copy of the atlases, or only of those in some frames."""
        return {
            building: {
                "frame": atlas.frame,
                "named": atlas.named,
                "visits": pack([*atlas.visits.values()]),
            }
            for building, atlas in self.atlases.items()
            if frames is None or atlas.frame in frames
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Restore what `state_dict` returned."""
        self.atlases.clear()
        for building, saved in state.items():
            self.atlases[building] = atlas = BuildingMap(saved["frame"], saved["named"])
            atlas.visits.update(
                (each.place_id, each) for each in unpack(saved["visits"], self._device)
            )
