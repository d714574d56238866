"""Reading any benchmark by its name."""

from pathlib import Path

from fsttta_nav.benchmarks.episodes import Dataset
from fsttta_nav.benchmarks.matterport import read_matterport
from fsttta_nav.benchmarks.tour import read_tour
from fsttta_nav.errors import InputError


def read_dataset(benchmark: str, data: Path, split: str = "val_unseen") -> Dataset:
    """Read a split of `reverie` or `r2r`, or a `tour`, which has no splits."""
    data = data.expanduser()
    if not data.exists():
        raise InputError(f"the data folder {data} does not exist")
    if benchmark == "tour":
        return read_tour(data)
    if benchmark in ("reverie", "r2r"):
        return read_matterport(benchmark, data, split)
    raise InputError(f"unknown benchmark {benchmark!r}; choose reverie, r2r or tour")
