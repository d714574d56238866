"""Replayed decisions, and their score against a bag's ground truth."""

from collections import defaultdict, deque
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fsttta_nav.benchmarks.scoring.metrics import Truth
from fsttta_nav.errors import InputError, printable
from fsttta_nav.geometry import Position, bearing_in_words, wrap, yaw_between
from fsttta_nav.ros import topics
from fsttta_nav.ros.bags.contents import Contents
from fsttta_nav.ros.convert.from_messages import read_position


@dataclass(frozen=True)
class ReplayedDecision:
    """One replayed decision, as a line of decisions.jsonl has it."""

    method: str
    instruction_id: str
    instruction: str
    step: int
    stamp: float
    pose: tuple[float, ...]
    at_rest: bool
    route: list[Position]
    ending: str | None
    confidence: float
    entropy: float
    seconds: float
    agrees_with_waypoint: bool | None
    agrees_with_path: bool | None

    def __str__(self) -> str:
        x, y, z, yaw = self.pose
        action = "stop here"
        if self.route:
            way = bearing_in_words(wrap(yaw_between((x, y, z), self.route[0]) - yaw))
            action = "go to ({:.2f}, {:.2f}), ".format(*self.route[-1]) + way
            action += ", and stop" * bool(self.ending)
        words = {True: "agrees", False: "differs", None: "unknown"}
        return printable(
            f"{self.method}, instruction {self.instruction_id:.40}, step {self.step}: {action}; "
            f"entropy {self.entropy:.2f}, {self.seconds:.2f} s; "
            f"waypoint {words[self.agrees_with_waypoint]}, path {words[self.agrees_with_path]}"
        )


def read_truths(contents: Contents) -> dict[str, deque[Truth]]:
    """Return the ground truth of each instruction id, once for each time that it was played."""
    truths: dict[str, deque[Truth]] = defaultdict(deque)
    for _, each in contents.messages(topics.GROUND_TRUTH):
        if not 0 < len(each.path) == len(each.successes) == len(each.distances):
            raise InputError(
                f"the ground truth of {each.instruction_id!r} has lists of unequal length"
            )
        path = np.array(list(map(read_position, each.path)))
        truths[each.instruction_id].append(
            Truth(path, each.successes, each.distances, each.shortest)
        )
    return truths


def score_decisions(truth: Truth, decisions: list[ReplayedDecision]) -> dict[str, float]:
    """Score the recorded path up to the first final decision, and then that decision's route."""
    final = next((each for each in decisions if each.ending), None)
    if final is None or (final is decisions[-1] and final.agrees_with_waypoint):
        return truth.score(finished=final is not None)

    def gaps(position: tuple[float, ...]) -> Any:
        return np.linalg.norm(truth.path - position[:3], axis=1)

    point = 0
    for decision in decisions[: decisions.index(final) + 1]:
        point += int(gaps(decision.pose)[point:].round(2).argmin())
    points = [*range(point + 1), *(gaps(position).argmin() for position in final.route)]
    taken = replace(
        truth,
        path=truth.path[points],
        successes=truth.successes[points],
        distances=truth.distances[points],
    )
    return taken.score(finished=True)
