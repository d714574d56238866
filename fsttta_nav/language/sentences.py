"""The pretrained encoder's own sentence vectors, which are alike where the meanings are."""

import torch
from torch import Tensor
from torch.nn import functional

from fsttta_nav.language.encoder import LAYER_COUNT, Encoder


@torch.no_grad()
def sentence_vector(encoder: Encoder, text: str) -> Tensor:
    """Return a unit vector, (width,)."""
    hidden = encoder.embed(torch.tensor([encoder.split(text).ids]))
    for index in range(LAYER_COUNT):
        hidden = encoder.layer(index).eval()(hidden)
    return functional.normalize(hidden[0].mean(0), dim=0)
