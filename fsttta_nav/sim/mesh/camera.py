"""The camera that a navigator's settings describe, on a robot in a mesh."""

from functools import lru_cache

import numpy as np
from scipy.spatial.transform import Rotation

from fsttta_nav.geometry import Position, position_of
from fsttta_nav.records import DepthPicture, Image, Picture, Pose
from fsttta_nav.sensing.views import turn_panorama
from fsttta_nav.settings import AgentSettings
from fsttta_nav.sim.mesh.rendering import render_depth, render_frame, render_panorama
from fsttta_nav.sim.mesh.site import MeshSite
from fsttta_nav.sim.pinhole import SimulatedPinhole, rays_on_the_robot, simulated_lens
from fsttta_nav.sim.shifts import PixelShift
from fsttta_nav.sim.world import Sight

_WIDTH = 320  # pixels of a pinhole camera's frame; finer than the panorama, and than the encoder
_NEAREST, _FURTHEST = 0.2, 8.0  # metres; like a stereo camera, it has no reading outside these


class MeshCamera:
    """A level 360 camera, or a pinhole one, whose depth may take the lidar's place."""

    def __init__(
        self,
        site: MeshSite,
        settings: AgentSettings,
        lit: bool = True,
        shift: PixelShift | None = None,
    ) -> None:
        self._site, self._settings, self._lit, self._shift = site, settings, lit, shift
        is_pinhole = settings.camera.projection == "pinhole"
        self._pinhole = SimulatedPinhole(settings.camera) if is_pinhole else None
        by_depth = settings.waypoints.source == "depth"
        self._has_depth = by_depth or (is_pinhole and settings.camera.depth)
        self.has_lidar = not (is_pinhole and by_depth)

    def __call__(self, pose: Pose) -> Sight:
        """Return what the robot sees at a pose."""
        camera, turn = self._settings.camera, Rotation.from_euler("z", pose.yaw).as_matrix()
        offset = (camera.x, camera.y) if self._pinhole else (0.0, 0.0)
        eye = position_of(pose.position + turn @ (*offset, self._settings.waypoints.camera_height))
        if self._pinhole is None:
            ranges = render_depth(self._site.load(), eye) if self._has_depth else None
            depth = None if ranges is None else turn_panorama(ranges, 0.0, pose.yaw)
            return Sight(self._all_round(eye, pose.yaw), depth=depth)
        lens = simulated_lens(camera, _WIDTH)
        rays = rays_on_the_robot(lens, camera) @ turn.T
        image, metres = render_frame(self._site.load(), eye, rays, self._lit)
        metres[(metres < _NEAREST) | (metres > _FURTHEST)] = np.nan
        picture = Picture(image, lens=lens)
        if (shift := self._shift) and shift.suits_any_camera:
            picture = Picture(shift.spoil(image, shift.next_frame(pose)), lens=lens)
        elif shift:
            picture = self._pinhole.picture(self._all_round(eye, pose.yaw))
        depth_picture = DepthPicture(metres, lens) if self._has_depth else None
        return Sight(pictures=(picture,), depth_picture=depth_picture)

    def _all_round(self, eye: Position, yaw: float) -> Image:
        panorama = turn_panorama(_panorama(self._site, eye, self._lit), 0.0, yaw)
        shift = self._shift
        return shift(panorama, shift.next_frame((eye, yaw))) if shift else panorama


@lru_cache(1)  # a robot that turns sees the same panorama again
def _panorama(site: MeshSite, eye: Position, lit: bool) -> Image:
    return render_panorama(site.load(), eye, lit)
