"""The odds of a candidate, worked out by hand."""

from types import SimpleNamespace

import numpy as np
import pytest

from fsttta_nav.mapping.sightings import Candidate
from fsttta_nav.policy.search.bundles import Odds
from fsttta_nav.records import Shot
from fsttta_nav.search.checking import Checker

ODDS = Odds(
    constant=-3,
    views=1,
    close=0.5,
    context=-0.25,
    rivals=-0.5,
    room=2,
    room_rivals=-0.75,
    seen=1,
    sure=2,
)


def checker(is_room=False, colour_lead=0):
    query = SimpleNamespace(
        is_room=is_room,
        score_windows=lambda shots: np.full((len(shots), 1), 2),
        colour_lead=lambda views: colour_lead,
    )
    return Checker(None, query, ODDS)


def candidate(metres=1.0, is_located=True):
    shot = Shot((0, 0, 0), 0, 0.6, np.float16([[0, metres, 1]]), is_located, None, None, b"")
    return Candidate((0, metres, 1), 4.0, ((shot, 0),), rivals=1.0)


@pytest.mark.parametrize(("is_room", "seen", "odds"), [(False, 0, 1.5), (True, 0.5, 3.25)])
def test_every_term_counts(is_room, seen, odds):
    judge = checker(is_room)
    judge.seen = seen
    assert judge.at_a_glance(candidate()).odds == odds


@pytest.mark.parametrize(("lead", "odds"), [(3, 1.5), (-0.5, 1.5), (-2.5, -0.5)])
def test_a_colour_can_only_count_against_a_thing(lead, odds):
    assert checker(colour_lead=lead).at_a_glance(candidate()).odds == odds


def test_more_is_hoped_of_a_far_thing_than_of_a_near_one_a_room_or_one_without_a_range():
    far = checker().hope(candidate(4))
    assert far > checker(is_room=True).hope(candidate(4)) > checker().hope(candidate(4, False))
    assert far > checker().hope(candidate(1))
    assert checker().hope(candidate(50)) == checker().hope(candidate(5))
