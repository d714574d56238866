"""SigLIP's two towers: one for images, and one for text."""

import logging
import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import torch
from sentencepiece import SentencePieceProcessor
from torch import Tensor, nn
from torch.nn import functional

from fsttta_nav.errors import InputError, one_line
from fsttta_nav.perception.config import PerceptionConfig
from fsttta_nav.perception.linears import (
    BfloatLinear,
    HalfLinear,
    Linear,
    amx_available,
    bfloat16_available,
    integer_linear,
)
from fsttta_nav.perception.quick_tower import QuickTextTower, QuickTower
from fsttta_nav.perception.tower_files import TowerFiles
from fsttta_nav.perception.windows import pool_windows, tile_shares, window_shares
from fsttta_nav.pretrained import GEMMA_VOCABULARY, load_pretrained, load_tokenizer, model_folder
from fsttta_nav.sensing.views import level_views, tiles_for

PROMPT_TOKENS = 64  # SigLIP was trained on text padded to this length, and needs it
# By block, the share of its tokens that are merged. Merging earlier loses finds.
# These leave 160, 128, 96 and 64 of 196, as attention prefers.
_MERGED_IN_TILES = {3: 0.185, 5: 0.2, 7: 0.25, 9: 0.335}
# SigLIP's head attends mostly to a few tokens that sum up their image, and a view that is pooled
# from tiles holds them only by chance. With this, its scores are spread as a lone view's are.
_TILE_SHARPNESS = 0.7

_log = logging.getLogger(__name__)


class ImageEncoder:
    """The vision tower. With `precision` exact, it is transformers' own, in float32.

    With `wide`, a whole panorama can be cut into `tiles`, out of which its `views` are pooled.
    """

    def __init__(
        self,
        config: PerceptionConfig,
        device: torch.device,
        folder: str = "",
        precision: str = "exact",
    ) -> None:
        self._config, name = config, folder or config.encoder
        linear = _choose_linear(precision, device)
        self.quick = linear is not None
        files = TowerFiles(name, "vision", device)
        self.width = files.shape.hidden_size
        if files.shape.image_size != config.image_size:
            raise InputError(
                f"the encoder {name} takes images of {files.shape.image_size} pixels, "
                f"but the bundle needs {config.image_size}, as {config.encoder} does"
            )
        self._side = config.image_size // files.shape.patch_size
        self._shares = window_shares(self._side).to(device)
        self.views = level_views(config.views, config.field_of_view, config.image_size)
        self.tiles = tiles_for(self.views) if precision == "wide" and _suits_tiles(config) else None
        # A GPU is quick enough to keep all the tokens.
        self._merged = {} if linear is HalfLinear else _MERGED_IN_TILES
        if linear is None:
            model = _load_with_transformers("SiglipVisionModel", name).to(device)
            self._model = getattr(model, "vision_model", model)  # nested before transformers 5
            blocks = self._model.encoder.layers
        else:
            bfloat16 = precision == "wide" and device.type == "cpu" and bfloat16_available()
            self._model = QuickTower(files, linear, bfloat16)
            blocks = self._model.blocks
        self.normalized_blocks: list[nn.Module] = list(blocks)[: config.normalized_layers]

    def __call__(self, images: Tensor) -> Tensor:
        """Turn (images, 3, size, size) in [0, 1] into unit vectors, (images, width)."""
        return self._encode(images, self._shares[:, :1])[:, 0]

    def windows(self, images: Tensor) -> Tensor:
        """Do the same for each window of each image: (images, windows, width)."""
        return self._encode(images, self._shares)

    def views_of_tiles(self, tiles: Tensor) -> Tensor:
        """Pool a panorama's views out of all its tiles: (views, width)."""
        return self._encode(tiles, self._tile_shares, across=True)[0]

    @cached_property
    def _tile_shares(self) -> Tensor:
        assert self.tiles is not None
        shares = tile_shares(self.views, self.tiles, self._side).to(self._shares.device)
        return functional.pad(shares, (1, 0), value=1.0)

    @torch.no_grad()
    def _encode(self, images: Tensor, shares: Tensor, across: bool = False) -> Tensor:
        """With `across`, every window but the first is pooled from all the images together."""
        pixels = (images - self._config.pixel_mean) / self._config.pixel_deviation
        tower, sizes = self._model, shares.expand(len(pixels), -1, -1)
        if self.quick:
            tokens, sizes = tower(pixels, sizes, self._merged if across else {})
        elif sizes.shape[2] == 1:
            return functional.normalize(tower(pixels).pooler_output[:, None], dim=-1)
        else:
            tokens = tower.post_layernorm(tower.encoder(tower.embeddings(pixels))[0])
        if across:
            tokens, sizes = tokens.flatten(0, 1)[None], sizes.flatten(0, 1)[None, :, 1:]
        pooled = pool_windows(tower.head, tokens, sizes, _TILE_SHARPNESS if across else 1.0)
        return functional.normalize(pooled, dim=-1)


