"""Loading the policy and the perception that the settings name."""

import ctypes
import gc
from pathlib import Path
from typing import TYPE_CHECKING

import torch

from fsttta_nav.errors import InputError
from fsttta_nav.perception.calibration import Calibration
from fsttta_nav.perception.panoramas import Perception
from fsttta_nav.policy.concept.bundle import FIRST_BUNDLE, PERCEPTION_FILE, SHIPPED_BUNDLE, Bundle
from fsttta_nav.policy.concept.policy import ConceptPolicy
from fsttta_nav.policy.duet.policy import DuetPolicy
from fsttta_nav.policy.interface import Policy
from fsttta_nav.policy.weights import check_tensors
from fsttta_nav.settings import AgentSettings

if TYPE_CHECKING:
    from fsttta_nav.perception.concepts import ConceptPerception


def policy_path(name: str | Path) -> Path:
    """Return where a policy is; an empty name means the shipped one."""
    path = Path(name).expanduser() if name else SHIPPED_BUNDLE
    if str(name) == FIRST_BUNDLE.name and not path.exists():
        return FIRST_BUNDLE
    if not path.exists():
        raise InputError(f"the policy {path} does not exist; give a bundle or a DUET checkpoint")
    if path.suffix in (".safetensors", ".json"):
        raise InputError(f"{path} is part of a bundle; give the bundle's folder as the policy")
    return path


def load_policy(name: str | Path = "", device: torch.device | str = "cpu") -> Policy:
    """Load a bundle (a folder) or an official checkpoint (a file)."""
    path = policy_path(name)
    if path.is_dir():
        return ConceptPolicy.load(Bundle.open(path), torch.device(device))
    return DuetPolicy.load(path, torch.device(device))


def load_camera(policy: Policy, settings: AgentSettings, device: torch.device) -> Perception:
    """Load what turns panoramas into this policy's views."""
    if isinstance(policy, DuetPolicy):
        from fsttta_nav.perception.vit import VitPerception

        return VitPerception(policy.description.view_width, settings, device)
    return load_perception(settings, device)


def load_perception(settings: AgentSettings, device: torch.device) -> "ConceptPerception":
    """Load the image encoder that the policy's bundle names."""
    path = policy_path(settings.policy)
    if not path.is_dir():
        raise InputError(f"the DUET checkpoint {path} sees no concepts; give a bundle")
    bundle = Bundle.open(path)
    config = bundle.config.perception
    if config is None:
        raise InputError(f"{path} cannot see pixels yet; run `fsttta-nav calibrate` on it")
    # transformers takes seconds to import, which a run without pixels is spared.
    from fsttta_nav.perception.concepts import ConceptPerception
    from fsttta_nav.perception.siglip import ImageEncoder

    encoder = ImageEncoder(config, device, settings.encoder, settings.precision)
    tensors = bundle.read_tensors(PERCEPTION_FILE)
    layers = len(encoder.normalized_blocks)
    shapes = Calibration.shapes(len(bundle.config.concepts), layers, encoder.width)
    check_tensors(tensors, shapes, path / PERCEPTION_FILE)
    calibration = Calibration.from_tensors(tensors, device)
    concepts, frequencies = list(bundle.config.concepts), bundle.config.concept_frequencies
    return ConceptPerception(encoder, config, calibration, concepts, frequencies, settings)


def release_memory() -> None:
    """Hand back to the system what a dropped agent held; glibc would keep it."""
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
