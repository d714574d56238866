"""The settings of FSTTA and FIND. docs/adaptation.md explains the choices."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator


class SettingsModel(BaseModel):
    """Settings are immutable and finite, and an unknown key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class FsttaSteps(SettingsModel):
    """How often and how far FSTTA steps. These are the ones that a node has as parameters."""

    fast_interval: int = Field(3, ge=1, le=256, description="M: steps in a fast update.")
    slow_interval: int = Field(4, ge=1, le=256, description="N: instructions in a slow update.")
    fast_rate: float = Field(6e-4, ge=0, description="Base learning rate of the fast phase.")
    slow_rate: float = Field(1e-3, ge=0, description="Learning rate of the slow phase.")
    fast_optimizer: Literal["sgd", "adamw"] = Field("sgd", description="Takes the step of Eq. 7.")
    slow_optimizer: Literal["sgd", "adamw"] = Field("sgd", description="Takes the step of Eq. 11.")


class FsttaSettings(FsttaSteps):
    """The defaults are the paper's for DUET, with plain gradient steps as in its equations."""

    slow_phase: bool = Field(True, description="If false, the fast phase just goes on.")
    rate_threshold: float = Field(0.7, ge=0, description="Tau in Eq. 6.")
    rate_momentum: float = Field(0.95, ge=0, le=1, description="Rho in Eq. 6.")
    min_rate_factor: float = Field(0.9, ge=0, description="Lower bound a in Eq. 6.")
    max_rate_factor: float = Field(1.1, ge=0, description="Upper bound b in Eq. 6.")
    recency: float = Field(0.1, gt=0, lt=1, description="q in Eq. 8.")
    weight_decay: float = Field(0.0, ge=0, description="Decoupled decay, with adamw only.")
    eigenvalue_floor: float = Field(1e-6, gt=0, description="Least eigenvalue in Eq. 4.")
    floor_mode: Literal["relative", "absolute"] = Field(
        "relative", description="Whether the floor is a share of the covariance's trace."
    )
    initial_variance: Literal["first", "zero"] = Field(
        "first", description="The historical variance of Eq. 6 before any window."
    )
    leftover_gradients: Literal["drop", "carry", "update"] = Field(
        "drop", description="What becomes of a part-filled window when an instruction ends."
    )
    min_agreement: float = Field(
        0.0,
        ge=0,
        le=1,
        description="Reject a window if Eq. 4 keeps less than this share of its mean's length.",
    )

    @model_validator(mode="after")
    def _bounds_are_ordered(self) -> "FsttaSettings":
        if self.min_rate_factor > self.max_rate_factor:
            raise ValueError("min_rate_factor must not exceed max_rate_factor")
        return self


PRESETS = {
    "duet": FsttaSettings(),
    "hm3d": FsttaSettings(fast_rate=4e-4, slow_rate=2e-3),
    "r2r-ce": FsttaSettings(fast_interval=7, fast_rate=5e-4),
}

# What `fstta-robust` changes in a preset.
# Chosen on the held-out training buildings, where a higher fast rate cost SPL.
ROBUST = {"fast_optimizer": "adamw", "fast_rate": 1e-3, "slow_rate": 1e-2, "min_agreement": 1e-3}
# And what the ablations of the paper's Table 2 change.
NO_SLOW = {"slow_phase": False}
FAST_ALONE = NO_SLOW | {"min_rate_factor": 1.0, "max_rate_factor": 1.0}
# What every form changes for the view head, whose loss is a mean square and not an entropy.
FOR_VIEWS = {"fast_rate": 1.0, "slow_rate": 1.0, "fast_optimizer": "sgd", "slow_optimizer": "sgd"}


class FindMix(SettingsModel):
    """The one setting of FIND that a node has as a parameter."""

    alpha: float = Field(0.8, ge=0, le=1, description="Weight of the source statistics.")


class FindSettings(FindMix):
    """The settings of FIND's mixing and of its layer selection (S-FABN)."""

    selection_batches: int = Field(
        10, ge=1, description="Batches that S-FABN scores before it fixes its layers."
    )
    selection_threshold: float = Field(
        0.1, ge=0, le=1, description="Least score, rescaled to [0, 1], of a layer that is kept."
    )
    shrinkage: float = Field(4.0, ge=0, description="IABN's threshold, in standard errors.")
    unselected_layers: Literal["source", "mixed"] = Field(
        "source", description="Statistics for the other layers: the source's, or an ungrouped mix."
    )
