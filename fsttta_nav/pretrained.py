"""Loading a pretrained model, from Hugging Face by name or from a folder."""

from typing import Any

import transformers
from safetensors import SafetensorError

from fsttta_nav.errors import InputError, one_line


def load_pretrained(kind: Any, name: str, **options: Any) -> Any:
    """Return a frozen float32 model of a transformers class, with none of its weights missing."""
    # Loading one tower makes transformers list every tensor of the other as unexpected.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model, report = kind.from_pretrained(
            name, use_safetensors=True, output_loading_info=True, **options
        )
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise InputError(
            f"cannot load the encoder {name}: {one_line(error):.200}; "
            "without a network, set `encoder` to a folder that holds it"
        ) from error
    if report["missing_keys"]:
        raise InputError(f"the encoder {name} lacks the tensor {min(report['missing_keys'])}")
    return model.float().eval().requires_grad_(False)
