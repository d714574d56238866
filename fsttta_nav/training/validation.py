"""Scoring a policy on the held-out buildings while it trains."""

import random
from dataclasses import replace

from fsttta_nav.benchmarks.datasets.episodes import Dataset
from fsttta_nav.benchmarks.datasets.matterport import HELD_OUT_BUILDINGS
from fsttta_nav.benchmarks.scoring.metrics import Trajectory, average, score_episode
from fsttta_nav.navigation.navigator import Navigator
from fsttta_nav.policy.interface import Policy
from fsttta_nav.records import Observation
from fsttta_nav.sim.graph_world import GraphWorld
from fsttta_nav.sim.world import ViewSource


def validate(policy: Policy, dataset: Dataset, source: ViewSource, limit: int) -> dict[str, float]:
    """Return the frozen policy's metrics on a fixed sample of the held-out episodes, if any."""
    episodes = [
        each for each in dataset.episodes if each.instruction.building in HELD_OUT_BUILDINGS
    ]
    navigator, device = Navigator(policy), next(policy.network.parameters()).device
    scores = []
    for episode in random.Random(0).sample(episodes, min(limit, len(episodes))):
        building = episode.instruction.building
        world = GraphWorld(building, dataset.graphs[building], source, episode.start, episode.yaw)
        navigator.start(episode.instruction)
        final = False
        while not final:
            sensors = world.sense()
            assert sensors.views is not None
            views = replace(sensors.views, features=sensors.views.features.to(device))
            decision = navigator.step(
                Observation(sensors.pose, views, sensors.candidates, sensors.place_id)
            )
            for place in decision.route:
                world.move(place)
            final = decision.final
        scores.append(score_episode(dataset, episode, Trajectory(tuple(world.path))))
    return average(scores) if scores else {}
