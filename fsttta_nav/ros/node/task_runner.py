"""Turns messages into the mission's events, and its commands into messages and agent's jobs."""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from std_msgs.msg import Header

from fsttta_nav.errors import InputError
from fsttta_nav.language.plan import Stop
from fsttta_nav.missions.assignments import Assignment, Performer
from fsttta_nav.missions.mission import Mission
from fsttta_nav.missions.orders import MissionResult, StepResult
from fsttta_nav.motion.poses import NANOSECONDS
from fsttta_nav.msg import Event
from fsttta_nav.navigation.agent import Agent
from fsttta_nav.navigation.state_file import state_bytes
from fsttta_nav.navigation.supervisor import Hop, State
from fsttta_nav.records import Ending
from fsttta_nav.ros import topics
from fsttta_nav.ros.bags.recorder import Recorder
from fsttta_nav.ros.control.controller import Controller
from fsttta_nav.ros.convert import to_messages
from fsttta_nav.ros.inputs.robot_inputs import MAP_PASSED_OVER, RobotInputs
from fsttta_nav.ros.node.listener import Listener, Task
from fsttta_nav.ros.node.looks import Answer, Look
from fsttta_nav.ros.node.monitor import Monitor
from fsttta_nav.ros.node.outputs import Outputs
from fsttta_nav.ros.node.questions import Questions
from fsttta_nav.ros.node.state_saver import StateSaver, load_places, lock, state_path
from fsttta_nav.ros.node.state_writer import StateWriter
from fsttta_nav.ros.node.worker import Reply, Worker
from fsttta_nav.settings import NodeSettings

_TICK_SECONDS, _DIAGNOSTIC_SECONDS, _RETRY_SECONDS = 0.25, 1.0, 5.0
_JUMPED = "the localisation jumped, so the search starts again from here"

_log = logging.getLogger(__name__)


