"""Every method on every stream, for each encoder and batch size."""

import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch

from fsttta_nav.benchmarks.reporting.results import keep_earlier, prepare_folder
from fsttta_nav.errors import InputError
from fsttta_nav.files import write_json
from fsttta_nav.navigation.devices import choose_device, describe_computer
from fsttta_nav.progress import track
from fsttta_nav.settings.studies import NormalizationStudySettings
from fsttta_nav.studies.normalization.classifiers import (
    NAMES,
    ResNet,
    Siglip,
    pixels_of,
    read_config,
)
from fsttta_nav.studies.normalization.images import ImageSet, class_files, read_crop
from fsttta_nav.studies.normalization.streams import Batch, make_stream

_CLEAN_IMAGES = 64
_WITH_STATE = ("tent", "find-selective")  # the others give a batch the same result in any stream

_log = logging.getLogger(__name__)


@dataclass
class _Trial:
    """One encoder on one set of images."""

    classifier: ResNet | Siglip
    images: ImageSet
    settings: NormalizationStudySettings
    device: torch.device
    known: dict[tuple[str, Batch], list[bool]] = field(default_factory=dict)

    def play(self, stream: str, size: int, label: str) -> dict[str, Any]:
        images, settings = self.images, self.settings
        batches = make_stream(stream, len(images.files), images.corruptions, size, settings.seed)
        # A short stream would otherwise end before S-FABN has chosen its layers.
        cold_start = max(1, min(settings.find.selection_batches, len(batches) // 4))
        find = settings.find.model_copy(update={"selection_batches": cold_start})
        variants = {name: self.classifier.variant(name, find) for name in self.classifier.methods}
        truth = {name: number for number, name in enumerate(self.classifier.classes)}
        hits: dict[str, list[bool]] = {name: [] for name in variants}
        for batch in track(batches, label):
            pixels = pixels_of([images.corrupted(*each) for each in batch], self.device)
            labels = np.array([truth[images.files[number].parent.name] for number, _ in batch])
            for name, variant in variants.items():
                if name in _WITH_STATE or (name, batch) not in self.known:
                    guesses = variant.classify(pixels).argmax(1).cpu().numpy()
                    self.known[name, batch] = (guesses == labels).tolist()
                hits[name] += self.known[name, batch]
        selective = variants["find-selective"].find
        assert selective is not None and selective.selection is not None
        chosen, source = selective.selection.selected, np.array(hits["source"], float)
        return {
            "accuracy": {name: 100 * float(np.mean(each)) for name, each in hits.items()},
            "plus_or_minus": {
                name: 196 * float(np.std(each - source)) / len(source) ** 0.5
                for name, each in hits.items()
            },
            "layers": chosen and {"grouped": sum(chosen), "all": len(chosen)},
            "cold_start": cold_start,
        }


def run(settings: NormalizationStudySettings) -> None:
    """Print each row of accuracies, and rewrite results.json after it."""
    device, out = choose_device(settings.device), prepare_folder(settings.out)
    images = ImageSet(
        settings.images.expanduser(), settings.severity, settings.limit, settings.seed
    )
    results: dict[str, Any] = {
        "format": 1,
        "accuracy": {},
        "runs": [],
        "images": len(images.files),
        "corruptions": images.corruptions,
        "settings": settings.model_dump(mode="json", exclude={"out"}),
        "computer": describe_computer(device),
    }
    # All are loaded first, so that a mistake does not wait for the first one's hour.
    classifiers = {
        name: _load(name, images, settings, device) for name in settings.encoder or NAMES
    }
    for name, classifier in classifiers.items():
        if classifier is None:
            continue
        key = next((short for short, full in NAMES.items() if full == name), name)
        trial = _Trial(classifier, images, settings, device)
        for size in dict.fromkeys(settings.batch_size):
            for stream in dict.fromkeys(settings.stream):
                label = f"{key}, {stream}, batches of {size}"
                found = trial.play(stream, size, label)
                results["accuracy"].setdefault(key, {}).setdefault(stream, found["accuracy"])
                results["runs"].append(
                    {"encoder": key, "stream": stream, "batch_size": size} | found
                )
                if len(results["runs"]) == 1:  # later writes replace this run's own
                    keep_earlier(out, ["results.json"])
                write_json(out / "results.json", results)
                figures = (f"{method} {each:.1f}" for method, each in found["accuracy"].items())
                print(f"{label}: {', '.join(figures)}", flush=True)


def _load(
    name: str, images: ImageSet, settings: NormalizationStudySettings, device: torch.device
) -> ResNet | Siglip | None:
    name = NAMES.get(name, name)
    if read_config(name).model_type == "resnet":
        return ResNet(name, images.classes, device)
    if settings.clean:
        files = class_files(Path(settings.clean).expanduser())
        clean = files[:: max(1, len(files) // _CLEAN_IMAGES)]
    elif not images.stored:
        clean = [*images.spare, *images.files]
    else:
        lack = "SigLIP's source statistics need clean images; name their folder with --clean"
        if settings.encoder:
            raise InputError(lack)
        _log.warning("SigLIP is left out. %s", lack)
        return None
    pixels = pixels_of([read_crop(path) for path in clean[:_CLEAN_IMAGES]], device)
    return Siglip(
        name, sorted({path.parent.name for path in images.files}), pixels, settings.precision
    )
