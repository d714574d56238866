"""Options that several commands share. Their help comes from the settings' declarations."""

from collections.abc import Mapping
from typing import Annotated, Any

import typer
from pydantic import BaseModel

from fsttta_nav.errors import InputError
from fsttta_nav.settings import AgentSettings, EvaluationSettings, constraints


def option(model: type[BaseModel], name: str) -> Any:
    """Make the option for a setting."""
    field = model.model_fields[name]
    notes = [constraints(field)]
    notes += [] if field.default in ("", None) else [f"default {field.default}"]
    detail = "; ".join(filter(None, notes))
    text = f"{field.description} ({detail})" if detail else field.description
    return typer.Option(help=text, show_default=False)


Benchmark = Annotated[str, option(EvaluationSettings, "benchmark")]
Data = Annotated[str | None, option(EvaluationSettings, "data")]
Split = Annotated[str | None, option(EvaluationSettings, "split")]
Policy = Annotated[str | None, option(AgentSettings, "policy")]
Normalize = Annotated[str | None, option(AgentSettings, "normalize")]
Device = Annotated[str | None, option(AgentSettings, "device")]
Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Any other setting; may be repeated."),
]


def gather(overrides: list[str] | None, options: Mapping[str, object]) -> dict[str, object]:
    """Join the options that were given with the `--set` pairs."""
    values = {name: value for name, value in options.items() if value is not None}
    for pair in overrides or []:
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, not {pair!r}")
        if name in values:
            raise InputError(f"the setting {name} is given twice")
        values[name] = value
    return values
