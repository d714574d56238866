"""Shifts to test adaptation with. Each has a few fixed variants, so that features can be reused."""

import zlib
from collections.abc import Hashable

import cv2
import numpy as np
import torch

from fsttta_nav.records import Image, Views
from fsttta_nav.sim.camera_faults import CAMERA_FAULTS, OF_ANY_CAMERA, SIZE
from fsttta_nav.sim.corruptions import CORRUPTIONS
from fsttta_nav.sim.world import Sight, ViewSource

_VARIANTS, _EPISODES_A_VARIANT = 3, 10
_SIZE = (1152, 576)  # about as fine as the encoder's views, for which the corruptions are scaled
_MISSED, _MISTAKEN, _DOUBLED = 0.2, 0.15, 0.1  # shares of the concepts


class PixelShift:
    """A camera's fault or a corruption, whose variant moves on with time.

    `mixed` has another corruption in each quarter. Only a camera's faults have a `severity`.
    """

    def __init__(self, name: str, severity: int = 2) -> None:
        self._name, self._severity, self._episodes = name, severity, -1
        self._scene: Hashable = None
        self._frame = 0

    @property
    def variant(self) -> int:
        """Which variant the present episode has."""
        return max(self._episodes, 0) // _EPISODES_A_VARIANT % _VARIANTS

    @property
    def suits_any_camera(self) -> bool:
        """Whether `spoil` can take a picture that is no panorama."""
        return self._name in OF_ANY_CAMERA

    def next_episode(self) -> None:
        """Let time pass."""
        self._episodes, self._scene = self._episodes + 1, None

    def next_frame(self, scene: Hashable) -> int:
        """Count the frames taken in a row of one scene, from 0."""
        self._scene, self._frame = scene, self._frame + 1 if scene == self._scene else 0
        return self._frame

    def spoil(self, picture: Image, frame: int) -> Image:
        """Give a picture the camera's fault, at its own size."""
        # Seeded by the picture too, or every place would have the same pattern of noise.
        noise = np.random.default_rng([self.variant, zlib.crc32(picture.data), frame])
        return CAMERA_FAULTS[self._name](picture, self._severity, self.variant, noise)

    def __call__(self, panorama: Image, frame: int = 0) -> Image:
        """Corrupt a panorama. Each `frame` has noise of its own."""
        if self._name in CAMERA_FAULTS:
            sized = np.asarray(cv2.resize(panorama, SIZE, interpolation=cv2.INTER_AREA), np.uint8)
            return self.spoil(sized, frame)
        small = cv2.resize(panorama, _SIZE, interpolation=cv2.INTER_AREA)
        pixels = torch.from_numpy(small).permute(2, 0, 1)[None] / 255
        names = (
            np.roll(list(CORRUPTIONS), self.variant).tolist()
            if self._name == "mixed"
            else [self._name]
        )
        random = torch.Generator().manual_seed(self.variant + _VARIANTS * frame)
        parts = [
            CORRUPTIONS[name](part, random)
            for name, part in zip(names, pixels.chunk(len(names), 3), strict=True)
        ]
        return (255 * torch.cat(parts, 3)[0]).round().byte().permute(1, 2, 0).contiguous().numpy()


class ConceptShift:
    """Captions as another recogniser would write them, wrong in the same ways everywhere.

    Some concepts are never seen, some are taken for another, and some bring another with them.
    """

    def __init__(self, source: ViewSource, concepts: int) -> None:
        self._source, random = source, np.random.default_rng(0)
        fates, others = random.random(concepts), random.permutation(concepts)
        self._confusion = torch.diag(torch.from_numpy(fates >= _MISSED + _MISTAKEN).float())
        for concept in np.flatnonzero(
            (fates >= _MISSED) & (fates < _MISSED + _MISTAKEN + _DOUBLED)
        ):
            self._confusion[concept, others[concept]] = 1.0

    def look(self, building: str, place_id: str, yaw: float) -> Sight:
        """Return the source's views, shifted."""
        views = self._source.look(building, place_id, yaw).views
        assert views is not None
        shifted = (views.features @ self._confusion).clamp(max=1.0)
        return Sight(views=Views(shifted, views.yaws, views.elevations))
