import json
import math
from dataclasses import replace

import pytest

from fsttta_nav.benchmarks.loading import read_dataset
from fsttta_nav.benchmarks.scoring.metrics import Trajectory, score_episode
from fsttta_nav.benchmarks.scoring.submissions import score_submission, submission
from fsttta_nav.errors import InputError

from support.data import TO_KITCHEN, write

DETOUR = ("start", "hall", "bedroom", "hall", "corner", "kitchen")
OFFICIAL_NAMES = {"lengths": "tl", "nav_error": "ne", "oracle_sr": "osr"}


@pytest.fixture
def reverie(dataset_folder):
    return read_dataset("reverie", dataset_folder)


def test_a_detour_by_hand(reverie):
    # It is 12 m for 8, and warping pairs only the bedroom with a place 2 m away.
    ndtw = math.exp(-2 / (3 * 4))
    expected = {"sr": 1, "osr": 1, "tl": 12, "ne": 0, "spl": 8 / 12, "ndtw": ndtw, "sdtw": ndtw}
    expected |= {"cls": 8 / (8 + 4), "rgs": 1, "rgspl": 8 / 12}
    scores = score_episode(reverie, reverie.episodes[0], Trajectory(DETOUR, "7"))
    assert scores == pytest.approx(expected)


def test_two_metres_short_succeeds_in_r2r_but_not_in_reverie(dataset_folder):
    short = Trajectory(("start", "hall", "bedroom", "hall"))
    scores = [
        score_episode(dataset, dataset.episodes[4], short)
        for dataset in (read_dataset(name, dataset_folder) for name in ("r2r", "reverie"))
    ]
    assert [(each["sr"], each["osr"], each["ne"]) for each in scores] == [(1, 1, 2), (0, 1, 2)]


def test_an_episode_that_was_cut_off_fails_even_on_its_goal(reverie):
    scores = score_episode(reverie, reverie.episodes[0], Trajectory(DETOUR, "7", finished=False))
    assert [scores[name] for name in ("sr", "spl", "sdtw", "rgs", "osr")] == [0, 0, 0, 0, 1]


def test_a_tour_measures_spl_to_the_nearest_goal(tour_folder):
    tour = read_dataset("tour", tour_folder)
    episode = replace(tour.episodes[0], goals=("kitchen", "bedroom"))
    assert score_episode(tour, episode, Trajectory(tuple(TO_KITCHEN)))["spl"] == 4 / 8
    there = replace(episode, start="kitchen")
    assert score_episode(tour, there, Trajectory(("kitchen",)))["spl"] == 1


def test_a_submission_has_matterport_headings_and_an_integer_object(reverie):
    entries = submission(
        reverie, {"7_7_0": Trajectory(DETOUR[:3], "7"), "9_9_0": Trajectory(DETOUR)}
    )
    steps = [["start", 1.5708, 0], ["hall", 1.5708, 0], ["bedroom", 0, 0]]
    assert entries[0] == {"instr_id": "7_7_0", "trajectory": steps, "predObjId": 7}
    assert entries[1]["predObjId"] == -1


def test_duets_own_nested_output_scores_as_its_flat_form(reverie, tmp_path):
    moves = [["start"], ["hall"], ["bedroom"], ["hall", "corner", "kitchen"]]
    nested = write(tmp_path / "a", [{"instr_id": "7_7_0", "trajectory": moves, "pred_objid": "7"}])
    flat = write(tmp_path / "b", submission(reverie, {"7_7_0": Trajectory(DETOUR, "7")}))
    assert score_submission(reverie, nested, True) == score_submission(reverie, flat, True)


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ([("7_7_0", ["start"])], "1 of the split's 8 instructions; pass --partial"),
        ([("7_7_0", ["hall"])], "must begin at start"),
        ([("7_7_0", ["start", "kitchen"])], "no edge joins"),
        ([("7_7_0", ["start"])] * 2, "twice"),
        ([("1_1_1", ["start"])], "not in this split"),
        ([], "no trajectories"),
    ],
)
def test_a_submission_that_would_flatter_is_refused(reverie, tmp_path, entries, cause):
    content = [
        {"instr_id": name, "trajectory": [[at, 0, 0] for at in path]} for name, path in entries
    ]
    with pytest.raises(InputError, match=cause):
        score_submission(reverie, write(tmp_path / "a", content))


@pytest.mark.parametrize(
    ("benchmark", "split", "name"),
    [
        ("r2r", "val_seen", "r2r_val_seen_prevalent.json"),
        ("r2r", "val_seen", "r2r_val_seen_random.json"),
        ("reverie", "val_unseen", "reverie_submission.json"),
    ],
)
def test_scores_equal_duets_evaluators(real_data, benchmark, split, name):
    folder = real_data / "predictions"
    official = json.loads((folder / f"{benchmark}_scores.json").read_text())
    official = official[name]["as_given"] if benchmark == "r2r" else official["duet"]
    expected = {
        OFFICIAL_NAMES.get(key, key.lower()): value
        for key, value in official.items()
        if key not in ("action_steps", "steps", "oracle_error")
    }
    scores = score_submission(read_dataset(benchmark, real_data / "vln", split), folder / name)
    assert {key: scores[key] for key in expected} == pytest.approx(expected, abs=1e-6)
