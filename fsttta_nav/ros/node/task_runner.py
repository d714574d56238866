"""Joins the sensors, the supervisor, the worker, the controller and the outputs."""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.node import Node

from fsttta_nav.action import FollowInstruction
from fsttta_nav.errors import InputError
from fsttta_nav.msg import Status
from fsttta_nav.navigation.agent import Agent
from fsttta_nav.navigation.state_file import state_bytes
from fsttta_nav.navigation.supervisor import Hop, State, Supervisor, has_arrived
from fsttta_nav.records import Decision, Ending, Instruction
from fsttta_nav.ros import topics
from fsttta_nav.ros.bags.recorder import Recorder
from fsttta_nav.ros.control.goal_topic import GoalTopic
from fsttta_nav.ros.control.nav2 import Nav2Controller
from fsttta_nav.ros.convert import to_messages
from fsttta_nav.ros.convert.from_messages import NANOSECONDS
from fsttta_nav.ros.inputs.localization import Break, Fix
from fsttta_nav.ros.inputs.subscriptions import Subscriptions
from fsttta_nav.ros.inputs.synchronizer import Synchronizer
from fsttta_nav.ros.node.monitor import Monitor
from fsttta_nav.ros.node.outputs import Illustration, Outputs
from fsttta_nav.ros.node.state_saver import StateSaver, lasting_frame, resume
from fsttta_nav.ros.node.worker import Reply, Worker
from fsttta_nav.settings import NodeSettings

_TICK_SECONDS, _DIAGNOSTIC_SECONDS = 0.25, 1.0
_JUMPED = "the localisation jumped, so the search starts again from here"

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Task:
    """An instruction, and whom to tell about it."""

    instruction: Instruction
    not_before: int = 0  # nanoseconds; sensor data stamped earlier is ignored
    on_feedback: Callable[[Status], None] = lambda status: None
    on_result: Callable[[FollowInstruction.Result], None] = lambda result: None


