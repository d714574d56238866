"""Each setting, declared once.

ROS parameters, command-line options and docs/settings.md all follow from these classes.
"""

import math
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

TURNING_RADII = 1.5  # the robot is taken to have this much room where no sensor looks
# Simulated seconds. After a collision a simulated robot stands for longer than its navigator's
# stall_timeout, which is how the navigator learns of it.
SIMULATED_STALL_TIMEOUT, STANDING_SECONDS = 1.0, 2.0
# The navigator's parameters beside the bridge, as in config/sim.yaml.
LOCKSTEP = {
    "use_sim_time": True,
    "dry_run": True,
    "sync_tolerance": 0.0,
    "stall_timeout": SIMULATED_STALL_TIMEOUT,
}

Model = TypeVar("Model", bound=BaseModel)


class WaypointSettings(SettingsModel):
    """The robot's body and range sensor, and the waypoints proposed for it."""

    source: Literal["scan", "depth", "graph"] = Field(
        "scan", description="Where candidates come from: `scan`, `panorama/depth` or `viewpoint`."
    )
    robot_radius: float = Field(
        0.25, ge=0.05, le=2, description="Metres kept clear round the robot's centre."
    )
    count: int = Field(6, ge=1, le=24, description="Most waypoints proposed at one place.")
    distance: float = Field(2.25, ge=1, le=10, description="Metres to a waypoint in the open.")
    merge_distance: float = Field(
        1.0, ge=0, le=5, description="Metres within which a proposal is a known place."
    )
    scanner_x: float = Field(0.0, description="Metres that the scanner is ahead of the centre.")
    scanner_y: float = Field(0.0, description="Metres that the scanner is left of the centre.")
    scanner_yaw: float = Field(
        0.0, ge=-6.3, le=6.3, description="Radians that the scanner is turned to the left."
    )
    scanner_upside_down: bool = Field(False, description="The scanner is rolled by half a turn.")
    camera_height: float = Field(
        1.25, ge=0.1, le=5, description="Metres from the floor to the depth camera."
    )
    floor_tolerance: float = Field(
        0.05,
        gt=0,
        le=0.5,
        description="Metres above or below the floor that depth counts as floor.",
    )

    @model_validator(mode="after")
    def _scanner_is_on_the_robot(self) -> "WaypointSettings":
        if math.hypot(self.scanner_x, self.scanner_y) > TURNING_RADII * self.robot_radius:
            raise ValueError("the scanner lies outside the robot; raise robot_radius to cover it")
        return self


class AgentSettings(SettingsModel):
    """What decides, and how it adapts."""

    policy: str = Field(
        "", description="A bundle folder or a DUET checkpoint; empty for the shipped policy."
    )
    adapt: Literal["none", "fstta", "fstta-robust"] = Field(
        "fstta-robust", description="How the policy is adapted."
    )
    preset: Literal["duet", "hm3d", "r2r-ce"] = Field(
        "duet", description="Which of the paper's settings FSTTA starts from."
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
    waypoints: WaypointSettings = WaypointSettings()
    fstta: FsttaSettings = FsttaSettings.model_validate(ROBUST)
    find: FindSettings = FindSettings()

    @model_validator(mode="before")
    @classmethod
    def _start_from_preset(cls, values: Any) -> Any:
        """Keys under `fstta` override the settings that `adapt` and `preset` choose."""
        if not isinstance(values, dict) or not isinstance(values.get("fstta", {}), dict):
            return values
        base = PRESETS.get(str(values.get("preset")), PRESETS["duet"]).model_dump()
        if values.get("adapt") != "fstta":
            base |= ROBUST
        return values | {"fstta": base | values.get("fstta", {})}


class SupervisorSettings(SettingsModel):
    """When a move has arrived, and when to give up. Times are on the node's clock."""

    arrival_tolerance: float = Field(
        0.35, gt=0, description="Metres from a waypoint, in plan, that count as arrival."
    )
    sensor_timeout: float = Field(10.0, gt=0, description="Seconds to wait for sensor data.")
    stall_timeout: float = Field(
        15.0, gt=0, description="Seconds of standing still after which a move counts as blocked."
    )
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

    benchmark: Literal["reverie", "r2r", "r2r-ce", "tour", "houses", "scene"] = Field(
        "reverie", description="What to run."
    )
    data: Path | None = Field(
        None, description="A folder in DUET's layout, a tour's folder, or a scene's .glb file."
    )
    split: str = Field(
        "val_unseen", pattern=r"^[\w-]+$", description="Ignored for a tour and a scene."
    )
    out: Path = Field(Path("runs/sim"), description="The folder that the results are written to.")
    orders: int = Field(1, ge=1, le=1000, description="Episode orders, each from a reset.")
    seed: int = Field(0, ge=0, description="Shuffles the episodes.")
    limit: int = Field(0, ge=0, description="Episodes to keep after shuffling; 0 for all.")
    view_features: str = Field(
        "", description="An HDF5 store of view features; empty for DUET's own file."
    )
    object_features: str = Field(
        "", description="An HDF5 store of object features; empty for DUET's own file."
    )
    episodes_file: str = Field(
        "", description="An R2R-CE .json.gz file; empty for the newest version in `data`."
    )
    meshes: str = Field(
        "", description="The folder that holds R2R-CE's mp3d/; empty for `data`/scene_datasets."
    )
    up_axis: Literal["auto", "y", "z"] = Field(
        "auto", description="Of a .glb file; auto is z for R2R-CE, and else glTF's y."
    )
    instruction: str = Field(
        "", description="Your own words, for a scene or a generated house; empty for ours."
    )
    start: str = Field(
        "", description="X,Y or X,Y,Z in metres, z up, in a scene; empty for an open spot."
    )
    narrate: bool = Field(
        False, description="Describe each step and write animation.gif; needs a mesh."
    )
    episode_timeout: float = Field(
        300.0, gt=0, description="Wall-clock seconds after which the bridge fails an episode."
    )
    startup_timeout: float = Field(
        600.0, gt=0, description="Wall-clock seconds that the bridge waits for the navigator."
    )

    @property
    def data_path(self) -> Path:
        """The `data` setting, for a benchmark that cannot do without it."""
        if self.data is None:
            raise InputError(f"the benchmark {self.benchmark} needs data; say where it is")
        if not self.data.expanduser().exists():
            raise InputError(f"the data {self.data} does not exist")
        return self.data.expanduser()

    @property
    def mesh_folder(self) -> Path | None:
        """Where R2R-CE's meshes are, if the user has them."""
        if self.meshes:
            return Path(self.meshes).expanduser()
        usual = self.data_path / "scene_datasets"
        return usual if usual.is_dir() else None

    def suited_agent(self) -> dict[str, object]:
        """Return the agent's settings that follow from the benchmark."""
        if self.benchmark == "r2r-ce":
            return {"use_camera": self.mesh_folder is not None, "preset": "r2r-ce"}
        if self.benchmark in ("houses", "scene"):
            return {"use_camera": True}
        return {"use_camera": self.benchmark == "tour", "waypoints.source": "graph"}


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
