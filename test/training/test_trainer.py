import json
import shutil

import numpy as np
import pytest
import torch

from fsttta_nav.errors import InputError
from fsttta_nav.training import calibration
from fsttta_nav.training.config import TrainingConfig
from fsttta_nav.training.corpus import Corpus
from fsttta_nav.training.trainer import Trainer

from support.commands import read_results, refusal, run
from support.data import HELD_OUT

SMALL = {"batch_size": 4, "network": {"width": 16, "heads": 2}, "checkpoint_interval": 2}


def trainer(data, out, device="cpu", **changes):
    return Trainer(
        data, out, TrainingConfig(**{"steps": 6} | SMALL | changes), torch.device(device)
    )


def weights(bundle):
    return (bundle.folder / "policy.safetensors").read_bytes()


def test_an_interrupted_run_ends_with_the_weights_of_an_unbroken_one(dataset_folder, tmp_path):
    unbroken = weights(trainer(dataset_folder, tmp_path / "a").train())
    interrupted = trainer(dataset_folder, tmp_path / "b")
    for _ in range(3):
        interrupted.step()
    resumed = trainer(dataset_folder, tmp_path / "b")
    assert resumed.steps_done == 2
    assert weights(resumed.train()) == unbroken
    assert weights(trainer(dataset_folder, tmp_path / "c", seed=1).train()) != unbroken


def test_another_run_or_a_finished_bundle_is_never_overwritten(dataset_folder, tmp_path):
    trainer(dataset_folder, tmp_path).train()
    with pytest.raises(InputError, match="made with seed=0, not 1"):
        trainer(dataset_folder, tmp_path, seed=1)
    (tmp_path / "checkpoint.pt").unlink()
    with pytest.raises(InputError, match="already holds a policy"):
        trainer(dataset_folder, tmp_path)


def test_the_held_out_buildings_are_never_drawn(dataset_folder):
    corpus, random = Corpus(dataset_folder), np.random.default_rng(0)
    examples = [corpus.goal_example(random, 0.5) for _ in range(50)]
    examples += [corpus.route_example(random) for _ in range(50)]
    assert HELD_OUT in corpus.datasets[0].graphs
    assert {example.building for example in examples} == {"house"}


def test_train_makes_a_bundle_that_has_learned_the_task(dataset_folder, tmp_path):
    bundle, out = tmp_path / "bundle", tmp_path / "out"
    options = ["--set", "batch_size=8", "--set", "network.width=32", "--set", "learning_rate=0.005"]
    trained = run("train", "--data", dataset_folder, "--out", bundle, "--steps", 120, *options)
    assert (trained.status, "120/120" in trained.err) == (0, True)
    run(
        "eval", "--benchmark", "reverie", "--data", dataset_folder, "--policy", bundle, "--out", out
    )
    assert read_results(out)["metrics"]["sr"] == 100


def test_train_names_missing_data(tmp_path):
    assert "REVERIE/annotations" in refusal("train", "--data", tmp_path, "--out", tmp_path / "a")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
def test_the_first_loss_on_the_gpu_is_the_cpus(dataset_folder, tmp_path):
    cpu, gpu = (trainer(dataset_folder, tmp_path / name, name) for name in ("cpu", "cuda"))
    assert gpu.step() == pytest.approx(cpu.step(), rel=1e-3)
    assert gpu.train().config.training["held_out"]


def test_calibrate_lets_a_bundle_see_and_gates_find_on_its_images(
    pixel_bundle, tour_folder, tmp_path, monkeypatch
):
    bundle = shutil.copytree(pixel_bundle, tmp_path / "bundle")
    (bundle / "perception.safetensors").unlink()
    # The tiny encoder has no text tower.
    monkeypatch.setattr(
        calibration, "embed_concepts", lambda names, config: torch.eye(len(names), 16)
    )
    small = [f"encoder={pixel_bundle.parent / 'encoder'}", "image_size=32", "normalized_layers=3"]
    options = [word for setting in small for word in ("--set", setting)]
    finished = run("calibrate", bundle, "--panoramas", tour_folder, "--check", 3, *options)
    checks = json.loads(finished.out)
    assert (checks["clean"]["gate_open"], checks["dark"]["gate_open"]) == (0, 1)
    assert run("look", tour_folder / "hall.png", "--policy", bundle).status == 0
    assert "holds 0 images" in refusal("calibrate", bundle, "--panoramas", tmp_path)
