import json
import math
import subprocess
import sys

import pytest

from support.commands import read_episodes, read_results, refusal, run


@pytest.fixture
def evaluate(dataset_folder, tmp_path):
    def evaluate(name, *options):
        out = tmp_path / name
        finished = run(
            "eval", "--benchmark", "reverie", "--data", dataset_folder, "--out", out, *options
        )
        assert finished.status == 0, finished.err
        return out

    return evaluate


def test_eval_writes_results_that_score_confirms(evaluate, dataset_folder):
    out = evaluate("a")
    results = read_results(out)
    assert (results["format"], results["episodes"], len(read_episodes(out))) == (1, 8, 8)
    assert results["updates"]["fast"] > 0 and results["updates"]["slow"] > 0
    assert results["settings"]["view_source"] == "captions"
    assert (
        len(results["settings"]["policy_sha256"]) == len(results["settings"]["data_sha256"]) == 64
    )
    scored = run(
        "score", "--benchmark", "reverie", "--data", dataset_folder, out / "submission.json"
    )
    assert json.loads(scored.out) == pytest.approx(results["metrics"])


def test_the_seed_fixes_the_order_and_the_limit_follows_the_shuffle(evaluate):
    def order(*options):
        return [record["instr_id"] for record in read_episodes(evaluate("a", "--frozen", *options))]

    assert order("--limit", 3) == order()[:3]
    assert order("--seed", 1) != order() != sorted(order())
    twice = order("--limit", 5, "--orders", 2)
    assert twice[:5] != twice[5:] and sorted(twice[:5]) == sorted(twice[5:])


def test_a_run_repeats_exactly_and_each_order_starts_afresh(evaluate):
    once, twice = evaluate("a"), evaluate("b", "--orders", 2)
    assert read_episodes(twice)[:8] == read_episodes(once)
    assert [order["updates"]["slow"] for order in read_results(twice)["orders"]] == [2, 2]


def test_frozen_adapts_nothing_and_a_run_without_updates_warns(evaluate, caplog):
    assert not any(read_results(evaluate("a", "--frozen"))["updates"].values())
    assert "made no update" not in caplog.text
    evaluate("b", "--adapt", "fstta", "--set", "fstta.fast_interval=16")
    assert "fstta made no update" in caplog.text


def test_a_test_split_gives_a_submission_but_no_score(evaluate, dataset_folder):
    out = evaluate("a", "--split", "test")
    assert list(read_results(out)["metrics"]) == ["tl"]
    assert json.loads((out / "submission.json").read_text())[0]["instr_id"] == "55_0"
    split = ["--benchmark", "reverie", "--data", dataset_folder, "--split", "test"]
    assert "not public" in refusal("score", *split, out / "submission.json")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--split", "val"], "the splits there are test, train, val_unseen"),
        (["--adapt", "tnet"], "cotta, note, vida, got 'tnet'"),
        (["--adapt", "tent", "--feedback"], "tent would undo it"),
        (["--split", "val_unseen+val_unseen"], "share instructions"),
        (["--split", "val_unseen+test"], "no public goals"),
        (["--frozen", "--adapt", "fstta"], "contradicts"),
        (["--set", "instruction=go"], "only for houses and scene"),
        (["--set", "waypoints.source=scan"], "waypoints.source to graph"),
        (["--policy", "nowhere"], "nowhere does not exist"),
        (["--orders", "0"], "orders"),
        (["--limit", "many"], "limit"),
        (["--set", "fstta.rate=1"], "fstta.rate: unknown key"),
        (["--set", "fstta.fast_rate=nan"], "finite"),
        (["--set", "threads"], "KEY=VALUE"),
        (["--colour"], "--colour"),
    ],
)
def test_a_mistake_gives_one_line(dataset_folder, tmp_path, options, cause):
    common = ["--benchmark", "reverie", "--data", dataset_folder, "--out", tmp_path / "out"]
    assert cause in refusal("eval", *common, *options)
    assert not (tmp_path / "out" / "results.json").exists()


def test_look_lists_the_concepts_of_each_direction(pixel_bundle, tour_folder):
    arguments = ["look", tour_folder / "hall.png", "--policy", pixel_bundle]
    views = json.loads(run(*arguments, "--json").out)["views"]
    bearings = [round(math.degrees(view["bearing"])) for view in views]
    assert bearings == [0, 45, 90, 135, -180, -135, -90, -45]
    scores = list(views[2]["concepts"].values())
    assert len(scores) == 6 and scores == sorted(scores, reverse=True)
    line = run(*arguments).out.splitlines()[2]
    assert (
        line.split("  ")[-2].strip() == "90 deg left" and next(iter(views[2]["concepts"])) in line
    )
    assert "not a complete JPEG" in refusal("look", tour_folder / "tour.json")


def without(module, *arguments):
    """Run the command in a new interpreter in which `module` cannot be imported."""
    program = f"import sys; sys.modules[{module!r}] = None; import fsttta_nav.__main__"
    command = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)


def test_help_needs_no_torch():
    assert "score" in without("torch", "--help").stdout


def test_all_but_the_nodes_runs_without_ros(dataset_folder, tmp_path):
    command = ["eval", "--benchmark", "r2r", "--data", dataset_folder, "--out", tmp_path]
    assert without("rclpy", *command).returncode == 0
    refused = without("rclpy", *command, "--ros")
    assert (refused.returncode, "`ros` extra" in refused.stderr) == (2, True)


def test_look_takes_a_ring_with_its_calibrations(pixel_bundle, tour_folder, tmp_path):
    (tmp_path / "lens.yaml").write_text(
        "image_width: 256\nimage_height: 128\ndistortion_coefficients: {data: [0, 0, 0, 0, 0]}\n"
        "camera_matrix: {rows: 3, cols: 3, data: [128, 0, 128, 0, 64, 64, 0, 0, 1]}"
    )
    options = [*[tour_folder / "hall.png"] * 2, "--policy", pixel_bundle, "--json"]
    assert "2 images for 1" in refusal("look", *options)
    options += ["--calibration", tmp_path / "lens.yaml"] * 2
    assert "ring_yaws" in refusal("look", *options)
    finished = run(
        "look", *options, "--set", "camera.ring_yaws=0,1.57", "--preview", tmp_path / "a.png"
    )
    seen = [view["seen"] for view in json.loads(finished.out)["views"]]
    assert (seen[:3], seen[4:7], (tmp_path / "a.png").exists()) == ([True] * 3, [False] * 3, True)
