"""An evaluation's three output files. docs/formats.md describes them."""

import json
import os
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from zlib import crc32

from fsttta_nav.benchmarks.benchmark import Played
from fsttta_nav.benchmarks.scoring.metrics import average
from fsttta_nav.errors import InputError
from fsttta_nav.files import write_atomically, write_json
from fsttta_nav.navigation.reports import Adaptation

FORMAT = 1


@dataclass(frozen=True)
class Order:
    """One pass over the episodes, from a reset."""

    number: int
    played: list[Played]
    seconds: list[float]  # for each episode
    drifts: list[float]  # after each
    adaptation: Adaptation


def prepare_folder(out: Path) -> Path:
    """Make the output folder now, so that a long run does not fail at its end."""
    out = out.expanduser()
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the output folder {out}: {error.strerror}") from error
    if not os.access(out, os.W_OK):
        raise InputError(f"cannot write to the output folder {out}")
    return out


def summary(results: dict[str, Any], out: Path) -> str:
    """Put the contents of results.json into one line."""
    metrics = ", ".join(f"{name.upper()} {value:.1f}" for name, value in results["metrics"].items())
    updates, settings = results["updates"], results["settings"]
    return (
        f"{results['episodes']} episodes ({settings['world']}, {settings['view_source']}): "
        f"{metrics}; "
        f"{updates['fast']} fast and {updates['slow']} slow updates; results in {out}"
    )


def write_results(
    out: Path,
    orders: list[Order],
    submission: object,
    settings: dict[str, Any],
    caveats: tuple[str, ...],
) -> dict[str, Any]:
    """Write submission.json, episodes.jsonl and, last, results.json, whose contents it returns."""
    everything = [each for order in orders for each in order.played]
    counts = [asdict(order.adaptation) for order in orders]
    totals = counts[-1:] if settings["carry_over"] else counts  # which then never restart
    updates = {name: sum(each[name] for each in totals) for name in counts[0]}
    met: set[tuple[str, str]] = set()
    records: list[dict[str, Any]] = []
    for order in orders:
        met = met if settings["carry_over"] else set()
        for played, seconds, drift in zip(order.played, order.seconds, order.drifts, strict=True):
            goals = {(played.instruction.building, goal) for goal in played.goals}
            record = _episode_record(played, order.number, seconds)
            records.append(record | {"new_target": not goals & met, "drift": float(f"{drift:.4g}")})
            met |= goals
    new = [each["metrics"] for each in records if each["new_target"]]
    results = {
        "format": FORMAT,
        "episodes": len(orders[0].played),
        "metrics": average([each.metrics for each in everything]),
        "updates": updates | {"drift": updates["drift"] / len(totals)},
        "new_targets": {"episodes": len(new), "metrics": average(new)},
        "endings": dict(Counter(each.outcome.ending.value for each in everything)),
        "seconds": round(sum(sum(order.seconds) for order in orders), 1),
        "orders": [
            {"metrics": average([each.metrics for each in order.played]), "updates": count}
            for order, count in zip(orders, counts, strict=True)
        ],
        "caveats": list(caveats),
        "settings": settings,
    }
    write_json(out / "submission.json", submission, indent=None)
    lines = (json.dumps(record) + "\n" for record in records)
    write_atomically(out / "episodes.jsonl", "".join(lines).encode())
    write_json(out / "results.json", results)
    return results


def _episode_record(played: Played, order: int, seconds: float) -> dict[str, Any]:
    instruction = played.instruction
    return {
        "format": FORMAT,
        "order": order,
        "instr_id": instruction.id,
        "building": instruction.building,
        "instruction": instruction.text,
        "target": f"{crc32(repr((instruction.building, played.goals)).encode()):08x}",
        "trajectory": played.trajectory,
        "object_id": played.outcome.object_id,
        "ending": played.outcome.ending.value,
        "decisions": played.outcome.decisions,
        "metrics": played.metrics,
        "seconds": round(seconds, 4),
    }
