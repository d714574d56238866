import json
import math
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from torch.nn.utils.rnn import pad_sequence

from fsttta_nav.errors import InputError
from fsttta_nav.navigation.loading import load_policy
from fsttta_nav.navigation.navigator import Navigator
from fsttta_nav.policy.concept.bundle import SHIPPED_BUNDLE
from fsttta_nav.policy.concept.inputs import MapDescriber, MapInputs
from fsttta_nav.policy.topological_map import TopologicalMap
from fsttta_nav.records import Instruction, Observation, Place, Pose, Views

policy = load_policy()
CONCEPTS = list(policy.description.concepts)
ROOMS = {0: ["kitchen", "stove"], 2: ["bedroom", "bed"], 6: ["bathroom", "toilet", "sink"]}


def junction(exits=(0, 2, 6)):
    """A hallway with the kitchen ahead, the bedroom to the left and the bathroom to the right."""
    features, yaws = torch.zeros(8, len(CONCEPTS)), np.arange(8) * math.pi / 4
    for view in range(8):
        features[view, [CONCEPTS.index(name) for name in ROOMS.get(view, ["hallway"])]] = 1
    candidates = tuple(
        Place((2 * math.cos(yaws[view]), 2 * math.sin(yaws[view]), 0), ROOMS[view][0])
        for view in exits
    )
    return Observation(Pose((0, 0, 0), 0.0), Views(features, yaws, np.zeros(8)), candidates, "here")


def decide(text, observation):
    navigator = Navigator(policy)
    navigator.start(Instruction("a", text))
    return navigator.step(observation)


@pytest.mark.parametrize(
    ("text", "room"),
    [
        ("Go to the kitchen and check the sink", "kitchen"),
        ("go to the bedroom", "bedroom"),
        ("TAKE ME TO THE RESTROOM", "bathroom"),
        ("find the stove", "kitchen"),
        ("Find the cooker!", "kitchen"),
        ("go to teh kitchne", "kitchen"),
        ("i need the bedrooom", "bedroom"),
    ],
)
def test_the_shipped_policy_heads_where_it_is_told(text, room):
    assert [place.id for place in decide(text, junction()).route] == [room]


def test_the_shipped_policy_tells_left_from_right():
    def lean_to_the_left(side):
        logits = decide(f"Turn {side} and walk through the door.", junction()).move_logits
        return logits["bedroom"] - logits["bathroom"]

    assert lean_to_the_left("left") > lean_to_the_left("right") + 1


@given(st.floats(-math.pi, math.pi), st.tuples(*[st.floats(-100, 100)] * 3))
def test_decisions_do_not_depend_on_the_world_frame(turn, offset):
    original, rotation = junction(), Rotation.from_euler("z", turn)
    moved = replace(
        original,
        pose=Pose(offset, turn),
        views=replace(original.views, yaws=original.views.yaws + turn),
        candidates=tuple(
            Place(tuple(rotation.apply(place.position) + offset), place.id)
            for place in original.candidates
        ),
    )
    expected = decide("go to the bedroom", original).move_logits
    assert decide("go to the bedroom", moved).move_logits == pytest.approx(expected, abs=1e-4)


def test_padding_in_a_training_batch_changes_no_score():
    singles, network = [], policy.network
    for observation in (junction(), junction([2])):
        places = TopologicalMap()
        places.visit(Place((0, 0, 0), "here"), observation.candidates)
        singles.append(MapDescriber().describe(places, observation.views, 0.0))
    texts = [torch.tensor([[2, 0, 0], [9, 3, 0], [8, 0, 1]]), torch.tensor([[2, 0, 0], [5, 2, -1]])]
    batch = MapInputs.join(singles, torch.device("cpu"))
    together = network.encode_map(network.encode_text(pad_sequence(texts, batch_first=True)), batch)
    alone = network.encode_map(network.encode_text(texts[1][None]), singles[1])
    torch.testing.assert_close(together[1, :2], alone[0], atol=1e-4, rtol=0)


def test_a_long_instruction_is_cut_with_a_warning(caplog):
    assert decide("go to the bedroom " * 500, junction()).route
    assert "cut to its first 100 tokens" in caplog.text


def test_the_shipped_bundle_is_small_and_has_its_card():
    assert sum(path.stat().st_size for path in SHIPPED_BUNDLE.iterdir()) < 20e6
    assert "non-commercial" in (SHIPPED_BUNDLE / "README.md").read_text()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 3}, "format"),
        ({"words": ["a"]}, "word_embedding.weight has shape"),
        ({"adapted_layers": ["scene"]}, "adapted_layers"),
    ],
)
def test_a_bundle_that_does_not_fit_is_refused(tmp_path, change, cause):
    path = shutil.copytree(SHIPPED_BUNDLE, tmp_path / "bundle") / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=cause):
        load_policy(path.parent)


def test_truncated_weights_are_refused(tmp_path):
    path = shutil.copytree(SHIPPED_BUNDLE, tmp_path / "bundle") / "policy.safetensors"
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match=r"policy\.safetensors is missing or damaged"):
        load_policy(path.parent)


@pytest.mark.parametrize(
    ("text", "understood"),
    [("go to the flux capacitor", False), ("qwzx", False), ("turn left", True), ("the sofa", True)],
)
def test_it_says_so_when_an_instruction_names_nothing_that_it_knows(text, understood, caplog):
    decide(text, junction())
    assert ("names no room, thing or turn" in caplog.text) != understood


def test_a_real_word_is_not_taken_for_a_misspelling():
    assert policy.tokenize.meanings("Sing in the Bathrom") == ["sing", "in", "the", "bathroom"]
