"""Evidence from shots whose scores are given, and the atlas that keeps them."""

from types import SimpleNamespace

import numpy as np
import pytest

from fsttta_nav.mapping import atlas as atlas_module
from fsttta_nav.mapping.atlas import Atlas
from fsttta_nav.mapping.sightings import Matcher, Sightings
from fsttta_nav.records import Pose, Shot
from fsttta_nav.settings import WaypointSettings
from fsttta_nav.storage.state import decode_state, encode_state

THING, WALL = (5.0, 1.0), (5.0, 5.0)


def shot(eye, scores, visit=1, jpeg=b""):
    """`scores` is by position. They are kept in the place of the background."""
    offsets = np.pad(np.subtract([*scores], eye), ((0, 0), (0, 1))).astype(np.float16)
    vectors, kept = np.ones((2, 3), np.int8), np.float32([*scores.values()])
    return Shot((*eye, 0.5), 0.0, 0.6, offsets, True, vectors, kept, jpeg, 7.5, visit)


def evidence(*shots, is_room=False):
    query = SimpleNamespace(is_room=is_room, score_spots=lambda new: [s.background for s in new])
    return Matcher(query).evidence(shots)


def test_views_that_agree_beat_one_lucky_view():
    agreeing = [shot((3.0, y), {THING: 5}) for y in (0.0, 1.0, 2.0)]
    best, second = evidence(*agreeing, shot((3.0, 5.0), {WALL: 5.2})).candidates(5)
    assert (best.position, best.score, len(best.views)) == ((*THING, 0.5), 5, 3)
    assert second.position[:2] == WALL


def test_a_thing_is_one_candidate_unless_it_is_shunned():
    seen = evidence(shot((3.0, 1.0), {THING: 5, (5.0, 1.5): 4, WALL: 1}))
    assert [each.position[:2] for each in seen.candidates(5)] == [THING, WALL]
    assert [each.position[:2] for each in seen.candidates(5, [((*THING, 0), 1.0)])] == [WALL]
    assert seen.best_near((0, 0, 0), 1.0) is None
    assert seen.appeal(np.array([THING, (0, 0)])).tolist() == [1, 0]


def test_rivals_are_the_best_places_elsewhere_and_other_instances_count_only_so_much():
    def rivals(*scores):
        others = {(5.0, 4.0 + 3 * number): score for number, score in enumerate(scores)}
        views = [shot((3.0, y), {THING: 9, (5.0, 1.6): 8} | others) for y in (0.0, 1.0, 2.0)]
        return evidence(*views).candidates(1)[0].rivals

    assert rivals() == 0
    assert rivals(2, 1, 0, -1, -3, -3.5) == pytest.approx(-0.2)  # the best five
    assert rivals(8, 8, 8) == 2.5


def test_a_thing_is_hidden_from_the_side_on_which_there_is_only_a_wall():
    seen = evidence(shot((3.0, 1.0), {THING: 9}), shot((7.0, 1.0), {(5.2, 1.0): 0}))
    (thing,) = seen.candidates(1)
    assert seen.is_hidden(thing, (6.5, 1.0, 0)) and not seen.is_hidden(thing, (4.0, 2.0, 0))


def test_a_room_lies_among_its_things_and_can_be_shunned_there():
    seen = evidence(shot((0.0, 0.0), {(1.0, 1.0): 5, (3.0, 1.0): 5}), is_room=True)
    (room,) = seen.candidates(5)
    assert room.position[:2] == (2, 1) and not seen.candidates(5, [(room.position, 0.5)])


@pytest.mark.parametrize(("eye", "is_replaced"), [((4.0, 1.0), True), ((-3.0, 1.0), False)])
def test_only_a_near_look_outdates_an_earlier_instructions(eye, is_replaced):
    (best,) = evidence(shot((3.0, 1.0), {THING: 9}), shot(eye, {THING: 0}, visit=2)).candidates(1)
    assert (best.score <= 0) == is_replaced


def test_nothing_seen_gives_no_candidate():
    for seen in (evidence(), evidence(shot((0.0, 0.0), {(np.nan, np.nan): 9}))):
        assert not seen.candidates(3) and seen.appeal(np.zeros((1, 2))).tolist() == [0]


def test_a_view_takes_the_place_of_the_same_one():
    sightings, shots = Sightings(), [shot((x, 0.0), {THING: 1}) for x in (0.0, 2.0, 0.01)]
    for each in shots:
        sightings.add([each])
    assert sightings.shots == shots[1:] and sightings.next_visit == 2


def storey_at(atlas, x=0.0, z=0.0, building="", frame="map"):
    storey = atlas.open(building, frame, Pose((x, 0.0, z), 0.0))
    storey.map.grid.include(np.array([[x, 0.0]]))
    return storey


def test_each_building_frame_and_storey_has_its_own_map():
    atlas = Atlas(WaypointSettings(), "colours")
    first = storey_at(atlas)
    for other in ({"z": 3.0}, {"building": "annex"}, {"frame": "odom"}, {"x": 5000.0}):
        assert storey_at(atlas, **other) is not first
    assert storey_at(atlas, x=20.0, z=0.2) is first and len(atlas.state_dict(["map"])) == 4
    atlas.forget("map")
    assert [each.frame for each in atlas.storeys] == ["odom"]


def test_what_only_a_dropped_shot_showed_no_longer_counts_as_covered(monkeypatch):
    monkeypatch.setattr(atlas_module, "MAX_SHOTS", 1)
    atlas, old, both = Atlas(WaypointSettings(), "colours"), (8.0, 0.0), (0.0, 3.0)
    storey = storey_at(atlas)
    storey.sightings.add([shot((0.0, 0.0), {old: 1, both: 1}), shot((1.0, 0.0), {both: 1})])
    grid = storey.map.grid
    grid.include(np.array([old, both]))
    grid.seen_ever[:] = 1
    atlas.trim()
    blocks = grid.cells_of(np.array([old, both])) // 3
    assert grid.seen_ever[tuple(blocks.T)].tolist() == [0, 1]


def test_the_oldest_shots_go_first_and_the_rest_survive_saving(monkeypatch):
    monkeypatch.setattr(atlas_module, "MAX_SHOTS", 3)
    atlas, copy = (Atlas(WaypointSettings(), "colours") for _ in range(2))
    shots = [shot((float(x), 0.0), {THING: x}, jpeg=b"j" * (x % 3)) for x in range(5)]
    storey_at(atlas).sightings.add(shots[:1])
    storey_at(atlas, z=3.0).sightings.add(shots[1:])
    atlas.trim()
    copy.load_state_dict(decode_state(encode_state({"atlas": atlas.state_dict()}), "")["atlas"])
    assert not copy.storeys[0].sightings.shots
    for ours, theirs in zip(copy.storeys[1].sightings.shots, shots[2:], strict=True):
        np.testing.assert_equal(vars(ours), vars(theirs))
