"""What a search needs of a map: where the robot can go, and what its camera has covered."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from fsttta_nav.geometry import Floats, Position
from fsttta_nav.mapping.keep_out import Zone
from fsttta_nav.records import FloorPlan, MoveResult, Place, Pose, Shot
from fsttta_nav.sensing.floor import FloorReading

# Takes positions, (n, 2), and says by how many logits what is seen there beats the usual match.
Appeal = Callable[[Floats], Floats]
Route = tuple[Place, ...]


@dataclass(frozen=True, eq=False)
class Scene:
    """One step's sensor data, read: the floor or a graph's neighbours, and the camera's shots."""

    pose: Pose
    last_move: MoveResult = MoveResult.REACHED
    floor: FloorReading | None = None  # None on a graph
    place_id: str = ""
    neighbours: tuple[Place, ...] = ()
    shots: tuple[Shot, ...] = ()  # none of a frame that was passed over, or was blank
    is_blank: bool = False
    is_dim: bool = False  # frames must be averaged, so none that is taken under way counts
    half_field: float = math.pi  # of the camera, in radians to each side
    camera_bearing: float = 0.0  # of a forward camera's axis, from the robot's heading
    can_turn: bool = True
    floor_plan: FloorPlan | None = None
    keep_out: FloorPlan | None = None


class Map(Protocol):
    """A grid on a robot, and a graph on the benchmarks that have one."""

    zones: Sequence[Zone]  # that no way may enter

    def begin(self, trusts_memory: bool) -> None:
        """Begin an instruction. Unless memory is trusted, earlier looks are worth repeating."""

    def update(self, scene: Scene) -> None:
        """Take in what is sensed. All that follows is from the pose of the latest scene."""

    def note_driven(self, line: Route) -> None:
        """Take it that the robot has got along a line."""

    def note_failure(self, route: Route) -> None:
        """Shun the rest of a route that could not be driven."""

    def viewpoints(self, appeal: Appeal) -> Route:
        """Return a tour of the places from which the most is left to see; empty if nothing is."""

    def unseen_yaws(self) -> Floats:
        """Return the world yaws in which a look from here would add to the coverage."""

    def is_worth_a_look(self, pose: Pose, yaw: float, half_field: float) -> bool:
        """Whether a frame that faces a world yaw would add to the coverage."""

    def note_look(self) -> None:
        """Take it that nothing more can be seen from here."""

    def forget_views(self, dropped: Sequence[Shot], kept: Sequence[Shot]) -> None:
        """Take it that what only the dropped shots showed has never been seen."""

    def stand_for(self, position: Position, metres: float, eye: Position) -> Place | None:
        """Return the best place within reach, `metres` from a position that `eye` has seen."""

    def distances(self, positions: Floats) -> Floats:
        """Return the metres of driving to near each position, (n, 2 or 3); inf without a way."""

    def path(self, goal: Position) -> Route | None:
        """Return the way to a position, without its start, or None if none is known."""

    def way_towards(self, goal: Position) -> Route | None:
        """Return as much as is known of the likeliest way; None if there can be none."""

    def is_clear(self, route: Route) -> bool:
        """Whether the rest of a route can still be driven."""

    def is_in_sight(self, first: Position, second: Position) -> bool:
        """Whether no known obstacle lies between two positions."""

    @property
    def is_shut_in(self) -> bool:
        """Whether the robot can go nowhere at all."""

    @property
    def covered(self) -> float:
        """The share that the camera has seen of all that is known to be within reach."""

    @property
    def area(self) -> float:
        """The square metres of floor that are known to be within reach."""

    def state_dict(self) -> dict[str, Any]:
        """Return what lasts beyond an instruction, as tensors and plain values."""
