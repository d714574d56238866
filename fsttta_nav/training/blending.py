"""Averaging runs that went on from the same weights (model soups: Wortsman et al., ICML 2022)."""

from collections.abc import Sequence
from pathlib import Path

import torch

from fsttta_nav.errors import InputError
from fsttta_nav.policy.concept.bundle import POLICY_FILE, Bundle
from fsttta_nav.policy.concept.policy import ConceptPolicy


def blend(folders: Sequence[Path], out: Path, stride_bonus: float) -> None:
    """Write the mean of some bundles' weights as a new bundle.

    Imitation teaches the expert's short steps, but a search with few decisions does better to cover
    ground. `stride_bonus` corrects that, and is chosen on the held-out buildings.
    """
    if (out / POLICY_FILE).exists():
        raise InputError(f"{out} already holds a policy; blend into another folder")
    first, *others = bundles = [Bundle.open(folder) for folder in folders]
    for other in others:
        origin = other.config.training.get("start_from")
        alike = all(
            getattr(other.config, name) == getattr(first.config, name)
            for name in ("network", "words", "concepts")
        )
        if not (alike and origin and origin == first.config.training.get("start_from")):
            raise InputError(
                f"{other.folder} and {first.folder} cannot be averaged; train both with the same "
                "start_from, network and word_encoder"
            )
    states = [
        ConceptPolicy.load(each, torch.device("cpu")).network.state_dict() for each in bundles
    ]
    mean = {name: torch.stack([state[name] for state in states]).mean(0) for name in states[0]}
    changes = {
        "network": first.config.network.model_copy(update={"stride_bonus": stride_bonus}),
        "training": {"mean_of": [each.config.training for each in bundles]},
        "perception": None,
    }
    Bundle(out, first.config.model_copy(update=changes)).write({POLICY_FILE: mean})
