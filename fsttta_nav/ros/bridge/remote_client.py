"""Playing episodes against a navigator node: the bridge is its sensors, controller and clock."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from rclpy.action import ActionClient
from rclpy.node import Node
from std_msgs.msg import String
from std_srvs.srv import Trigger

from fsttta_nav.action import FollowInstruction, RunMission
from fsttta_nav.benchmarks.agent_client import Outcome, Watcher
from fsttta_nav.benchmarks.driver import Driver
from fsttta_nav.benchmarks.scoring.metrics import Truth
from fsttta_nav.errors import InputError, one_line
from fsttta_nav.msg import Decision, Event, Lockstep, Step, Verdict, Waypoint
from fsttta_nav.navigation.reports import Adaptation, AgentDescription
from fsttta_nav.records import Ending, Instruction
from fsttta_nav.ros import qos, topics
from fsttta_nav.ros.bags.recorder import Recorder
from fsttta_nav.ros.bridge.paced_node import Heard, PacedNode
from fsttta_nav.ros.bridge.simulated_robot import SimulatedRobot
from fsttta_nav.ros.convert import from_messages, to_messages
from fsttta_nav.ros.convert.verdicts import read_verdict
from fsttta_nav.ros.process import Spinner
from fsttta_nav.settings import EvaluationSettings
from fsttta_nav.sim.world import World
from fsttta_nav.srv import ReportOutcome

_ANSWER_SECONDS = 30.0  # for what a live navigator answers at once
_RETRY_SECONDS = 2.0
_STEPS = {"find": Step.FIND, "follow": Step.FOLLOW, "explore": Step.EXPLORE}

_log = logging.getLogger(__name__)


class RemoteClient:
    """Sends one stamped set of messages for each step, and moves only when told to."""

    def __init__(self, node: Node, settings: EvaluationSettings, stopping: threading.Event) -> None:
        if settings.sensor_noise:
            raise InputError("the bridge sends the true pose, so run sensor_noise without ROS")
        self._node, self._settings = node, settings
        self._wait = Spinner(node, stopping).wait
        self._robot = SimulatedRobot(node, self._record)
        self._recorder: Recorder | None = None
        self._heard = Heard()
        self._verdicts: deque[Verdict] = deque(maxlen=1)
        self._configurations: deque[String] = deque(maxlen=1)
        self._action = ActionClient(node, FollowInstruction, topics.FOLLOW_INSTRUCTION)
        self._missions = ActionClient(node, RunMission, topics.RUN_MISSION)
        self._reset = node.create_client(Trigger, topics.RESET_STATE)
        self._report = node.create_client(ReportOutcome, topics.REPORT_OUTCOME)
        self._events: deque[Event] = deque(maxlen=1)
        self._listen(Waypoint, topics.WAYPOINT, qos.RETAINED, deque(maxlen=0))  # for the bag
        paces = self._heard.paces
        node.create_subscription(
            Lockstep, topics.LOCKSTEP, lambda it: paces.append(it), qos.LATCHED
        )
        self._listen(String, topics.CONFIGURATION, qos.LATCHED, self._configurations)
        self._listen(Decision, topics.DECISION, qos.RETAINED, self._heard.decisions)
        self._listen(Verdict, topics.VERDICT, qos.RETAINED, self._verdicts)
        if settings.record:
            self._listen(Event, topics.JOURNAL, qos.HISTORY, self._events)
        self._adaptation = Adaptation()
        self.description = self._connect()
        if settings.record:
            self._recorder = Recorder(Path(settings.record), lambda: self._robot.time)
            self._record(topics.CONFIGURATION, self._configurations[0])

    def close(self) -> None:
        """Take the floor plan back from a navigator that lives on, and close the bag."""
        with suppress(InputError):
            self._robot.publish_map(None)
        if self._recorder is not None:
            self._recorder.close()

    def record_truth(self, instruction: Instruction, truth: Truth | None) -> None:
        """Add an episode's ground truth to the bag."""
        if truth is not None:
            self._record(topics.GROUND_TRUTH, to_messages.truth_message(instruction.id, truth))

    def reset(self) -> None:
        """Call `reset_state`. A first reply can be lost to discovery, so it is asked again."""
        deadline = time.monotonic() + _ANSWER_SECONDS
        while time.monotonic() < deadline:
            self._robot.advance_clock()  # a navigator that served before meets the new time now
            reply = self._reset.call_async(Trigger.Request())
            if self._wait(reply.done, _RETRY_SECONDS):
                if not reply.result().success:
                    raise InputError(f"{topics.RESET_STATE} failed: {reply.result().message}")
                self._adaptation = Adaptation()
                return
        raise InputError(f"the navigator did not answer {topics.RESET_STATE}")

    def report(self, instruction_id: str, success: bool) -> None:
        """Call `report_outcome`."""
        reply = self._report.call_async(
            ReportOutcome.Request(instruction_id=instruction_id, success=success)
        )
        if not self._wait(reply.done, _ANSWER_SECONDS):
            raise InputError(f"the navigator did not answer {topics.REPORT_OUTCOME}")
        if not reply.result().accepted:
            raise InputError(f"{topics.REPORT_OUTCOME} failed: {reply.result().message}")

    def adaptation(self) -> Adaptation:
        """Return the counters of the latest result."""
        return self._adaptation

    def play(self, instruction: Instruction, world: World, watch: Watcher | None = None) -> Outcome:
        """Start the instruction as a goal, and follow the hops until its result comes."""
        if instruction.task != "auto" and instruction.task not in _STEPS:
            raise InputError(f"the task {instruction.task!r} cannot be sent; run it without ROS")
        self._heard.decisions.clear()
        self._robot.advance_clock()
        handle = self._send_goal(instruction)
        result, deadline = (
            handle.get_result_async(),
            time.monotonic() + self._settings.episode_timeout,
        )

        def wait(has_come: Callable[[], bool]) -> bool:
            self._wait(lambda: result.done() or has_come(), deadline - time.monotonic())
            return has_come()

        node = PacedNode(self._robot, world, self._heard, wait, watch)
        driver = Driver(world, node, self.description.settings.camera)
        try:
            while not result.done() and time.monotonic() < deadline:
                driver.go_on()
            if result.done():
                return self._outcome(result.result().result, instruction, node)
        finally:
            if not result.done():
                handle.cancel_goal_async()
        _log.warning("episode %r timed out, and counts as a failure", instruction.id)
        if not self._wait(result.done, _ANSWER_SECONDS):
            return Outcome(Ending.TIME_LIMIT, 0)
        self._adaptation = from_messages.read_updates(result.result().result.updates)
        return Outcome(Ending.TIME_LIMIT, result.result().result.decisions)

    def _listen(self, kind: type, topic: str, quality: Any, heard: deque[Any]) -> None:
        def receive(message: Any) -> None:
            heard.append(message)
            self._record(topic, message)

        self._node.create_subscription(kind, topic, receive, quality)

    def _record(self, topic: str, message: Any) -> None:
        if self._recorder is not None:
            self._recorder.write(topic, message)

    def _connect(self) -> AgentDescription:
        deadline = time.monotonic() + self._settings.startup_timeout
        absent = InputError(
            f"no active navigator was found in {self._settings.startup_timeout:g} s; "
            "start one with the same namespace and ROS_DOMAIN_ID"
        )
        if not self._wait(lambda: self._configurations, deadline - time.monotonic()):
            raise absent
        try:
            description = AgentDescription.model_validate_json(self._configurations[0].data)
        except ValidationError as error:
            raise InputError(f"the navigator is of another version: {one_line(error)}") from error
        names = [topics.ODOMETRY, topics.MAP, *topics.needed_topics(description.settings)]
        if unknown := [name for name in names if name not in self._robot.publishers]:
            raise InputError(f"the navigator needs {unknown[0]}, which is not simulated")
        self._robot.has_depth_camera = topics.CAMERA_DEPTH in names
        needed = [self._robot.publishers[name] for name in names]

        def matched() -> bool:
            # Other subscribers, such as a recorder, must not pass for the navigator.
            return (
                self._action.server_is_ready()
                and self._missions.server_is_ready()
                and self._reset.service_is_ready()
                and all(
                    publisher.get_subscription_count()
                    >= max(1, self._node.count_subscribers(publisher.topic_name))
                    for publisher in needed
                )
            )

        if not self._wait(matched, deadline - time.monotonic()):
            raise absent
        return description

    def _send_goal(self, instruction: Instruction) -> Any:
        text, stamp = instruction.text, to_messages.stamp_of(self._robot.time)
        shared = {"id": instruction.id, "building": instruction.building, "not_before": stamp}
        if instruction.task == "auto" and not instruction.avoid:
            goal = FollowInstruction.Goal(text=text, token_ids=instruction.token_ids, **shared)
            sent = self._action.send_goal_async(goal)
        else:
            mission = RunMission.Goal(avoid=instruction.avoid, **shared)
            if kind := _STEPS.get(instruction.task):
                which = "" if instruction.which == "any" else instruction.which
                mission.steps = [Step(kind=kind, text=text * (kind != Step.EXPLORE), which=which)]
            else:
                mission.text = text
            sent = self._missions.send_goal_async(mission)
        if not self._wait(sent.done, _ANSWER_SECONDS) or not sent.result().accepted:
            raise InputError(
                f"the navigator did not accept instruction {instruction.id!r}; "
                "it has stopped or is not active"
            )
        return sent.result()

    def _outcome(self, result: Any, instruction: Instruction, node: PacedNode) -> Outcome:
        ending = from_messages.read_ending(result.ending)
        if ending is Ending.ERROR:  # a direct run stops here too
            raise InputError(f"instruction {instruction.id!r} failed: {result.ending.detail}")
        self._adaptation = from_messages.read_updates(result.updates)
        outcome = Outcome(ending, result.decisions, getattr(result, "object_id", "") or None)
        outcome = replace(outcome, turns=len(node.turns), turned=sum(node.turns))
        decisions = self._heard.decisions
        if outcome.finished and node.unanswered and self._await(decisions):
            node.show(from_messages.read_decision(decisions[-1]))
        if self._recorder is not None:
            self._await(self._events, lambda event: event.kind == Event.ENDED)
        announced = ending.completed and any(each.ending.detail for each in decisions)
        if announced and (verdict := self._await(self._verdicts)):
            return replace(outcome, verdict=read_verdict(verdict))
        return outcome

    def _await(self, heard: deque[Any], fits: Callable[[Any], bool] = bool) -> Any:
        """Return the message about the present step once it has come, or else None."""

        def has_come() -> bool:
            return any(self._robot.is_current(each) and fits(each) for each in heard)

        return heard[-1] if self._wait(has_come, _ANSWER_SECONDS) else None
