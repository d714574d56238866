"""The view head, on made-up shots and in whole searches among coloured boxes."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from fsttta_nav.errors import InputError
from fsttta_nav.learning.agreement import pairs_of, units
from fsttta_nav.learning.methods import make_view_learning
from fsttta_nav.navigation.state_file import restore, state_bytes
from fsttta_nav.perception.matching import Query, as_bytes
from fsttta_nav.records import Shot
from fsttta_nav.settings import AgentSettings, parse_settings

from support.boxes import FLAT, FORWARD, Robot, thing
from support.plugins import install_the_manuals_method

AXES = np.eye(8, dtype=np.float32)
# What a surface is lies along axis 0, and a glare that differs in each frame along axis 1.
TARGET = Query("thing", (AXES[0] + AXES[1]) / np.sqrt(np.float32(2)))
ADAPTING = {"adapt": "fstta-robust", "adapt_views": True}


def shot_of_a_wall(vectors, x=2.0):
    """A wall `x` metres ahead, whose spots lie in the middles of voxels of their own."""
    rows, columns = np.divmod(np.arange(196), 14)
    offsets = np.column_stack([0 * rows + x, 0.35 * (6.5 - columns), 0.35 * (13.5 - rows)])
    background = np.zeros(50, np.float32)
    return Shot((0, 0, 0), 0, 0.6, np.float16(offsets), True, as_bytes(vectors), background, b"")


def frames(count, seed=0):
    random, surfaces = np.random.default_rng(seed), np.linspace(-0.4, 0.4, 50)[:, None] * AXES[0]
    glares = 0.3 * random.normal(size=(count, 50, 1)) * AXES[1]
    return [shot_of_a_wall(AXES[7] + surfaces + each) for each in glares]


def learner(**values):
    settings = parse_settings(AgentSettings, ADAPTING | values)
    return make_view_learning(torch.from_numpy(AXES[:4] * [[4], [3], [2], [1]]).float(), settings)


def teach(learning, shots):
    for count in range(1, len(shots) + 1):
        learning.watch(shots[:count], 1)
    return learning


def test_a_window_is_taught_by_the_same_surface_alone():
    student, same, elsewhere = (np.tile(each, (50, 1)) for each in AXES[:3])
    shots = [shot_of_a_wall(student), shot_of_a_wall(same), shot_of_a_wall(elsewhere, x=4.0)]
    vectors, teachers = pairs_of(shots[0], shots)
    assert vectors == pytest.approx(student) and teachers == pytest.approx(same)
    assert not len(pairs_of(shots[0], [shots[0], shots[2]])[0])
    assert not len(pairs_of(shots[0], [replace(shots[1], is_located=False)])[0])


def test_it_starts_as_the_identity():
    query = teach(learner(view_options="fast_rate=0"), frames(30)).read(TARGET)
    assert query.embedding == pytest.approx(TARGET.embedding, abs=1e-6)
    assert query.offset == pytest.approx(0, abs=1e-4)


def test_it_learns_to_discount_what_differs_between_views_and_keeps_the_scale():
    query = teach(learner(), frames(200)).read(TARGET)
    assert 0 < query.embedding[1] < 0.5 * query.embedding[0]
    before, after = (each.score_windows(frames(40, seed=1)) for each in (TARGET, query))
    assert after.mean() == pytest.approx(before.mean(), abs=0.1 * before.std())
    assert 0.85 * before.std() < after.std() < 1.05 * before.std()


def test_an_instruction_that_is_cut_short_teaches_nothing():
    learning = teach(learner(), frames(30))
    learning.close(completed=True)
    kept = learning.read(TARGET).embedding
    assert (teach(learning, frames(30, seed=1)).read(TARGET).embedding != kept).any()
    learning.close(completed=False)
    assert (learning.read(TARGET).embedding == kept).all()


def test_a_head_that_runs_away_starts_afresh():
    counts = teach(learner(view_options="fast_rate=1e4"), frames(30)).counts()
    assert counts.rollbacks > 0 and counts.drift == 0


@pytest.mark.parametrize("name", ["fstta", "fstta-fast", "tent", "sar", "cotta", "vida"])
def test_adapt_selects_the_method(name):
    options = "margin=9 reset_below=0" * (name == "sar")
    learning = teach(learner(adapt=name, view_options=options), frames(30))
    assert learning.counts().fast > 0 and np.isfinite(learning.read(TARGET).embedding).all()


def test_a_wrong_option_is_named():
    with pytest.raises(InputError, match=r"view_options: .*speed"):
        learner(view_options="speed=3")


def search(robot):
    """Cover the flat in vain, and then return the confidence of a find."""
    for text in ["blue thing"] * 3 + ["red thing"]:
        robot.at, robot.yaw = np.array((2.5, 1.0)), 0.0
        confidence = robot.find(text).verdict.confidence
    return confidence


def robot_with(**values):
    """Red and green things stand side by side, so that a window often has some of both."""
    pairs = [(thing(x, y), thing(x, y + 0.5, "green")) for x, y in ((7.4, 0.6), (0.6, 2.9))]
    # With so few colours, three gradients have no direction in common.
    values["view_options"] = "fast_interval=1" * (values.get("adapt") == "fstta-robust")
    return Robot([*FLAT, *pairs[0], *pairs[1]], (2.5, 1.0), **FORWARD | values)


def test_the_verdict_reads_it_and_sightings_stay_frozen():
    frozen, adapting = robot_with(memory=True), robot_with(memory=True, **ADAPTING)
    assert search(adapting) != search(frozen)
    assert adapting.agent.adaptation().fast > 0 == frozen.agent.adaptation().fast
    vectors = adapting.agent.state_dict()["atlas"][0]["shots"]["vectors"].numpy().reshape(-1, 4)
    assert (units(vectors)[:, 3] > 0.9).all() and (vectors >= 0).all()  # as the encoder's are


def test_it_is_kept_with_the_state_even_while_it_is_off():
    first, off, second = robot_with(**ADAPTING), robot_with(), robot_with(**ADAPTING)
    fresh = search(first)
    restore(off.agent, state_bytes(first.agent), "state")
    restore(second.agent, state_bytes(off.agent), "state")
    assert search(second) == search(first) != fresh
    second.agent.reset()
    assert search(second) == fresh


def test_another_method_starts_with_a_fresh_head():
    first, other = robot_with(**ADAPTING), robot_with(adapt="tent", adapt_views=True)
    search(first)
    assert "the view head starts afresh" in other.agent.load_state_dict(first.agent.state_dict())
    assert other.agent.adaptation().fast == 0


def test_the_manuals_method_adapts_it_too(tmp_path, monkeypatch):
    install_the_manuals_method(tmp_path, monkeypatch)
    own = robot_with(adapt="momentum", adapt_views=True)
    assert search(own) != search(robot_with()) and own.agent.adaptation().drift > 0
