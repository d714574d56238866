"""Choosing where to compute."""

import logging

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


def warn_of_fallback(name: str) -> None:
    """Say so if `auto` means the CPU. Call it once the inputs are known to be sound."""
    if name == "auto" and not torch.cuda.is_available():
        _log.warning("device auto falls back to the CPU: %s", _why_no_gpu())


def _why_no_gpu() -> str:
    cause = "finds no GPU" if torch.version.cuda else "was built without CUDA"
    return f"torch {torch.__version__} {cause}"
