import itertools
import random

import pytest
import torch

from fsttta_nav.language.amounts import read_move, read_turn, read_wait
from fsttta_nav.language.encoder import Encoder
from fsttta_nav.language.labels import KINDS
from fsttta_nav.language.network import Network
from fsttta_nav.training.language.examples import LANGUAGE_SHARES, draw_examples
from fsttta_nav.training.language.grammar import Grammar

from support.commands import run


@pytest.fixture(scope="module")
def encoder():
    return Encoder()


@pytest.mark.parametrize("language", LANGUAGE_SHARES)
def test_every_kind_is_drawn_and_only_commands_have_targets(language):
    grammar, generator = Grammar(language, ["any"]), random.Random(0)
    for kind in KINDS * 20:
        stretches = grammar.draw(kind, generator)
        assert not set("<>[]()|*") & set("".join(text for text, _ in stretches))
        if kind not in ("steps", "errand"):
            assert all(label.role != "target" for _, label in stretches)


@pytest.mark.parametrize("language", LANGUAGE_SHARES)
def test_every_amount_that_is_taught_can_be_read(language):
    readers = {"turn": read_turn, "wait": read_wait, "forward": lambda said: read_move(said, 1)}
    readers["backward"] = readers["forward"]
    grammar, generator, unread = Grammar(language, ["any"]), random.Random(0), []
    for rule in ("motion", "motion", "wait") * 50:
        stretches = [each for each in grammar.draw(rule, generator) if each[1].role in readers]
        if stretches:
            try:
                assert readers[stretches[0][1].role]("".join(text for text, _ in stretches))
            except ValueError as error:
                unread += [] if "limits" in str(error) else [str(error)]
    assert not unread


def test_a_seed_fixes_the_examples(encoder):
    first, second = (list(itertools.islice(draw_examples(encoder, 3), 50)) for _ in range(2))
    assert first == second
    assert len({example.text for example in first}) > 45


def test_saved_weights_give_the_same_answers(encoder, tmp_path):
    torch.manual_seed(0)
    network, text = Network(encoder, 1).eval().requires_grad_(False), [encoder.split("go home")]
    before = network(text).kinds
    for parameter in network.tuned.parameters():
        parameter += 0.01 * torch.randn_like(parameter)
    network.save(tmp_path, {})
    changed, loaded = network(text).kinds, Network.load(Encoder(), tmp_path)(text).kinds
    assert (loaded - changed).norm() < 0.1 * (before - changed).norm()


def test_the_command_writes_weights_that_load(tmp_path):
    assert run("train-language", "--out", tmp_path, "--examples", 30).status == 0
    assert run("understand", "--weights", tmp_path, "go home").status == 0
