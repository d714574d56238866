"""The benchmarks of normalisation and of speed."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from fsttta_nav.adaptation.settings import FindSettings, SettingsModel
from fsttta_nav.settings.parsing import Listed

_OUT = "The folder that results.json is written to."
_Stream = Literal["crossmix", "random", "shuffle"]


class NormalizationStudySettings(SettingsModel):
    """`bench find`."""

    images: Path = Field(description="A folder of images for each class, or ImageNet-C.")
    out: Path = Field(Path("runs/find"), description=_OUT)
    encoder: Annotated[tuple[str, ...], Listed] = Field(
        (), description="resnet-50, siglip, or the name or folder of one like them; empty for both."
    )
    stream: Annotated[tuple[_Stream, ...], Listed] = Field(
        ("crossmix", "random", "shuffle"), min_length=1, description="How corruptions are batched."
    )
    batch_size: Annotated[tuple[Annotated[int, Field(ge=1, le=1024)], ...], Listed] = Field(
        (64, 16, 4), min_length=1, description="Images in a batch; the first size gives `accuracy`."
    )
    limit: int = Field(0, ge=0, description="Images to keep after shuffling; 0 for all.")
    severity: int = Field(5, ge=1, le=5, description="The strength of every corruption.")
    clean: str = Field("", description="Clean images by class, for SigLIP on ImageNet-C.")
    seed: int = Field(0, ge=0, description="Shuffles the images and the corruptions.")
    device: Literal["auto", "cpu", "cuda"] = Field("auto", description="Where to compute.")
    precision: Literal["exact", "accurate", "fast"] = Field(
        "exact", description="The precision that SigLIP runs in."
    )
    find: FindSettings = FindSettings()


class SpeedSettings(SettingsModel):
    """`bench speed`."""

    out: Path = Field(Path("runs/speed"), description=_OUT)
    pairs: int = Field(30, ge=2, le=10_000, description="Interleaved rounds for each ratio.")
    panoramas: str = Field(
        "",
        description="A folder of real panoramas, which adds `cosines`; empty for random textures.",
    )
    instructions: int = Field(
        1000, ge=1, le=10**6, description="Instructions that the seasoned agent has followed."
    )
    places: int = Field(
        3000, ge=40, le=5000, description="Places in the large remembered building."
    )
