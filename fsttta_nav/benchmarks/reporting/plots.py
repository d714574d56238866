"""Plots of how something changes along a stream of instructions."""

import io
from collections.abc import Mapping

from fsttta_nav.errors import InputError, printable
from fsttta_nav.geometry import Floats

_COLOURS, _MARKERS = 10, "osD^v"


def stream_plot(curves: Mapping[str, tuple[Floats, Floats]], label: str) -> bytes:
    """Return a PNG of named curves. The first is the baseline, and is dashed."""
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise InputError("a plot needs matplotlib; run `pip install matplotlib`") from error
    figure = Figure((8, max(3.4, 0.24 * len(curves))), layout="constrained")
    axes, (baseline, *others) = figure.subplots(), curves.values()
    lines = axes.plot(*baseline, color="0.3", linestyle="--")
    for number, curve in enumerate(others):
        marker = _MARKERS[number // _COLOURS % len(_MARKERS)]
        lines += axes.plot(*curve, marker=marker, markersize=4)
    axes.set(xlabel="Instructions so far", ylabel=label, xlim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    names = [printable(name)[-40:].replace("$", r"\$") for name in curves]  # not as mathematics
    figure.legend(lines, names, loc="outside right center", frameon=False)
    content = io.BytesIO()
    figure.savefig(content, format="png", dpi=110)
    return content.getvalue()
