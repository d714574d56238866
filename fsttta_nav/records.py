"""The records that pass between the package's parts. Frames and units follow `geometry`."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fsttta_nav.errors import InputError
from fsttta_nav.geometry import Floats, Position

if TYPE_CHECKING:
    from torch import Tensor

MAX_INSTRUCTION_CHARACTERS = 20_000
MAX_CANDIDATES = 128

Image = NDArray[np.uint8]  # (height, width, 3), RGB


@dataclass(frozen=True)
class Instruction:
    """What the robot is told."""

    id: str
    text: str
    token_ids: tuple[int, ...] = ()  # bert-base-uncased ids, where a benchmark stores them
    building: str = ""

    def __post_init__(self) -> None:
        if not self.text.strip():
            raise InputError(f"instruction {self.id!r} is empty; say where to go")
        if len(self.text) > MAX_INSTRUCTION_CHARACTERS:
            raise InputError(
                f"instruction {self.id!r} has {len(self.text)} characters; "
                f"the limit is {MAX_INSTRUCTION_CHARACTERS}"
            )


@dataclass(frozen=True)
class Pose:
    """Where the robot stands and faces, in the world frame."""

    position: Position
    yaw: float

    def __post_init__(self) -> None:
        if not all(map(math.isfinite, (*self.position, self.yaw))):
            raise InputError(f"the pose is not finite: {self.position}, yaw {self.yaw}")


@dataclass(frozen=True)
class Place:
    """A position in the world frame that the robot can stand at."""

    position: Position
    id: str

    def __post_init__(self) -> None:
        if not all(map(math.isfinite, self.position)):
            raise InputError(f"the position of place {self.id!r} is not finite: {self.position}")


@dataclass(frozen=True, eq=False)
class Views:
    """What is seen in each direction from one place."""

    features: Tensor  # (views, width), float32
    yaws: Floats  # (views,), world frame
    elevations: Floats  # (views,)


@dataclass(frozen=True, eq=False)
class Objects:
    """The objects detected at one place."""

    ids: tuple[str, ...]
    features: Tensor  # (objects, width), float32
    yaws: Floats  # (objects,), world frame
    elevations: Floats  # (objects,)
    sizes: Floats  # (objects, 2): a box's width and height, as fractions of its view's


class MoveResult(Enum):
    """How the last move ended."""

    REACHED = "reached"
    BLOCKED = "blocked"


@dataclass(frozen=True)
class Observation:
    """All that the navigator knows of one place."""

    pose: Pose
    views: Views
    candidates: tuple[Place, ...]  # the places that can be reached in a straight line
    place_id: str
    objects: Objects | None = None
    last_move: MoveResult = MoveResult.REACHED


@dataclass(frozen=True, eq=False)
class Sensors:
    """One step's raw input. It holds a panorama, or else a simulator's ready-made views."""

    pose: Pose
    candidates: tuple[Place, ...]
    place_id: str
    panorama: Image | None = None  # equirectangular; the centre column faces the pose's yaw
    views: Views | None = None
    objects: Objects | None = None
    last_move: MoveResult = MoveResult.REACHED


class Ending(Enum):
    """Why an instruction ended."""

    STOPPED = "stopped"
    STEP_LIMIT = "step_limit"
    TIME_LIMIT = "time_limit"
    NO_PROGRESS = "no_progress"
    BLOCKED = "blocked"
    CANCELLED = "cancelled"
    PREEMPTED = "preempted"
    SENSOR_LOST = "sensor_lost"
    ERROR = "error"

    @property
    def completed(self) -> bool:
        """Whether the robot ended at the place that the policy chose as its answer."""
        return self in (Ending.STOPPED, Ending.STEP_LIMIT)


@dataclass(frozen=True)
class Decision:
    """Where to go next. A final decision ends the instruction on arrival."""

    step: int  # 0 for an instruction's first decision
    route: tuple[Place, ...]  # along known edges, without the present place; may be empty if final
    ending: Ending | None  # set on a final decision
    confidence: float  # the probability of the policy's most likely action
    entropy: float  # of the action distribution, in nats
    object_id: str | None = None  # set on a final decision, where objects were seen
    stop_logit: float = 0.0
    move_logits: Mapping[str, float] = field(default_factory=dict)  # by place id

    @property
    def final(self) -> bool:
        """Whether the instruction ends when the route has been driven."""
        return self.ending is not None
