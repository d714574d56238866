"""SigLIP's two towers. A robot runs only the vision tower."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.nn import functional
from transformers.models.siglip.modeling_siglip import SiglipEncoderLayer

from fsttta_nav.errors import InputError, one_line
from fsttta_nav.perception.config import PerceptionConfig

_PROMPT_TOKENS = 64  # SigLIP was trained on text padded to this length, and needs it


class ImageEncoder:
    """The vision tower, from Hugging Face by name or from a folder."""

    def __init__(self, config: PerceptionConfig, device: torch.device, folder: str = "") -> None:
        self._config = config
        name = folder or config.encoder
        self._model = _load(transformers.SiglipVisionModel, name).to(device)
        self.width: int = self._model.config.hidden_size
        if self._model.config.image_size != config.image_size:
            raise InputError(
                f"the encoder {name} takes images of {self._model.config.image_size} pixels, "
                f"but the bundle needs {config.image_size}, as {config.encoder} does"
            )
        blocks = [each for each in self._model.modules() if isinstance(each, SiglipEncoderLayer)]
        self.normalized_blocks: list[nn.Module] = blocks[: config.normalized_layers]

    @torch.no_grad()
    def __call__(self, images: Tensor) -> Tensor:
        """Turn (images, 3, size, size) in [0, 1] into unit vectors, (images, width)."""
        pixels = (images - self._config.pixel_mean) / self._config.pixel_deviation
        return functional.normalize(self._model(pixel_values=pixels).pooler_output, dim=-1)


@torch.no_grad()
def embed_concepts(names: Sequence[str], config: PerceptionConfig) -> Tensor:
    """Return the unit vectors, (concepts, width), of the concepts' prompts."""
    model = _load(transformers.SiglipTextModel, config.encoder)
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(config.encoder)
    except ImportError as error:
        raise InputError("SigLIP's tokenizer needs the package's `calibrate` extra") from error
    prompts = [config.prompt.format(name) for name in names]
    tokens = tokenizer(
        prompts, padding="max_length", max_length=_PROMPT_TOKENS, return_tensors="pt"
    )
    vectors = [model(input_ids=batch).pooler_output for batch in tokens.input_ids.split(32)]
    return functional.normalize(torch.cat(vectors), dim=-1)


def _load(tower: Any, name: str) -> Any:
    # Loading one tower makes transformers list every tensor of the other as unexpected.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model, report = tower.from_pretrained(name, use_safetensors=True, output_loading_info=True)
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise InputError(
            f"cannot load the encoder {name}: {one_line(error):.200}; "
            "without a network, set `encoder` to a folder that holds it"
        ) from error
    if report["missing_keys"]:
        raise InputError(f"the encoder {name} lacks the tensor {min(report['missing_keys'])}")
    return model.float().eval().requires_grad_(False)
