"""Playing one episode in a world: in this process here, and over ROS in the bridge."""

from dataclasses import dataclass
from typing import Protocol

from fsttta_nav.benchmarks.simulated_robot import SimulatedRobot, Watcher
from fsttta_nav.errors import InputError
from fsttta_nav.missions.orders import MissionResult, Order
from fsttta_nav.navigation.agent import Agent
from fsttta_nav.navigation.reports import Adaptation, AgentDescription
from fsttta_nav.records import Ending, Instruction, Verdict
from fsttta_nav.sim.world import World

__all__ = ["AgentClient", "DirectClient", "Outcome", "Watcher"]


@dataclass(frozen=True)
class Outcome:
    """How an episode ended. The world holds the path."""

    ending: Ending
    decisions: int
    object_id: str | None = None
    verdict: Verdict | None = None  # of a search that ran to its end
    turns: int = 0  # that a forward camera made the robot take, to look round
    turned: float = 0.0  # their radians

    @property
    def finished(self) -> bool:
        """Whether the agent stopped by itself."""
        return self.ending.finished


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
    """Calls an agent in this process, under the mission and the supervisor that the node uses."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self.description = agent.description
        self.reset, self.adaptation = agent.reset, agent.adaptation

    def report(self, instruction_id: str, success: bool) -> None:
        """Tell the agent whether an instruction was followed."""
        self._agent.report(instruction_id, success)

    def play(self, instruction: Instruction, world: World, watch: Watcher | None = None) -> Outcome:
        """Pass the instruction to the agent whole, as a mission of one step."""
        robot = SimulatedRobot(world, self._agent)
        if not (result := robot.run(Order(instruction), watch)).steps:
            raise InputError(result.detail)
        (step,) = result.steps
        turns = len(robot.turns), sum(robot.turns)
        return Outcome(step.ending, step.decisions, step.object_id, step.verdict, *turns)

    def run(self, order: Order, world: World, watch: Watcher | None = None) -> MissionResult:
        """Decide and move, until the mission has ended."""
        return SimulatedRobot(world, self._agent).run(order, watch)
