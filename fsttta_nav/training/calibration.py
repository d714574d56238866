"""Fitting a bundle to the image encoder on clean images, and checking FIND on corrupted ones."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from fsttta_nav.adaptation.find import EPSILON, InputRecorder, restandardize_inputs
from fsttta_nav.adaptation.statistics import Statistics, shift_score
from fsttta_nav.errors import InputError
from fsttta_nav.perception.calibration import Calibration
from fsttta_nav.perception.config import PerceptionConfig
from fsttta_nav.perception.siglip import ImageEncoder, embed_concepts
from fsttta_nav.policy.concept.bundle import PERCEPTION_FILE, Bundle
from fsttta_nav.progress import track
from fsttta_nav.sensing.images import image_files, read_image
from fsttta_nav.sensing.views import ViewCutter, level_views, read_panorama
from fsttta_nav.sim.corruptions import CORRUPTIONS

_MAX_PANORAMAS = 200
_PHOTOS_PER_FOLDER = 48  # so that photographs do not outweigh the panoramas' views
_GATE_MARGIN = 1.2  # over the highest shift score of a clean batch
# The share of a concept's mean cosine that is removed. Some prompts suit any room, but removing
# the whole mean would also remove what is truly common indoors.
_CENTRING = 0.5


@dataclass(frozen=True)
class FindCheck:
    """FIND under one condition. `kept` is the share of the clean views' concepts still seen."""

    gate_open: float
    kept_without_find: float
    kept_with_find: float
    kept_with_gate: float


@dataclass(frozen=True, eq=False)
class Source:
    """What the encoder makes of clean images."""

    embeddings: Tensor  # (images, width)
    means: Tensor  # (layers, width), as are the variances: FIND's source statistics
    variances: Tensor
    shift_threshold: float


def read_batches(
    panoramas: Path, photos: Path | None, config: PerceptionConfig, device: torch.device
) -> list[Tensor]:
    """Return batches like a panorama's: its views, or as many photographs from one folder."""
    cut = ViewCutter(level_views(config.views, config.field_of_view, config.image_size), device)
    files = image_files(panoramas)
    if not 1 < len(files) <= _MAX_PANORAMAS:
        raise InputError(f"{panoramas} holds {len(files)} images; give 2 to {_MAX_PANORAMAS}")
    batches = [cut(read_panorama(path)) for path in files]
    if photos is None:
        return batches
    for folder in (photos, *sorted(path for path in photos.iterdir() if path.is_dir())):
        images = [_square(path, config) for path in image_files(folder)[:_PHOTOS_PER_FOLDER]]
        for start in range(0, len(images) - config.views + 1, config.views):
            batches.append(torch.cat(images[start : start + config.views]).to(device))
    if len(batches) == len(files):
        raise InputError(f"{photos} has no folder with at least {config.views} images")
    return batches


def measure_source(batches: list[Tensor], config: PerceptionConfig) -> Source:
    """Run the encoder on clean batches."""
    encoder = ImageEncoder(config, batches[0].device)
    with InputRecorder(encoder.normalized_blocks) as recorder:
        embeddings = torch.cat([encoder(batch) for batch in track(batches, "calibrate")])
    sources, first = recorder.sources(), recorder.samples()[0]
    shifts = [
        shift_score(Statistics(*batch).pooled(), sources[0], EPSILON)
        for batch in zip(
            first.mean.split(config.views), first.variance.split(config.views), strict=True
        )
    ]
    return Source(
        embeddings,
        torch.stack([source.mean for source in sources]),
        torch.stack([source.variance for source in sources]),
        round(_GATE_MARGIN * max(map(float, shifts)), 4),
    )


def calibrate(bundle: Bundle, batches: list[Tensor], config: PerceptionConfig) -> Bundle:
    """Add concept embeddings, FIND's source statistics and its gate to a bundle."""
    device, source = batches[0].device, measure_source(batches, config)
    text = embed_concepts(list(bundle.config.concepts), config).to(device)
    priors = torch.tensor(bundle.config.concept_frequencies, device=device).log()
    offsets = priors - _CENTRING * config.cosine_scale * (source.embeddings @ text.T).mean(0)
    config = config.model_copy(update={"shift_threshold": source.shift_threshold})
    calibrated = Bundle(bundle.folder, bundle.config.model_copy(update={"perception": config}))
    calibration = Calibration(text, offsets, source.means, source.variances)
    calibrated.write({PERCEPTION_FILE: vars(calibration)})
    return calibrated


def check_find(bundle: Bundle, batches: list[Tensor]) -> dict[str, FindCheck]:
    """Measure, on clean and corrupted batches, what FIND and its gate do to the concepts seen."""
    config, device = bundle.config.perception, batches[0].device
    assert config is not None
    calibration = Calibration.from_tensors(bundle.read_tensors(PERCEPTION_FILE), device)
    plain, normalized = ImageEncoder(config, device), ImageEncoder(config, device)
    restandardize_inputs(normalized.normalized_blocks, calibration.sources())

    def concepts(encoder: ImageEncoder, images: Tensor) -> Tensor:
        scores = calibration.scores(encoder(images), config.cosine_scale)
        return scores.topk(config.concepts_per_view).indices

    rows: dict[str, list[list[float]]] = {name: [] for name in ("clean", *CORRUPTIONS)}
    random = torch.Generator().manual_seed(0)
    for batch in track(batches, "check FIND"):
        truth = None
        for name, found in rows.items():
            images = CORRUPTIONS[name](batch, random) if name in CORRUPTIONS else batch
            with InputRecorder(plain.normalized_blocks[:1]) as recorder:
                seen = [concepts(plain, images), concepts(normalized, images)]
            truth = seen[0] if truth is None else truth
            kept = [
                float((each[..., None] == truth[:, None]).any(-1).float().mean()) for each in seen
            ]
            shift = shift_score(recorder.sources()[0], calibration.sources()[0], EPSILON)
            opened = bool(shift > config.shift_threshold)
            found.append([opened, *kept, kept[opened]])
    return {name: FindCheck(*torch.tensor(found).mean(0).tolist()) for name, found in rows.items()}


def _square(path: Path, config: PerceptionConfig) -> Tensor:
    pixels = torch.from_numpy(read_image(path)).permute(2, 0, 1)[None] / 255
    size = (config.image_size, config.image_size)
    return functional.interpolate(pixels, size, mode="bilinear", antialias=True)
