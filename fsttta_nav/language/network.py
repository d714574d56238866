"""The network that reads a text: the encoder with its upper layers tuned, and four outputs."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import safetensors.torch
import torch
from pydantic import BaseModel, Field
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from fsttta_nav.errors import InputError, one_line
from fsttta_nav.files import read_json, write_atomically, write_json
from fsttta_nav.language.encoder import LAYER_COUNT, WIDTH, Encoder, Pieces
from fsttta_nav.language.labels import KINDS, ORDERS, TAG_COUNT

SHIPPED_WEIGHTS = Path(__file__).parents[1] / "bundles" / "language"
_CONFIG, _WEIGHTS = "config.json", "changes.safetensors"
_WORD_WIDTH = 256
_STEPS_EACH_WAY = 31  # a matrix's change is rounded to so many steps each side of zero


class NetworkConfig(BaseModel):
    """What a folder of weights says of itself."""

    format: Literal[1] = 1
    encoder_fingerprint: str
    tuned_layers: int = Field(ge=1, le=LAYER_COUNT)
    training: dict[str, int] = {}


@dataclass(frozen=True)
class Logits:
    """The network's outputs for some texts, padded to the longest."""

    kinds: Tensor  # (texts, KINDS)
    tags: Tensor  # (texts, words, TAG_COUNT)
    orders: Tensor  # (texts, words, ORDERS)
    left_out: Tensor  # (texts, words, 2)


class Network(nn.Module):
    """Classifies a text, and tags its words."""

    def __init__(self, encoder: Encoder, tuned_layers: int) -> None:
        super().__init__()
        self.encoder = encoder
        layers = [encoder.layer(index) for index in range(LAYER_COUNT)]
        self.fixed = nn.ModuleList(layers[:-tuned_layers]).requires_grad_(False)
        # Copies, since every layer made from one encoder shares its mapped file.
        self.tuned = nn.ModuleList(map(copy.deepcopy, layers[-tuned_layers:]))
        self.word_input = nn.Sequential(
            nn.Linear(2 * WIDTH, _WORD_WIDTH), nn.GELU(), nn.LayerNorm(_WORD_WIDTH)
        )
        # The encoder was made to sum sentences up, and keeps little of the order of their words.
        self.context = nn.GRU(_WORD_WIDTH, _WORD_WIDTH // 2, batch_first=True, bidirectional=True)
        self.word_head = nn.Linear(2 * _WORD_WIDTH, TAG_COUNT + len(ORDERS) + 2)
        self.kind_head = nn.Linear(WIDTH + _WORD_WIDTH, len(KINDS))

    def forward(self, texts: Sequence[Pieces]) -> Logits:
        """Read some texts."""
        ids = pad_sequence([torch.tensor(text.ids) for text in texts], True, -1)
        word_of = pad_sequence([torch.tensor(text.word_of) for text in texts], True, -1)
        padding = ids < 0
        hidden = self.encoder.embed(ids.clamp(min=0))
        for layer in self.fixed:
            hidden = layer(hidden, src_key_padding_mask=padding)
        lower = hidden  # here the pieces still differ more than they do at the top
        for layer in self.tuned:
            hidden = layer(hidden, src_key_padding_mask=padding)
        both = torch.cat([lower, hidden], -1)
        counts = [len(text.words) for text in texts]
        members = word_of[:, None] == torch.arange(max(counts))[:, None]
        words = self.word_input(_mean(members, both)).float()
        with torch.autocast("cpu", enabled=False):
            packed, ends = self.context(pack_padded_sequence(words, counts, True, False))
            by_word = self.word_head(torch.cat([words, pad_packed_sequence(packed, True)[0]], -1))
            whole = _mean(~padding[:, None], hidden.float())[:, 0]
            kinds = self.kind_head(torch.cat([whole, *ends], -1))
        return Logits(kinds, *by_word.split([TAG_COUNT, len(ORDERS), 2], -1))

    def save(self, folder: Path, training: dict[str, int]) -> None:
        """Write the heads, and how the tuned layers differ from the pretrained ones."""
        pretrained, tensors = Network(self.encoder, len(self.tuned)).state_dict(), {}
        for name, value in self._learned().items():
            if name.startswith("tuned") and value.ndim == 2:
                change = value - pretrained[name]
                step = change.abs().amax(1, keepdim=True).clamp(min=1e-12) / _STEPS_EACH_WAY
                tensors[name] = (change / step).round().to(torch.int8)
                tensors[f"{name}.step"] = step
            else:
                tensors[name] = value
        config = NetworkConfig(
            encoder_fingerprint=self.encoder.fingerprint,
            tuned_layers=len(self.tuned),
            training=training,
        )
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / _WEIGHTS, safetensors.torch.save(tensors))
        write_json(folder / _CONFIG, config.model_dump())

    @staticmethod
    def load(encoder: Encoder, folder: Path) -> "Network":
        """Read what `save` wrote."""
        config = read_json(folder / _CONFIG, NetworkConfig)
        if config.encoder_fingerprint != encoder.fingerprint:
            raise InputError(f"the weights in {folder} were trained on another language encoder")
        with torch.random.fork_rng(devices=[]):  # making the heads must not disturb seeded runs
            network = Network(encoder, config.tuned_layers).eval().requires_grad_(False)
        try:
            tensors = safetensors.torch.load_file(folder / _WEIGHTS)
            for name, value in network._learned().items():
                stored = tensors[name]
                if stored.dtype == torch.int8:
                    value.addcmul_(stored, tensors[f"{name}.step"])
                else:
                    value.copy_(stored.view_as(value))
                if not value.isfinite().all():
                    raise ValueError(f"{name} is not finite")
        except (OSError, KeyError, ValueError, RuntimeError, safetensors.SafetensorError) as error:
            raise InputError(f"{folder / _WEIGHTS} is damaged: {one_line(error):.200}") from error
        return network

    def _learned(self) -> dict[str, Tensor]:
        return {k: v for k, v in self.state_dict().items() if not k.startswith("fixed")}


def _mean(members: Tensor, hidden: Tensor) -> Tensor:
    """Average (texts, pieces, WIDTH) over each of the (texts, groups, pieces) groups."""
    return (members / members.sum(-1, keepdim=True).clamp(min=1)) @ hidden
