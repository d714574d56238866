"""Methods that other packages add, by an entry point. docs/methods.md has an example."""

from collections.abc import Sequence
from dataclasses import dataclass

from torch import nn


@dataclass(frozen=True)
class Host:
    """What the factory of a method is given. It returns a `Method`."""

    network: nn.Module  # in evaluation mode, with no parameter that requires gradients
    parameters: Sequence[nn.Parameter]  # of the last four LayerNorms
    head_layers: Sequence[nn.Linear]  # the first layer of each head
    options: str  # the setting `method_options`, as it was given
