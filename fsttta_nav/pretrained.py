"""Loading a pretrained model or tokenizer, from Hugging Face by name or from a folder.

Only files that the cache lacks are asked of the hub, and transformers is always given a folder.
Given a name, it makes requests that have no time limit, even when everything is cached.
"""

import json
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any

import huggingface_hub
import transformers
from safetensors import SafetensorError

from fsttta_nav.errors import InputError, one_line

HUB_TIMEOUT = 20.0  # seconds for the hub's first answer

_CONFIG = "config.json"
_WEIGHTS = "model.safetensors"
_SHARD_INDEX = "model.safetensors.index.json"
_TOKENIZER_CONFIG = "tokenizer_config.json"
_VOCABULARIES = (
    "tokenizer.json",
    "spiece.model",
    "sentencepiece.bpe.model",
    "vocab.txt",
    "vocab.json",
)
_TOKENIZER_EXTRAS = ("special_tokens_map.json", "added_tokens.json", "merges.txt")
_LOADING_ERRORS = (OSError, ValueError, RuntimeError, SafetensorError)


def load_pretrained(kind: Any, name: str, *, keep_dtype: bool = False, **options: Any) -> Any:
    """Return a frozen model of a transformers class, with none of its weights missing.

    It is float32, unless `keep_dtype` asks for the type in which the weights are stored.
    """
    # Loading one tower makes transformers list every tensor of the other as unexpected.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if keep_dtype:
        options["torch_dtype"] = "auto"  # the spelling that transformers 4 and 5 both take
    folder = model_folder(name)
    try:
        model, report = kind.from_pretrained(
            folder, use_safetensors=True, output_loading_info=True, **options
        )
    except _LOADING_ERRORS as error:
        raise InputError(f"cannot load the encoder {name}: {one_line(error):.200}") from error
    if report["missing_keys"]:
        raise InputError(f"the encoder {name} lacks the tensor {min(report['missing_keys'])}")
    return (model if keep_dtype else model.float()).eval().requires_grad_(False)


def load_tokenizer(name: str) -> Any:
    """Return the tokenizer of a model."""
    folder = tokenizer_folder(name)
    # Without a vocabulary, transformers 5 makes a tokenizer to which every word is unknown.
    if not any((folder / file).is_file() for file in _VOCABULARIES):
        raise InputError(
            f"cannot load the tokenizer {name}: it has no vocabulary, such as "
            f"{' or '.join(_VOCABULARIES[:2])}"
        )
    try:
        return transformers.AutoTokenizer.from_pretrained(folder)
    except Exception as error:  # the tokenizers library raises plain Exceptions
        raise InputError(f"cannot load the tokenizer {name}: {one_line(error):.200}") from error


def model_folder(name: str) -> Path:
    """Return the folder with a model's configuration and weights, downloading what is missing."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    source = _HubModel(name, "encoder")
    config = source.require(_CONFIG)
    if source.cached(_WEIGHTS) or (not source.cached(_SHARD_INDEX) and source.get(_WEIGHTS)):
        return config.parent
    index = source.get(_SHARD_INDEX)
    if index is None:
        raise InputError(f"cannot load the encoder {name}: it has no {_WEIGHTS}")
    for shard in sorted(set(json.loads(index.read_bytes())["weight_map"].values())):
        source.require(shard)
    return config.parent


def tokenizer_folder(name: str) -> Path:
    """Return the folder with a model's tokenizer, downloading what is missing."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    source = _HubModel(name, "tokenizer")
    config = source.require(_CONFIG)
    if not (source.cached(_TOKENIZER_CONFIG) and any(map(source.cached, _VOCABULARIES))):
        # The configuration comes last, so that an interrupted download does not look whole.
        for file in (*_VOCABULARIES, *_TOKENIZER_EXTRAS, _TOKENIZER_CONFIG):
            source.get(file)
    return config.parent


class _HubModel:
    """The files of one model: from the cache if they are there, and otherwise from the hub."""

    def __init__(self, name: str, role: str) -> None:
        self._name = name
        self._role = role
        self._hub_answers = False

    def cached(self, file: str) -> Path | None:
        with suppress(ValueError):  # no name of a model, as `get` will say
            path = huggingface_hub.try_to_load_from_cache(self._name, file)
            if isinstance(path, str):
                return Path(path)
        return None

    def get(self, file: str) -> Path | None:
        """Return a file, or None if the model has no such file."""
        if path := self.cached(file):
            return path
        # A newer revision would put the file in another folder than those already cached.
        config = self.cached(_CONFIG)
        revision = config.parent.name if config else None
        try:
            if not self._hub_answers:  # a download would try a silent hub for seven minutes
                address = huggingface_hub.hf_hub_url(self._name, _CONFIG)
                huggingface_hub.get_hf_file_metadata(address, timeout=HUB_TIMEOUT)
                self._hub_answers = True
            return Path(huggingface_hub.hf_hub_download(self._name, file, revision=revision))
        except Exception as error:  # each version of the hub's client has its own HTTP library
            if self._hub_answers and _is_not_found(error):
                return None
            raise InputError(
                f"cannot load the {self._role} {self._name}: it is no folder, and its {file} is "
                f"neither cached nor to be had from Hugging Face ({one_line(error):.200}); "
                "without a network, set `encoder` and `language_model` to the folders that "
                "`fsttta-nav models get` makes"
            ) from error

    def require(self, file: str) -> Path:
        if path := self.get(file):
            return path
        raise InputError(f"cannot load the {self._role} {self._name}: it has no {file}")


def _is_not_found(error: Exception) -> bool:
    """Whether the answer was 404. A mirror's plain 404 comes wrapped as a connection error."""
    responses = (getattr(link, "response", None) for link in (error, error.__cause__))
    return any(getattr(one, "status_code", None) == HTTPStatus.NOT_FOUND for one in responses)
