"""The DUET network, for inference on one episode at a time."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from fsttta_nav.policy.duet.inputs import LOCATION_WIDTH, MapTokens, PanoramaTokens
from fsttta_nav.policy.duet.layers import HEADS, CrossModalEncoder, ScoreHead, TextLayer, layer_norm

Memory = list[tuple[Tensor, Tensor]]  # each cross-modal layer's keys and values for the text


@dataclass(frozen=True)
class DuetShape:
    """The sizes of a network. The defaults are those of DUET's REVERIE checkpoint."""

    width: int = 768
    inner_width: int = 3072
    words: int = 30522
    text_layers: int = 9
    panorama_layers: int = 2
    cross_layers: int = 4
    view_width: int = 768
    object_width: int = 768  # 0 without objects


class _TextEmbeddings(nn.Module):
    def __init__(self, shape: DuetShape) -> None:
        super().__init__()
        self.word_embeddings = nn.Embedding(shape.words, shape.width)
        self.position_embeddings = nn.Embedding(512, shape.width)
        self.token_type_embeddings = nn.Embedding(2, shape.width)
        self.LayerNorm = layer_norm(shape.width)


class _PanoramaEncoder(nn.Module):
    def __init__(self, shape: DuetShape) -> None:
        super().__init__()
        width = shape.width
        self.img_linear, self.img_layer_norm = nn.Linear(shape.view_width, width), layer_norm(width)
        self.loc_linear, self.loc_layer_norm = nn.Linear(LOCATION_WIDTH, width), layer_norm(width)
        self._separate_objects = shape.object_width not in (0, shape.view_width)
        if self._separate_objects:
            self.obj_linear = nn.Linear(shape.object_width, width)
            self.obj_layer_norm = layer_norm(width)
        self.nav_type_embedding = nn.Embedding(3, width)
        self.layer_norm = layer_norm(width)
        # Unlike the rest of the network, these layers are pre-norm and use torch's epsilon.
        layer = nn.TransformerEncoderLayer(
            width, HEADS, shape.inner_width, dropout=0.0, activation="gelu", norm_first=True
        )
        self.pano_encoder = nn.TransformerEncoder(
            layer, shape.panorama_layers, layer_norm(width), enable_nested_tensor=False
        )

    def forward(self, tokens: PanoramaTokens, image_type: Tensor) -> Tensor:
        seen = [self.img_layer_norm(self.img_linear(tokens.views))]
        if tokens.objects is not None and self._separate_objects:
            seen.append(self.obj_layer_norm(self.obj_linear(tokens.objects)))
        elif tokens.objects is not None:
            seen.append(self.img_layer_norm(self.img_linear(tokens.objects)))
        located = torch.cat(seen) + self.loc_layer_norm(self.loc_linear(tokens.locations))
        typed = located + self.nav_type_embedding(tokens.kinds) + image_type
        return self.pano_encoder(self.layer_norm(typed))


class _LocalBranch(nn.Module):
    def __init__(self, shape: DuetShape) -> None:
        super().__init__()
        self.vp_pos_embeddings = nn.Sequential(
            nn.Linear(2 * LOCATION_WIDTH, shape.width), layer_norm(shape.width)
        )
        self.encoder = CrossModalEncoder(shape.width, shape.inner_width, shape.cross_layers)


class _GlobalBranch(nn.Module):
    def __init__(self, shape: DuetShape) -> None:
        super().__init__()
        self.gmap_pos_embeddings = nn.Sequential(
            nn.Linear(LOCATION_WIDTH, shape.width), layer_norm(shape.width)
        )
        self.gmap_step_embeddings = nn.Embedding(100, shape.width)
        self.encoder = CrossModalEncoder(shape.width, shape.inner_width, shape.cross_layers)
        self.sprel_linear = nn.Linear(1, 1)


class DuetNetwork(nn.Module):
    """A text encoder, a panorama encoder, and a global and a local branch with fused scores."""

    def __init__(self, shape: DuetShape) -> None:
        super().__init__()
        self.shape, width = shape, shape.width
        self.embeddings = _TextEmbeddings(shape)
        text_layers = (TextLayer(width, shape.inner_width) for _ in range(shape.text_layers))
        self.lang_encoder = nn.ModuleDict({"layer": nn.Sequential(*text_layers)})
        self.img_embeddings = _PanoramaEncoder(shape)
        self.local_encoder, self.global_encoder = _LocalBranch(shape), _GlobalBranch(shape)
        self.global_sap_head, self.local_sap_head = ScoreHead(width, width), ScoreHead(width, width)
        self.sap_fuse_linear = ScoreHead(2 * width, width)
        self.og_head = ScoreHead(width, width) if shape.object_width else None

    def last_layer_norms(self) -> tuple[str, ...]:
        """Name the last four LayerNorms to run. Without an object head, one lies in a branch."""
        heads = ("global_sap_head.net.2", "local_sap_head.net.2", "sap_fuse_linear.net.2")
        if self.og_head is not None:
            return (*heads, "og_head.net.2")
        last = self.shape.cross_layers - 1
        return (f"global_encoder.encoder.x_layers.{last}.visn_output.LayerNorm", *heads)

    def encode_text(self, token_ids: Tensor) -> tuple[Memory, Memory]:
        """Turn (tokens,) into what the global and the local branch attend to."""
        tables = self.embeddings
        embedded = (
            tables.word_embeddings(token_ids)
            + tables.position_embeddings.weight[: len(token_ids)]
            + tables.token_type_embeddings.weight[0]
        )
        text = self.lang_encoder["layer"](tables.LayerNorm(embedded))
        return self.global_encoder.encoder.remember(text), self.local_encoder.encoder.remember(text)

    def encode_panorama(self, tokens: PanoramaTokens) -> Tensor:
        """Return (tokens, width)."""
        return self.img_embeddings(tokens, self.embeddings.token_type_embeddings.weight[1])

    def encode_map(
        self, text: tuple[Memory, Memory], places: Tensor, panorama: Tensor, tokens: MapTokens
    ) -> tuple[Tensor, Tensor]:
        """Run both branches on embeddings of the places and the panorama, after a stop token.

        The global branch's result still lacks its final LayerNorm, which `fuse` applies.
        """
        stop, wide, near = (
            places.new_zeros(1, places.shape[1]),
            self.global_encoder,
            self.local_encoder,
        )
        global_tokens = wide.encoder(
            torch.cat([stop, places])
            + wide.gmap_step_embeddings(tokens.steps)
            + wide.gmap_pos_embeddings(tokens.global_locations),
            text[0],
            wide.sprel_linear(tokens.distances[..., None])[..., 0],
        )
        local_tokens = near.encoder(
            torch.cat([stop, panorama]) + near.vp_pos_embeddings(tokens.local_locations), text[1]
        )
        return global_tokens, near.encoder.finish(local_tokens)

    def fuse(self, global_tokens: Tensor, local_tokens: Tensor, credit: Tensor) -> Tensor:
        """Return the logits of stopping and of each place; `credit` is as in `MapTokens`."""
        global_tokens = self.global_encoder.encoder.finish(global_tokens)
        weight = self.sap_fuse_linear(torch.cat([global_tokens[0], local_tokens[0]])).sigmoid()
        local_scores = self.local_sap_head(local_tokens[: credit.shape[1]])
        logits: Tensor = weight * self.global_sap_head(global_tokens)
        return logits + credit @ ((1 - weight) * local_scores)
