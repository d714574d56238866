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
    if not (cause := _why_no_gpu()):
        return torch.device("cuda")
    if name == "cuda":
        raise InputError(f"device is cuda, but {cause}; use cpu or auto")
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
    if name == "auto" and (cause := _why_no_gpu()):
        _log.warning("device auto falls back to the CPU: %s", cause)


def _why_no_gpu() -> str:
    """Return why torch cannot compute on a GPU, or nothing if it can."""
    build = f"torch {torch.__version__}"
    if not torch.cuda.is_available():
        return f"{build} {'finds no GPU' if torch.version.cuda else 'was built without CUDA'}"
    # torch calls a GPU available even when it has no code for it.
    capability = "sm_{}{}".format(*torch.cuda.get_device_capability())
    compiled = torch.cuda.get_arch_list()
    if capability in compiled or _computes_on_gpu():
        return ""
    return f"{build} has no code for this GPU ({capability}), only for {', '.join(compiled)}"


def _computes_on_gpu() -> bool:
    """Try it, since code for one GPU also runs on some of its successors."""
    try:
        return torch.ones(1, device="cuda").add(1).item() == 2
    except (RuntimeError, AssertionError):  # torch's start of CUDA raises either
        return False