class TaskRunner:
    """The mission's `Host`. Every method runs on the callback thread."""

    def __init__(self, node: Node, settings: NodeSettings, bag: Path | None = None) -> None:
        self._node, self.settings = node, settings
        self.mission = Mission(
            self,
            settings,
            lambda: self._now() / NANOSECONDS,
            lambda text, building: self.named_places.find(text, building),
            pose_input=f"a new message on {settings.topics.odometry}",
        )
        self.supervisor = self.mission.supervisor
        self.task: Task | None = None
        self._attempt = object()  # replaced whenever the agent's work becomes stale
        self._notices: tuple[str, ...] = ()
        self._began = 0.0  # on the steady clock
        self._controller = Controller(node, self.mission, settings)
        with ExitStack() as parts:  # the quick ones first, so that a wrong setting fails quickly
            parts.callback(self._controller.close)
            self._controller.connect(settings)
            state_file = state_path(node, settings)
            parts.enter_context(lock(state_file))
            writer = StateWriter(state_file, settings.lasting_frame) if state_file else None
            self._inputs = inputs = RobotInputs(node, settings, self.supervisor)
            parts.callback(inputs.subscriptions.close)
            inputs.open(self._receive)
            agent = Agent(settings)
            resumed = writer and writer.resume(agent)
            agent.warm_up()
            load_places(agent, settings)
            self.named_places, self._performer = agent.named_places, Performer(agent)
            parts.callback(delattr, self, "_performer")  # so that the models' memory is freed
            self.description, recorder = agent.description, None
            problems = {"controller": self._controller.problem}
            if bag is not None:
                recorder = Recorder(bag, self._now)
                parts.callback(recorder.close)
                problems["recorder"] = lambda: recorder.failure
                if resumed or settings.places_file:
                    recorder.write_state(state_bytes(agent))
            self.outputs = Outputs(node, recorder)
            parts.callback(self.outputs.close)
            self.worker = Worker(node, agent)
            parts.callback(self.worker.close)
            self.state_saver = StateSaver(settings.building, writer, self.worker, self.outputs)
            parts.callback(self.state_saver.close)
            self.questions = Questions(node, self.supervisor, self.worker, self._try_to_decide)
            parts.callback(self.questions.close)
            self.listener = Listener(node, agent, settings, self._obey, self._answer)
            parts.callback(self.listener.close)
            problems["state"] = lambda: self.state_saver.failure
            problems["maps"] = lambda: inputs.mask_fault() or inputs.map_fault()
            monitor = Monitor(settings, inputs, self.worker, self.outputs, problems)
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
        return self._controller.settled

    def close(self) -> None:
        """End the task, wait for the worker, and remove all topics."""
        self.cancel("the navigator is shutting down")
        self._parts.close()

    def adjust(self, settings: NodeSettings) -> None:
        """Take settings that differ only in those that can be changed between instructions."""
        if self.supervisor.busy:
            raise InputError("an instruction is running; wait for its end, or call `stop`")
        self._controller.connect(settings)
        limits = settings.model_dump(include={"max_decisions", "search_minutes"})
        changed = self.description.settings.model_copy(update=limits)
        if changed != self.description.settings:
            self.worker.submit(lambda agent: agent.set_max_decisions(settings.max_decisions))
            self.worker.submit(lambda agent: agent.set_search_minutes(settings.search_minutes))
            self.description = self.description.model_copy(update={"settings": changed})
            self.outputs.describe(self.description)
        self.settings = self.supervisor.settings = settings

    def cancel(self, why: str) -> bool:
        """End the mission, and all that is yet to be read. Return whether there was any."""
        anything = self.listener.withdraw(None, Ending.CANCELLED, why) or self.task is not None
        self.mission.end(Ending.CANCELLED, why)
        return anything

    def drive(self, hop: Hop) -> None:
        """Carry out the supervisor's move."""
        pose = self.supervisor.last_pose
        assert self.task is not None and pose is not None
        name = self.task.order.instruction.id
        self.outputs.move(name, hop, pose, self.mission.is_on_its_last_step)
        self._controller.drive(hop)

    def halt(self) -> None:
        """Stop the robot where it is."""
        self._controller.halt()

    def begin_step(self, assignment: Assignment, again: bool) -> None:
        """Hand an assignment to the worker."""

        def start(agent: Agent) -> tuple[str, ...]:
            if attempt is not self._attempt:
                return ()  # it was pre-empted before its turn
            self._performer.start(assignment)
            return self._performer.notices

        if again:
            _log.warning(_JUMPED)
            self._notify((_JUMPED,))
        self._attempt = attempt = object()
        self._inputs.synchronizer.begin()
        assert self.task is not None
        if self.task.order.plan is not None or assignment.instruction.avoid:
            self._journal(Event.ASSIGNED, assignment.to_json())
        self.outputs.journal(to_messages.started_event(assignment.instruction))
        self.worker.submit(start, partial(self._on_reply, attempt, self._notify))

    def prohibit(self, place: str) -> None:
        """Add a prohibition to the worker's assignment."""

        def add(agent: Agent) -> tuple[str, ...]:
            self._performer.prohibit(place)
            return self._performer.notices

        self._journal(Event.PROHIBITED, place)
        self.worker.submit(add, partial(self._on_reply, self._attempt, self._notify))

    def end_step(self, result: StepResult) -> None:
        """Announce a step's end, and close the worker's assignment."""
        assert self.task is not None
        self._attempt = object()
        self._controller.withdraw()
        self.outputs.end_step(self.task.order.instruction.id, result)
        self.worker.submit(lambda agent: self._performer.finish(result.ending))

    def end_mission(self, result: MissionResult) -> None:
        """Announce the end, give the result, and save what was learned."""
        task, self.task = self.task, None
        assert task is not None
        name, ending = task.order.instruction.id, result.ending
        self.outputs.stand_still(name, self.supervisor)
        self.outputs.report(self.supervisor, self.worker)
        level = logging.INFO if ending.completed else logging.WARNING
        _log.log(level, "instruction %r ended, %s: %s", name, ending.value, result.detail)
        notices = (each for each in self._notices if each not in result.detail)
        result = replace(result, detail="; ".join([result.detail, *notices]))
        # Whoever interrupts must not have to wait for a decision that is still being made.
        if ending in (Ending.CANCELLED, Ending.PREEMPTED):
            self._answer(task, result)
        else:
            self.worker.submit(lambda agent: None, lambda reply: self._answer(task, result))
        if result.decisions:
            self.state_saver.save()

    def forget_places(self, frame: str) -> None:
        """Drop what the agent remembers by position in a frame that has moved."""
        self.named_places.forget_frame(frame)  # at once, as the next step may ask for one
        self.state_saver.forget_places(frame)

    def _obey(self, task: Task) -> None:
        """Act on a task that has been read."""
        order, was_paused = task.order, self.supervisor.state is State.PAUSED
        name, text = order.instruction.id, order.instruction.text
        if (result := self.mission.answer(order)) is None and not order.is_question:
            self.mission.make_way()
        _log.info("instruction %r: %.200r", name, text)
        if order.plan is not None and order.is_spoken:
            self.outputs.journal(Event(kind=Event.HEARD, instruction_id=name, text=text))
            _log.info("it was read as %.500s", order.plan.to_json())
        if result is None and order.is_question:
            self.questions.ask(order, partial(self._answer_question, task))
        elif result is None:
            self.task, self._notices, self._began = task, (), time.monotonic()
            self._notify(order.left_out_notices)
            self.mission.start(order)
        elif result.ending is not Ending.STOPPED:
            _log.warning("instruction %r was refused: %s", name, result.detail)
            self.outputs.notify(f'"{text:.100}" was refused: {result.detail}')
        elif order.steps == (Stop(),):
            self._controller.halt_for_everyone()
        elif not order.steps:  # a prohibition, which shows in nothing else
            self.outputs.notify(result.detail)
        if task.starts_paused:
            self.supervisor.pause()
            self.mission.advance()
        is_new_pause = not was_paused or self.task is task
        if self.task and self.supervisor.state is State.PAUSED and is_new_pause:
            self.outputs.stand_still(self.task.order.instruction.id, self.supervisor)
        if result is not None:
            self._report()
            self._answer(task, result)

    def _answer(self, task: Task, result: MissionResult) -> None:
        task.on_result(result, to_messages.updates_message(self.worker.adaptation))

    def _answer_question(self, task: Task, result: MissionResult, header: Header) -> None:
        name = task.order.instruction.id
        _log.info("instruction %r was answered: %.500s", name, result.detail)
        for verdict in filter(None, (step.verdict for step in result.steps)):
            self.outputs.announce(name, verdict, header)
        if not result.steps:
            self.outputs.notify(f"the question could not be answered: {result.detail}")
        self._answer(task, result)

    def _journal(self, kind: int, text: str) -> None:
        assert self.task is not None
        name = self.task.order.instruction.id
        self.outputs.journal(Event(kind=kind, instruction_id=name, text=text))

    def _now(self) -> int:
        return int(self._node.get_clock().now().nanoseconds)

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
            self.mission.end(Ending.SENSOR_LOST, silent)
        self._inputs.tick()
        self._try_to_decide()
        self.mission.tick()
        self.outputs.displays.show_places(self.named_places.all(), self.settings.world_frame)
        self._report()

    def _report(self) -> None:
        status = self.outputs.report(self.supervisor, self.worker)
        if self.task is not None:
            self.task.on_feedback(status, self.mission.step_number)

    def _receive(self, topic: str, message: Any) -> None:
        # Of the other topics, only the messages that a decision uses are recorded.
        if topic in (topics.ODOMETRY, topics.TF, topics.TF_STATIC):
            self.outputs.record(topic, message)
        self._try_to_decide()

    def _try_to_decide(self) -> None:
        self.mission.advance()
        under_way = self.supervisor.wants_a_frame_under_way
        if not self.settings.sync_tolerance:
            self.outputs.pace(self.supervisor)
            # Any other simulator means each of its frames for the end of a route.
            under_way &= self.outputs.paces_a_simulator
        if self.task is None or not (under_way or self.supervisor.state is State.WAITING):
            return
        if self.worker.busy:  # behind another job, the frame would grow old
            self.supervisor.agent_busy()
            return
        if (snapshot := self._inputs.take(self._now())) is None:
            return
        name, displays = self.task.order.instruction.id, self.outputs.displays
        look = Look(name, snapshot, self.supervisor.last_move, displays.wanted, displays.are_stale)
        look.journal(self.outputs)
        if self._inputs.map_fault() and MAP_PASSED_OVER not in self._notices:
            self._notify((MAP_PASSED_OVER,))

        def act(answer: Answer) -> None:
            look.publish(answer, self.outputs)
            self._notify((answer.announcement,) if answer.announcement else ())
            before = self.supervisor.activity
            self.supervisor.decided(answer.decision)
            self.mission.advance()
            if self.task and (not answer.decision.carries_on or self.supervisor.activity != before):
                self._report()

        decide = partial(look.decide, self._performer, self.settings.camera, self.state_saver)
        self.worker.submit(decide, partial(self._on_reply, self._attempt, act))
        # A forward camera's frame is encoded while the robot turns. That is queued now, so that
        # no cancellation can come between the two jobs and leave the agent unlike its replay.
        self.worker.submit(Agent.catch_up, partial(self._on_reply, self._attempt, lambda _: None))
