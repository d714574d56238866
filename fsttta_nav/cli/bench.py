"""The `bench` commands."""

import os
from typing import Annotated

import typer

from fsttta_nav.cli import options
from fsttta_nav.cli.options import option
from fsttta_nav.cli.over_ros import run_beside_navigator
from fsttta_nav.files import shared_folder
from fsttta_nav.settings import NodeSettings, parse_settings
from fsttta_nav.settings.evaluation import LoadSettings
from fsttta_nav.settings.parsing import split_settings

app = typer.Typer(help="Measure the package on this computer.", rich_markup_mode=None)


@app.command()
def load(
    out: Annotated[str | None, option(LoadSettings, "out")] = None,
    minutes: Annotated[float | None, option(LoadSettings, "minutes")] = None,
    instructions: Annotated[int | None, option(LoadSettings, "instructions")] = None,
    policy: options.Policy = None,
    device: options.Device = None,
    overrides: options.Overrides = None,
) -> None:
    """Measure the node's memory and its answers to cancellation, under a 30 Hz 1920x960 stream."""
    given = {"out": out, "minutes": minutes, "instructions": instructions}
    values = options.gather(overrides, given | {"policy": policy, "device": device})
    settings, rest = split_settings(LoadSettings, values)
    # Short instructions, so that those that are left to finish do not take up the run.
    navigator = parse_settings(NodeSettings, {"max_decisions": 4} | rest).model_dump(mode="json")
    profile = shared_folder("config") / "fastdds_large_images.xml"
    os.environ.setdefault("FASTRTPS_DEFAULT_PROFILES_FILE", str(profile))
    raise typer.Exit(
        run_beside_navigator(
            navigator,
            "load_robot",
            lambda process: settings.model_copy(update={"process": process}),
        )
    )
