"""The `sim_bridge` node: it plays a benchmark against a navigator, in lockstep."""

import logging
import threading

from rclpy.node import Node

from fsttta_nav.benchmarks.benchmark import EpisodeResult
from fsttta_nav.benchmarks.loading import read_benchmark
from fsttta_nav.benchmarks.reporting.results import summary
from fsttta_nav.benchmarks.runner import evaluate
from fsttta_nav.ros.bridge.remote_client import RemoteClient
from fsttta_nav.ros.parameters import declare_settings, read_settings
from fsttta_nav.ros.process import StoppedError
from fsttta_nav.settings import EvaluationSettings

_log = logging.getLogger(__name__)


def run(stopping: threading.Event) -> None:
    """Evaluate the navigator and write the results, unless `stopping` is set first."""
    node = Node("sim_bridge", automatically_declare_parameters_from_overrides=True)
    client = None
    try:
        declare_settings(node, EvaluationSettings)
        settings = read_settings(node, EvaluationSettings)
        benchmark = read_benchmark(settings)
        client = remote = RemoteClient(node, settings, stopping)

        def record(played: EpisodeResult) -> None:
            remote.record_truth(played.instruction, benchmark.truth(played))

        results = evaluate(benchmark, client, settings, True, record if settings.record else None)
        _log.info("%s", summary(results, settings.out))
    except StoppedError:
        if client is not None:  # else a navigator that failed to start has the last word
            _log.warning("interrupted; no results were written")
    finally:
        if client is not None:
            client.close()
        node.destroy_node()
