"""Timing named pieces of work, and the most memory in use while each ran."""

import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import torch

from fsttta_nav.progress import track


class Stopwatch:
    """On a GPU it waits for the kernels. The process's memory is known on Linux only."""

    def __init__(self, device: torch.device) -> None:
        self._gpu = device.type == "cuda"
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self._peaks: dict[str, dict[str, float]] = defaultdict(dict)

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        """Time a block."""
        self._wait()
        began = time.perf_counter()
        yield
        self._wait()
        self.seconds[name].append(time.perf_counter() - began)

    @contextmanager
    def weighing(self, *names: str) -> Iterator[None]:
        """Note the most that the whole process, and the GPU, hold during a block."""
        with suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")  # resets the high-water mark
        if self._gpu:
            torch.cuda.reset_peak_memory_stats()
        yield
        peaks = {"peak_gpu_mb": torch.cuda.max_memory_allocated() / 2**20} if self._gpu else {}
        with suppress(OSError):
            if found := re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text()):
                peaks["peak_mb"] = int(found[1]) / 1024
        for name in names:
            for key, peak in peaks.items():
                self._peaks[name][key] = max(round(peak), self._peaks[name].get(key, 0))

    def interleave(
        self, works: Mapping[str, Callable[[int], object]], rounds: int, label: str
    ) -> None:
        """Time each work once a round, after one round of warming up. Who goes first rotates."""
        names = list(works)
        for work in works.values():
            work(0)
        for number in track(range(1, rounds + 1), label):
            for name in np.roll(names, number).tolist():
                with self.timing(name):
                    works[name](number)

    def ratio(self, above: str, below: str) -> dict[str, float]:
        """Return the median and the quartiles of the ratios within each round."""
        ratios = np.divide(self.seconds[above], self.seconds[below])
        low, median, high = np.percentile(ratios, (25, 50, 75)).round(3).tolist()
        return {"median": median, "lower_quartile": low, "upper_quartile": high}

    def summary(self, name: str) -> dict[str, Any]:
        """Return a piece of work's figures."""
        median, p95 = (1000 * np.percentile(self.seconds[name], (50, 95))).round(2).tolist()
        return {"median_ms": median, "p95_ms": p95, "count": len(self.seconds[name])} | self._peaks[
            name
        ]

    def _wait(self) -> None:
        if self._gpu:
            torch.cuda.synchronize()
