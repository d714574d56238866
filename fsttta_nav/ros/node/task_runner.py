"""Turns messages into the supervisor's events, and its commands into messages and agent's jobs."""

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
from fsttta_nav.navigation.motion.poses import NANOSECONDS
from fsttta_nav.navigation.state_file import state_bytes
from fsttta_nav.navigation.supervisor import Hop, State, Supervisor
from fsttta_nav.records import Decision, Ending, Instruction
from fsttta_nav.ros import topics
from fsttta_nav.ros.bags.recorder import Recorder
from fsttta_nav.ros.control.goal_topic import GoalTopic
from fsttta_nav.ros.control.nav2 import Nav2Controller
from fsttta_nav.ros.convert import to_messages
from fsttta_nav.ros.inputs.subscriptions import Subscriptions
from fsttta_nav.ros.inputs.synchronizer import Synchronizer
from fsttta_nav.ros.node.monitor import Monitor
from fsttta_nav.ros.node.outputs import Illustration, Outputs
from fsttta_nav.ros.node.state_saver import StateSaver, lock, resume
from fsttta_nav.ros.node.worker import Reply, Worker
from fsttta_nav.settings import NodeSettings

_TICK_SECONDS, _DIAGNOSTIC_SECONDS, _RETRY_SECONDS = 0.25, 1.0, 5.0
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
    """The supervisor's `Robot` and `Searcher`. Every method runs on the callback thread."""

    def __init__(self, node: Node, settings: NodeSettings, bag: Path | None = None) -> None:
        self._node, self.settings = node, settings
        self.supervisor = Supervisor(
            self,
            settings,
            lambda: self._now() / NANOSECONDS,
            searcher=self,
            pose_input=f"a new message on {settings.topics.odometry}",
        )
        self.task: Task | None = None
        self._attempt = object()  # replaced whenever the agent's work becomes stale
        self._notices: tuple[str, ...] = ()
        self._began = 0.0  # on the steady clock
        self._controller: GoalTopic | Nav2Controller | None = None
        with ExitStack() as parts:  # the quick ones first, so that a wrong setting fails quickly
            parts.callback(lambda: self._controller and self._controller.close())
            self._connect_controller(settings)
            parts.enter_context(lock(settings))
            subscriptions = Subscriptions(node, settings)
            parts.callback(subscriptions.close)
            self._synchronizer = Synchronizer(settings, self.supervisor, subscriptions.describe)
            subscriptions.open(self._receive, self._synchronizer.localizer.forget_transforms)
            agent = Agent(settings)
            agent.warm_up()
            resumed = resume(agent, settings)
            self.description, self._recorder = agent.description, None
            problems = {"controller": self._controller_problem}
            if bag is not None:
                self._recorder = recorder = Recorder(bag, self._now)
                parts.callback(recorder.close)
                problems["recorder"] = lambda: recorder.failure
                if resumed:
                    recorder.write_state(state_bytes(agent))
            self.outputs = Outputs(node, self._recorder)
            parts.callback(self.outputs.close)
            self.worker = Worker(node, agent)
            parts.callback(self.worker.close)
            self.state_saver = StateSaver(settings, self.worker, self.outputs)
            parts.callback(self.state_saver.close)
            problems["state"] = lambda: self.state_saver.failure
            monitor = Monitor(
                settings, self._synchronizer, subscriptions, self.worker, self.outputs, problems
            )
            # On the steady clock, so that they go on while simulated time stands still.
            steady = Clock(clock_type=ClockType.STEADY_TIME)
            for seconds, callback in (
                (_TICK_SECONDS, self._tick),
                (_RETRY_SECONDS, self.state_saver.retry),
                (
                    _DIAGNOSTIC_SECONDS,
                    lambda: monitor.report(self.supervisor, self._notices, self._now()),
                ),
            ):
                timer = node.create_timer(seconds, callback, clock=steady)
                parts.callback(node.destroy_timer, timer)
            self._parts = parts.pop_all()

    @property
    def settled(self) -> bool:
        """Whether the controller has been told all that it must, and has answered."""
        owed = self.supervisor.halt_owed and not self.settings.dry_run
        return not owed and (not self._controller or self._controller.settled)

    def close(self) -> None:
        """End the task, wait for the worker, and remove all topics."""
        self.supervisor.end(Ending.CANCELLED, "the navigator is shutting down")
        self._parts.close()

    def adjust(self, settings: NodeSettings) -> None:
        """Take settings that differ only in those that can be changed between instructions."""
        if self.supervisor.busy:
            raise InputError("an instruction is running; wait for its end, or call `stop`")
        self._connect_controller(settings)
        if settings.max_decisions != self.settings.max_decisions:
            self.worker.submit(lambda agent: agent.set_max_decisions(settings.max_decisions))
            changed = self.description.settings.model_copy(
                update={"max_decisions": settings.max_decisions}
            )
            self.description = self.description.model_copy(update={"settings": changed})
            self.outputs.describe(self.description)
        self.settings = self.supervisor.settings = settings

    def follow(self, task: Task) -> None:
        """Begin a task, pre-empting the one in progress."""
        self.supervisor.start(task.instruction, task.not_before)
        _log.info("instruction %r: %.200r", task.instruction.id, task.instruction.text)
        self.task, self._notices, self._began = task, (), time.monotonic()
        self._start_agent(task.instruction)

    def drive(self, hop: Hop) -> None:
        """Carry out the supervisor's move."""
        pose = self.supervisor.last_pose
        assert self.task is not None and pose is not None
        self.outputs.move(self.task.instruction.id, hop, pose)
        if self._controller and not self.settings.dry_run:
            self._controller.send(to_messages.goal_message(pose.frame, hop.goal))

    def halt(self) -> None:
        """Stop the robot where it is."""
        pose = self.supervisor.fresh_pose
        if self._controller and not self.settings.dry_run:
            self._controller.halt(pose and to_messages.goal_message(pose.frame, pose.level))

    def conclude(self, ending: Ending, detail: str) -> None:
        """Announce the end, close the agent's task, and give the result."""
        task, self.task, self._attempt = self.task, None, object()
        assert task is not None
        if self._controller:
            self._controller.halt(None)  # Nav2 may still be at work on a hop that has arrived
        name, decision = task.instruction.id, self.supervisor.decision
        self.outputs.conclude(name, self.supervisor)
        self.outputs.report(self.supervisor, self.worker)
        level = logging.INFO if ending.completed else logging.WARNING
        _log.log(level, "instruction %r ended, %s: %s", name, ending.value, detail)
        result = FollowInstruction.Result(
            ending=to_messages.ending_message(ending, "; ".join([detail, *self._notices])),
            decisions=self.supervisor.decisions,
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

    def forget_places(self, frame: str) -> None:
        """Drop what the agent remembers by position in a frame that has moved."""
        self.state_saver.forget_places(frame)

    def restart_search(self) -> None:
        """Begin the agent's instruction again, after a jump."""
        assert self.task is not None
        _log.warning(_JUMPED)
        self._notify((_JUMPED,))
        self._start_agent(self.task.instruction)

    def _connect_controller(self, settings: NodeSettings) -> None:
        calls_nav2 = settings.controller == "nav2" and not settings.dry_run
        if self._controller is None and calls_nav2:
            self._controller = Nav2Controller(
                self._node,
                lambda: self.settings.server_timeout,
                self._on_move_end,
                self.supervisor.end,
            )
        elif self._controller is None and settings.controller == "goal_pose":
            self._controller = GoalTopic(self._node)
        self.supervisor.controller_judges_arrival = calls_nav2

    def _controller_problem(self) -> str:
        if self._controller is None or self.settings.dry_run:
            return "this is a dry run, and sends no goal"
        return self._controller.problem()

    def _on_move_end(self, failure: str) -> None:
        assert self.supervisor.last_pose is not None
        self.supervisor.move_ended(self.supervisor.last_pose.level, failure)

    def _now(self) -> int:
        return int(self._node.get_clock().now().nanoseconds)

    def _start_agent(self, instruction: Instruction) -> None:
        def start(agent: Agent) -> tuple[str, ...]:
            if attempt is not self._attempt:
                return ()  # it was pre-empted before its turn
            agent.start(instruction)
            return agent.notices

        self._attempt = attempt = object()
        self._synchronizer.begin()
        self.outputs.journal(to_messages.started_event(instruction))
        self.worker.submit(start, partial(self._on_reply, attempt, self._notify))

    def _on_reply(self, attempt: object, use: Callable[[Any], None], reply: Reply) -> None:
        if attempt is self._attempt and reply.error is not None:
            self.supervisor.end(Ending.ERROR, reply.error)
        elif attempt is self._attempt:
            use(reply.value)
        self._try_to_decide()

    def _notify(self, notices: tuple[str, ...]) -> None:
        for notice in notices:
            self.outputs.notify(notice)
        self._notices = tuple(dict.fromkeys(self._notices + notices))

    def _tick(self) -> None:
        if not self._now() and time.monotonic() - self._began > self.settings.sensor_timeout:
            silent = "use_sim_time is set, but nothing has come on /clock"
            self.supervisor.end(Ending.SENSOR_LOST, silent)
        if self._controller:
            self._controller.tick()
        self._try_to_decide()
        self.supervisor.tick()
        self._report()

    def _report(self) -> None:
        status = self.outputs.report(self.supervisor, self.worker)
        if self.task is not None:
            self.task.on_feedback(status)

    def _receive(self, topic: str, message: Any) -> None:
        try:
            self._synchronizer.receive(topic, message)
        except InputError as error:
            self.supervisor.end(Ending.ERROR, f"{topic}: {error}")
        # Of the other topics, only the messages that a decision uses are recorded.
        if self._recorder and topic in (topics.ODOMETRY, topics.TF, topics.TF_STATIC):
            self._recorder.write(topic, message)
        self._try_to_decide()

    def _try_to_decide(self) -> None:
        if self.task is None or self.supervisor.state is not State.WAITING:
            return
        if self.worker.busy:  # behind another job, the frame would grow old
            self.supervisor.agent_busy()
            return
        snapshot = self._synchronizer.snapshot(self._now())
        if isinstance(snapshot, str):
            self.supervisor.sensors_missing(snapshot)
            return
        self.supervisor.sensors_ready(snapshot.pose.level)
        name, last_move = self.task.instruction.id, self.supervisor.last_move
        illustrate = self.outputs.illustration_wanted
        if self._recorder is not None:
            for topic, message in snapshot.messages.items():
                self._recorder.write(topic, message)
        self.outputs.journal(to_messages.looked_event(name, snapshot, last_move))

        def decide(agent: Agent) -> tuple[Decision, Illustration | None]:
            began = time.perf_counter()
            sensors = snapshot.sensors(self.settings.camera, last_move)
            decoding = {"decode": time.perf_counter() - began}
            decision = agent.step(sensors)
            agent.latencies = decoding | agent.latencies
            return decision, Illustration.of(agent) if illustrate else None

        def act(answer: tuple[Decision, Illustration | None]) -> None:
            self.outputs.explain(name, answer[0], snapshot.pose, answer[1])
            self.supervisor.decided(answer[0])
            if self.task is not None:
                self._report()

        self.worker.submit(decide, partial(self._on_reply, self._attempt, act))
