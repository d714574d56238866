"""The `sim_bridge` node: it plays a benchmark against a navigator, in lockstep."""

import logging
import threading

from rclpy.node import Node

from fsttta_nav.benchmarks.course import Played
from fsttta_nav.benchmarks.datasets import read_course
from fsttta_nav.benchmarks.results import summary
from fsttta_nav.benchmarks.runner import evaluate
from fsttta_nav.ros.parameters import declare_settings, read_settings
from fsttta_nav.ros.process import StoppedError
from fsttta_nav.ros.remote_player import RemotePlayer
from fsttta_nav.settings import EvaluationSettings

_log = logging.getLogger(__name__)


def run(stopping: threading.Event) -> None:
    """Evaluate the navigator and write the results, unless `stopping` is set first."""
    node = Node("sim_bridge", automatically_declare_parameters_from_overrides=True)
    player = None
    try:
        declare_settings(node, EvaluationSettings)
        settings = read_settings(node, EvaluationSettings)
        course = read_course(settings)
        player = remote = RemotePlayer(node, settings, stopping)

        def record(played: Played) -> None:
            remote.record_truth(played.instruction, course.truth(played))

        results = evaluate(course, player, settings, True, record if settings.record else None)
        _log.info("%s", summary(results, settings.out))
    except StoppedError:
        if player is not None:  # else a navigator that failed to start has the last word
            _log.warning("interrupted; no results were written")
    finally:
        if player is not None:
            player.close()
        node.destroy_node()
