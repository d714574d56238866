"""How a bundle turns pixels into concepts."""

import math

from pydantic import BaseModel, ConfigDict, Field


class PerceptionConfig(BaseModel):
    """The encoder, its preprocessing, the view layout and FIND's gate."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    encoder: str = "google/siglip-base-patch16-224"
    prompt: str = "an indoor photo of a {}."
    image_size: int = Field(224, ge=8, le=1024)
    pixel_mean: float = 0.5  # of pixels scaled to [0, 1]
    pixel_deviation: float = Field(0.5, gt=0)
    views: int = Field(8, ge=2, le=36)  # level, evenly spaced, and the first at world yaw 0
    field_of_view: float = Field(math.radians(75), gt=0, lt=math.pi)
    cosine_scale: float = 100.0  # a score is this times the cosine, plus the concept's offset
    concepts_per_view: int = Field(6, ge=1)
    normalized_layers: int = Field(8, ge=1)  # FIND acts on the inputs of this many first blocks
    shift_threshold: float = Field(0.0, ge=0)  # `auto` applies FIND above this shift score
