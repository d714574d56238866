import pytest
import torch

from fsttta_nav.policy.interface import Assessment
from fsttta_nav.policy.objectives import Objective
from fsttta_nav.policy.topological_map import TopologicalMap
from fsttta_nav.records import Place


def test_foresight_credits_the_chosen_frontier_with_all_that_it_led_to():
    objective, places = Objective("foresight"), TopologicalMap()
    earlier = torch.zeros(4, requires_grad=True)  # stop, a, b, c
    a, b, c, d = (Place((x, 0, 0), name) for x, name in enumerate("abcd"))
    places.visit(a, [b, c])
    objective.prepare(Assessment(lambda: earlier), torch.tensor([True, False, True, True]), places)
    places.visit(b, [d])
    valid, later = (
        torch.tensor([True, False, False, True, True]),
        torch.tensor([0.1, 1, 1, 0.2, 0.7]).log(),
    )
    objective.prepare(Assessment(lambda: later), valid, places)
    objective(later, valid).backward()
    assert earlier.grad.tolist() == pytest.approx([0, 0, 0.5 - 0.8, 0.5 - 0.2])
