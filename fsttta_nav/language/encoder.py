"""The pretrained multilingual encoder: its files, its word pieces and its layers.

Its files are read directly, since transformers' tokenizer and word table would take 650 MB.
"""

import hashlib
import re
from dataclasses import dataclass

import torch
from safetensors import SafetensorError, safe_open
from sentencepiece import SentencePieceProcessor
from torch import Tensor, nn

from fsttta_nav.errors import InputError, one_line
from fsttta_nav.language.words import UNSPACED
from fsttta_nav.pretrained import model_folder, tokenizer_folder

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WIDTH = 384
LAYER_COUNT = 12
MAX_PIECES = 160

_WEIGHTS, _VOCABULARY = "model.safetensors", "sentencepiece.bpe.model"
_START, _END, _UNKNOWN = 0, 2, 3
_SPACED_LETTER = re.compile(rf"(?![{UNSPACED}])[\w\u0900-\u0963]")
_BERT_NAMES = {
    "self_attn.out_proj": "attention.output.dense",
    "norm1": "attention.output.LayerNorm",
    "linear1": "intermediate.dense",
    "linear2": "output.dense",
    "norm2": "output.LayerNorm",
}


@dataclass(frozen=True)
class Pieces:
    """A text as the encoder reads it."""

    ids: list[int]
    word_of: list[int]  # for each piece, the index of its word, or -1
    words: list[tuple[int, int]]  # each word's start and end in the text
    is_whole: bool


class Encoder:
    """The encoder's vocabulary and weights. The word table stays on disk, mapped into memory."""

    def __init__(self, source: str = "") -> None:
        source = source or ENCODER
        weights, vocabulary = (
            model_folder(source) / _WEIGHTS,
            tokenizer_folder(source) / _VOCABULARY,
        )
        try:
            self._splitter = SentencePieceProcessor(model_file=str(vocabulary))
            self._weights = safe_open(weights, "pt")
            self._table = self._weights.get_slice("embeddings.word_embeddings.weight")
            self._positions = (
                self._tensor("embeddings.position_embeddings.weight")[:MAX_PIECES]
                + self._tensor("embeddings.token_type_embeddings.weight")[0]
            )
            self._norm = [self._tensor(f"embeddings.LayerNorm.{end}") for end in ("weight", "bias")]
        except (OSError, ValueError, RuntimeError, SafetensorError) as error:
            raise InputError(
                f"cannot load the language encoder {source}: {one_line(error):.200}; "
                f"the folder must hold {_WEIGHTS} and {_VOCABULARY} of {ENCODER}"
            ) from error

    @property
    def fingerprint(self) -> str:
        """Tell this encoder from others of its shape."""
        return hashlib.sha256(self._positions.numpy().tobytes()).hexdigest()[:16]

    def piece(self, index: int) -> str:
        """Return an entry of the vocabulary, in which common ones come first."""
        return self._splitter.id_to_piece(index).replace("\u2581", " ")

    def split(self, text: str) -> Pieces:
        """Split a text into pieces and words. Case is dropped, as transcripts have none."""
        lower = "".join(letter.lower()[0] for letter in text)  # keeps every letter's position
        encoded = self._splitter.encode(lower, return_type="offset_mapping")
        ids, word_of = [_START], [-1]
        words: list[tuple[int, int]] = []
        for index, (start, end) in zip(
            encoded["ids"][: MAX_PIECES - 2], encoded["offsets"], strict=False
        ):
            # The model's table has one more special entry at its head than the vocabulary has.
            ids.append(index + 1 if index else _UNKNOWN)
            start = end - len(lower[start:end].lstrip())
            if start == end:
                word_of.append(-1)
                continue
            joined = words and words[-1][1] == start
            if joined and all(map(_SPACED_LETTER.match, lower[start - 1 : start + 1])):
                words[-1] = (words[-1][0], end)
            else:
                words.append((start, end))
            word_of.append(len(words) - 1)
        return Pieces([*ids, _END], [*word_of, -1], words, len(encoded["ids"]) <= MAX_PIECES - 2)

    def embed(self, ids: Tensor) -> Tensor:
        """Turn (texts, pieces) ids into the first layer's (texts, pieces, WIDTH) input."""
        distinct, places = ids.unique(return_inverse=True)
        rows = torch.cat([self._table[index : index + 1] for index in distinct.tolist()])
        summed = rows[places] + self._positions[: ids.shape[1]]
        weight, bias = self._norm
        return nn.functional.layer_norm(summed, (WIDTH,), weight, bias, eps=1e-12)

    def layer(self, index: int) -> nn.TransformerEncoderLayer:
        """Make one of the pretrained layers."""
        layer = nn.TransformerEncoderLayer(
            WIDTH, 12, 4 * WIDTH, 0.0, "gelu", 1e-12, batch_first=True, device="meta"
        )
        prefix, tensors = f"encoder.layer.{index}", {}
        for end in ("weight", "bias"):
            parts = (f"{prefix}.attention.self.{part}.{end}" for part in ("query", "key", "value"))
            tensors[f"self_attn.in_proj_{end}"] = torch.cat([self._tensor(name) for name in parts])
            for ours, theirs in _BERT_NAMES.items():
                tensors[f"{ours}.{end}"] = self._tensor(f"{prefix}.{theirs}.{end}")
        layer.load_state_dict(tensors, assign=True)
        return layer

    def _tensor(self, name: str) -> Tensor:
        return self._weights.get_tensor(name)
