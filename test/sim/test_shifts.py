import numpy as np
import torch

from fsttta_nav.records import Views
from fsttta_nav.sim.shifts import ConceptShift, PixelShift
from fsttta_nav.sim.world import Sight


def test_mixed_differs_by_direction_and_moves_on_through_a_few_variants():
    shift, grey, quarters = PixelShift("mixed"), np.full((64, 128, 3), 100, np.uint8), []
    for episode in range(31):
        shift.next_episode()
        if episode % 10 == 0:
            quarters.append([each.mean() for each in np.split(shift(grey), 4, axis=1)])
    np.testing.assert_allclose(quarters[0], [12, 100, 100, 228.5], atol=1.5)
    np.testing.assert_allclose(quarters[1], [228.5, 12, 100, 100], atol=1.5)
    assert quarters[3] == quarters[0]


def test_the_concept_shift_is_the_same_everywhere():
    class EachConcept:
        def look(self, building, place_id, yaw):
            return Sight(views=Views(torch.eye(200), np.zeros(200), np.zeros(200)))

    first, second = (
        ConceptShift(EachConcept(), 200).look(each, each, 0).views.features for each in "ab"
    )
    assert first.equal(second)
    assert 0.55 < first.diagonal().mean() < 0.75
    assert 0.1 < (first.sum(1) == 0).float().mean() < 0.3
