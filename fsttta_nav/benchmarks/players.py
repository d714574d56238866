"""Playing one episode in a world: in this process here, and over ROS in the bridge."""

from dataclasses import dataclass
from typing import Protocol

from fsttta_nav.navigation.agent import Agent
from fsttta_nav.navigation.reports import Adaptation, AgentDescription
from fsttta_nav.records import Ending, Instruction
from fsttta_nav.sim.graph_world import GraphWorld


@dataclass(frozen=True)
class Outcome:
    """How an episode ended. The world holds the path."""

    ending: Ending
    decisions: int
    object_id: str | None = None


class Player(Protocol):
    """An agent as the evaluator sees it. It is never given a goal."""

    @property
    def description(self) -> AgentDescription:
        """The agent's settings and identity."""

    def reset(self) -> None:
        """Make the agent forget all that it has learned."""

    def play(self, instruction: Instruction, world: GraphWorld) -> Outcome:
        """Let the agent move in `world` until the instruction ends."""

    def adaptation(self) -> Adaptation:
        """Return how much the agent has adapted since its reset."""


class DirectPlayer:
    """Calls an agent in this process."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self.description = agent.description
        self.reset, self.adaptation = agent.reset, agent.adaptation

    def play(self, instruction: Instruction, world: GraphWorld) -> Outcome:
        """Alternate between deciding and moving."""
        self._agent.start(instruction)
        while True:
            decision = self._agent.step(world.sense())
            for place in decision.route:
                world.move(place.id)
            if decision.ending is not None:
                self._agent.finish(decision.ending)
                return Outcome(decision.ending, decision.step + 1, decision.object_id)
