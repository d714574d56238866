"""The `demo` command."""

import logging
from typing import Annotated

import typer

from fsttta_nav.cli import options
from fsttta_nav.cli.benchmarks import run_evaluation
from fsttta_nav.cli.over_ros import missing_ros
from fsttta_nav.errors import InputError
from fsttta_nav.settings import EvaluationSettings
from fsttta_nav.settings.runs import sort_settings

_INSTRUCTIONS = 3

_log = logging.getLogger(__name__)


def demo(
    instruction: Annotated[
        list[str] | None,
        typer.Argument(help="Where to go; without it, it looks for two rooms and a missing one."),
    ] = None,
    scene: Annotated[
        str | None, typer.Option(help="A textured .glb file, in place of a generated house.")
    ] = None,
    out: Annotated[
        str, typer.Option(help="The folder for the animation and the results.")
    ] = "runs/demo",
    seed: Annotated[int | None, typer.Option(help="Chooses the generated house.")] = None,
    start: Annotated[str | None, options.option(EvaluationSettings, "start")] = None,
    up_axis: Annotated[str | None, options.option(EvaluationSettings, "up_axis")] = None,
    policy: options.Policy = None,
    device: options.Device = None,
    record: options.Record = None,
    overrides: options.Overrides = None,
) -> None:
    """Follow instructions from pixels in a furnished house, and write an animation of it."""
    words = " ".join(instruction) if instruction else None
    if words is not None and not words.strip():
        raise InputError("the instruction is empty; say where to go")
    given = {"instruction": words, "data": scene, "out": out, "seed": seed, "start": start}
    values = options.gather(
        overrides,
        given | {"up_axis": up_axis, "policy": policy, "device": device, "record": record},
    )
    defaults = {"benchmark": "scene" if scene is not None else "houses", "split": "demo"}
    settings = sort_settings(defaults | {"limit": _INSTRUCTIONS, "narrate": True} | values)
    if missing := missing_ros():
        _log.warning("running in one process, since the two nodes need %s", missing)
    run_evaluation(*settings, ros=not missing)
