"""Replaying a function's kernels in one launch, where launching them one by one takes longer."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from fsttta_nav.errors import one_line

Function = Callable[[Tensor], tuple[Tensor, ...]]

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class _Recording:
    graph: "torch.cuda.CUDAGraph"
    argument: Tensor
    results: tuple[Tensor, ...]


class Replayed:
    """Records a CUDA graph for each shape of input. The function must keep no state."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self.recordings: dict[torch.Size, _Recording | None] = {}

    def __call__(self, argument: Tensor) -> tuple[Tensor, ...]:
        """Return what the function does."""
        if argument.shape not in self.recordings:
            self.recordings[argument.shape] = self._record(argument.clone())
        if (recording := self.recordings[argument.shape]) is None:
            return self._function(argument)
        recording.argument.copy_(argument)
        recording.graph.replay()
        return tuple(each.clone() for each in recording.results)

    def _record(self, argument: Tensor) -> _Recording | None:
        # Libraries set themselves up on a first call, which cannot be recorded.
        side, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            self._function(argument)
        torch.cuda.current_stream().wait_stream(side)
        try:
            with torch.cuda.graph(graph, capture_error_mode="thread_local"):
                return _Recording(graph, argument, self._function(argument))
        except RuntimeError as error:
            _log.warning("the encoder runs without a CUDA graph: %s", one_line(error))
            return None
