"""Playing one episode in a world: in this process here, and over ROS in the bridge."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

from fsttta_nav.navigation.agent import Agent
from fsttta_nav.navigation.motion.poses import NANOSECONDS, StampedPose
from fsttta_nav.navigation.reports import Adaptation, AgentDescription
from fsttta_nav.navigation.supervisor import Hop, State, Supervisor
from fsttta_nav.records import Decision, Ending, Instruction, Sensors, Verdict
from fsttta_nav.sensing.transforms import Transform
from fsttta_nav.settings.node import (
    SIMULATED_STALL_TIMEOUT,
    STANDING_SECONDS,
    STEP_SECONDS,
    SupervisorSettings,
)
from fsttta_nav.sim.world import World, make_hop

Watcher = Callable[[Sensors, Decision], None]


@dataclass(frozen=True)
class Outcome:
    """How an episode ended. The world holds the path."""

    ending: Ending
    decisions: int
    object_id: str | None = None
    verdict: Verdict | None = None  # of a search that ran to its end

    @property
    def finished(self) -> bool:
        """Whether the agent stopped by itself. One that was cut off fails wherever it stands."""
        return self.ending.completed or self.ending is Ending.BLOCKED


class AgentClient(Protocol):
    """An agent as the evaluator sees it. It is never given a goal."""

    @property
    def description(self) -> AgentDescription:
        """The agent's settings and identity."""

    def reset(self) -> None:
        """Make the agent forget all that it has learned."""

    def play(self, instruction: Instruction, world: World, watch: Watcher | None = None) -> Outcome:
        """Let the agent move in `world` until the instruction ends; `watch` sees each decision."""

    def report(self, instruction_id: str, success: bool) -> None:
        """Tell the agent whether an instruction was followed."""

    def adaptation(self) -> Adaptation:
        """Return how much the agent has adapted since its reset."""


class DirectClient:
    """Calls an agent in this process, under the supervisor that the node uses."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self.description = agent.description
        self.reset, self.adaptation = agent.reset, agent.adaptation

    def report(self, instruction_id: str, success: bool) -> None:
        """Tell the agent whether an instruction was followed."""
        self._agent.report(instruction_id, success)

    def play(self, instruction: Instruction, world: World, watch: Watcher | None = None) -> Outcome:
        """Alternate between deciding and moving."""
        robot = _SimulatedRobot(world)
        supervisor = robot.supervisor
        supervisor.start(instruction)
        self._agent.start(instruction)
        robot.pass_time(STEP_SECONDS)
        while supervisor.ending is None:
            if supervisor.state is State.MOVING:
                robot.make_hop()
                continue
            sensors = replace(world.sense(), last_move=supervisor.last_move)
            supervisor.sensors_ready(sensors.pose)
            decision = self._agent.step(sensors)
            if watch is not None:
                watch(sensors, decision)
            supervisor.decided(decision)
            if supervisor.state is State.WAITING:  # it wants to look again
                robot.pass_time(STEP_SECONDS)
        self._agent.finish(supervisor.ending)
        if not supervisor.ending.completed:
            return Outcome(supervisor.ending, supervisor.decisions)
        return Outcome(
            supervisor.ending, supervisor.decisions, decision.object_id, decision.verdict
        )


class _SimulatedRobot:
    """Gives the supervisor the poses and the times that the bridge gives a node."""

    def __init__(self, world: World) -> None:
        self._world, self._seconds = world, 0.0
        self._hops: list[Hop] = []  # not yet made
        limits = SupervisorSettings(stall_timeout=SIMULATED_STALL_TIMEOUT)
        self.supervisor = Supervisor(self, limits, lambda: self._seconds)

    def pass_time(self, seconds: float) -> None:
        self._seconds += seconds
        transform = Transform(self._world.pose.position, self._world.orientation)
        self.supervisor.located(StampedPose(round(self._seconds * NANOSECONDS), "map", transform))
        self.supervisor.tick()

    def make_hop(self) -> None:
        hop = self._hops.pop()
        make_hop(self._world, hop.remaining[0], hop.goal.yaw)
        self.pass_time(STEP_SECONDS)
        if self.supervisor.state is State.MOVING and not self._hops:  # it has collided
            self.pass_time(STANDING_SECONDS)

    def drive(self, hop: Hop) -> None:
        self._hops.append(hop)

    def halt(self) -> None:
        """Do nothing: a simulated move is over at once."""

    def conclude(self, ending: Ending, detail: str) -> None:
        """Do nothing: the client reads the ending from the supervisor."""
