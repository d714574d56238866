"""DUET's HDF5 stores of view and object features, keyed `<building>_<viewpoint>`."""

from functools import lru_cache
from itertools import islice
from pathlib import Path

import h5py
import numpy as np
import torch

from fsttta_nav.errors import InputError, one_line
from fsttta_nav.geometry import yaw_from_heading
from fsttta_nav.policy.duet.inputs import VIEW_ELEVATIONS, VIEW_YAWS, VIEWS
from fsttta_nav.records import Objects, Views
from fsttta_nav.sim.world import Sight

VIEW_STORE = Path("R2R/features/pth_vit_base_patch16_224_imagenet.hdf5")
OBJECT_STORE = Path("REVERIE/features/obj.avg.top3.min80_vit_base_patch16_224_imagenet.hdf5")
_VIEW_SIZE = (640, 480)  # of the renders in which REVERIE's boxes were measured
_CACHED_PLACES = 2048
# The widths of the encoders that these stores are published for, and ImageNet's class logits.
_ENCODER_WIDTHS = (512, 768, 1024, 2048)
_CLASS_LOGITS = 1000


class _Store:
    def __init__(self, path: Path, width: int) -> None:
        if not path.is_file():
            raise InputError(
                f"{path} is missing; a DUET checkpoint needs its feature stores, "
                "which the settings view_features and object_features can name"
            )
        self.path, self._width = path, width
        try:
            self.file = h5py.File(path, "r")
        except OSError as error:
            raise InputError(f"{path} is not a whole HDF5 file: {one_line(error)}") from error
        for key in islice(self.file, 1):
            self.features(key)  # so that the wrong store is refused before any episode

    def features(self, key: str) -> torch.Tensor:
        """Return the first columns of an entry; class logits may follow them."""
        entry = self.file[key]
        if not isinstance(entry, h5py.Dataset) or entry.ndim != 2:
            raise InputError(f"{self.path}: {key} is not a matrix")
        columns = entry.shape[1]
        # Cutting another encoder's features down to size would run, and mean nothing.
        known = [each for each in _ENCODER_WIDTHS if columns in (each, each + _CLASS_LOGITS)]
        width = known[0] if known else min(columns, self._width)
        if width != self._width:
            raise InputError(
                f"{self.path} holds features of width {width}, but the policy needs {self._width}"
            )
        return torch.from_numpy(entry[:, :width].astype(np.float32))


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
        if key not in self._views.file:
            raise InputError(f"{self._views.path} has no features for {key}")
        features = self._views.features(key)
        if len(features) != VIEWS:
            raise InputError(f"{self._views.path}: {key} has {len(features)} views, not {VIEWS}")
        views = Views(features, VIEW_YAWS, VIEW_ELEVATIONS)
        return Sight(views=views, objects=self._read_objects(key))

    def _read_objects(self, key: str) -> Objects | None:
        store = self._objects
        if store is None or key not in store.file or not len(store.file[key]):
            return None
        features, attributes = store.features(key), store.file[key].attrs
        try:
            ids = np.asarray(attributes["obj_ids"]).astype(str).reshape(len(features))
            directions, sizes = (
                np.asarray(attributes[name], np.float64).reshape(len(features), 2)
                for name in ("directions", "sizes")
            )
        except (KeyError, ValueError) as error:
            raise InputError(
                f"{store.path}: {key} needs obj_ids, directions and sizes for each of its objects"
            ) from error
        yaws = yaw_from_heading(directions[:, 0])
        return Objects(tuple(ids.tolist()), features, yaws, directions[:, 1], sizes / _VIEW_SIZE)
