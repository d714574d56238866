"""Each setting, declared once.

ROS parameters, command-line options and docs/settings.md all follow from these classes.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

from pydantic import BaseModel, Field, ValidationError, model_validator
from pydantic.fields import FieldInfo

from fsttta_nav.adaptation.settings import (
    PRESETS,
    ROBUST,
    FindSettings,
    FsttaSettings,
    SettingsModel,
)
from fsttta_nav.errors import InputError, one_line

Model = TypeVar("Model", bound=BaseModel)


class AgentSettings(SettingsModel):
    """What decides, and how it adapts."""

    policy: str = Field(
        "", description="A bundle folder or a DUET checkpoint; empty for the shipped policy."
    )
    adapt: Literal["none", "fstta", "fstta-robust"] = Field(
        "fstta-robust", description="How the policy is adapted."
    )
    preset: Literal["duet", "hm3d", "r2r-ce"] = Field(
        "duet", description="Which of the paper's settings `adapt: fstta` starts from."
    )
    normalize: Literal["none", "find", "find-selective", "auto"] = Field(
        "auto", description="How the image encoder is normalised."
    )
    use_camera: bool = Field(
        True, description="See through the camera; if false, take features from `viewpoint`."
    )
    encoder: str = Field(
        "", description="A folder that holds the bundle's image encoder; empty to load it by name."
    )
    device: Literal["auto", "cpu", "cuda"] = Field(
        "auto", description="Where to compute; auto warns if it falls back to the CPU."
    )
    threads: int = Field(0, ge=0, le=256, description="CPU threads; 0 chooses for the model.")
    max_decisions: int = Field(15, ge=1, le=99, description="Decisions in one instruction.")
    reuse_panoramas: int = Field(
        0, ge=0, le=100_000, description="Panoramas whose scores are kept, for exact repeats."
    )
    fstta: FsttaSettings = ROBUST
    find: FindSettings = FindSettings()

    @model_validator(mode="before")
    @classmethod
    def _start_from_preset(cls, values: Any) -> Any:
        """Keys under `fstta` override the settings that `adapt` and `preset` choose."""
        if not isinstance(values, dict) or not isinstance(values.get("fstta", {}), dict):
            return values
        base = ROBUST
        if values.get("adapt") == "fstta":
            base = PRESETS.get(str(values.get("preset")), PRESETS["duet"])
        elif values.get("preset", "duet") != "duet":
            raise ValueError(f"preset {values['preset']!r} needs adapt set to fstta")
        return values | {"fstta": base.model_dump() | values.get("fstta", {})}


class SupervisorSettings(SettingsModel):
    """When a move has arrived, and when to give up. Times are on the node's clock."""

    arrival_tolerance: float = Field(
        0.35, gt=0, description="Metres from a waypoint, in plan, that count as arrival."
    )
    sensor_timeout: float = Field(10.0, gt=0, description="Seconds to wait for sensor data.")
    move_timeout: float = Field(60.0, gt=0, description="Seconds to reach one waypoint.")
    instruction_timeout: float = Field(900.0, gt=0, description="Seconds for one instruction.")


class NodeSettings(AgentSettings, SupervisorSettings):
    """The navigator node's parameters."""

    autostart: bool = Field(True, description="Configure and activate at start-up.")
    dry_run: bool = Field(False, description="Publish `waypoint`, but never `goal_pose`.")
    sync_tolerance: float = Field(
        0.2, ge=0, description="Seconds by which the stamps of one decision's inputs may differ."
    )
    repeat_window: float = Field(
        3.0, ge=0, description="Seconds within which the same text on `instruction` is a repeat."
    )


class EvaluationSettings(SettingsModel):
    """Which episodes are played: the simulator bridge's parameters."""

    benchmark: Literal["reverie", "r2r", "tour"] = Field("reverie", description="What to run.")
    data: Path = Field(description="A folder in DUET's layout, or a tour's folder.")
    split: str = Field("val_unseen", pattern=r"^[\w-]+$", description="Ignored for a tour.")
    out: Path = Field(description="The folder that the results are written to.")
    orders: int = Field(1, ge=1, le=1000, description="Episode orders, each from a reset.")
    seed: int = Field(0, ge=0, description="Shuffles the episodes.")
    limit: int = Field(0, ge=0, description="Episodes to keep after shuffling; 0 for all.")
    view_features: str = Field(
        "", description="An HDF5 store of view features; empty for DUET's own file."
    )
    object_features: str = Field(
        "", description="An HDF5 store of object features; empty for DUET's own file."
    )
    episode_timeout: float = Field(
        300.0, gt=0, description="Wall-clock seconds after which the bridge fails an episode."
    )
    startup_timeout: float = Field(
        600.0, gt=0, description="Wall-clock seconds that the bridge waits for the navigator."
    )


def parse_settings(model: type[Model], values: Mapping[str, object]) -> Model:
    """Validate values whose nested keys are joined by dots, as ROS parameters are."""
    nested: dict[str, Any] = {}
    for name, value in values.items():
        *groups, key = name.split(".")
        level = nested
        for group in groups:
            level = level.setdefault(group, {})
            if not isinstance(level, dict):
                raise InputError(f"setting {name}: unknown key")
        level[key] = value
    try:
        return model.model_validate(nested)
    except ValidationError as error:
        raise InputError(f"setting {one_line(error)}") from error


def declarations(model: type[BaseModel], prefix: str = "") -> Iterator[tuple[str, FieldInfo]]:
    """Yield each setting's dotted name and its declaration."""
    for name, field in model.model_fields.items():
        if isinstance(field.default, BaseModel):
            yield from declarations(type(field.default), f"{prefix}{name}.")
        else:
            yield prefix + name, field


def constraints(field: FieldInfo) -> str:
    """Put a setting's choices or range into words."""
    if choices := [each for each in get_args(field.annotation) if isinstance(each, str)]:
        return "one of " + ", ".join(choices)
    words = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}
    return ", ".join(
        f"{word} {getattr(bound, name)}"
        for bound in field.metadata
        for name, word in words.items()
        if hasattr(bound, name)
    )
