import ast
import json
import math
import pathlib

import numpy as np
import pytest
import torch

from fsttta_nav.benchmarks.datasets.stores import OBJECT_STORES, VIEW_STORE
from fsttta_nav.benchmarks.loading import read_dataset
from fsttta_nav.errors import InputError
from fsttta_nav.navigation.agent import Agent
from fsttta_nav.navigation.loading import load_policy
from fsttta_nav.policy.duet.inputs import nearest_view
from fsttta_nav.policy.duet.network import DuetShape
from fsttta_nav.policy.duet.policy import DuetEpisode
from fsttta_nav.records import Instruction
from fsttta_nav.settings import AgentSettings
from fsttta_nav.sim.feature_stores import FeatureSource
from fsttta_nav.sim.graph_world import GraphWorld

from support.models import SMALL_DUET, duet_tensors, write_checkpoint


@pytest.mark.parametrize("benchmark", ["r2r", "reverie"])
def test_every_logit_matches_the_official_agent(real_data, benchmark, monkeypatch):
    root, assessments, assess = real_data / "duet_reference", [], DuetEpisode.assess
    monkeypatch.setattr(
        DuetEpisode, "assess", lambda *given: assessments.append(assess(*given)) or assessments[-1]
    )
    expected = json.loads((root / "expected" / f"{benchmark}.json").read_text())["episodes"]
    checkpoint = root / benchmark.upper() / "trained_models" / "best_val_unseen"
    frozen = {"adapt": "none", "use_camera": False, "waypoints": {"source": "graph"}}
    agent = Agent(AgentSettings(policy=str(checkpoint), threads=1, **frozen))
    objects = root / OBJECT_STORES[benchmark] if benchmark == "reverie" else None
    source, dataset = (
        FeatureSource(root / VIEW_STORE, 32, objects, 32),
        read_dataset(benchmark, root),
    )
    assert len(dataset.episodes) == len(expected)
    for episode in dataset.episodes:
        building, official = episode.instruction.building, expected[episode.instruction.id]
        world = GraphWorld(building, dataset.graphs[building], source, episode.start, episode.yaw)
        agent.start(episode.instruction)
        for step in official["decisions"]:
            decision = agent.step(world.sense())
            logits = {"stop": decision.stop_logit, **decision.move_logits}
            wanted = dict(zip(step["nodes"], step["logits"], strict=True))
            assert logits == pytest.approx(wanted, abs=1e-4)
            if step.get("object_ids"):
                found = assessments[-1].object_logits.tolist()
                assert found == pytest.approx(step["object_logits"], abs=1e-4)
            for place in decision.route:
                world.move(place)
        assert decision.final
        assert (world.path, decision.object_id) == (
            official["trajectory"],
            official.get("pred_objid"),
        )


def test_a_full_size_checkpoint_loads(real_data, tmp_path):
    lines = (real_data / "duet_reference" / "full_size_tensors.txt").read_text().splitlines()
    shapes = dict(line.split(" ", 1) for line in lines if line.startswith("vln_bert."))
    zero = torch.zeros(1)  # expanded, so that the file is small
    tensors = {name: zero.expand(ast.literal_eval(shape)) for name, shape in shapes.items()}
    policy = load_policy(write_checkpoint(tmp_path / "full", tensors))
    assert policy.network.shape == DuetShape()
    assert sum(each.numel() for each in policy.network.parameters()) == 181_082_118
    assert sum(each.numel() for each in policy.adapted_parameters()) == 6144


@pytest.mark.parametrize("object_width", [0, 16, 40])
def test_sizes_are_read_from_the_tensors(tmp_path, object_width):
    shape = DuetShape(**vars(SMALL_DUET) | {"object_width": object_width})
    tensors = {f"module.{name}": each.half() for name, each in duet_tensors(shape).items()}
    policy = load_policy(write_checkpoint(tmp_path / "small", tensors))
    assert policy.network.shape == shape
    assert [each.shape for each in policy.adapted_parameters()] == [(24,)] * 8


@pytest.mark.parametrize(
    "name",
    [
        "embeddings.word_embeddings.weight",
        "lang_encoder.layer.0.output.dense.bias",
        "global_encoder.encoder.x_layers.1.visn_inter.dense.weight",
        "og_head.net.3.weight",
    ],
)
def test_a_missing_tensor_is_named(tmp_path, name):
    tensors = duet_tensors()
    del tensors[f"vln_bert.{name}"]
    with pytest.raises(InputError, match=f"lacks tensor {name}"):
        load_policy(write_checkpoint(tmp_path / "a", tensors))


@pytest.mark.parametrize(
    ("name", "tensor", "cause"),
    [
        ("og_head.net.2.bias", torch.zeros(25), r"shape \(25,\).*needs \(24,\)"),
        ("og_head.net.2.bias", torch.full((24,), math.nan), "NaN"),
        ("bev_embeddings.weight", torch.zeros(1), "unexpected tensor bev_embeddings"),
    ],
)
def test_a_tensor_that_does_not_fit_is_named(tmp_path, name, tensor, cause):
    tensors = duet_tensors() | {f"vln_bert.{name}": tensor}
    with pytest.raises(InputError, match=cause):
        load_policy(write_checkpoint(tmp_path / "a", tensors))


@pytest.mark.parametrize("share", [0, 0.001, 0.5, 0.999])
def test_a_truncated_checkpoint_is_refused(tmp_path, share):
    path = write_checkpoint(tmp_path / "a", duet_tensors())
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match="truncated"):
        load_policy(path)


def test_pickled_objects_and_pre_training_checkpoints_are_refused(tmp_path):
    torch.save({"vln_bert": pathlib.PurePath("a")}, tmp_path / "objects")
    with pytest.raises(InputError, match="tensors alone"):
        load_policy(tmp_path / "objects")
    torch.save(duet_tensors(), tmp_path / "flat")
    with pytest.raises(InputError, match="pre-training"):
        load_policy(tmp_path / "flat")


def test_a_token_outside_the_vocabulary_is_refused(tmp_path):
    policy = load_policy(write_checkpoint(tmp_path / "a", duet_tensors()))
    with pytest.raises(InputError, match="token id"):
        policy.begin(Instruction("a", "text", (5, 200)))


def test_text_is_tokenised_as_the_stored_ids_were(real_data):
    root = real_data / "duet_reference"
    policy = load_policy(root / "R2R" / "trained_models" / "best_val_unseen")
    for episode in read_dataset("r2r", root).episodes:
        ids = policy.tokenizer(episode.instruction.text).input_ids
        assert tuple(ids) == episode.instruction.token_ids


def test_directions_snap_to_matterports_views():
    # North and level; east and up; 10 degrees west of north and down; west and very steep.
    views = nearest_view(np.radians([90, 0, 100, 180]), np.radians([0, 20, -16, 80]))
    assert views.tolist() == [12, 27, 0, 33]
