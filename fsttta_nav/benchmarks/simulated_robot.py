"""The robot that the evaluator runs a mission on, in this process."""

from collections.abc import Callable
from dataclasses import replace

from fsttta_nav.benchmarks.driver import Driver, Move
from fsttta_nav.geometry import quaternion_from_yaw
from fsttta_nav.missions.assignments import Assignment, Performer
from fsttta_nav.missions.mission import Mission
from fsttta_nav.missions.orders import MissionResult, Order, StepResult
from fsttta_nav.motion.hops import Hop, gap_between
from fsttta_nav.motion.poses import NANOSECONDS, StampedPose
from fsttta_nav.navigation.agent import Agent
from fsttta_nav.navigation.supervisor import State
from fsttta_nav.records import Decision, Sensors
from fsttta_nav.sensing.transforms import Transform
from fsttta_nav.settings.node import SIMULATED_STALL_TIMEOUT, SupervisorSettings
from fsttta_nav.sim.world import World

Watcher = Callable[[Sensors, Decision], None]


class SimulatedRobot:
    """A mission's host in a simulated world, with the times that the bridge gives a node."""

    def __init__(self, world: World, agent: Agent) -> None:
        self._world, self._performer = world, Performer(agent)
        self._stamp = 0  # nanoseconds
        self._move: Move | None = None
        self._watch: Watcher | None = None
        self._result: MissionResult | None = None
        self.turns: list[float] = []  # the radians of each that it was asked to make, to look
        self.mission = Mission(
            self,
            SupervisorSettings(stall_timeout=SIMULATED_STALL_TIMEOUT),
            lambda: self._stamp / NANOSECONDS,
            lambda text, building: agent.named_places.find(text, building),
        )
        self._supervisor = self.mission.supervisor
        self._driver = Driver(world, self, agent.description.settings.camera)

    @property
    def move(self) -> Move | None:
        """The hop in hand."""
        return self._move if self._supervisor.state is State.MOVING else None

    @property
    def wants_a_look(self) -> bool:
        """Whether the supervisor waits for sensor data."""
        return self._supervisor.state is State.WAITING

    def run(self, order: Order, watch: Watcher | None = None) -> MissionResult:
        """Carry out an order to its end. `watch` sees each decision."""
        if refusal := self.mission.answer(order):
            return refusal
        self._result, self._watch = None, watch
        self.mission.start(order)
        while self._result is None:
            self._driver.go_on()
        return self._result

    def look(self, sensors: Sensors) -> None:
        """Have the agent decide."""
        self._supervisor.sensors_ready(self._world.pose)
        last_move, time = self._supervisor.last_move, self._stamp / NANOSECONDS
        sensors = replace(sensors, last_move=last_move, time=time)
        decision = self._performer.step(sensors)
        if self._watch:
            self._watch(sensors, decision)
        self._supervisor.decided(decision)
        self.mission.advance()

    def pass_time(self, seconds: float) -> None:
        """Move the clock on, and tell the supervisor the pose."""
        self._stamp += round(seconds * NANOSECONDS)
        transform = Transform(self._world.pose.position, self._world.orientation)
        self._supervisor.located(StampedPose(self._stamp, "map", transform))
        self.mission.advance()
        self.mission.tick()
        self.mission.advance()

    def drive(self, hop: Hop) -> None:
        """Take a hop, in place of any other."""
        orientation = quaternion_from_yaw(hop.goal.yaw)
        self._move = Move(hop.remaining[0], orientation, hop.decision.watches, bool(hop.metres))
        if hop.is_to_look:
            self.turns.append(gap_between(self._world.pose, hop.goal)[1])

    def halt(self) -> None:
        """Drop the hop."""
        self._move = None

    def begin_step(self, assignment: Assignment, again: bool) -> None:
        """Start an assignment."""
        self._performer.start(assignment)

    def prohibit(self, place: str) -> None:
        """Keep out of one more place."""
        self._performer.prohibit(place)

    def end_step(self, result: StepResult) -> None:
        """Close the assignment."""
        self._performer.finish(result.ending)

    def end_mission(self, result: MissionResult) -> None:
        """Keep the result."""
        self._result = result

    def forget_places(self, frame: str) -> None:
        """Have the agent forget a frame's places."""
        self._performer.agent.forget_places(frame)
