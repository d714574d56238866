"""What a release stored opens, whole, in this one."""

import json

import pytest
import torch

from fsttta_nav.navigation.agent import Agent
from fsttta_nav.navigation.loading import load_policy
from fsttta_nav.navigation.reports import AgentDescription
from fsttta_nav.navigation.state_file import load_state, save_state
from fsttta_nav.ros.bags import replay
from fsttta_nav.settings import AgentSettings

from support.commands import read_results, run


@pytest.fixture
def stored(real_data):
    return real_data / "released" / "8872ec1"


def assert_holds(whole, part, path="state"):
    """Everything in `part` is also in `whole`, which may have further keys."""
    if isinstance(part, dict):
        for key, value in part.items():
            assert_holds(whole[key], value, f"{path}.{key}")
    elif isinstance(part, list | tuple):
        assert len(whole) == len(part), path
        for number, (ours, theirs) in enumerate(zip(whole, part, strict=True)):
            assert_holds(ours, theirs, f"{path}[{number}]")
    elif isinstance(part, torch.Tensor):
        assert torch.equal(whole, part), path
    else:
        assert whole == part, path


def test_learned_state_is_loaded_and_saved_without_loss(stored, tmp_path):
    agent = Agent(AgentSettings(memory=True, feedback=True, device="cpu"))
    load_state(agent, stored / "state.pt")
    assert (
        agent.adaptation().fast == json.loads((stored / "state.json").read_text())["fast_updates"]
    )
    save_state(agent, tmp_path / "again.pt")
    before, after = (
        torch.load(path, weights_only=True) for path in (stored / "state.pt", tmp_path / "again.pt")
    )
    assert len(before["memory"]["house"]["visits"]["places"]) == 32
    del before["format"]
    assert_holds(after, before)


def test_a_bag_replays_with_every_decision_as_recorded(stored, tmp_path):
    assert run("replay", stored / "bag", "--out", tmp_path).status == 0
    replayed = read_results(tmp_path)["methods"]["fstta-robust"]
    assert (replayed["decisions"], replayed["agreement"]["waypoints"]) == (41, 100)
    assert replayed["metrics"]["sr"] == read_results(stored / "results")["metrics"]["sr"]


def test_a_submission_scores_as_its_results_say(stored, real_data):
    results, data = stored / "results", real_data / "vln"
    scored = run(
        "score", results / "submission.json", "--benchmark", "reverie", "--data", data, "--partial"
    )
    for name in ("sr", "spl"):
        assert json.loads(scored.out)[name] == pytest.approx(read_results(results)["metrics"][name])


def test_episode_records_can_be_compared(stored):
    first, second = sorted(stored.glob("study/runs/*/order-0"))
    compared = run("bench", "gains", first, second)
    assert compared.status == 0 and list(json.loads(compared.out)) == [str(second)]


def test_a_study_is_reported(stored, tmp_path):
    assert run("report", stored / "study", "--out", tmp_path).status == 0
    for folder in stored.glob("study/runs/*/order-0"):
        assert (
            f"{read_results(folder)['metrics']['sr']:.1f}" in (tmp_path / "report.md").read_text()
        )


@pytest.mark.parametrize("name", ["concept", "concept-1", "search"])
def test_a_bag_of_a_default_policy_replays_with_that_policy(name):
    recorded = AgentDescription(
        settings=AgentSettings(),
        policy=load_policy(name).description,
        bundle_sha256=None,
        device="cpu",
        threads=1,
        versions={},
    )
    assert (replay._settings(recorded, {}, "").policy or "search") == name
    assert replay._settings(recorded, {"policy": "match"}, "").policy == "match"
