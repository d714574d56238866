"""What decides, and how it adapts."""

from typing import Any, Literal

from pydantic import Field, model_validator

from fsttta_nav.adaptation.settings import (
    PRESETS,
    ROBUST,
    FindSettings,
    FsttaSettings,
    GuardSettings,
    SettingsModel,
)
from fsttta_nav.settings.learning import CalibrationSettings, HindsightSettings, ImaginationSettings
from fsttta_nav.settings.sensors import CameraSettings, WaypointSettings


class AgentSettings(SettingsModel):
    """What decides, and how it adapts."""

    policy: str = Field(
        "", description="A bundle folder or a DUET checkpoint; empty for the shipped policy."
    )
    adapt: Literal["none", "fstta", "fstta-robust"] = Field(
        "fstta-robust", description="How the policy is adapted."
    )
    objective: Literal["entropy", "steady-stop", "consistency", "foresight"] = Field(
        "entropy", description="What `fstta-robust` minimises."
    )
    preset: Literal["duet", "hm3d", "r2r-ce"] = Field(
        "duet", description="Which of the paper's settings FSTTA starts from."
    )
    normalize: Literal["none", "find", "find-selective", "auto"] = Field(
        "auto", description="How the image encoder is normalised; auto also calibrates."
    )
    memory: bool = Field(False, description="Remember the building, and search it in imagination.")
    feedback: bool = Field(False, description="Learn from reports of success and failure.")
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
    camera: CameraSettings = CameraSettings()
    waypoints: WaypointSettings = WaypointSettings()
    fstta: FsttaSettings = FsttaSettings.model_validate(ROBUST)
    find: FindSettings = FindSettings()
    guard: GuardSettings = GuardSettings()
    calibration: CalibrationSettings = CalibrationSettings()
    imagination: ImaginationSettings = ImaginationSettings()
    hindsight: HindsightSettings = HindsightSettings()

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
