import json
import shutil

import pytest

from fsttta_nav.benchmarks.loading import read_dataset
from fsttta_nav.errors import InputError

from support.data import HELD_OUT, write


def test_a_reverie_goal_is_where_the_target_is_visible(dataset_folder):
    episode = read_dataset("reverie", dataset_folder).episodes[1]
    assert (episode.instruction.id, episode.goals, episode.object_id) == (
        "7_7_1",
        ("kitchen",),
        "7",
    )
    assert episode.yaw == pytest.approx(0)


@pytest.mark.parametrize(("benchmark", "name"), [("reverie", "55_0"), ("r2r", "66_0")])
def test_a_test_split_has_no_goals(dataset_folder, benchmark, name):
    dataset = read_dataset(benchmark, dataset_folder, "test")
    assert [(each.instruction.id, each.goals) for each in dataset.episodes] == [(name, ())]
    assert not dataset.labelled


def test_held_out_is_part_of_the_training_split(dataset_folder):
    assert list(read_dataset("r2r", dataset_folder, "held_out").graphs) == [HELD_OUT]


def test_the_enc_form_is_preferred_and_gives_token_ids(dataset_folder, tmp_path):
    folder = shutil.copytree(dataset_folder, tmp_path / "data") / "R2R/annotations"
    item = json.loads((folder / "R2R_test.json").read_text())[0]
    write(folder / "R2R_test_enc.json", [item | {"instr_encodings": [[101, 5, 102]]}])
    episode = read_dataset("r2r", tmp_path / "data", "test").episodes[0]
    assert episode.instruction.token_ids == (101, 5, 102)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"path": ["start", "moon"]}, "item 0: viewpoint moon"),
        ({"heading": "north"}, "0.heading"),
        ({"instructions": [" "]}, "empty"),
        ({"path_id": 9}, "9_0 is used twice"),
        ({"scan": "flat"}, "flat_connectivity.json"),
    ],
)
def test_a_broken_annotation_is_named(dataset_folder, tmp_path, change, cause):
    path = (
        shutil.copytree(dataset_folder, tmp_path / "data") / "R2R/annotations/R2R_val_unseen.json"
    )
    first, second = json.loads(path.read_text())
    write(path, [first | change, second])
    with pytest.raises(InputError, match=cause):
        read_dataset("r2r", tmp_path / "data")


@pytest.mark.parametrize(
    ("key", "change", "cause"),
    [
        ("episodes", {"goals": ["attic"]}, "unknown viewpoint 'attic'"),
        ("episodes", {"goals": ["island"]}, "no edges lead"),
        ("episodes", {"yaw": 90}, "radians"),
        ("episodes", {"gaols": []}, "gaols: unknown key"),
        ("viewpoints", {"id": "hall"}, "'hall' is used 2 times"),
        ("viewpoints", {"position": [1, 2]}, "viewpoints.0.position"),
    ],
)
def test_a_broken_tour_is_named(tour_folder, tmp_path, key, change, cause):
    tour = json.loads((tour_folder / "tour.json").read_text())
    tour[key][0] |= change
    write(tmp_path / "tour.json", tour)
    with pytest.raises(InputError, match=f"tour.json.*{cause}"):
        read_dataset("tour", tmp_path)


@pytest.mark.parametrize(
    ("benchmark", "split", "count"),
    [
        ("r2r", "val_unseen", 2349),
        ("r2r", "test", 4173),
        ("reverie", "val_unseen", 3521),
        ("reverie", "test", 6292),
    ],
)
def test_the_published_splits_are_read_whole(real_data, benchmark, split, count):
    assert len(read_dataset(benchmark, real_data / "vln", split).episodes) == count
