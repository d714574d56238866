from pathlib import Path

import pytest
import yaml

from fsttta_nav.errors import InputError
from fsttta_nav.settings import LOCKSTEP, EvaluationSettings, NodeSettings, parse_settings

CONFIG = Path(__file__).parents[1] / "config"


def parameters(file, node):
    return yaml.safe_load((CONFIG / file).read_text())[f"/**/{node}"]["ros__parameters"]


def test_the_robots_parameter_file_holds_the_defaults():
    assert parse_settings(NodeSettings, parameters("nav.yaml", "navigator")) == NodeSettings()


def test_the_simulations_parameter_file_is_what_eval_uses():
    assert LOCKSTEP.items() <= parameters("sim.yaml", "navigator").items()
    assert (
        parse_settings(EvaluationSettings, parameters("sim.yaml", "sim_bridge"))
        == EvaluationSettings()
    )


@pytest.mark.parametrize(
    ("preset", "papers"),
    [("duet", (3, 4, 6e-4, 1e-3)), ("hm3d", (3, 4, 4e-4, 2e-3)), ("r2r-ce", (7, 4, 5e-4, 1e-3))],
)
def test_a_preset_is_the_papers_and_a_key_overrides_it(preset, papers):
    values = {"adapt": "fstta", "preset": preset, "fstta.recency": "0.5"}
    found = parse_settings(NodeSettings, values).fstta
    assert (found.fast_interval, found.slow_interval, found.fast_rate, found.slow_rate) == papers
    assert (found.recency, found.fast_optimizer, found.min_agreement) == (0.5, "sgd", 0)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"waypoints.scanner_yaw": 180}, "scanner_yaw.*6.3"),
        ({"waypoints.scanner_x": 0.5}, "outside the robot"),
        ({"waypoints.radius": 0.3}, "waypoints.radius: unknown key"),
    ],
)
def test_a_wrong_setting_is_named(values, cause):
    with pytest.raises(InputError, match=cause):
        parse_settings(NodeSettings, values)
