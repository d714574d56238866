"""Gains over a baseline run, paired by episode, and success along the stream."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel
from scipy import stats

from fsttta_nav.benchmarks.reporting.plots import stream_plot
from fsttta_nav.errors import InputError
from fsttta_nav.files import read_json_lines, write_atomically
from fsttta_nav.geometry import Floats

_PLOTTED_STRETCHES = 10


class EpisodeRecord(BaseModel):
    """What is used of a line of episodes.jsonl."""

    order: int
    instr_id: str
    trajectory: list[Any]
    metrics: dict[str, float]
    target: str = ""
    new_target: bool = False
    building: str = ""
    instruction: str = ""
    seconds: float = 0.0
    drift: float = 0.0


def read_run(folder: Path) -> list[EpisodeRecord]:
    """Read a run's episodes."""
    path = folder / "episodes.jsonl"
    records = read_json_lines(path, EpisodeRecord)
    if not records or not all({"sr", "spl"} <= each.metrics.keys() for each in records):
        raise InputError(f"{path} holds no scored episodes")
    return records


def paired(
    baseline: list[EpisodeRecord], run: list[EpisodeRecord]
) -> list[tuple[EpisodeRecord, EpisodeRecord]]:
    """Pair each episode with the baseline's of the same order, or else of its first."""
    known = {(each.order, each.instr_id): each for each in baseline}
    pairs = []
    for each in run:
        other = known.get((each.order, each.instr_id)) or known.get(
            (baseline[0].order, each.instr_id)
        )
        if other is None:
            raise InputError(
                f"the baseline lacks {each.instr_id!r}; use the same split, seed and limit"
            )
        pairs.append((other, each))
    return pairs


def gains(baseline: list[EpisodeRecord], run: list[EpisodeRecord]) -> dict[str, Any]:
    """Compare a run with a baseline, episode by episode."""
    pairs, orders = paired(baseline, run), sorted({each.order for each in run})
    return _summary(pairs) | {
        "changed": 100
        * float(np.mean([one.trajectory != other.trajectory for one, other in pairs])),
        "sr_gain_by_order": [
            _summary([pair for pair in pairs if pair[1].order == order])["sr"]["gain"]
            for order in orders
        ],
        "new_targets": _summary([pair for pair in pairs if pair[1].new_target]),
    }


def _summary(pairs: list[tuple[EpisodeRecord, EpisodeRecord]]) -> dict[str, Any]:
    summary: dict[str, Any] = {"episodes": len(pairs)}
    for name in ("sr", "spl") if pairs else ():
        # A target's episodes, in all orders, are one cluster: they succeed and fail together.
        clusters = defaultdict(list)
        for before, after in pairs:
            clusters[after.target or after.instr_id].append(
                100 * (after.metrics[name] - before.metrics[name])
            )
        count, gain = len(clusters), sum(map(sum, clusters.values())) / len(pairs)
        spread = np.linalg.norm([sum(each) - gain * len(each) for each in clusters.values()]) / len(
            pairs
        )
        half = (
            stats.t.ppf(0.975, count - 1) * spread * np.sqrt(count / (count - 1))
            if count > 1
            else None
        )
        summary[name] = {
            "value": 100 * float(np.mean([after.metrics[name] for _, after in pairs])),
            "gain": gain,
            "plus_or_minus": None if half is None else float(half),
        }
    return summary


def along_the_stream(run: list[EpisodeRecord], values: Sequence[float]) -> tuple[Floats, Floats]:
    """Average each record's value over the orders, in ten stretches, whose middles come first."""
    means = np.reshape(values, (len({each.order for each in run}), -1)).mean(0)
    parts = np.array_split(np.arange(len(means)), min(_PLOTTED_STRETCHES, len(means)))
    middles = np.array([each.mean() + 1 for each in parts])
    return middles, np.array([means[each].mean() for each in parts])


def plot(
    baseline: list[EpisodeRecord], runs: Mapping[str, list[EpisodeRecord]], path: Path
) -> None:
    """Draw each run's success along its stream, and the baseline's on the first run's episodes."""
    if path.suffix.lower() != ".png":
        raise InputError(f"{path} must be a .png file")
    first = next(iter(runs.values()))
    same = [before for before, _ in paired(baseline, first)]
    shown = {"baseline": (first, same)} | {name: (run, run) for name, run in runs.items()}
    curves = {
        name: along_the_stream(run, [100 * each.metrics["sr"] for each in scored])
        for name, (run, scored) in shown.items()
    }
    write_atomically(path, stream_plot(curves, "Success rate (%)"))
