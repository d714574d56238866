"""Comparing a replayed decision with what the bag says happened."""

import math
from dataclasses import dataclass

from fsttta_nav.geometry import Position, wrap, yaw_between, yaw_from_quaternion
from fsttta_nav.records import Decision, Pose
from fsttta_nav.ros import topics
from fsttta_nav.ros.bags.contents import Contents
from fsttta_nav.ros.bags.scenes import Moment, Timeline
from fsttta_nav.ros.convert.from_messages import NANOSECONDS, read_position, time_of
from fsttta_nav.settings import NodeSettings

_SAME_PLACE = 0.5  # metres
_SAME_WAY = math.radians(30)
_ANSWER_TIME = 5 * NANOSECONDS  # between a chosen moment and a recorded decision about it


@dataclass(frozen=True)
class Choice:
    """Where a decision leads."""

    target: Position | None  # None for staying
    final: bool

    @staticmethod
    def of(decision: Decision) -> "Choice":
        """Return a decision's choice."""
        return Choice(decision.route[-1].position if decision.route else None, decision.final)

    def matches(self, other: "Choice") -> bool:
        """Whether both lead to the same place, and both or neither end there."""
        if self.target is None or other.target is None:
            return self == other
        return self.final == other.final and math.dist(self.target, other.target) <= _SAME_PLACE


class History:
    """The decisions that a bag recorded, and the path that its robot drove."""

    def __init__(self, contents: Contents, settings: NodeSettings) -> None:
        self._tolerance = 0 if contents.entries(topics.JOURNAL) else _ANSWER_TIME
        self._choices = Timeline(_recorded_choices(contents))
        self._path: list[tuple[int, Pose]] = []
        places = []
        for entry in contents.entries(topics.ODOMETRY, settings.topics.odometry):
            if (message := contents.message(entry)) is None:
                continue
            position, turn = (
                read_position(message.pose.pose.position),
                message.pose.pose.orientation,
            )
            yaw = yaw_from_quaternion((turn.x, turn.y, turn.z, turn.w))
            if all(map(math.isfinite, (*position, yaw))):
                places.append((time_of(message), entry.number, len(self._path)))
                self._path.append((time_of(message), Pose(position, yaw)))
        self._places = Timeline(places)

    def recorded(self, moment: Moment) -> Choice | None:
        """Return what was decided at a moment, if that was recorded."""
        return self._choices.find(moment.look.fix.stamp, moment.number, self._tolerance)

    def was_driven(self, moment: Moment, decision: Decision, until: float) -> bool | None:
        """Whether the robot set off the way of the first hop, or stayed, before the stamp `until`.

        Both are taken relative to the robot, so the odometry's frame need not be the world's.
        """
        fix = moment.look.fix
        start = self._places.find(fix.stamp, moment.number)
        if start is None:
            return None
        origin, here = self._path[start][1], fix.transform.pose()
        for number in range(start + 1, len(self._path)):
            stamp, pose = self._path[number]
            if not fix.stamp <= stamp <= until:
                break
            if math.dist(origin.position[:2], pose.position[:2]) > _SAME_PLACE:
                if not decision.route:
                    return False
                driven = yaw_between(origin.position, pose.position) - origin.yaw
                wanted = yaw_between(here.position, decision.route[0].position) - here.yaw
                return abs(wrap(driven - wanted)) <= _SAME_WAY
        return not decision.route


def _recorded_choices(contents: Contents) -> list[tuple[int, int, Choice]]:
    """Read `decision` or, in a bag without it, the first `waypoint` of each step."""
    choices, step = [], None
    explained = bool(contents.entries(topics.DECISION))
    for entry, each in contents.messages(topics.DECISION if explained else topics.WAYPOINT):
        if explained or step != (each.instruction_id, each.step):
            step = each.instruction_id, each.step
            target = read_position(each.route[-1].position) if each.route else None
            final = bool(each.ending.reason if explained else each.is_final)
            choices.append((time_of(each), entry.number, Choice(target, final)))
    return choices
