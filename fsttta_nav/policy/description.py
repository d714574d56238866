"""What a simulator needs to know of a policy in order to feed it."""

from typing import Literal

from pydantic import BaseModel, ConfigDict


class PolicyDescription(BaseModel):
    """A policy's identity and inputs."""

    model_config = ConfigDict(frozen=True)

    kind: Literal["concept", "duet", "match"]
    sha256: str  # of the weights file
    view_width: int
    object_width: int = 0  # 0 if the policy takes no objects
    concepts: dict[str, list[str]] = {}  # a concept policy's vocabulary, in feature order
