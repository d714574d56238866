"""An agent's learned state as a file. docs/formats.md describes it."""

import io
import pickle
import zipfile
from pathlib import Path

import torch

from fsttta_nav.errors import InputError, one_line
from fsttta_nav.files import write_atomically
from fsttta_nav.navigation.agent import Agent

MAX_STATE_BYTES = 4 * 2**30


def state_bytes(agent: Agent, map_frame: str | None = None) -> bytes:
    """Serialise all that is learned; with `map_frame`, of the places only those in that frame."""
    content = io.BytesIO()
    torch.save(agent.state_dict(None if map_frame is None else [map_frame]), content)
    return content.getvalue()


def restore(agent: Agent, content: bytes, origin: str) -> None:
    """Undo `state_bytes`. If it fails, the agent is as it was."""
    try:
        if zipfile.ZipFile(io.BytesIO(content)).testzip():  # torch does not check its checksums
            raise ValueError("a checksum is wrong")
        state = torch.load(io.BytesIO(content), map_location="cpu", weights_only=True)
    except (
        zipfile.BadZipFile,
        RuntimeError,
        EOFError,
        ValueError,
        pickle.UnpicklingError,
    ) as error:
        raise InputError(
            f"{origin} is damaged, or is not learned state; move it away to start afresh"
        ) from error
    try:
        agent.load_state_dict(state if isinstance(state, dict) else {})
    except InputError as error:
        raise InputError(
            f"{origin}: {one_line(error)}; use those settings, or another file"
        ) from error


def save_state(agent: Agent, path: Path, map_frame: str = "map") -> None:
    """Write the state atomically. Places in other frames, such as odometry's, are left out."""
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, state_bytes(agent, map_frame))


def load_state(agent: Agent, path: Path) -> None:
    """Read what `save_state` wrote."""
    if path.stat().st_size > MAX_STATE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_STATE_BYTES >> 30} GB")
    restore(agent, path.read_bytes(), str(path))
