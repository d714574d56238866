"""A navigator node as the simulator's driver sees it, for one episode."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from fsttta_nav import msg
from fsttta_nav.benchmarks.driver import Move
from fsttta_nav.benchmarks.simulated_robot import Watcher
from fsttta_nav.motion.hops import gap_between
from fsttta_nav.records import Decision, Sensors
from fsttta_nav.ros.bridge.simulated_robot import SimulatedRobot
from fsttta_nav.ros.convert import from_messages, to_messages
from fsttta_nav.sim.world import World


@dataclass(frozen=True)
class Heard:
    """The node's latest messages."""

    paces: deque[msg.Lockstep] = field(default_factory=lambda: deque(maxlen=1))
    decisions: deque[msg.Decision] = field(default_factory=lambda: deque(maxlen=1))


class PacedNode:
    """`wait` returns whether a condition came true before the episode was over."""

    def __init__(
        self,
        robot: SimulatedRobot,
        world: World,
        heard: Heard,
        wait: Callable[[Callable[[], bool]], bool],
        watch: Watcher | None,
    ) -> None:
        self._robot, self._world, self._heard = robot, world, heard
        self._wait, self._watch = wait, watch
        self._hop: msg.Waypoint | None = None
        self.move: Move | None = None
        self.wants_a_look = False
        self.unanswered: Sensors | None = None  # whose decision has not been passed on
        self.turns: list[float] = []  # the radians of each that it asked for, to look

    def pass_time(self, seconds: float) -> None:
        """Move the clock on, send the pose, and wait until the node has taken it."""
        self._robot.advance_clock(seconds)
        self._robot.publish_pose(self._world)
        self._await_pace(self._robot.is_current)

    def look(self, sensors: Sensors) -> None:
        """Send the sensors' data, and wait for the answer."""
        robot, decisions, before = self._robot, self._heard.decisions, self.move
        if before is None:  # a step that has just begun wants a pose of its own
            robot.publish_pose(self._world)
        robot.publish_sensors(sensors)
        self.unanswered, stamp = sensors, to_messages.stamp_of(robot.time)
        if (pace := self._await_pace(lambda each: each.answered == stamp)) is None:
            return
        if not pace.is_explained:
            is_turn = self.move is not None and self.move is not before
            yaw = from_messages.read_pose(pace.hop.pose).pose().yaw if is_turn else None
            self.show(
                Decision(pace.hop.step, (), None, 1.0, 0.0, turn_to=yaw, carries_on=not is_turn)
            )
        elif self._wait(lambda: any(map(robot.is_current, decisions))):
            self.show(from_messages.read_decision(decisions[-1]))

    def show(self, decision: Decision) -> None:
        """Pass on the decision about the latest sensor data."""
        sensors, self.unanswered = self.unanswered, None
        if sensors is not None and self._watch:
            self._watch(sensors, decision)

    def _await_pace(self, fits: Callable[[msg.Lockstep], bool]) -> msg.Lockstep | None:
        paces = self._heard.paces
        has_come = self._wait(
            lambda: any(fits(it) and it.state != msg.Status.PAUSED for it in paces)
        )
        pace = paces[-1] if has_come else None
        self.wants_a_look = pace is not None and pace.state == msg.Status.WAITING
        if pace is None or pace.state != msg.Status.MOVING:
            self.move = self._hop = None
        elif pace.hop != self._hop:
            target, goal = (
                from_messages.read_place(pace.hop.route[0]),
                from_messages.read_pose(pace.hop.pose),
            )
            self.move, self._hop = Move(target, goal.rotation, pace.watches), pace.hop
            if target.position == self._world.pose.position and not pace.hop.is_final:
                self.turns.append(gap_between(self._world.pose, goal.pose())[1])
        return pace
