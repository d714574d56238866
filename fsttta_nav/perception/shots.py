"""Perception for a search: from views to vectors that any text can be matched against."""

import hashlib
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import cv2
import numpy as np
import torch
from numpy.typing import NDArray

from fsttta_nav.perception.calibration import Calibration
from fsttta_nav.perception.concepts import attach_find
from fsttta_nav.perception.config import PerceptionConfig
from fsttta_nav.perception.matching import COSINE_SCALE, Encoding, Query, as_bytes, centred
from fsttta_nav.perception.siglip import ImageEncoder
from fsttta_nav.records import Image, Shot
from fsttta_nav.sensing.cuts import SPOTS, Cut
from fsttta_nav.settings import AgentSettings

_JPEG_QUALITY = 88
_CLOSE_METRES = 1.6  # across a close view, at the range of what it is aimed at
_CLOSE_SHARES = (0.375, 0.75)  # the least and the most of a shot's side that this may be
_CLOSE_STEPS = 16  # along a shot's side, to which a close view is rounded so that it can be reused
_KEPT_CLOSE_VIEWS = 64
_CLEAR_LEAD = 2.0  # logits


class ShotEncoder:
    """`calibration` has the text embeddings of the everyday things, which `names` names."""

    def __init__(
        self,
        encoder: ImageEncoder,
        config: PerceptionConfig,
        calibration: Calibration,
        names: Sequence[str],
        settings: AgentSettings,
    ) -> None:
        self.encoder, self._size = encoder, config.image_size
        self.everyday, self._names = calibration.text_embeddings, list(names)
        self._find = attach_find(encoder, config, calibration, settings)
        self._known: OrderedDict[bytes, tuple[list[Encoding], bool]] = OrderedDict()
        self._capacity = _KEPT_CLOSE_VIEWS + min(settings.reuse_panoramas, 2000)
        self.panoramas = self.panoramas_normalized = 0  # a forward camera's frame counts as one

    def shots(self, cuts: Sequence[Cut], time: float, visit: int) -> tuple[Shot, ...]:
        """Encode the views of one frame."""
        encodings, is_normalized = self._encode([cut.picture for cut in cuts])
        self.panoramas += 1
        self.panoramas_normalized += is_normalized
        return tuple(
            Shot(
                cut.eye,
                cut.yaw,
                cut.half_field,
                cut.offsets.astype(np.float16),
                cut.is_located,
                encoding.vectors,
                encoding.background,
                _jpeg(cut.picture),
                time,
                visit,
            )
            for cut, encoding in zip(cuts, encodings, strict=True)
        )

    def encode_alone(self, picture: Image) -> Encoding:
        """Encode a close view."""
        return self._encode([picture])[0][0]

    def better_name(self, picture: Image, query: Query) -> str:
        """Name the everyday thing that a close view fits clearly better than a query, if any."""
        vector = self.encode_alone(picture).vectors[0].astype(np.float32)
        vector *= COSINE_SCALE / np.linalg.norm(vector)
        scores = centred(self.everyday, self.everyday) @ vector
        return (
            self._names[scores.argmax()]
            if scores.max() > query.embedding @ vector + _CLEAR_LEAD
            else ""
        )

    def state_dict(self) -> dict[str, Any]:
        """Return the counts, and S-FABN's scores."""
        selection = self._find and self._find.selection
        counts = self.panoramas, self.panoramas_normalized
        return {"counts": counts, "selection": selection.state_dict() if selection else None}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Restore what `state_dict` returned."""
        self.panoramas, self.panoramas_normalized = state["counts"]
        if self._find and self._find.selection and state["selection"]:
            self._find.selection.load_state_dict(state["selection"])
            self._known.clear()  # they were encoded with another choice of layers

    def _encode(self, pictures: Sequence[Image]) -> tuple[list[Encoding], bool]:
        size, find = (self._size, self._size), self._find
        pixels = np.stack(
            [cv2.resize(each, size, None, 0, 0, _method(each, size)) for each in pictures]
        )
        key = hashlib.sha256(pixels.data).digest()
        known = self._known.pop(key, None)
        if known is None or (find and not find.settled):
            images = torch.from_numpy(pixels).to(self.everyday.device).permute(0, 3, 1, 2) / 255
            is_alone = len(pictures) == 1  # FIND needs a batch
            with find.suspended() if find and is_alone else nullcontext():
                units = self.encoder.windows(images)
            backgrounds = (COSINE_SCALE * units @ self.everyday.T).logsumexp(2).cpu().numpy()
            encodings = list(map(Encoding, as_bytes(units.cpu().numpy()), backgrounds))
            known = encodings, bool(find and not is_alone and find.active)
        self._known[key] = known
        if len(self._known) > self._capacity:
            self._known.popitem(last=False)
        return known


def close_view(shot: Shot, spot: int) -> Image:
    """Cut out the part of a shot's picture that lies round one of its spots."""
    picture = picture_of(shot)
    span = 2 * float(np.linalg.norm(shot.offsets[spot].astype(float))) * np.tan(shot.half_field)
    side = 2 * round(_CLOSE_STEPS / 2 * float(np.clip(_CLOSE_METRES / span, *_CLOSE_SHARES)))
    centre = (np.array(divmod(spot, SPOTS)) + 0.5) / SPOTS * _CLOSE_STEPS
    corner = (2 * np.rint(centre / 2 - side / 4)).clip(0, _CLOSE_STEPS - side).astype(int)
    (top, left), (bottom, right) = np.array([corner, corner + side]) * len(picture) // _CLOSE_STEPS
    return np.ascontiguousarray(picture[top:bottom, left:right])


def picture_of(shot: Shot) -> Image:
    """Return a shot's whole picture, which it must have."""
    decoded = cv2.imdecode(np.frombuffer(shot.jpeg, np.uint8), cv2.IMREAD_COLOR_RGB)
    return np.asarray(decoded, np.uint8)


def _jpeg(picture: Image) -> bytes:
    options = cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY
    return cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), options)[1].tobytes()


def _method(picture: NDArray[np.uint8], size: tuple[int, int]) -> int:
    return cv2.INTER_AREA if len(picture) > size[0] else cv2.INTER_CUBIC
