"""The network, with the parts that exist only while it trains."""

import copy

import torch
from torch import Tensor, nn

from fsttta_nav.policy.concept.network import ConceptNetwork, EncodedText, NetworkShape
from fsttta_nav.policy.concept.text import RESERVED_WORDS, UNKNOWN
from fsttta_nav.training.commands import ROOM_TYPES


class Learner(nn.Module):
    """Adds a room classifier, and a map from a frozen encoder's word vectors to embeddings.

    The first `words` words have embeddings of their own. Any other is an unknown word, plus what
    its row of `meanings`, (all words, encoder width), says of it.
    """

    meanings: Tensor

    def __init__(
        self, shape: NetworkShape, words: int, concepts: int, meanings: Tensor | None
    ) -> None:
        super().__init__()
        self.network = ConceptNetwork(shape, words, concepts)
        self.rooms = nn.Sequential(nn.LayerNorm(shape.width), nn.Linear(shape.width, ROOM_TYPES))
        self.reading = None
        if meanings is not None:
            self.reading = nn.Linear(meanings.shape[1], shape.width, bias=False)
            nn.init.zeros_(self.reading.weight)
            padded = nn.functional.pad(meanings, (0, 0, RESERVED_WORDS, 0))
            self.register_buffer("meanings", padded, persistent=False)

    def encode_text(self, tokens: Tensor, dropped: Tensor) -> EncodedText:
        """Encode as the network does, but deny the `dropped` words their own embeddings."""
        return self.network.encode_text(tokens, self._embed(tokens[..., 0], dropped))

    @torch.no_grad()
    def export(self) -> ConceptNetwork:
        """Return a copy of the network whose table has a row for every word."""
        network = copy.deepcopy(self.network)
        if self.reading is not None:
            words = torch.arange(len(self.meanings), device=self.meanings.device)
            network.word_embedding = nn.Embedding.from_pretrained(self._embed(words, words < 0))
        return network

    def _embed(self, words: Tensor, dropped: Tensor) -> Tensor:
        table = self.network.word_embedding
        strange = (dropped & (words >= RESERVED_WORDS)) | (words >= table.num_embeddings)
        embedded = table(words.masked_fill(strange, UNKNOWN))
        return embedded if self.reading is None else embedded + self.reading(self.meanings[words])
