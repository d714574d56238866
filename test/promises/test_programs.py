"""A program written against a release keeps working. Each JSON file is one release's surface."""

import json
from pathlib import Path

import pytest

from support import surface


@pytest.fixture(params=sorted(Path(__file__).parent.glob("surface_*.json")), ids=lambda p: p.stem)
def released(request):
    return json.loads(request.param.read_text())


def test_every_released_call_is_still_accepted(released):
    present = surface.python_names()
    for name, before in released["python"].items():
        kept, added = present[name][: len(before)], present[name][len(before) :]
        assert len(kept) == len(before), name
        assert all(now in (then, f"{then}=") for then, now in zip(before, kept, strict=True)), name
        assert all(each.endswith("=") for each in added), name


def test_messages_keep_their_types_and_constants(released):
    present = surface.interfaces()
    for name, before in released["interfaces"].items():
        assert present[name]["fields"] == before["fields"], name
        assert set(before["constants"]) <= set(present[name]["constants"]), name


@pytest.mark.parametrize("part", surface.NAMES)
def test_no_released_name_is_gone(released, part):
    assert not set(released[part]) - set(surface.NAMES[part]())
