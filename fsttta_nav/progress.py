"""Progress on standard error: a bar on a terminal, and an occasional line in a log."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

LOG_INTERVAL_SECONDS = 10

Item = TypeVar("Item")


def track(
    items: Iterable[Item], description: str, total: int | None = None, initial: int = 0
) -> Iterable[Item]:
    """Yield `items` while showing how many are done."""
    if sys.stderr.isatty():
        return tqdm(items, description, total, initial=initial)
    return tqdm(
        items,
        description,
        total,
        initial=initial,
        file=_Lines(),
        mininterval=LOG_INTERVAL_SECONDS,
        maxinterval=10 * LOG_INTERVAL_SECONDS,
        bar_format="{desc}: {n_fmt}/{total_fmt} [{elapsed}<{remaining}]",
    )


class _Lines:
    """Turns redrawn bars into whole lines, since `ros2 launch` shows nothing of a partial one."""

    def write(self, text: str) -> None:
        if text.strip():
            print(text.strip(), file=sys.stderr, flush=True)

    def flush(self) -> None:
        pass
