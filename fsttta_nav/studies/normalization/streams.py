"""The three streams. The poster only names them; docs/studies.md gives our reading."""

from collections.abc import Sequence

import numpy as np

Batch = tuple[tuple[int, str], ...]  # each image's number and corruption


def make_stream(
    name: str, images: int, corruptions: Sequence[str], size: int, seed: int
) -> list[Batch]:
    """Return batches in which every image comes once, and each corruption about as often."""

    def dealt(count: int, purpose: int) -> list[str]:
        random = np.random.default_rng([seed, purpose])
        deck = np.resize(random.permutation(corruptions), count)
        return [str(each) for each in random.permutation(deck)]

    starts = range(0, images, size)
    for_images, for_batches = dealt(images, 0), dealt(len(starts), 1)
    halves = np.random.default_rng([seed, 2]).permutation(len(starts)) % 2
    mixed = {"crossmix": np.ones_like(halves), "shuffle": np.zeros_like(halves), "random": halves}
    return [
        tuple(
            (number, for_images[number] if is_mixed else corruption)
            for number in range(start, min(start + size, images))
        )
        for start, corruption, is_mixed in zip(starts, for_batches, mixed[name], strict=True)
    ]
