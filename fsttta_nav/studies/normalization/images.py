"""Labelled images under corruption: made from a class-per-folder set, or read from ImageNet-C."""

import logging
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from fsttta_nav.errors import InputError
from fsttta_nav.records import Image
from fsttta_nav.sensing.images import image_files, read_image

# ImageNet-C's (Hendrycks and Dietterich, ICLR 2019), without its four for validation.
CORRUPTIONS = tuple(
    """gaussian_noise shot_noise impulse_noise defocus_blur glass_blur motion_blur zoom_blur
    snow frost fog brightness contrast elastic_transform pixelate jpeg_compression""".split()  # noqa: SIM905
)
_SIZE, _SHORT_SIDE = 224, 256
_CACHED_IMAGES = 4096  # 0.6 GB
_TAKE_A_SEED = ("impulse_noise", "glass_blur")  # the others draw from NumPy's global generator

_log = logging.getLogger(__name__)


class ImageSet:
    """`files` are in a seeded order. Any beyond the limit are `spare`."""

    def __init__(self, folder: Path, severity: int, limit: int, seed: int) -> None:
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder")
        # ImageNet-C's archives unpack to CORRUPTION/SEVERITY/CLASS, or to that inside a group.
        found = {each.name: each for pattern in ("*/*/", "*/") for each in folder.glob(pattern)}
        self._stored = {
            name: found[name] / str(severity)
            for name in CORRUPTIONS
            if name in found and any(found[name].glob("[1-5]/"))
        }
        if absent := next((each for each in self._stored.values() if not each.is_dir()), None):
            raise InputError(f"{absent} is missing; choose another severity")
        self.corruptions = tuple(self._stored) or CORRUPTIONS
        if len(self.corruptions) < len(CORRUPTIONS):
            _log.warning("%s has only %s", folder, ", ".join(self.corruptions))
        self._root, self._severity = next(iter(self._stored.values()), folder), severity
        files = class_files(self._root)
        self.classes = sorted({path.parent.name for path in files})
        files = [files[each] for each in np.random.default_rng(seed).permutation(len(files))]
        self.files, self.spare = files[: limit or None], files[limit or len(files) :]
        self.corrupted = lru_cache(_CACHED_IMAGES)(self._corrupt)

    @property
    def stored(self) -> bool:
        """Whether the images came corrupted, so that there are no clean ones."""
        return bool(self._stored)

    def _corrupt(self, number: int, corruption: str) -> Image:
        if self._stored:
            return read_crop(self._stored[corruption] / self.files[number].relative_to(self._root))
        try:
            from imagecorruptions import corrupt
        except ImportError as error:
            raise InputError(
                "corrupting images needs this package's `corruptions` extra"
            ) from error
        image, state = read_crop(self.files[number]), np.random.get_state()
        np.random.seed(number)
        seed = {"seed": number} if corruption in _TAKE_A_SEED else {}
        try:
            return corrupt(image, self._severity, corruption, **seed)
        finally:
            np.random.set_state(state)


def class_files(folder: Path) -> list[Path]:
    """Return the images in each of a folder's class folders."""
    classes = (each for each in folder.iterdir() if each.is_dir() and each.name[0] not in "._")
    files = [path for each in sorted(classes) for path in image_files(each)]
    if len({path.parent for path in files}) < 2:
        raise InputError(
            f"{folder} needs a folder of JPEG or PNG images for each of at least two classes, "
            "or ImageNet-C's CORRUPTION/SEVERITY/CLASS folders"
        )
    return files


def read_crop(path: Path) -> Image:
    """Return ImageNet's usual central crop, unless the image is one already."""
    image = read_image(path)
    if image.shape[:2] != (_SIZE, _SIZE):
        side = min(image.shape[:2]) * _SIZE / _SHORT_SIDE
        top, left = (round((each - side) / 2) for each in image.shape[:2])
        crop = image[top : top + round(side), left : left + round(side)]
        method = cv2.INTER_AREA if side > _SIZE else cv2.INTER_LINEAR
        image = np.asarray(cv2.resize(crop, (_SIZE, _SIZE), interpolation=method), np.uint8)
    return image
