"""DUET's own image encoder, so that an official checkpoint can see through a camera."""

import math
from functools import partial
from typing import Any

import torch
import transformers
from torch import Tensor

from fsttta_nav.errors import InputError
from fsttta_nav.geometry import MATTERPORT_ELEVATIONS, MATTERPORT_YAWS
from fsttta_nav.perception.cuda_graphs import Function, Replayed
from fsttta_nav.perception.panoramas import Encoded, Perception
from fsttta_nav.pretrained import load_pretrained
from fsttta_nav.sensing.views import Layout
from fsttta_nav.settings import AgentSettings

ENCODER = "google/vit-base-patch16-224"
# Matterport's 640x480 renders span 60 degrees upwards. DUET resizes them to 330x248, and keeps
# the central 224 pixels; here that crop is cut straight from the panorama.
_FOCAL_LENGTH = 240 / math.tan(math.radians(30))
LAYOUT = Layout(
    MATTERPORT_YAWS,
    MATTERPORT_ELEVATIONS,
    (_FOCAL_LENGTH * 330 / 640, _FOCAL_LENGTH * 248 / 480),
    224,
)
_BATCH = 12  # views; on a CPU, more at once only cost memory


class VitPerception(Perception):
    """The class token of ViT-B/16, after its final LayerNorm, for each of the 36 views."""

    def __init__(self, width: int, settings: AgentSettings, device: torch.device) -> None:
        if settings.normalize not in ("none", "auto"):
            raise InputError(f"{settings.normalize} needs a bundle's statistics; use none or auto")
        super().__init__(LAYOUT, device, settings.reuse_panoramas)
        name = settings.encoder or ENCODER
        # The epsilon is that of timm, with which DUET's features were made.
        options: dict[str, Any] = {"add_pooling_layer": False, "layer_norm_eps": 1e-6}
        self._model = load_pretrained(transformers.ViTModel, name, **options).to(device)
        config = self._model.config
        if (config.hidden_size, config.image_size) != (width, LAYOUT.size):
            raise InputError(
                f"the checkpoint needs features of width {width} from {LAYOUT.size} pixels, but "
                f"{name} gives {config.hidden_size} from {config.image_size}; ScaleVLN's CLIP "
                "checkpoints need stored features, and use_camera set to false"
            )
        on_gpu = device.type == "cuda"
        half = on_gpu and settings.precision != "exact"
        encode = partial(_class_tokens, self._model, half)
        self._run: Function = Replayed(encode) if half else encode

    def encode(self, views: Tensor) -> Encoded:
        """Return (views, width), which are never normalised."""
        batches = [views] if views.is_cuda else views.split(_BATCH)
        return Encoded(torch.cat([self._run(batch)[0] for batch in batches]), False)


@torch.no_grad()
def _class_tokens(model: torch.nn.Module, half: bool, views: Tensor) -> tuple[Tensor]:
    with torch.autocast(views.device.type, torch.float16, half, cache_enabled=False):
        return (model(pixel_values=2 * views - 1).last_hidden_state[:, 0].float(),)
