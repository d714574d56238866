"""Views made of the concepts that public captions of the Matterport buildings name."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
from pydantic import Field

from fsttta_nav.errors import InputError
from fsttta_nav.files import read_json
from fsttta_nav.geometry import yaw_from_heading
from fsttta_nav.policy.concept.vocabulary import Vocabulary
from fsttta_nav.records import Views
from fsttta_nav.sim.world import Sight

CAPTIONS_PER_PLACE = 8
_YAWS = yaw_from_heading(np.arange(CAPTIONS_PER_PLACE) * math.tau / CAPTIONS_PER_PLACE)
_Captions = Annotated[
    list[str], Field(min_length=CAPTIONS_PER_PLACE, max_length=CAPTIONS_PER_PLACE)
]


class CaptionSource:
    """Reads `<building>.json` files, in which caption k faces Matterport heading 45k degrees."""

    def __init__(self, folder: Path, buildings: Iterable[str], vocabulary: Vocabulary) -> None:
        if not folder.is_dir():
            raise InputError(
                f"{folder} is missing; the concept policy needs the buildings' captions there"
            )
        self.files = {building: folder / f"{building}.json" for building in sorted(buildings)}
        level = np.zeros(CAPTIONS_PER_PLACE)
        self.views = {
            (building, place_id): Views(torch.from_numpy(vocabulary.presence(texts)), _YAWS, level)
            for building, path in self.files.items()
            for place_id, texts in read_json(path, dict[str, _Captions]).items()
        }

    def look(self, building: str, place_id: str, yaw: float) -> Sight:
        """Return eight level views; they are fixed in the world, whatever `yaw` is."""
        if (building, place_id) not in self.views:
            raise InputError(f"{self.files[building]} has no captions for viewpoint {place_id}")
        return Sight(views=self.views[building, place_id])
