"""A shortest-path follower that knows the goal, but may choose only among proposed waypoints."""

import numpy as np
import torch

from fsttta_nav.benchmarks.continuous.episodes import goal_distances, score_path
from fsttta_nav.navigation.navigator import Navigator
from fsttta_nav.policy.description import PolicyDescription
from fsttta_nav.policy.interface import Assessment
from fsttta_nav.records import MoveResult, Observation, Views
from fsttta_nav.sensing.scans import free_space_from_scan
from fsttta_nav.sensing.waypoints import propose
from fsttta_nav.settings import WaypointSettings
from fsttta_nav.sim.continuous_world import ContinuousWorld
from fsttta_nav.sim.world import Sight

NO_VIEWS = Views(torch.zeros(1, 1), np.zeros(1), np.zeros(1))


class Follower:
    description = PolicyDescription(kind="concept", sha256="", view_width=1)

    def __init__(self, terrain, goal, near):
        self.terrain, self.goal, self.near = terrain, goal, near

    def begin(self, instruction):
        return self

    def assess(self, places, observation):
        left = np.minimum(goal_distances(self.terrain, self.goal, places.positions), 999)
        stop = 999 if left[places.current] <= self.near else -9999
        return Assessment(
            lambda: torch.tensor([stop, *-left]), goal_scores=lambda: torch.tensor(-left)
        )


def follow(data, episode, near, settings=None):
    """Return one episode's metrics. The follower stops within `near` metres of the goal."""
    settings, site = settings or WaypointSettings(), data.sites[episode.instruction.building]
    world = ContinuousWorld(site, lambda pose: Sight(), episode.start, episode.yaw)
    follower = Follower(site.walkable, episode.goal, near)
    navigator = Navigator(follower, merge_distance=settings.merge_distance)
    navigator.start(episode.instruction)
    last_move, final, collisions = MoveResult.REACHED, False, 0
    while not final:
        space = free_space_from_scan(world.sense().scan, world.pose, settings)
        decision = navigator.step(
            Observation(
                world.pose, NO_VIEWS, propose(space, settings), "", None, last_move, space.can_reach
            )
        )
        last_move, final = MoveResult.REACHED, decision.final
        for place in decision.route:
            world.move(place)
            if np.hypot(*np.subtract(world.pose.position, place.position)[:2]) > 0.35:
                last_move, collisions = MoveResult.BLOCKED, collisions + 1
                break
    path = np.array([pose.position for pose in world.path])
    return score_path(site.walkable, episode, path, True) | {"collisions": collisions}
