"""A world moves the agent and supplies candidates or a scan. A view source says what is seen."""

from dataclasses import dataclass
from typing import Protocol

from fsttta_nav.geometry import Quaternion
from fsttta_nav.records import (
    Depth,
    DepthPicture,
    Image,
    Objects,
    Picture,
    Place,
    Pose,
    Sensors,
    Views,
)


@dataclass(frozen=True, eq=False)
class Sight:
    """What a view source shows at one place: pixels, or else ready-made views."""

    panorama: Image | None = None
    views: Views | None = None
    objects: Objects | None = None
    depth: Depth | None = None
    pictures: tuple[Picture, ...] = ()  # of a pinhole camera, in place of the panorama
    depth_picture: DepthPicture | None = None


class ViewSource(Protocol):
    """Supplies what is seen at a graph's viewpoints."""

    def look(self, building: str, place_id: str, yaw: float) -> Sight:
        """Return what an agent that faces `yaw` sees."""


class World(Protocol):
    """One episode's agent in one building."""

    # Kept as a message carries it, so that a run over ROS sees bit for bit the same yaw.
    orientation: Quaternion

    @property
    def pose(self) -> Pose:
        """The agent's pose in the building's frame."""

    def sense(self) -> Sensors:
        """Return the sensor data at the agent's pose."""

    def move(self, place: Place) -> None:
        """Head straight for a place, as far as the way is free."""

    def turn(self, yaw: float) -> None:
        """Face another way. It adds nothing to the path."""