def _choose_linear(precision: str, device: torch.device) -> type[Linear] | None:
    """Return what the quick tower multiplies with, or None for transformers' own tower."""
    if precision == "exact":
        return None
    if device.type != "cpu":
        return HalfLinear
    if precision == "wide" and amx_available():
        return BfloatLinear
    if linear := integer_linear():
        return linear
    remedy = "on this CPU, 8-bit integers need `pip install -r requirements/arm.txt`"
    if precision == "accurate":
        raise InputError(f"precision {precision} cannot run: {remedy}")
    _log.warning("the image encoder runs in float32, at about half its speed: %s", remedy)
    return Linear


def _suits_tiles(config: PerceptionConfig) -> bool:
    """Whether the views pair up, and a tile has about the height and the detail of one."""
    focal_ratio = config.views / math.tau * math.tan(config.field_of_view / 2)
    return config.views % 2 == 0 and config.views >= 8 and 0.85 < focal_ratio < 1.15


class TextEncoder:
    """The text tower. It stays on the CPU, since it runs only once for each instruction.

    With `precision` exact, it is transformers' own. Integers are too coarse for it.
    """

    def __init__(
        self, config: PerceptionConfig, folder: str = "", precision: str = "exact"
    ) -> None:
        name = folder or config.encoder
        self._tower: Callable[[Tensor], Tensor]
        if precision == "exact":
            model = _load_with_transformers("SiglipTextModel", name)
            self._tower = lambda ids: model(input_ids=ids).pooler_output
        else:
            self._tower = QuickTextTower(name, BfloatLinear if bfloat16_available() else Linear)
        self._split: Callable[[str], list[int]]
        if precision != "exact" and (file := model_folder(name) / GEMMA_VOCABULARY).is_file():
            try:  # the same vocabulary takes seconds to read from tokenizer.json
                pieces = SentencePieceProcessor(model_file=str(file), add_eos=True)
            except (OSError, RuntimeError) as error:
                raise InputError(f"cannot load {file}: {one_line(error):.200}") from error
            self._split, self._padding = pieces.encode, pieces.pad_id()
        else:
            tokenizer = load_tokenizer(name)
            self._split = lambda text: tokenizer(text, verbose=False).input_ids
            self._padding = tokenizer.pad_token_id

    def count_tokens(self, text: str) -> int:
        """Return a text's length, of which `PROMPT_TOKENS` are read."""
        return len(self._split(text.lower()))

    @torch.no_grad()
    def __call__(self, texts: Sequence[str]) -> Tensor:
        """Return unit vectors, (texts, width)."""
        ids = torch.full((len(texts), PROMPT_TOKENS), self._padding)
        for row, text in zip(ids, texts, strict=True):
            *words, end = self._split(text.lower())
            kept = [*words[: PROMPT_TOKENS - 1], end]
            row[: len(kept)] = torch.tensor(kept)
        return functional.normalize(torch.cat(list(map(self._tower, ids.split(32)))), dim=-1)


def _load_with_transformers(kind: str, name: str) -> Any:
    import transformers  # which takes seconds

    return load_pretrained(getattr(transformers, kind), name)


def embed_concepts(names: Sequence[str], config: PerceptionConfig) -> Tensor:
    """Return the unit vectors, (concepts, width), of the concepts' prompts."""
    return TextEncoder(config)([config.prompt.format(name) for name in names])
