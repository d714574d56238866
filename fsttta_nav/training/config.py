"""The recipe of a training run."""

from pydantic import BaseModel, ConfigDict, Field

from fsttta_nav.policy.concept.network import NetworkShape


class TrainingConfig(BaseModel):
    """The defaults are those of the shipped policy's first stage."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    seed: int = Field(0, ge=0, lt=2**32, description="Seeds the weights and the examples.")
    steps: int = Field(4000, ge=1, description="Optimiser steps.")
    batch_size: int = Field(32, ge=1, le=1024, description="Episodes in a step.")
    learning_rate: float = Field(2e-3, gt=0, description="Peak of a warm-up and linear decay.")
    weight_decay: float = Field(0.1, ge=0, description="AdamW's, on the matrices.")
    network: NetworkShape = NetworkShape()
    concept_dropout: float = Field(0.25, ge=0, lt=1, description="Chance of missing a concept.")
    false_concepts: float = Field(1.0, ge=0, description="Mean number invented in a view.")
    word_dropout: float = Field(0.1, ge=0, lt=1, description="Chance of not knowing a word.")
    r2r_share: float = Field(0.4, ge=0, le=0.5, description="Share of steps on R2R.")
    command_share: float = Field(
        0.25, ge=0, le=1, description="Share of the other episodes that are generated commands."
    )
    scan_share: float = Field(
        0.3, ge=0, le=1, description="Share of episodes whose candidates look like a scan's."
    )
    search_margin: float = Field(
        1.5, ge=0, description="Logits by which a search for a goal is taught to put off stopping."
    )
    efficiency_weight: float = Field(
        0.0,
        ge=0,
        description="If above 0, a search learns when to stop, for SR plus this times SPL.",
    )
    progress_bonus: float = Field(
        0.0, ge=0, description="Logits for each metre by which a search's move nears its goal."
    )
    noise_spread: float = Field(
        0.0, ge=0, le=1, description="Share by which an episode's concept noise varies either way."
    )
    start_from: str = Field("", description="A bundle whose weights to go on from.")
    word_encoder: str = Field(
        "", description="A sentence encoder, by name, that gives meaning to 10,000 more words."
    )
    rollout_decisions: int = Field(11, ge=1, description="Longest rollout of the policy's own.")
    checkpoint_interval: int = Field(100, ge=1, description="Steps between checkpoints.")
    validation_interval: int = Field(1000, ge=1, description="Steps between held-out scores.")
    validation_episodes: int = Field(400, ge=1, description="For each benchmark.")
    threads: int = Field(1, ge=1, le=256, description="CPU threads.")
