"""The `eval` and `score` commands."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from fsttta_nav.cli import options
from fsttta_nav.cli.options import gather, option
from fsttta_nav.cli.over_ros import evaluate_over_ros
from fsttta_nav.errors import InputError
from fsttta_nav.settings import AgentSettings, EvaluationSettings, parse_settings

_REUSED_PANORAMAS = 10_000  # about 6 kB each


def evaluate(
    benchmark: options.Benchmark,
    data: options.Data,
    out: Annotated[
        str | None,
        typer.Option(help="The folder that the results are written to. (default runs/BENCHMARK)"),
    ] = None,
    split: options.Split = None,
    policy: options.Policy = None,
    adapt: Annotated[str | None, option(AgentSettings, "adapt")] = None,
    preset: Annotated[str | None, option(AgentSettings, "preset")] = None,
    normalize: options.Normalize = None,
    frozen: Annotated[bool, typer.Option("--frozen", help="Adapt and normalise nothing.")] = False,
    orders: Annotated[int | None, option(EvaluationSettings, "orders")] = None,
    seed: Annotated[int | None, option(EvaluationSettings, "seed")] = None,
    limit: Annotated[int | None, option(EvaluationSettings, "limit")] = None,
    device: options.Device = None,
    ros: Annotated[bool, typer.Option("--ros", help="Run through the two ROS nodes.")] = False,
    overrides: options.Overrides = None,
) -> None:
    """Play a benchmark's episodes, and write results.json, episodes.jsonl and submission.json."""
    given = {"benchmark": benchmark, "data": data, "split": split, "out": out, "orders": orders}
    given |= {"seed": seed, "limit": limit, "policy": policy, "adapt": adapt, "preset": preset}
    values = gather(overrides, given | {"normalize": normalize, "device": device})
    if frozen:
        for name in ("adapt", "normalize"):
            if values.setdefault(name, "none") != "none":
                raise InputError(f"--frozen contradicts --{name} {values[name]}; drop one of them")
    chosen = {name: values.pop(name) for name in EvaluationSettings.model_fields if name in values}
    evaluation = parse_settings(EvaluationSettings, {"out": f"runs/{benchmark}"} | chosen)
    simulated = {"use_camera": benchmark == "tour", "reuse_panoramas": _REUSED_PANORAMAS}
    agent = parse_settings(AgentSettings, simulated | values)

    from fsttta_nav.benchmarks.datasets import read_dataset

    # Also with --ros, so that a mistake in the data is reported before any node starts.
    dataset = read_dataset(evaluation.benchmark, evaluation.data, evaluation.split)
    if ros:
        raise typer.Exit(evaluate_over_ros(agent, evaluation))

    from fsttta_nav.benchmarks import players, results, runner
    from fsttta_nav.navigation.agent import Agent

    outcome = runner.evaluate(dataset, players.DirectPlayer(Agent(agent)), evaluation)
    print(results.summary(outcome, evaluation.out), file=sys.stderr)


def score(
    file: Annotated[Path, typer.Argument(help="A submission in the leaderboard's format.")],
    benchmark: options.Benchmark,
    data: options.Data,
    split: options.Split = None,
    partial: Annotated[
        bool, typer.Option("--partial", help="Allow a file that lacks some instructions.")
    ] = False,
) -> None:
    """Print a submission's metrics as JSON."""
    from fsttta_nav.benchmarks.datasets import read_dataset
    from fsttta_nav.benchmarks.submissions import score_submission

    dataset = read_dataset(benchmark, Path(data), split or "val_unseen")
    print(json.dumps(score_submission(dataset, file, partial), indent=2))
