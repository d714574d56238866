"""The `look` command."""

import json
from pathlib import Path
from typing import Annotated

import typer

from fsttta_nav.cli import options
from fsttta_nav.geometry import bearing_in_words
from fsttta_nav.settings import AgentSettings, parse_settings


def look(
    image: Annotated[Path, typer.Argument(help="An equirectangular 360 photograph.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    policy: options.Policy = None,
    normalize: options.Normalize = None,
    device: options.Device = None,
    overrides: options.Overrides = None,
) -> None:
    """Show the concepts that the policy sees in each direction of one panorama."""
    given = {"policy": policy, "normalize": normalize, "device": device}
    settings = parse_settings(AgentSettings, options.gather(overrides, given))

    from fsttta_nav.navigation.devices import choose_device, warn_of_fallback
    from fsttta_nav.navigation.loading import load_perception
    from fsttta_nav.sensing.views import read_panorama

    panorama = read_panorama(image)
    perception = load_perception(settings, choose_device(settings.device))
    warn_of_fallback(settings.device)
    scores = perception.score(panorama, yaw=0.0)
    views = list(zip(scores.yaws.tolist(), perception.name_concepts(scores), strict=True))
    if as_json:
        records = [{"bearing": bearing, "concepts": concepts} for bearing, concepts in views]
        print(json.dumps({"views": records}, indent=2))
        return
    for bearing, concepts in views:
        seen = ", ".join(f"{name} {score:.2f}" for name, score in concepts.items())
        print(f"{bearing_in_words(bearing):>13}  {seen}")
    if perception.panoramas_normalized:
        print("FIND normalised this panorama.")
