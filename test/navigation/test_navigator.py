import math
from dataclasses import replace

import numpy as np
import pytest
import torch

from fsttta_nav.adaptation.method import Frozen
from fsttta_nav.errors import InputError
from fsttta_nav.navigation.navigator import Navigator
from fsttta_nav.records import Ending, Instruction, MoveResult, Observation, Place, Pose, Views

from support.data import EDGES, POSITIONS
from support.models import ScriptedPolicy

VIEWS = Views(torch.zeros(1, 1), np.zeros(1), np.zeros(1))


def at(name):
    others = [other for edge in EDGES if name in edge for other in edge if other != name]
    candidates = tuple(Place(POSITIONS[other], other) for other in others)
    return Observation(Pose(POSITIONS[name], 0.0), VIEWS, candidates, name)


def started(script, **options):
    navigator = Navigator(ScriptedPolicy(script), **options)
    navigator.start(Instruction("a", "go"))
    return navigator


def route(decision):
    return [place.id for place in decision.route]


def test_it_backtracks_along_known_edges_and_ends_at_the_best_stop():
    navigator = started(
        {
            "hall": {"corner": 1, "stop": 0.5},
            "corner": {"bedroom": 1, "hall": 99},
            "bedroom": {"stop": 0, "kitchen": -0.1, "start": -0.1},
        }
    )
    assert route(navigator.step(at("hall"))) == ["corner"]
    assert route(navigator.step(at("corner"))) == ["hall", "bedroom"]
    # Stopping is the likeliest action here, at 0.356, but it had 0.378 in the hall.
    final = navigator.step(at("bedroom"))
    assert (route(final), final.ending, final.step) == (["hall"], Ending.STOPPED, 2)
    assert final.confidence == pytest.approx(1 / (1 + 2 * math.exp(-0.1)))
    with pytest.raises(RuntimeError, match="start"):
        navigator.step(at("hall"))


def test_the_last_decision_allowed_is_final():
    navigator = started({"start": {"hall": 0}, "hall": {"corner": 0, "stop": -1}}, max_decisions=2)
    assert not navigator.step(at("start")).final
    final = navigator.step(at("hall"))
    assert (route(final), final.ending) == ([], Ending.STEP_LIMIT)


def test_with_nowhere_to_go_it_is_blocked():
    decision = started({"island": {}}).step(at("island"))
    assert (decision.ending, decision.route, decision.entropy) == (Ending.BLOCKED, (), 0)


def test_a_place_that_could_not_be_reached_is_not_chosen_again():
    navigator = started({"hall": {"corner": 2, "bedroom": 1}})
    assert route(navigator.step(at("hall"))) == ["corner"]
    assert route(navigator.step(replace(at("hall"), last_move=MoveResult.BLOCKED))) == ["bedroom"]


def test_only_a_completed_instruction_is_learned_from():
    events = []

    class Listener(Frozen):
        def end_episode(self):
            events.append("end")

        def abort_episode(self):
            events.append("abort")

    navigator = started({}, adaptation=Listener())
    navigator.finish(Ending.STEP_LIMIT)
    navigator.finish(Ending.STOPPED)
    navigator.start(Instruction("b", "go"))
    navigator.start(Instruction("c", "go"))
    navigator.finish(Ending.SENSOR_LOST)
    assert events == ["end", "abort", "abort"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"views": replace(VIEWS, features=torch.zeros(1, 5))}, r"\(1, 5\).*needs width 1"),
        ({"views": replace(VIEWS, features=torch.full((1, 1), math.nan))}, "not finite"),
        ({"candidates": tuple(Place((1, n, 0), str(n)) for n in range(129))}, "limit is 128"),
        ({"candidates": (Place((1, 0, 0)),)}, "need an id"),
    ],
)
def test_an_unusable_observation_gives_no_decision(change, cause):
    with pytest.raises(InputError, match=cause):
        started({"hall": {}}).step(replace(at("hall"), **change))


def test_scores_that_are_not_finite_give_no_decision():
    with pytest.raises(InputError, match="not finite"):
        started({"hall": {"corner": math.nan}}).step(at("hall"))
