"""DUET's building blocks, for one unpadded sequence of shape (tokens, width).

Module names are dictated by the tensor names in the official checkpoints.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

HEADS = 12


def layer_norm(width: int) -> nn.LayerNorm:
    """Return a LayerNorm with BERT's epsilon."""
    return nn.LayerNorm(width, eps=1e-12)


def attend(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None = None) -> Tensor:
    """Multi-head attention; `bias` (queries, keys) is added to every head's scaled scores."""
    heads = (
        part.unflatten(1, (HEADS, -1)).transpose(0, 1)[None] for part in (queries, keys, values)
    )
    query_heads, key_heads, value_heads = heads
    attended = functional.scaled_dot_product_attention(query_heads, key_heads, value_heads, bias)
    return attended[0].transpose(0, 1).flatten(1)


class Projections(nn.Module):
    """The query, key and value layers of one attention."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.key, self.value = (nn.Linear(width, width) for _ in range(3))

    def remember(self, context: Tensor) -> tuple[Tensor, Tensor]:
        """Return the keys and values of what is attended to."""
        return self.key(context), self.value(context)


class Residual(nn.Module):
    """Projects an update, adds it to the tokens and normalises."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.dense, self.LayerNorm = nn.Linear(inputs, width), layer_norm(width)

    def forward(self, update: Tensor, tokens: Tensor) -> Tensor:
        """Return the new tokens."""
        return self.LayerNorm(tokens + self.dense(update))


class Expansion(nn.Module):
    """The first half of a feed-forward block."""

    def __init__(self, width: int, inner: int) -> None:
        super().__init__()
        self.dense = nn.Linear(width, inner)

    def forward(self, tokens: Tensor) -> Tensor:
        """Return (tokens, inner)."""
        return functional.gelu(self.dense(tokens))


class SelfAttention(nn.Module):
    """Post-norm self-attention."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.self, self.output = Projections(width), Residual(width, width)

    def forward(self, tokens: Tensor, bias: Tensor | None = None) -> Tensor:
        """Return the new tokens."""
        update = attend(self.self.query(tokens), *self.self.remember(tokens), bias)
        return self.output(update, tokens)


class TextAttention(nn.Module):
    """Post-norm attention to the instruction."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.att, self.output = Projections(width), Residual(width, width)

    def forward(self, tokens: Tensor, text: tuple[Tensor, Tensor]) -> Tensor:
        """Attend to the text's keys and values."""
        return self.output(attend(self.att.query(tokens), *text), tokens)


class TextLayer(nn.Module):
    """A BERT layer."""

    def __init__(self, width: int, inner: int) -> None:
        super().__init__()
        self.attention = SelfAttention(width)
        self.intermediate, self.output = Expansion(width, inner), Residual(inner, width)

    def forward(self, tokens: Tensor) -> Tensor:
        """Return the new tokens."""
        tokens = self.attention(tokens)
        return self.output(self.intermediate(tokens), tokens)


class CrossModalLayer(nn.Module):
    """Attention to the text, self-attention, and a feed-forward block."""

    def __init__(self, width: int, inner: int) -> None:
        super().__init__()
        self.visual_attention, self.visn_self_att = TextAttention(width), SelfAttention(width)
        self.visn_inter, self.visn_output = Expansion(width, inner), Residual(inner, width)

    def forward(self, tokens: Tensor, text: tuple[Tensor, Tensor], bias: Tensor | None) -> Tensor:
        """Return the new tokens before their last LayerNorm, which the caller applies."""
        tokens = self.visn_self_att(self.visual_attention(tokens, text), bias)
        update: Tensor = self.visn_output.dense(self.visn_inter(tokens))
        return tokens + update


class CrossModalEncoder(nn.Module):
    """A stack of cross-modal layers, cut before the final LayerNorm, which may be adapted."""

    def __init__(self, width: int, inner: int, depth: int) -> None:
        super().__init__()
        self._layers = [CrossModalLayer(width, inner) for _ in range(depth)]
        self.x_layers = nn.ModuleList(self._layers)

    def remember(self, text: Tensor) -> list[tuple[Tensor, Tensor]]:
        """Return each layer's keys and values for the text, which never changes."""
        return [layer.visual_attention.att.remember(text) for layer in self._layers]

    def forward(
        self, tokens: Tensor, text: list[tuple[Tensor, Tensor]], bias: Tensor | None = None
    ) -> Tensor:
        """Run all but the final LayerNorm."""
        for layer, memory in zip(self._layers[:-1], text, strict=False):
            tokens = layer.visn_output.LayerNorm(layer(tokens, memory, bias))
        return self._layers[-1](tokens, text[-1], bias)

    def finish(self, tokens: Tensor) -> Tensor:
        """Apply the final LayerNorm."""
        return self._layers[-1].visn_output.LayerNorm(tokens)


class ScoreHead(nn.Module):
    """Gives each token one score."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.net = nn.Sequential(
            nn.Linear(inputs, width), nn.ReLU(), layer_norm(width), nn.Linear(width, 1)
        )

    def forward(self, tokens: Tensor) -> Tensor:
        """Return (tokens,)."""
        return torch.squeeze(self.net(tokens), -1)
