"""Building memory, with a policy that searches for the place that shows a 1."""

import math
from dataclasses import replace

import numpy as np
import pytest
import torch

from fsttta_nav.adaptation.method import Frozen
from fsttta_nav.navigation.memory.building_map import Memory
from fsttta_nav.navigation.navigator import Navigator
from fsttta_nav.policy.description import PolicyDescription
from fsttta_nav.policy.interface import Assessment
from fsttta_nav.records import Ending, Instruction, MoveResult, Observation, Place, Pose, Views
from fsttta_nav.settings.learning import ImaginationSettings

#  d -- e
#  |    |
#  a -- b -- c      and the way from a to e is shorter through b
POSITIONS = {"a": (0, 0, 0), "b": (2, 0, 0), "c": (4, 0, 0), "d": (-0.5, 2.5, 0), "e": (2, 2, 0)}
EDGES = ["ab", "bc", "be", "ad", "de"]


class Seeker:
    """Heads east first, and stops on the goal."""

    description = PolicyDescription(kind="concept", sha256="", view_width=2)

    def begin(self, instruction):
        self.goals = {}
        return self

    def assess(self, places, observation):
        self.goals[places.current] = found = float(observation.views.features[0, 0])
        scores = torch.tensor([self.goals.get(each, 0.0) for each in range(len(places.places))])
        logits = torch.tensor([100 * found - 50, *places.positions[:, 0]])
        return Assessment(lambda: logits, goal_scores=lambda: scores)


class Counting(Frozen):
    steps = 0

    def step(self, head, valid):
        self.steps += 1
        return super().step(head, valid)


class Building:
    def __init__(self, on_graph, **settings):
        self.on_graph, self.goal, self.shut = on_graph, "e", ""
        self.memory, self.method = Memory(100), Counting()
        self.navigator = Navigator(
            Seeker(), self.method, memory=self.memory, imagination=ImaginationSettings(**settings)
        )
        self.random = np.random.default_rng(0)

    def observe(self, name, last_move):
        ways = [edge.replace(name, "") for edge in EDGES if name in edge]
        views = Views(torch.eye(2)[[int(name != self.goal)]], np.zeros(1), np.zeros(1))
        seen = Observation(
            Pose(POSITIONS[name], 0),
            views,
            tuple(Place(POSITIONS[each], each) for each in ways),
            name,
            None,
            last_move,
        )
        if self.on_graph:
            return seen
        proposals = tuple(Place(self.blurred(each.position)) for each in seen.candidates)
        return replace(
            seen, pose=Pose(self.blurred(POSITIONS[name]), 0), candidates=proposals, place_id=""
        )

    def blurred(self, position):
        return (*(position[:2] + self.random.uniform(-0.15, 0.15, 2)), 0.0)

    def search(self):
        """Return the places driven through, as one word."""
        self.navigator.start(Instruction("a", "go"))
        path, last_move = "a", MoveResult.REACHED
        while True:
            decision, last_move = (
                self.navigator.step(self.observe(path[-1], last_move)),
                MoveResult.REACHED,
            )
            for place in decision.route:
                name = min(
                    POSITIONS, key=lambda each, to=place: math.dist(POSITIONS[each], to.position)
                )
                assert {path[-1], name} in map(set, EDGES)
                if {path[-1], name} == set(self.shut):
                    last_move = MoveResult.BLOCKED
                    break
                path += name
            if decision.final:
                self.navigator.finish(decision.ending)
                self.ending = decision.ending
                return path


@pytest.fixture(params=[True, False], ids=["on a graph", "in continuous space"])
def on_graph(request):
    return request.param


def test_a_remembered_goal_is_reached_directly_and_imagining_makes_no_gradient(on_graph):
    building = Building(on_graph)
    assert (building.search(), building.method.steps) == ("abcbe", 4)
    assert (building.search(), building.method.steps, building.ending) == ("abe", 5, Ending.STOPPED)
    assert len(building.memory.maps["", "map"].visits) == 4


def test_the_robot_drives_only_to_what_it_has_not_seen(on_graph):
    building = Building(on_graph)
    building.goal = "c"
    assert building.search() == "abc"
    building.memory.maps["", "map"].visits.popitem()
    building.goal = "e"
    assert [building.search(), building.search()] == ["abcbe", "abe"]


def test_a_passage_that_is_now_blocked_is_gone_round_and_later_used_again(on_graph):
    building = Building(on_graph)
    building.search()
    building.shut = "be"
    assert (building.search(), building.ending) == ("abade", Ending.STOPPED)
    building.shut = ""
    assert building.search() == "ade"  # nothing has shown yet that it is open
    assert building.search() == "abe"


def test_a_place_that_has_changed_is_not_the_end_of_the_search(on_graph):
    building = Building(on_graph)
    building.search()
    building.goal = "d"
    assert [building.search(), building.search()] == ["abed", "ad"]


def test_imagined_steps_have_their_own_budget(on_graph):
    building = Building(on_graph, steps=1)
    building.search()
    building.search()
    assert building.ending is Ending.STEP_LIMIT
