"""SigLIP's two towers. A robot runs only the vision tower."""

from collections.abc import Sequence

import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional

from fsttta_nav.errors import InputError
from fsttta_nav.perception.config import PerceptionConfig
from fsttta_nav.perception.linears import HalfLinear, Int8Linear, int8_available
from fsttta_nav.perception.quick_tower import QuickTower
from fsttta_nav.pretrained import load_pretrained, load_tokenizer

_PROMPT_TOKENS = 64  # SigLIP was trained on text padded to this length, and needs it
# By block, the share of its tokens that are merged. docs/speed.md says what each costs.
_MERGED = {"accurate": dict.fromkeys(range(11), 0.03), "fast": {1: 0.33, 3: 0.24, 5: 0.24, 7: 0.2}}


class ImageEncoder:
    """The vision tower. With `precision` exact, it is transformers' own, in float32."""

    def __init__(
        self,
        config: PerceptionConfig,
        device: torch.device,
        folder: str = "",
        precision: str = "exact",
    ) -> None:
        self._config, name, on_gpu = config, folder or config.encoder, device.type != "cpu"
        if precision == "auto":
            precision = "accurate" if on_gpu or int8_available() else "exact"
        self.quick = precision != "exact"
        if self.quick and not (on_gpu or int8_available()):
            raise InputError(f"precision {precision} needs an x86 CPU or a GPU; use auto or exact")
        self._model = load_pretrained(transformers.SiglipVisionModel, name).to(device)
        self.width: int = self._model.config.hidden_size
        if self._model.config.image_size != config.image_size:
            raise InputError(
                f"the encoder {name} takes images of {self._model.config.image_size} pixels, "
                f"but the bundle needs {config.image_size}, as {config.encoder} does"
            )
        tower = getattr(self._model, "vision_model", self._model)  # nested before transformers 5
        blocks = tower.encoder.layers
        if self.quick:
            # Half precision is quick enough to leave the accurate setting all its tokens.
            merged = {} if on_gpu and precision == "accurate" else _MERGED[precision]
            self._model = QuickTower(tower, HalfLinear if on_gpu else Int8Linear, merged)
            blocks = self._model.blocks
        self.normalized_blocks: list[nn.Module] = list(blocks)[: config.normalized_layers]

    @torch.no_grad()
    def __call__(self, images: Tensor) -> Tensor:
        """Turn (images, 3, size, size) in [0, 1] into unit vectors, (images, width)."""
        pixels = (images - self._config.pixel_mean) / self._config.pixel_deviation
        pooled = self._model(pixels)
        return functional.normalize(pooled if self.quick else pooled.pooler_output, dim=-1)


@torch.no_grad()
def embed_concepts(names: Sequence[str], config: PerceptionConfig) -> Tensor:
    """Return the unit vectors, (concepts, width), of the concepts' prompts."""
    model = load_pretrained(transformers.SiglipTextModel, config.encoder)
    tokenizer = load_tokenizer(config.encoder)
    prompts = [config.prompt.format(name) for name in names]
    tokens = tokenizer(
        prompts, padding="max_length", max_length=_PROMPT_TOKENS, return_tensors="pt"
    )
    vectors = [model(input_ids=batch).pooler_output for batch in tokens.input_ids.split(32)]
    return functional.normalize(torch.cat(vectors), dim=-1)
