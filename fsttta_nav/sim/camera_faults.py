"""What poor light, motion, compression and dirt do to a 360 camera's frame.

Each fault is applied where it arises: to the light, and not to the gamma-encoded pixels.
docs/benchmarks.md lists the strengths.
"""

from collections.abc import Callable

import cv2
import numpy as np

from fsttta_nav.records import Image
from fsttta_nav.sensing.exposure import light_of, pixels_of

SIZE = (1536, 768)  # the simulated sensor's, since noise and compression depend on it
_FULL_WELL, _READ_NOISE = 5120.0, 1.5  # electrons
_MAX_GAIN = 8.0  # that the camera's own exposure control can add
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
# Powers of a cast's ratio in red, green and blue: a warm lamp, blue shade and a fluorescent tube.
_CASTS = np.array([[1.0, 0.0, -1.0], [-1.0, 0.0, 1.0], [-0.5, 0.5, -0.5]])

# By severity.
_STOPS_TOO_DARK = (5, 7, 9)
_CAST_RATIOS = (1.4, 2.0, 2.8)
_DEGREES_TURNED = (1.5, 3.0, 6.0)  # during the exposure
_JPEG_QUALITIES = (25, 12, 6)
_SCATTERED_SHARES = (0.6, 0.85, 0.97)  # of the light, at the middle of the smeared lens

# Each takes a panorama of `SIZE`, a severity from 1 to 3, a variant from 0 to 2, and a generator.
Fault = Callable[[Image, int, int, np.random.Generator], Image]


def _dim(panorama: Image, severity: int, variant: int, random: np.random.Generator) -> Image:
    """Count few photons behind a Bayer filter, which makes the noise coloured and coarse."""
    mosaic = panorama[..., 1].copy()
    mosaic[::2, ::2], mosaic[1::2, 1::2] = panorama[::2, ::2, 0], panorama[1::2, 1::2, 2]
    electrons = light_of(mosaic) * (_FULL_WELL / 2 ** _STOPS_TOO_DARK[severity - 1])
    deviation = np.sqrt(electrons + _READ_NOISE**2)  # shot noise has the count as its variance
    electrons += deviation * random.standard_normal(mosaic.shape, np.float32)
    # As in a real sensor, a black level keeps the noise below zero until the colours are made.
    black, steps = 1024, 64
    raw = (electrons * steps + black).clip(0).round().astype(np.uint16)
    counts = np.arange(2**16, dtype=np.float32) - black
    levels = pixels_of(counts * np.float32(_MAX_GAIN / steps / _FULL_WELL))
    return levels.take(np.asarray(cv2.cvtColor(raw, cv2.COLOR_BayerRGGB2RGB), np.uint16))


def _cast(panorama: Image, severity: int, variant: int, random: np.random.Generator) -> Image:
    gains = _CAST_RATIOS[severity - 1] ** _CASTS[variant]
    return pixels_of(light_of(panorama) * (gains / (gains @ _LUMINANCE)).astype(np.float32))


def _motion(panorama: Image, severity: int, variant: int, random: np.random.Generator) -> Image:
    """Turn on the spot, which slides every row of a panorama by the same number of columns."""
    columns = round(_DEGREES_TURNED[severity - 1] / 360 * SIZE[0])
    wrapped = np.pad(light_of(panorama), ((0, 0), (columns, columns), (0, 0)), "wrap")
    return pixels_of(np.asarray(cv2.blur(wrapped, (columns, 1)), np.float32)[:, columns:-columns])


def _jpeg(panorama: Image, severity: int, variant: int, random: np.random.Generator) -> Image:
    options = (cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITIES[severity - 1])
    encoded = cv2.imencode(".jpg", cv2.cvtColor(panorama, cv2.COLOR_RGB2BGR), options)[1]
    return np.array(np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))[..., ::-1], order="C")


def _smear(panorama: Image, severity: int, variant: int, random: np.random.Generator) -> Image:
    """Scatter light by some degrees on one of two fisheye lenses, most at its middle."""
    light, (width, height) = light_of(panorama), SIZE
    small = cv2.resize(light, (width // 8, height // 8), interpolation=cv2.INTER_AREA)
    tiled = cv2.GaussianBlur(np.tile(small, (1, 3, 1)), (0, 0), 2.0)  # 3.75 degrees
    scattered = cv2.resize(np.split(tiled, 3, axis=1)[1], SIZE)
    bearings = np.linspace(-np.pi, np.pi, width, dtype=np.float32) - variant * 2 * np.pi / 3
    elevations = np.linspace(-np.pi / 2, np.pi / 2, height, dtype=np.float32)
    facing = np.outer(np.cos(elevations), np.cos(bearings)).clip(0)
    share = _SCATTERED_SHARES[severity - 1] * np.sqrt(facing)[..., None]
    return pixels_of(light + share * (scattered - light))


CAMERA_FAULTS: dict[str, Fault] = {
    "dim": _dim,
    "cast": _cast,
    "motion": _motion,
    "jpeg": _jpeg,
    "smear": _smear,
}
OF_ANY_CAMERA = ("dim", "cast", "jpeg")  # these also take a picture of another size or projection
