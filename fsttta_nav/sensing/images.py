"""Decoding images."""

from pathlib import Path

import cv2
import numpy as np

from fsttta_nav.errors import InputError
from fsttta_nav.files import write_atomically
from fsttta_nav.records import Image

MAX_ENCODED_BYTES = 256 * 2**20


def decode_image(content: bytes, origin: str) -> Image:
    """Decode a JPEG, a PNG or another still image. `origin` names it in an error."""
    try:
        decoded = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:
        decoded = None
    if decoded is None:
        raise InputError(f"{origin} is not a complete JPEG or PNG image")
    return np.asarray(cv2.cvtColor(decoded, cv2.COLOR_BGR2RGB), np.uint8)


def write_png(path: Path, image: Image) -> None:
    """Write an image file."""
    if path.suffix.lower() != ".png":
        raise InputError(f"{path} must be a .png file")
    write_atomically(path, cv2.imencode(".png", image[..., ::-1])[1].tobytes())


def image_files(folder: Path) -> list[Path]:
    """Return a folder's JPEG and PNG files, without hidden ones."""
    visible = (path for path in folder.iterdir() if not path.name.startswith("."))
    return sorted(path for path in visible if path.suffix.lower() in (".jpg", ".jpeg", ".png"))


def read_image(path: Path) -> Image:
    """Read an image file."""
    try:
        if path.stat().st_size > MAX_ENCODED_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_ENCODED_BYTES >> 20} MB")
        return decode_image(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
