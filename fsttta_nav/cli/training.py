"""The `train` and `calibrate` commands."""

import json
import logging
from pathlib import Path
from typing import Annotated

import typer

from fsttta_nav.cli import options
from fsttta_nav.settings import AgentSettings, parse_settings

_log = logging.getLogger(__name__)


def train(
    data: Annotated[Path, typer.Option(help="Annotations, graphs, captions and room labels.")],
    out: Annotated[Path, typer.Option(help="The bundle to write; a run there is resumed.")],
    seed: Annotated[int | None, typer.Option(help="Seeds the weights and the examples.")] = None,
    steps: Annotated[int | None, typer.Option(help="Optimiser steps.")] = None,
    device: options.Device = None,
    overrides: options.Overrides = None,
) -> None:
    """Train a concept policy on the REVERIE and R2R training splits."""
    from fsttta_nav.navigation.devices import choose_device, warn_of_fallback
    from fsttta_nav.training.config import TrainingConfig
    from fsttta_nav.training.trainer import Trainer

    config = parse_settings(
        TrainingConfig, options.gather(overrides, {"seed": seed, "steps": steps})
    )
    device = _checked(device)
    trainer = Trainer(data, out, config, choose_device(device))
    warn_of_fallback(device)
    trainer.train()
    _log.info("wrote the bundle %s", out)


def calibrate(
    bundle: Annotated[Path, typer.Argument(help="A bundle from `train`; it is changed in place.")],
    panoramas: Annotated[Path, typer.Option(help="A folder of clean indoor 360 photographs.")],
    photos: Annotated[Path, typer.Option(help="Clean photographs, in a folder for each room.")],
    device: options.Device = None,
    overrides: options.Overrides = None,
) -> None:
    """Fit a bundle to the image encoder: concept embeddings, FIND's statistics and its gate."""
    from fsttta_nav.navigation.devices import choose_device
    from fsttta_nav.perception.config import PerceptionConfig
    from fsttta_nav.policy.concept.bundle import Bundle
    from fsttta_nav.training.calibration import calibrate_bundle

    config = parse_settings(PerceptionConfig, options.gather(overrides, {}))
    chosen = choose_device(_checked(device))
    report = calibrate_bundle(Bundle.open(bundle), panoramas, photos, config, chosen)
    print(json.dumps(report, indent=2))


def _checked(device: str | None) -> str:
    return parse_settings(AgentSettings, {"device": device or "auto"}).device