class TaskRunner:
    """All that a configured navigator is. Every method runs on the callback thread."""

    def __init__(self, node: Node, settings: NodeSettings) -> None:
        self._node, self._settings = node, settings
        self._supervisor = Supervisor(self, settings, lambda: self._now() / NANOSECONDS)
        self.task: Task | None = None
        self._attempt = object()  # replaced whenever the agent's replies become stale
        self._notices: tuple[str, ...] = ()
        self._fix: Fix | None = None  # the newest
        self._hop: tuple[Fix, Hop] | None = None  # the latest, with the pose that it began at
        self._frame = ""  # of the instruction's map, once it has one
        self._latest_time = self._fix_time = 0  # nanoseconds on the node's clock
        self._began = 0.0  # on the steady clock
        with ExitStack() as parts:  # the quick ones first, so that a wrong setting fails quickly
            self.controller = self._connect_controller()
            parts.callback(self.controller.close)
            subscriptions = Subscriptions(node, settings, self._receive)
            parts.callback(subscriptions.close)
            self._synchronizer = Synchronizer(settings, subscriptions.describe)
            agent = Agent(settings)
            agent.warm_up()
            resumed = resume(agent, settings)
            self.description, self._recorder = agent.description, None
            problems = {"controller": self.controller.problem}
            if settings.record:
                self._recorder = recorder = Recorder(Path(settings.record), self._now)
                parts.callback(recorder.close)
                problems["recorder"] = lambda: recorder.failure
                if resumed:
                    recorder.write_state(state_bytes(agent))
            self.outputs = Outputs(node, self._recorder)
            parts.callback(self.outputs.close)
            self.worker = Worker(node, agent)
            parts.callback(self.worker.close)
            self.state_saver = StateSaver(settings, self.worker, self.outputs)
            problems["state"] = lambda: self.state_saver.failure
            monitor = Monitor(
                settings, self._synchronizer, subscriptions, self.worker, self.outputs, problems
            )
            # On the steady clock, so that both go on while simulated time stands still.
            steady = Clock(clock_type=ClockType.STEADY_TIME)
            for seconds, callback in (
                (_TICK_SECONDS, self._tick),
                (
                    _DIAGNOSTIC_SECONDS,
                    lambda: monitor.report(self._supervisor, self._notices, self._now()),
                ),
            ):
                parts.callback(
                    node.destroy_timer, node.create_timer(seconds, callback, clock=steady)
                )
            self._parts = parts.pop_all()

    def close(self) -> None:
        """End the task, wait for the worker, and remove all topics."""
        self.end(Ending.CANCELLED, "the navigator is shutting down")
        self._parts.close()

    def follow(self, task: Task) -> None:
        """Begin a task, pre-empting the one in progress."""
        self._check_clock()
        self._supervisor.start(task.instruction)
        self.task, self._notices, self._began = task, (), time.monotonic()
        self._start_agent(task.instruction, task.not_before)
        self._try_to_decide()

    def end(self, ending: Ending, detail: str) -> None:
        """End the task in progress, if there is one."""
        self._supervisor.end(ending, detail)

    def drive(self, hop: Hop) -> None:
        """Carry out the supervisor's move."""
        assert self.task is not None and self._fix is not None
        self._hop = self._fix, hop
        self._synchronizer.track.expect_a_step()
        self.outputs.move(self.task.instruction.id, hop, self._fix)
        self.controller.send(to_messages.stamped_pose(self._fix, hop.goal))

    def halt(self) -> None:
        """Stop the robot where it is."""
        assert self._fix is not None
        self.controller.halt(to_messages.stamped_pose(self._fix))

    def conclude(self, ending: Ending, detail: str) -> None:
        """Announce the end, close the agent's task, and give the result."""
        task, self.task, self._attempt, self._frame = self.task, None, object(), ""
        assert task is not None
        name, decision = task.instruction.id, self._supervisor.decision
        self.outputs.journal(to_messages.ended_event(name, ending, detail, self._fix))
        if self._fix is not None:
            self.outputs.stop(name, decision, self._fix)
        self.outputs.report(self._supervisor, self.worker)
        if not ending.completed:
            _log.warning("instruction %r ended, %s: %s", name, ending.value, detail)
        result = FollowInstruction.Result(
            ending=to_messages.ending_message(ending, "; ".join([detail, *self._notices])),
            decisions=self._supervisor.decisions,
        )
        if ending.completed and decision is not None:
            result.object_id = decision.object_id or ""

        def answer(reply: Reply | None = None) -> None:
            result.updates = to_messages.updates_message(self.worker.adaptation)
            task.on_result(result)

        # Whoever interrupts must not have to wait for a decision that is still being made.
        interrupted = ending in (Ending.CANCELLED, Ending.PREEMPTED)
        self.worker.submit(lambda agent: agent.finish(ending), None if interrupted else answer)
        if interrupted:
            answer()
        if decision is not None:
            self.state_saver.save()

    def _connect_controller(self) -> GoalTopic | Nav2Controller:
        if self._settings.controller == "goal_pose" or self._settings.dry_run:
            return GoalTopic(self._node, self._settings.dry_run)
        return Nav2Controller(
            self._node, self._settings.server_timeout, self._on_move_end, self.end
        )

    def _now(self) -> int:
        return int(self._node.get_clock().now().nanoseconds)

    def _start_agent(self, instruction: Instruction, not_before: int) -> None:
        def start(agent: Agent) -> tuple[str, ...]:
            agent.start(instruction)
            return agent.notices

        self._attempt, self._frame = object(), ""
        self._synchronizer.begin(not_before)
        self.outputs.journal(to_messages.started_event(instruction))
        self.worker.submit(start, partial(self._on_reply, self._attempt, self._notify))

    def _notify(self, notices: tuple[str, ...]) -> None:
        for notice in notices:
            self.outputs.notify(notice)
        self._notices = tuple(dict.fromkeys(self._notices + notices))

    def _tick(self) -> None:
        self._check_clock()
        limit = self._settings.sensor_timeout
        if not self._latest_time and time.monotonic() - self._began > limit:
            self.end(Ending.SENSOR_LOST, "use_sim_time is set, but nothing has come on /clock")
        if (
            self._supervisor.state is State.MOVING
            and self._latest_time - self._fix_time > limit * NANOSECONDS
        ):
            lost = (
                self._synchronizer.track.problem
                or f"a new message on {self._settings.topics.odometry}"
            )
            self.end(Ending.SENSOR_LOST, f"waited {limit:g} s for {lost} while moving")
        self.controller.tick()
        self._try_to_decide()
        self._supervisor.tick()
        self._report()

    def _check_clock(self) -> None:
        before, self._latest_time = self._latest_time, self._now()
        if self._latest_time < before:
            self.end(Ending.CANCELLED, "the clock jumped back")
            self._synchronizer.track.forget()
            self._doubt_the_frame()
            self._synchronizer.begin(0)

    def _doubt_the_frame(self) -> None:
        """Drop remembered places after a break in the odometry. A map's frame outlasts one."""
        if self._fix is not None and self._fix.frame != lasting_frame(self._settings):
            self.state_saver.forget_places()

    def _report(self) -> None:
        status = self.outputs.report(self._supervisor, self.worker)
        if self.task is not None:
            self.task.on_feedback(status)

    def _receive(self, topic: str, message: Any) -> None:
        self._check_clock()
        if topic == topics.ODOMETRY:
            self._on_odometry(message)
        elif topic in (topics.TF, topics.TF_STATIC):
            self._synchronizer.track.add_transforms(message, static=topic == topics.TF_STATIC)
        else:
            self._synchronizer.messages[topic] = message
        if (
            self._recorder and topic not in self._synchronizer.messages
        ):  # of the rest, only what is used
            self._recorder.write(topic, message)
        self._try_to_decide()

    def _on_odometry(self, message: Any) -> None:
        track = self._synchronizer.track
        try:
            broken = track.add_odometry(message)
        except InputError as error:
            self.end(Ending.ERROR, f"{topics.ODOMETRY}: {error}")
            return
        if not track.problem:
            self._fix, self._fix_time = track.fixes[-1], self._latest_time
        if broken is Break.REWIND and self._frame:
            self.end(Ending.CANCELLED, "the odometry's stamps jumped back")
        if broken and not self._frame:
            self._doubt_the_frame()
        if track.problem or not self._frame:
            return
        assert self.task is not None and self._fix is not None
        if self._fix.frame != self._frame:
            self.end(Ending.ERROR, f"the odometry left the frame {self._frame!r}")
        elif broken is Break.JUMP and not self._was_put_on_the_waypoint(self._fix):
            _log.warning(_JUMPED)
            self._notify((_JUMPED,))
            self._supervisor.look_again()
            self._doubt_the_frame()
            self._start_agent(self.task.instruction, self._fix.stamp)
        elif self._supervisor.state is State.MOVING and not self.controller.judges_arrival:
            assert self._hop is not None
            if self._fix.stamp > self._hop[0].stamp:
                self._synchronizer.not_before = self._fix.stamp
                self._supervisor.moved(self._fix.transform.pose(), self._fix.stamp / NANOSECONDS)

    def _was_put_on_the_waypoint(self, fix: Fix) -> bool:
        """Whether a leap in the odometry is a simulator's way of driving."""
        if self._hop is None or self._supervisor.state is not State.MOVING:
            return False
        origin, target = self._hop[0].transform.pose(), self._hop[1].remaining[0]
        there = has_arrived(origin, fix.transform.pose(), target, self._settings.arrival_tolerance)
        return there and self._settings.pose_source == "odometry"

    def _on_move_end(self, failure: str) -> None:
        assert self._fix is not None
        self._synchronizer.not_before = self._fix.stamp
        self._supervisor.move_ended(self._fix.transform.pose(), failure)

    def _try_to_decide(self) -> None:
        # Never behind another job: the frame would grow old, and cancelled decisions pile up.
        if self.task is None or self._supervisor.state is not State.WAITING or self.worker.busy:
            return
        look = self._synchronizer.look(self._now())
        if isinstance(look, str):
            self._supervisor.sensors_missing(look)
            return
        self._frame = look.fix.frame
        self._supervisor.sensors_ready(look.fix.transform.pose())
        name, last_move = self.task.instruction.id, self._supervisor.last_move
        illustrate = self.outputs.illustration_wanted
        if self._recorder is not None:
            for topic, message in look.messages.items():
                self._recorder.write(topic, message)
        self.outputs.journal(to_messages.looked_event(name, look, last_move))

        def decide(agent: Agent) -> tuple[Decision, Illustration | None]:
            began = time.perf_counter()
            sensors = look.sensors(self._settings.camera, last_move)
            decoding = {"decode": time.perf_counter() - began}
            decision = agent.step(sensors)
            agent.latencies = decoding | agent.latencies
            return decision, Illustration.of(agent) if illustrate else None

        def act(answer: tuple[Decision, Illustration | None]) -> None:
            self.outputs.explain(name, answer[0], look.fix, answer[1])
            self._supervisor.decided(answer[0])
            if self.task is not None:
                self._report()

        self.worker.submit(decide, partial(self._on_reply, self._attempt, act))

    def _on_reply(self, attempt: object, use: Callable[[Any], None], reply: Reply) -> None:
        if attempt is not self._attempt:
            return  # it was cancelled or pre-empted while the agent worked
        if reply.error is not None:
            self.end(Ending.ERROR, reply.error)
        else:
            use(reply.value)
        self._try_to_decide()
