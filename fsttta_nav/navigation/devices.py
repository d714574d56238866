"""Choosing where to compute."""

import logging
import platform

import torch

from fsttta_nav.errors import InputError

_log = logging.getLogger(__name__)


def choose_device(name: str) -> torch.device:
    """Resolve `auto`, `cpu` or `cuda`."""
    if name == "cpu":
        return torch.device("cpu")
    if torch.cuda.is_available():
        return torch.device("cuda")
    if name == "cuda":
        raise InputError(f"device is cuda, but {_why_no_gpu()}; use cpu or auto")
    return torch.device("cpu")


def describe_computer(device: torch.device) -> dict[str, object]:
    """Say what a figure was measured on."""
    cpu = f"{platform.machine()}, {torch.backends.cpu.get_cpu_capability()}"
    return {
        "device": torch.cuda.get_device_name(device) if device.type == "cuda" else cpu,
        "threads": torch.get_num_threads(),
        "torch": str(torch.__version__),
    }


def warn_of_fallback(name: str) -> None:
    """Say so if `auto` means the CPU. Call it once the inputs are known to be sound."""
    if name == "auto" and not torch.cuda.is_available():
        _log.warning("device auto falls back to the CPU: %s", _why_no_gpu())


def _why_no_gpu() -> str:
    cause = "finds no GPU" if torch.version.cuda else "was built without CUDA"
    return f"torch {torch.__version__} {cause}"
