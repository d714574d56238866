"""An agent in this process on a simulated floor: its maps are kept, and it can run missions."""

from dataclasses import dataclass

from fsttta_nav.benchmarks.agent_client import DirectClient, Outcome, Watcher
from fsttta_nav.benchmarks.reporting.film import Film
from fsttta_nav.benchmarks.reporting.sketches import StoredSketch, store_sketch
from fsttta_nav.benchmarks.simulated_robot import SimulatedRobot
from fsttta_nav.errors import InputError
from fsttta_nav.language.plan import Find, Follow, Wait
from fsttta_nav.language.understanding import Understanding
from fsttta_nav.mapping.sketch import Sketch
from fsttta_nav.missions.orders import MissionResult, Order, understood
from fsttta_nav.navigation.agent import Agent
from fsttta_nav.records import Decision, Ending, Instruction, Sensors
from fsttta_nav.sim.continuous_world import ContinuousWorld
from fsttta_nav.sim.world import World

_LONE_PROHIBITION = "a rehearsal needs a prohibition in the text of the mission that it is for"


@dataclass(frozen=True)
class Rehearsed(Outcome):
    """The ending and the verdict are those of the last step."""

    sketch: StoredSketch | None = None
    minutes: float = 0.0  # with any waits
    is_one_search: bool = True


def is_one_search(order: Order) -> bool:
    """Whether an order is one target or route, without a prohibition."""
    return len(order.steps) == 1 and isinstance(order.steps[0], Find | Follow) and not order.avoid


class Rehearsal(DirectClient):
    """With `missions`, it reads each text as the node does. On a graph it adds nothing."""

    def __init__(self, agent: Agent, missions: bool = False, film: Film | None = None) -> None:
        super().__init__(agent)
        self._film = film
        self.understanding: Understanding | None = None
        if missions:
            name = agent.description.settings.language_model
            self.understanding = agent.understanding or Understanding.load_or_fall_back(name)

    def play(self, instruction: Instruction, world: World, watch: Watcher | None = None) -> Outcome:
        """Carry out an instruction, and keep the last sketch that the agent had of it."""
        if not isinstance(world, ContinuousWorld):
            return super().play(instruction, world, watch)
        order, robot, film = self._read(instruction), SimulatedRobot(world, self._agent), self._film
        sketch: Sketch | None = None

        def stored() -> StoredSketch:
            return store_sketch(sketch, [pose.position for pose in world.path])

        def see(sensors: Sensors, decision: Decision) -> None:
            nonlocal sketch
            if film or not decision.is_preliminary:
                sketch = self._agent.sketch() or sketch
            if film:
                film.see(sensors, stored(), world.stopwatch.minutes, decision.reasons.activity)
            if watch:
                watch(sensors, decision)

        if film:
            film.begin(instruction.text)
        result = self._carry_out(order, robot, see)
        waits = (each.step.seconds for each in result.steps if isinstance(each.step, Wait))
        minutes = world.stopwatch.minutes + sum(waits) / 60
        if film:
            film.end(result, stored(), minutes)
        last = result.steps[-1] if result.steps else None
        return Rehearsed(
            last.ending if last else result.ending,
            result.decisions,
            last.object_id if last else None,
            last.verdict if last else None,
            len(robot.turns),
            sum(robot.turns),
            stored() if sketch else None,
            minutes,
            is_one_search(order),
        )

    def _carry_out(self, order: Order, robot: SimulatedRobot, watch: Watcher) -> MissionResult:
        if order.avoid and not order.steps:  # each mission has a robot of its own
            return MissionResult(Ending.NOT_UNDERSTOOD, _LONE_PROHIBITION)
        try:
            return robot.run(order, watch)
        except InputError as error:
            if order.plan is None:
                raise
            self._agent.finish(Ending.ERROR)  # as the node would, so that later missions still run
            return MissionResult(Ending.ERROR, str(error))

    def _read(self, instruction: Instruction) -> Order:
        if self.understanding is None or instruction.task != "auto":
            return Order(instruction)
        names = [each.name for each in self._agent.named_places.all()]
        searches = self._agent.understanding is not None
        return understood(Order(instruction), self.understanding, searches, names)
