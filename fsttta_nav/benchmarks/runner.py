"""The evaluation loop, shared by `fsttta-nav eval` and the simulator bridge."""

import logging
import time
from typing import Any

import numpy as np

from fsttta_nav.benchmarks.episodes import Dataset, Episode
from fsttta_nav.benchmarks.metrics import Trajectory, score_episode
from fsttta_nav.benchmarks.players import Player
from fsttta_nav.benchmarks.results import Order, Played, prepare_folder, write_results
from fsttta_nav.benchmarks.sources import open_source
from fsttta_nav.files import sha256_of
from fsttta_nav.navigation.devices import warn_of_fallback
from fsttta_nav.progress import track
from fsttta_nav.records import Ending
from fsttta_nav.settings import EvaluationSettings
from fsttta_nav.sim.graph_world import GraphWorld, ViewSource

_log = logging.getLogger(__name__)


def episode_orders(dataset: Dataset, settings: EvaluationSettings) -> list[list[Episode]]:
    """Shuffle by the seed and apply the limit; later orders reshuffle those same episodes."""

    def shuffled(episodes: list[Episode], order: int) -> list[Episode]:
        random = np.random.default_rng([settings.seed, order])
        return [episodes[number] for number in random.permutation(len(episodes))]

    first = shuffled(list(dataset.episodes), 0)[: settings.limit or None]
    return [first, *(shuffled(first, order) for order in range(1, settings.orders))]


def evaluate(
    dataset: Dataset, player: Player, settings: EvaluationSettings, over_ros: bool = False
) -> dict[str, Any]:
    """Play every order, write the three output files, and return the contents of results.json."""
    out = prepare_folder(settings.out)
    agent = player.description
    shown = open_source(dataset, settings, agent)
    if not over_ros:  # the node gives its own warning
        warn_of_fallback(agent.settings.device)
    provenance = {
        **settings.model_dump(mode="json", exclude={"out"}),
        **agent.settings.model_dump(mode="json"),
        "ros": over_ros,
        "view_source": shown.name,
        "data_sha256": sha256_of([*dataset.files, *shown.files]),
        "policy_kind": agent.policy.kind,
        "policy_sha256": agent.policy.sha256,
        **agent.model_dump(include={"bundle_sha256", "device", "threads", "versions"}),
    }
    orders = []
    for number, episodes in enumerate(episode_orders(dataset, settings), 1):
        player.reset()
        label = dataset.benchmark + (f", order {number}" if settings.orders > 1 else "")
        played = [_play(dataset, each, player, shown.source) for each in track(episodes, label)]
        orders.append(Order(played, player.adaptation()))
    if agent.settings.adapt != "none" and not any(order.adaptation.fast for order in orders):
        _log.warning("%s made no update, so this is a frozen run", agent.settings.adapt)
    return write_results(out, dataset, orders, provenance)


def _play(dataset: Dataset, episode: Episode, player: Player, source: ViewSource) -> Played:
    building, began = episode.instruction.building, time.perf_counter()
    world = GraphWorld(building, dataset.graphs[building], source, episode.start, episode.yaw)
    outcome = player.play(episode.instruction, world)
    seconds = time.perf_counter() - began
    finished = outcome.ending.completed or outcome.ending is Ending.BLOCKED
    trajectory = Trajectory(tuple(world.path), outcome.object_id, finished)
    metrics = score_episode(dataset, episode, trajectory)
    return Played(episode, trajectory, outcome, metrics, seconds)
