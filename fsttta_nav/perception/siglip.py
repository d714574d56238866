"""SigLIP's two towers: one for images, and one for text."""

from collections.abc import Sequence

import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional

from fsttta_nav.errors import InputError
from fsttta_nav.perception.config import PerceptionConfig
from fsttta_nav.perception.linears import HalfLinear, Int8Linear, int8_available
from fsttta_nav.perception.quick_tower import QuickTower
from fsttta_nav.perception.windows import pool_windows, window_shares
from fsttta_nav.pretrained import load_pretrained, load_tokenizer

PROMPT_TOKENS = 64  # SigLIP was trained on text padded to this length, and needs it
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
        self._shares = window_shares(config.image_size // self._model.config.patch_size).to(device)
        # It is nested before transformers 5.
        self._model = tower = getattr(self._model, "vision_model", self._model)
        blocks = tower.encoder.layers
        if self.quick:
            # Half precision is quick enough to leave the accurate setting all its tokens.
            merged = {} if on_gpu and precision == "accurate" else _MERGED[precision]
            self._model = QuickTower(tower, HalfLinear if on_gpu else Int8Linear, merged)
            blocks = self._model.blocks
        self.normalized_blocks: list[nn.Module] = list(blocks)[: config.normalized_layers]

    def __call__(self, images: Tensor) -> Tensor:
        """Turn (images, 3, size, size) in [0, 1] into unit vectors, (images, width)."""
        return self._encode(images, self._shares[:, :1])[:, 0]

    def windows(self, images: Tensor) -> Tensor:
        """Do the same for each window of each image: (images, windows, width)."""
        return self._encode(images, self._shares)

    @torch.no_grad()
    def _encode(self, images: Tensor, shares: Tensor) -> Tensor:
        pixels = (images - self._config.pixel_mean) / self._config.pixel_deviation
        if self.quick:
            pooled = self._model(pixels, shares)
        elif shares.shape[1] == 1:
            pooled = self._model(pixels).pooler_output[:, None]
        else:
            tower = self._model
            tokens = tower.post_layernorm(tower.encoder(tower.embeddings(pixels))[0])
            pooled = pool_windows(tower.head, tokens, shares.expand(len(pixels), -1, -1))
        return functional.normalize(pooled, dim=-1)


class TextEncoder:
    """The text tower. It stays on the CPU, since it runs only once for each instruction."""

    def __init__(self, config: PerceptionConfig, folder: str = "") -> None:
        self._tokenizer = load_tokenizer(folder or config.encoder)
        self._model = load_pretrained(transformers.SiglipTextModel, folder or config.encoder)

    def count_tokens(self, text: str) -> int:
        """Return a text's length, of which `PROMPT_TOKENS` are read."""
        return len(self._tokenizer(text.lower(), verbose=False).input_ids)

    @torch.no_grad()
    def __call__(self, texts: Sequence[str]) -> Tensor:
        """Return unit vectors, (texts, width)."""
        tokens = self._tokenizer(
            [text.lower() for text in texts],
            padding="max_length",
            max_length=PROMPT_TOKENS,
            truncation=True,
            return_tensors="pt",
        )
        vectors = [self._model(input_ids=each).pooler_output for each in tokens.input_ids.split(32)]
        return functional.normalize(torch.cat(vectors), dim=-1)


def embed_concepts(names: Sequence[str], config: PerceptionConfig) -> Tensor:
    """Return the unit vectors, (concepts, width), of the concepts' prompts."""
    return TextEncoder(config)([config.prompt.format(name) for name in names])
