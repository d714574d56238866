"""The two kinds of encoder as classifiers, under each method."""

import copy
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional

from fsttta_nav.adaptation.find import (
    Find,
    InputRecorder,
    replace_batch_norms,
    restandardize_inputs,
)
from fsttta_nav.adaptation.method import entropy
from fsttta_nav.adaptation.settings import FindSettings
from fsttta_nav.errors import InputError, one_line
from fsttta_nav.perception.config import PerceptionConfig
from fsttta_nav.perception.siglip import ImageEncoder, embed_concepts
from fsttta_nav.pretrained import load_pretrained, model_folder
from fsttta_nav.records import Image

NAMES = {"resnet-50": "microsoft/resnet-50", "siglip": PerceptionConfig().encoder}
_NORMALIZERS = ("tbn", "alpha-bn", "iabn", "find", "find-selective")
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
_TENT_RATE, _TENT_MOMENTUM = 2.5e-4 / 64, 0.9  # the rate is for each image of a batch


@dataclass(frozen=True)
class Variant:
    """A classifier under one method. It maps (images, 3, size, size) in [0, 1] to logits."""

    classify: Callable[[Tensor], Tensor]
    find: Find | None = None


def pixels_of(images: Sequence[Image], device: torch.device) -> Tensor:
    """Stack images as a `Variant` takes them."""
    return torch.from_numpy(np.stack(images)).to(device).permute(0, 3, 1, 2) / 255


def read_config(name: str) -> Any:
    """Return an encoder's configuration, if it is of a kind that the study knows."""
    folder = model_folder(name)
    try:
        config = transformers.AutoConfig.from_pretrained(folder)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load the encoder {name}: {one_line(error):.200}") from error
    if config.model_type not in ("resnet", "siglip"):
        raise InputError(f"{name} is a {config.model_type}; give a ResNet or a SigLIP")
    return config


class ResNet:
    """A BatchNorm classifier, with its logits cut down to the classes that the images have."""

    methods: tuple[str, ...] = ("source", "tent", *_NORMALIZERS)

    def __init__(self, name: str, classes: Sequence[str], device: torch.device) -> None:
        self._model = load_pretrained(transformers.ResNetForImageClassification, name).to(device)
        self._columns, self.classes = _columns(self._model.config.id2label, classes), classes
        self._mean, self._deviation = torch.tensor([_MEAN, _DEVIATION], device=device)[
            ..., None, None
        ]

    def variant(self, method: str, settings: FindSettings) -> Variant:
        """Return a copy of the source model under a method."""
        model = copy.deepcopy(self._model)

        def classify(pixels: Tensor) -> Tensor:
            return model((pixels - self._mean) / self._deviation).logits[:, self._columns]

        if method == "tent":
            return Variant(_with_tent(model, classify))
        if method == "source":
            return Variant(classify)
        return Variant(classify, replace_batch_norms(model, settings, **_options(method)))


class Siglip:
    """Zero-shot, by prompts. Its source statistics are those of some `clean` images."""

    methods: tuple[str, ...] = ("source", *_NORMALIZERS)

    def __init__(self, name: str, classes: Sequence[str], clean: Tensor, precision: str) -> None:
        size, self.classes = read_config(name).vision_config.image_size, classes
        config = PerceptionConfig(encoder=name, prompt="a photo of a {}.", image_size=size)
        self._text = embed_concepts(_in_words(classes), config).to(clean.device)
        self._load, self._size = lambda: ImageEncoder(config, clean.device, "", precision), size
        encoder = self._load()
        with InputRecorder(encoder.normalized_blocks) as recorder:
            for batch in clean.split(16):
                encoder(self._resized(batch))
        self._sources = recorder.sources()

    def variant(self, method: str, settings: FindSettings) -> Variant:
        """Return a copy of the source model under a method."""
        encoder, find = self._load(), None
        if method != "source":
            blocks = encoder.normalized_blocks
            find = restandardize_inputs(blocks, self._sources, settings, **_options(method))
        return Variant(lambda pixels: encoder(self._resized(pixels)) @ self._text.T, find)

    def _resized(self, pixels: Tensor) -> Tensor:
        return functional.interpolate(pixels, self._size, mode="bilinear", antialias=True)


def _options(method: str) -> dict[str, Any]:
    return {"selective": True} if method == "find-selective" else {"form": method}


def _with_tent(
    model: nn.Module, classify: Callable[[Tensor], Tensor]
) -> Callable[[Tensor], Tensor]:
    """Tent (Wang et al., ICLR 2021) as it was set for ImageNet: batch statistics, and SGD."""
    norms = nn.ModuleList(each for each in model.modules() if isinstance(each, nn.BatchNorm2d))
    optimizer = torch.optim.SGD(
        norms.train().requires_grad_().parameters(), momentum=_TENT_MOMENTUM
    )

    @torch.enable_grad()
    def step(pixels: Tensor) -> Tensor:
        logits = classify(pixels)
        optimizer.param_groups[0]["lr"] = _TENT_RATE * len(pixels)
        optimizer.zero_grad()
        entropy(logits, torch.ones_like(logits, dtype=torch.bool)).mean().backward()
        optimizer.step()
        return logits.detach()

    return step


def _synsets() -> dict[str, int]:
    names = Path(__file__).with_name("imagenet_synsets.txt").read_text("ascii").split()
    return {name: number for number, name in enumerate(names)}


def _spelled(name: str) -> str:
    return " ".join(re.split(r"[\s_-]+", name.strip().casefold()))


def _columns(labels: dict[int, str], classes: Sequence[str]) -> list[int]:
    """Match each folder to an output, by its ImageNet synset, its number or one of its names."""
    known: dict[str, set[int]] = {}
    for number, label in labels.items():
        for name in (str(number), label, *label.split(",")):
            known.setdefault(_spelled(name), set()).add(number)
    if len(labels) == len(synsets := _synsets()):
        known |= {name: {number} for name, number in synsets.items()}
    matches = {
        name: known.get(str(int(name)) if name.isdecimal() else _spelled(name), set())
        for name in classes
    }
    for name, numbers in matches.items():
        if len(numbers) != 1:
            raise InputError(
                f"the folder {name} matches {len(numbers)} of the ResNet's classes; name it by its "
                "synset or its number, or use --encoder siglip, which takes any names"
            )
    return [min(numbers) for numbers in matches.values()]


def _in_words(classes: Sequence[str]) -> list[str]:
    """Name each class. A synset or a number stands for one of ImageNet's."""
    numbers = _synsets() | {name: int(name) for name in classes if name.isdecimal()}
    labels = read_config(NAMES["resnet-50"]).id2label if numbers.keys() & set(classes) else {}
    return [labels.get(numbers.get(name), _spelled(name)).split(",")[0] for name in classes]
