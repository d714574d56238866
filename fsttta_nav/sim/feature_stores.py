"""Stored view and object features, in the layouts of DUET, HM3D-AutoVLN and ScaleVLN."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import torch

from fsttta_nav.errors import InputError
from fsttta_nav.geometry import Floats, yaw_from_heading
from fsttta_nav.policy.duet.inputs import VIEW_ELEVATIONS, VIEW_YAWS, VIEWS
from fsttta_nav.records import Objects, Views
from fsttta_nav.sim.store_files import FEATURES, Entry, open_store
from fsttta_nav.sim.world import Sight

_CACHED_PLACES = 2048
# The widths of the encoders that these stores are published for, and ImageNet's class logits.
_ENCODER_WIDTHS = (512, 768, 1024, 2048)
_CLASS_LOGITS = 1000
# The keys of the directions and the boxes, whether a box is two corners, and its view's size.
_OBJECT_LAYOUTS = (
    ("directions", "sizes", False, (640, 480)),  # DUET, REVERIE
    ("centers", "bboxes", False, (640, 480)),  # HM3D-AutoVLN, REVERIE
    ("directions", "bboxes", True, (600, 600)),  # DUET, SOON
    ("2d_centers", "xyxy_bboxes", True, (224, 224)),  # HM3D-AutoVLN, SOON
)


class _Store:
    def __init__(self, path: Path, width: int) -> None:
        self.path, self._width, self.file = path, width, open_store(path)
        if (key := self.file.first_key()) and (entry := self.file.get(key)):
            self.features(key, entry)  # so that the wrong store is refused before any episode

    def features(self, key: str, entry: Entry) -> torch.Tensor:
        """Return the first columns of an entry; class logits may follow them."""
        matrix = entry.get(FEATURES)
        if isinstance(matrix, np.ndarray) and not matrix.size:
            return torch.zeros(0, self._width)
        if not isinstance(matrix, np.ndarray) or matrix.ndim != 2:
            raise InputError(f"{self.path}: {key} is not a matrix")
        columns = matrix.shape[1]
        # Cutting another encoder's features down to size would run, and mean nothing.
        known = [each for each in _ENCODER_WIDTHS if columns in (each, each + _CLASS_LOGITS)]
        width = known[0] if known else min(columns, self._width)
        if width != self._width:
            raise InputError(
                f"{self.path} holds features of width {width}, but the policy needs {self._width}"
            )
        return torch.from_numpy(matrix[:, :width].astype(np.float32))


class FeatureSource:
    """Shows 36 stored views at each viewpoint, and its objects if there is a store of them."""

    def __init__(
        self, views: Path, view_width: int, objects: Path | None, object_width: int
    ) -> None:
        self._views = _Store(views, view_width)
        self._objects = _Store(objects, object_width) if objects else None
        self._sight = lru_cache(_CACHED_PLACES)(self._read)

    def look(self, building: str, place_id: str, yaw: float) -> Sight:
        """Return the stored features; they are fixed in the world, whatever `yaw` is."""
        return self._sight(f"{building}_{place_id}")

    def _read(self, key: str) -> Sight:
        if (entry := self._views.file.get(key)) is None:
            raise InputError(f"{self._views.path} has no features for {key}")
        features = self._views.features(key, entry)
        if len(features) != VIEWS:
            raise InputError(f"{self._views.path}: {key} has {len(features)} views, not {VIEWS}")
        views = Views(features, VIEW_YAWS, VIEW_ELEVATIONS)
        return Sight(views=views, objects=self._read_objects(key))

    def _read_objects(self, key: str) -> Objects | None:
        store = self._objects
        if store is None or (entry := store.file.get(key)) is None:
            return None
        if not len(features := store.features(key, entry)):
            return None
        try:
            ids, directions, sizes = _describe_objects(entry, len(features))
        except (KeyError, ValueError) as error:
            raise InputError(
                f"{store.path}: {key} needs obj_ids, directions and sizes for each of its objects"
            ) from error
        return Objects(ids, features, yaw_from_heading(directions[:, 0]), directions[:, 1], sizes)


def _describe_objects(entry: Entry, count: int) -> tuple[tuple[str, ...], Floats, Floats]:
    for directions, boxes, corners, view in _OBJECT_LAYOUTS:
        if directions in entry and boxes in entry:
            box = np.asarray(entry[boxes], np.float64).reshape(count, -1)
            sizes = box[:, 2:] - box[:, :2] if corners else box[:, -2:]
            # A detector's ids may repeat, and SOON scores only directions, so rows are numbered.
            ids = np.arange(count) if corners else np.asarray(entry["obj_ids"]).reshape(count)
            angles = np.asarray(entry[directions], np.float64).reshape(count, 2)
            return tuple(ids.astype(str).tolist()), angles, sizes.reshape(count, 2) / view
    raise KeyError("directions")
