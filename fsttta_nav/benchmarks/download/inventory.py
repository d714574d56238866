"""What a data folder holds, what can be run on it, and where to get the rest."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fsttta_nav.benchmarks.datasets import stores
from fsttta_nav.benchmarks.download.fetching import changed_files
from fsttta_nav.benchmarks.download.sources import BOXES, SOURCES

_GET = "`fsttta-nav data get`"
_DUET = "github.com/cshizhe/VLN-DUET"
_HM3D = "github.com/cshizhe/HM3DAutoVLN"
_SCALEVLN = "github.com/wz0919/ScaleVLN"
_MATTERPORT = "niessner.github.io/Matterport, on signing its terms"
_BUILDINGS = 90


@dataclass(frozen=True)
class _Part:
    patterns: tuple[str, ...]
    origin: str
    whole: int = 1  # files


_PARTS = {
    "graphs": _Part(("R2R/connectivity*/*_connectivity.json",), _GET, _BUILDINGS),
    "captions": _Part(("captions/*.json",), _GET, _BUILDINGS),
    "R2R": _Part(("R2R/annotations/R2R_*.json",), _GET),
    "REVERIE": _Part(("REVERIE/annotations/REVERIE_*.json",), _GET),
    "REVERIE's boxes": _Part((BOXES,), _GET),
    "R2R-CE": _Part(("R2R_VLNCE_v1-[23]/*/*.json.gz",), _GET),
    "Habitat's graphs": _Part(("habitat_graphs/*.json",), _GET, _BUILDINGS),
    "room types": _Part(("rooms/house_pano_info.json",), _GET),
    "SOON": _Part(("SOON/annotations/bert_enc/*.jsonl", "SOON/annotations/*.json"), _DUET),
    "checkpoints": _Part(("*/trained_models/*",), f"{_DUET}, {_HM3D} or {_SCALEVLN}"),
    "view features": _Part(
        (stores.VIEW_STORE, *stores.HM3D_VIEW_STORES, *stores.SCALEVLN_VIEW_STORES.values()),
        "the same project as the checkpoint",
    ),
    **{
        f"{name.upper()}'s objects": _Part(
            (path, stores.HM3D_OBJECT_STORES[name]), f"{_DUET} or {_HM3D}"
        )
        for name, path in stores.OBJECT_STORES.items()
    },
    "meshes": _Part(("scene_datasets/mp3d/*/*.glb",), _MATTERPORT),
    "skyboxes": _Part(("Matterport3D/v1_unzip_scans/*/matterport_skybox_images",), _MATTERPORT),
}
_WITH_A_CHECKPOINT = ("graphs", "checkpoints", "view features")
_USES = {
    "eval --benchmark reverie": ("graphs", "captions", "REVERIE", "REVERIE's boxes"),
    "eval --benchmark r2r": ("graphs", "captions", "R2R"),
    "eval --benchmark soon": ("graphs", "captions", "SOON"),
    "eval --benchmark r2r-ce, in corridors": ("graphs", "captions", "R2R-CE", "Habitat's graphs"),
    "eval --benchmark r2r-ce, in meshes": ("R2R-CE", "meshes"),
    "eval --benchmark reverie --policy FILE": (
        *_WITH_A_CHECKPOINT,
        "REVERIE",
        "REVERIE's boxes",
        "REVERIE's objects",
    ),
    "eval --benchmark r2r --policy FILE": (*_WITH_A_CHECKPOINT, "R2R"),
    "eval --benchmark soon --policy FILE": (*_WITH_A_CHECKPOINT, "SOON", "SOON's objects"),
    "eval --set skyboxes=DIR/Matterport3D/v1_unzip_scans": ("graphs", "skyboxes"),
    "train": ("graphs", "captions", "R2R", "REVERIE", "REVERIE's boxes", "room types"),
}


def describe(data: Path) -> Iterator[str]:
    """Yield the lines of `data check`. Files are counted, and compared with any receipts."""
    counts = {
        name: len(
            {path.name for each in part.patterns for path in data.glob(each) if path.stat().st_size}
        )
        for name, part in _PARTS.items()
    }
    yield "What is there:"
    for name, part in _PARTS.items():
        found = f"{counts[name]} of {part.whole}" if counts[name] else "missing"
        whole = counts[name] >= part.whole
        yield f"  {name:<18} " + (
            f"{counts[name]} found" if whole else f"{found}; from {part.origin}"
        )
    yield "What can be run:"
    for use, needs in _USES.items():
        lacking = ", ".join(each for each in needs if not counts[each])
        partly = any(counts[each] < _PARTS[each].whole for each in needs)
        verdict = f"needs {lacking}" if lacking else "in some buildings" if partly else "yes"
        yield f"  {use:<52} {verdict}"
    for source in SOURCES:
        for name in changed_files(source, data) or ():
            yield f"{name} is not as it was fetched; if it is damaged, remove it and run {_GET}"
