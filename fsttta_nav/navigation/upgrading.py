"""Carrying what a robot knows of its buildings over to another policy."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fsttta_nav.errors import InputError
from fsttta_nav.files import write_atomically
from fsttta_nav.navigation.agent import Agent
from fsttta_nav.navigation.state_file import lock_state, read_state, state_bytes
from fsttta_nav.settings import NodeSettings, parse_settings


@dataclass(frozen=True)
class Upgraded:
    """What was carried over, and where the file as it was has gone."""

    places: int
    reports: int
    original: Path


def upgrade_state(path: Path, values: dict[str, object]) -> Upgraded:
    """Rewrite a state file for the policy of the settings `values`, keeping the old file beside it.

    Places, names, passages and reports stay. Adapted weights start afresh.
    """
    with lock_state(path):
        content, old = read_state(path)
        if "agent" not in old:
            raise InputError(f"{path} is not learned state")
        learned_with = {name: each for name, each in old["agent"].items() if name != "policy"}
        learned_with |= {"memory": True, "feedback": bool(old.get("feedback"))}
        agent = Agent(parse_settings(NodeSettings, learned_with | values))
        new = agent.state_dict()
        if new["agent"] == old["agent"]:
            raise InputError(f"{path} already belongs to that policy")
        carried = old.keys() - {"format", "agent", "perception", "method", "guard", "feedback"}
        new |= {name: old[name] for name in carried - {"rollbacks"}}
        width = agent.description.policy.view_width
        places = sum(_fit_views(saved, width) for saved in new["memory"].values())
        reports = old["feedback"]["reports"] if old.get("feedback") and new["feedback"] else []
        if reports:
            new["feedback"]["reports"] = reports
        agent.load_state_dict(new)
        original = path.with_name(f"{path.name}.{old['agent']['policy'][:8]}")
        if original.exists() and original.read_bytes() != content:
            raise InputError(f"{original} is in the way of the old state's copy; move it away")
        write_atomically(original, content)
        write_atomically(path, state_bytes(agent))
    return Upgraded(places, len(reports), original)


def _fit_views(saved: dict[str, Any] | None, width: int) -> int:
    """Blank a building's views if they score other concepts than the policy's. Count its places."""
    if not saved:
        return 0
    visits = saved["visits"]
    if visits["places"] and visits["features"].shape[1] != width:
        visits["features"] = visits["features"].new_zeros(len(visits["features"]), width)
    return len(visits["places"]) + _fit_views(saved.get("earlier"), width)
