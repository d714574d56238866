import torch

from fsttta_nav.navigation.loading import load_policy

from support.commands import refusal, run


def test_training_is_seeded_and_gives_a_policy_that_loads(dataset_folder, tmp_path):
    options = "--data", dataset_folder, "--episodes", 20, "--rounds", 1
    networks = []
    for name in ("first", "second"):
        assert run("train-search", *options, "--out", tmp_path / name).status == 0
        networks.append(load_policy(tmp_path / name).search_network.state_dict())
    assert all(torch.equal(each, networks[1][name]) for name, each in networks[0].items())
    assert networks[0]["move_head.3.weight"].any()
    assert "already holds" in refusal("train-search", *options, "--out", tmp_path / "first")
