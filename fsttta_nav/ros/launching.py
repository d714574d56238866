"""What the launch files need to know of the settings, which they cannot import.

Run alone, this module prints launch/settings.json. Given the bridge's settings as JSON, it prints
the navigator's settings that follow from them.
"""

import json
import sys

from pydantic import BaseModel

from fsttta_nav.errors import InputError
from fsttta_nav.settings import (
    EvaluationSettings,
    NodeSettings,
    constraints,
    declarations,
    parse_settings,
)
from fsttta_nav.settings.evaluation import ReplaySettings

_MODELS: dict[str, type[BaseModel]] = {
    "navigator": NodeSettings,
    "replay": ReplaySettings,
    "sim_bridge": EvaluationSettings,
}


def describe_settings() -> dict[str, dict[str, str]]:
    """Return, for each executable, the description of each of its settings."""
    return {
        executable: {
            name: f"{field.description} {constraints(field)}".strip()
            for name, field in declarations(model)
        }
        for executable, model in _MODELS.items()
    }


def main(arguments: list[str]) -> None:
    """Print one of the two answers."""
    if not arguments:
        print(json.dumps(describe_settings(), indent=1))
        return
    try:
        print(
            json.dumps(parse_settings(EvaluationSettings, json.loads(arguments[0])).suited_agent())
        )
    except InputError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(sys.argv[1:])
