"""The state machine of one robot's task, driven by events and an injected clock."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

from fsttta_nav.geometry import yaw_between
from fsttta_nav.records import Decision, Ending, Instruction, MoveResult, Place, Pose
from fsttta_nav.settings import SupervisorSettings

_STOREY = 1.5  # metres of height within which a pose is on a waypoint's floor
_STILL = 0.1  # metres; a robot that stays within this has not moved
_MAX_BLOCKED_MOVES = 3  # in a row


class State(Enum):
    """What the task is doing."""

    IDLE = "idle"
    WAITING = "waiting"  # for sensor data
    DECIDING = "deciding"
    MOVING = "moving"
    ENDED = "ended"


@dataclass(frozen=True)
class Hop:
    """One straight move."""

    goal: Pose  # faces the direction of travel
    remaining: tuple[Place, ...]  # of the decision's route, beginning with this hop
    decision: Decision


class Robot(Protocol):
    """What the supervisor commands."""

    def drive(self, hop: Hop) -> None:
        """Start a move."""

    def halt(self) -> None:
        """Give up the move, and stay."""

    def conclude(self, ending: Ending, detail: str) -> None:
        """Close the instruction. The robot is at rest, or has been told to halt."""


def has_arrived(origin: Pose, pose: Pose, target: Place, tolerance: float) -> bool:
    """Whether a hop from `origin` is within `tolerance` metres of its target, on the same floor."""
    x, y, z = target.position
    # A scan gives a waypoint the robot's own height, though stairs may lead to it.
    climb = max(_STOREY, math.dist(origin.position[:2], (x, y)))
    return math.dist(pose.position[:2], (x, y)) <= tolerance and abs(pose.position[2] - z) <= climb


class Supervisor:
    """Hands out a decision's route one hop at a time, and ends every task with a reason.

    An event that does not fit the state, such as a decision after a cancellation, is ignored.
    """

    def __init__(
        self, robot: Robot, settings: SupervisorSettings, clock: Callable[[], float]
    ) -> None:
        self._robot, self._settings, self._clock = robot, settings, clock
        self.state = State.IDLE
        self.instruction: Instruction | None = None
        self.decision: Decision | None = None  # the latest of this instruction
        self.ending: Ending | None = None
        self.detail = ""
        self.waiting_for = ""
        self.last_move = MoveResult.REACHED
        self._blocked_moves, self._cause = 0, ""  # in a row, and why the last failed
        self._last_motion: tuple[Pose, float] | None = None  # in this hop, with its stamp
        self._remaining: tuple[Place, ...] = ()
        self._pose: Pose | None = None
        self._began = self._state_began = 0.0

    @property
    def busy(self) -> bool:
        """Whether an instruction is in progress."""
        return self.state not in (State.IDLE, State.ENDED)

    @property
    def decisions(self) -> int:
        """How many decisions this instruction has had."""
        return self.decision.step + 1 if self.decision else 0

    def start(self, instruction: Instruction) -> None:
        """Begin an instruction, pre-empting the one in progress."""
        self.end(Ending.PREEMPTED, "a newer instruction took over")
        self.instruction, self.decision, self.ending, self.detail = instruction, None, None, ""
        self._began, self.last_move, self._blocked_moves = self._clock(), MoveResult.REACHED, 0
        self._enter(State.WAITING)

    def sensors_missing(self, what: str) -> None:
        """Note why no decision can be made yet."""
        if self.state is State.WAITING:
            self.waiting_for = what

    def sensors_ready(self, pose: Pose) -> None:
        """Note that a decision is being made at `pose`."""
        if self.state is State.WAITING:
            self._pose = pose
            self._enter(State.DECIDING)

    def decided(self, decision: Decision) -> None:
        """Carry out a decision."""
        if self.state is State.DECIDING:
            self.decision, self._remaining = decision, decision.route
            self._go_on()

    def moved(self, pose: Pose, stamp: float) -> None:
        """Take a pose measured since the present hop began, at `stamp` seconds."""
        if self.state is not State.MOVING:
            return
        assert self._pose is not None
        if has_arrived(self._pose, pose, self._remaining[0], self._settings.arrival_tolerance):
            self._arrive(pose)
        elif (
            not self._last_motion
            or math.dist(pose.position, self._last_motion[0].position) > _STILL
        ):
            self._last_motion = pose, stamp
        elif stamp - self._last_motion[1] > self._settings.stall_timeout:
            self._give_up_the_move("the robot stalled")

    def move_ended(self, pose: Pose, failure: str = "") -> None:
        """In place of `moved`: take a controller's word that the hop is over, at `pose`."""
        if self.state is not State.MOVING:
            return
        assert self._pose is not None
        if has_arrived(self._pose, pose, self._remaining[0], self._settings.arrival_tolerance):
            self._arrive(pose)
        else:
            self._give_up_the_move(failure or "the controller claimed success short of the goal")

    def look_again(self) -> None:
        """Halt, drop the decision in hand, and wait for sensor data. The time limit runs on."""
        if self.busy:
            if self.state is State.MOVING:
                self._robot.halt()
            self.last_move = MoveResult.REACHED
            self._enter(State.WAITING)

    def tick(self) -> None:
        """Enforce the time limits. Call it a few times a second."""
        now, limits = self._clock(), self._settings
        if not self.busy:
            return
        if now < self._state_began:
            self.end(Ending.CANCELLED, "the clock jumped back")
        elif now - self._began > limits.instruction_timeout:
            self.end(Ending.TIME_LIMIT, f"not done after {limits.instruction_timeout:g} s")
        elif self.state is State.WAITING and now - self._state_began > limits.sensor_timeout:
            what = self.waiting_for or "sensor data"
            self.end(Ending.SENSOR_LOST, f"waited {limits.sensor_timeout:g} s for {what}")
        elif self.state is State.MOVING and now - self._state_began > limits.move_timeout:
            place = self._remaining[0].id
            self.end(Ending.NO_PROGRESS, f"{place!r} not reached in {limits.move_timeout:g} s")

    def end(self, ending: Ending, detail: str) -> None:
        """End the instruction in progress, if there is one."""
        if self.busy:
            if self.state is State.MOVING:
                self._robot.halt()
            self.ending, self.detail = ending, detail
            self._enter(State.ENDED)
            self._robot.conclude(ending, detail)

    def _arrive(self, pose: Pose) -> None:
        self.last_move, self._blocked_moves = MoveResult.REACHED, 0
        self._pose, self._remaining = pose, self._remaining[1:]
        self._enter(State.DECIDING)  # at rest, should the task end here
        self._go_on()

    def _give_up_the_move(self, cause: str) -> None:
        assert self.decision is not None
        self.last_move = MoveResult.BLOCKED
        self._blocked_moves, self._cause = self._blocked_moves + 1, cause
        if self.decision.final:
            self.end(Ending.BLOCKED, f"the way back to the best place is blocked: {cause}")
        elif self._blocked_moves >= _MAX_BLOCKED_MOVES:
            self.end(Ending.NO_PROGRESS, f"{cause} on {_MAX_BLOCKED_MOVES} moves in a row")
        else:
            self._robot.halt()
            self._enter(State.WAITING)

    def _go_on(self) -> None:
        assert self.decision is not None and self._pose is not None
        if self._remaining:
            target = self._remaining[0].position
            self._last_motion = None
            self._enter(State.MOVING)
            goal = Pose(target, yaw_between(self._pose.position, target))
            self._robot.drive(Hop(goal, self._remaining, self.decision))
        elif self.decision.ending is not None:
            self.end(self.decision.ending, _DETAILS[self.decision.ending] + self._hindrance())
        else:
            self._enter(State.WAITING)

    def _hindrance(self) -> str:
        return f", after {self._cause}" if self._blocked_moves else ""

    def _enter(self, state: State) -> None:
        self.state, self._state_began, self.waiting_for = state, self._clock(), ""


_DETAILS = {
    Ending.STOPPED: "the policy chose to stop",
    Ending.STEP_LIMIT: "the decisions ran out; this is the best place seen",
    Ending.BLOCKED: "there is nowhere to go from here",
}
