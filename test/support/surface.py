"""All that a program may rely on, as plain data: `python test/support/surface.py` prints it."""

import inspect
import json
import re
from dataclasses import fields, is_dataclass
from enum import Enum
from importlib import import_module
from pathlib import Path

import typer
from pydantic import BaseModel

import fsttta_nav
from fsttta_nav.cli.main import app
from fsttta_nav.settings import EvaluationSettings, NodeSettings, declarations
from fsttta_nav.settings.evaluation import LoadSettings, ReplaySettings
from fsttta_nav.settings.studies import NormalizationStudySettings, SpeedSettings
from fsttta_nav.training.config import TrainingConfig

ROOT = Path(fsttta_nav.__file__).parents[1]
SETTINGS = (
    NodeSettings,
    EvaluationSettings,
    ReplaySettings,
    LoadSettings,
    SpeedSettings,
    NormalizationStudySettings,
    TrainingConfig,
)


def arguments(function):
    """Positional arguments in order. An optional one ends in `=`."""
    return [
        each.name + ("" if each.default is each.empty else "=")
        for each in inspect.signature(function).parameters.values()
        if each.kind is not each.KEYWORD_ONLY
    ]


def python_names():
    page, found = (ROOT / "docs" / "python.md").read_text(), {}
    for module, names in re.findall(r"^\| `(fsttta_nav\S+)` \| (.*) \|$", page, re.M):
        for name in re.findall(r"`(\w+)`", names):
            found |= _members(f"{module}.{name}", getattr(import_module(module), name))
    return found


def _members(path, thing):
    if not inspect.isclass(thing):
        return {path: arguments(thing) if callable(thing) else []}
    if issubclass(thing, Enum):
        return {f"{path}.{each.name}={each.value}": [] for each in thing}
    if issubclass(thing, BaseModel):
        return {f"{path}.{name}": [] for name in thing.model_fields}
    found = {path: [] if issubclass(thing, Exception) else arguments(thing.__init__)}
    if is_dataclass(thing):
        found |= {f"{path}.{each.name}": [] for each in fields(thing)}
    for name, member in inspect.getmembers(thing):
        if not name.startswith("_") and isinstance(member, property):
            found[f"{path}.{name}"] = []
        elif not name.startswith("_") and inspect.isfunction(member):
            found[f"{path}.{name}"] = arguments(member)
    return found


def command_line(command=None, path="fsttta-nav"):
    command = command or typer.main.get_command(app)
    found = [f"{path} {flag}" for each in command.params for flag in each.opts if "-" in flag]
    for name, inner in getattr(command, "commands", {}).items():
        found += [f"{path} {name}", *command_line(inner, f"{path} {name}")]
    return found


def interfaces():
    """Each message's fields, which make its type, and its constants."""
    found = {}
    for path in sorted(
        each for kind in ("msg", "srv", "action") for each in ROOT.glob(f"{kind}/*")
    ):
        lines = [" ".join(line.partition("#")[0].split()) for line in path.read_text().splitlines()]
        found[path.name] = {
            "fields": [line for line in lines if line and "=" not in line],
            "constants": [line for line in lines if "=" in line],
        }
    return found


def settings():
    return [f"{model.__name__}.{name}" for model in SETTINGS for name, _ in declarations(model)]


def topics():
    page = (ROOT / "docs" / "interface.md").read_text()
    return re.findall(r"^\| `(\S+)` \| (?:in|out|action|service) \|", page, re.M)


def shipped_files():
    files = (each for kind in ("config", "launch", "scripts") for each in ROOT.glob(f"{kind}/**/*"))
    return sorted(
        str(each.relative_to(ROOT)) for each in files if each.is_file() and each.suffix != ".pyc"
    )


NAMES = {
    "command_line": command_line,
    "settings": settings,
    "topics": topics,
    "files": shipped_files,
}

if __name__ == "__main__":
    surface = {"python": python_names(), "interfaces": interfaces()}
    lines = (
        f" {json.dumps(part)}: {json.dumps(content)}"
        for part, content in (surface | {name: read() for name, read in NAMES.items()}).items()
    )
    print("{\n" + ",\n".join(lines) + "\n}")
