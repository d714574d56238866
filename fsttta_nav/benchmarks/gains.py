"""Gains over a baseline run, paired by episode, and success along the stream."""

import io
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ValidationError
from scipy import stats

from fsttta_nav.errors import InputError, one_line
from fsttta_nav.files import write_atomically

_PLOTTED_STRETCHES = 10


class EpisodeRecord(BaseModel):
    """What is used of a line of episodes.jsonl."""

    order: int
    instr_id: str
    trajectory: list[Any]
    metrics: dict[str, float]
    target: str = ""
    new_target: bool = False


def read_run(folder: Path) -> list[EpisodeRecord]:
    """Read a run's episodes."""
    path = folder / "episodes.jsonl"
    try:
        records = [
            EpisodeRecord.model_validate_json(line)
            for line in path.read_text("utf-8-sig").splitlines()
            if line.strip()
        ]
    except (ValidationError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: {one_line(error)}") from error
    if not records or not all({"sr", "spl"} <= each.metrics.keys() for each in records):
        raise InputError(f"{path} holds no scored episodes")
    return records


def gains(baseline: list[EpisodeRecord], run: list[EpisodeRecord]) -> dict[str, Any]:
    """Compare each episode with the baseline's of the same order, or else of its first."""
    known = {(each.order, each.instr_id): each for each in baseline}
    pairs = []
    for each in run:
        other = known.get((each.order, each.instr_id)) or known.get((0, each.instr_id))
        if other is None:
            raise InputError(
                f"the baseline lacks {each.instr_id!r}; use the same split, seed and limit"
            )
        pairs.append((other, each))
    orders = sorted({each.order for each in run})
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


def plot(
    baseline: list[EpisodeRecord], runs: Mapping[str, list[EpisodeRecord]], path: Path
) -> None:
    """Draw each run's success in ten stretches of its stream, averaged over its orders."""
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise InputError("a plot needs matplotlib; run `pip install matplotlib`") from error
    if path.suffix.lower() != ".png":
        raise InputError(f"{path} must be a .png file")
    figure = Figure((7, 3.4), layout="constrained")
    axes = figure.subplots()
    level = 100 * float(np.mean([each.metrics["sr"] for each in baseline]))
    axes.axhline(level, color="0.4", linestyle="--", label="baseline, whole stream")
    for name, run in runs.items():
        streams = np.reshape(
            [each.metrics["sr"] for each in run], (len({each.order for each in run}), -1)
        )
        stretches = np.array_split(
            np.arange(streams.shape[1]), min(_PLOTTED_STRETCHES, streams.shape[1])
        )
        rates = [100 * streams[:, each].mean() for each in stretches]
        axes.plot(
            [each.mean() + 1 for each in stretches],
            rates,
            marker="o",
            label=name.replace("$", r"\$"),
        )
    axes.set(xlabel="Instructions so far", ylabel="Success rate (%)", xlim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", frameon=False)
    content = io.BytesIO()
    figure.savefig(content, format="png", dpi=110)
    write_atomically(path, content.getvalue())
