"""Joins the sensor topics, the supervisor, the worker and the outputs."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from nav_msgs.msg import Odometry
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from sensor_msgs.msg import CompressedImage, Image, LaserScan

from fsttta_nav.action import FollowInstruction
from fsttta_nav.errors import InputError
from fsttta_nav.msg import Status, Viewpoint
from fsttta_nav.navigation.agent import Agent
from fsttta_nav.navigation.supervisor import Hop, State, Supervisor
from fsttta_nav.records import Ending, Instruction
from fsttta_nav.ros import topics
from fsttta_nav.ros.conversions import (
    NANOSECONDS,
    ending_message,
    nanoseconds_of,
    read_pose,
    updates_message,
)
from fsttta_nav.ros.inbox import Inbox, needed_topics
from fsttta_nav.ros.outputs import Outputs
from fsttta_nav.ros.worker import Reply, Worker
from fsttta_nav.settings import NodeSettings

_TICK_SECONDS = 0.25

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Task:
    """An instruction, and whom to tell about it."""

    instruction: Instruction
    not_before: int = 0  # nanoseconds; sensor data stamped earlier is ignored
    on_feedback: Callable[[Status], None] = lambda status: None
    on_result: Callable[[FollowInstruction.Result], None] = lambda result: None


class Pilot:
    """All that a configured navigator is. Every method runs on the callback thread."""

    def __init__(self, node: Node, agent: Agent, settings: NodeSettings) -> None:
        self._node = node
        self.description = agent.description
        self.outputs = Outputs(node, settings.dry_run)
        self.worker = Worker(node, agent)
        self._supervisor = Supervisor(self, settings, self._now)
        self._inbox = Inbox(needed_topics(settings), settings.sync_tolerance)
        self.task: Task | None = None
        self._odometry: Any | None = None  # the newest usable one
        self._hop_stamp = 0  # nanoseconds; a pose must be newer to count as arrival
        self._frame = ""  # of the instruction's map
        self._subscriptions = [
            node.create_subscription(Odometry, topics.ODOMETRY, self._on_odometry, topics.QUEUED)
        ]
        # The bridge sends each scan once, so none may be lost.
        simulated = node.get_parameter("use_sim_time").value and not settings.sync_tolerance
        for kind, name, held_as, quality in (
            (Viewpoint, topics.VIEWPOINT, topics.VIEWPOINT, topics.NEWEST),
            (Image, topics.IMAGE, topics.IMAGE, topics.NEWEST),
            (CompressedImage, f"{topics.IMAGE}/compressed", topics.IMAGE, topics.NEWEST),
            (Image, topics.DEPTH, topics.DEPTH, topics.NEWEST),
            (LaserScan, topics.SCAN, topics.SCAN, topics.NEWEST if simulated else topics.SENSOR),
        ):
            if held_as in needed_topics(settings):
                callback = self._receiver(held_as)
                self._subscriptions.append(node.create_subscription(kind, name, callback, quality))
        # On the steady clock, so that the status goes on while simulated time stands still.
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self._timer = node.create_timer(_TICK_SECONDS, self._tick, clock=steady)

    def close(self) -> None:
        """End the task, wait for the worker, and remove all topics."""
        self.end(Ending.CANCELLED, "the navigator is shutting down")
        self.worker.close()
        self._node.destroy_timer(self._timer)
        for subscription in self._subscriptions:
            self._node.destroy_subscription(subscription)
        self.outputs.close()

    def follow(self, task: Task) -> None:
        """Begin a task, pre-empting the one in progress."""
        self._supervisor.start(task.instruction)
        self.task, self._frame = task, ""
        self._inbox.clear(task.not_before)
        self.worker.submit(
            lambda agent: agent.start(task.instruction), partial(self._on_reply, task, None)
        )
        self._try_to_decide()

    def end(self, ending: Ending, detail: str) -> None:
        """End the task in progress, if there is one."""
        self._supervisor.end(ending, detail)

    def drive(self, hop: Hop) -> None:
        """Carry out the supervisor's move."""
        assert self.task is not None and self._odometry is not None
        self._hop_stamp = nanoseconds_of(self._odometry.header.stamp)
        self.outputs.move(self.task.instruction.id, hop, self._odometry.header)

    def halt(self) -> None:
        """Make the robot's present pose its goal."""
        self.outputs.halt(self._odometry)

    def conclude(self, ending: Ending, detail: str) -> None:
        """Announce the end, and give the result when the agent has closed the task."""
        task, self.task = self.task, None
        assert task is not None
        decision, decisions = self._supervisor.decision, self._supervisor.decisions
        if self._odometry is not None:
            self.outputs.stop(task.instruction.id, decision, self._odometry)
        self.outputs.report(self._supervisor, self.worker)
        if not ending.completed:
            _log.warning("instruction %r ended, %s: %s", task.instruction.id, ending.value, detail)
        result = FollowInstruction.Result(
            ending=ending_message(ending, detail), decisions=decisions
        )
        if ending.completed and decision is not None:
            result.object_id = decision.object_id or ""

        def answer(reply: Reply) -> None:
            result.updates = updates_message(self.worker.adaptation)
            task.on_result(result)

        self.worker.submit(lambda agent: agent.finish(ending), answer)

    def _now(self) -> float:
        return float(self._node.get_clock().now().nanoseconds / NANOSECONDS)

    def _tick(self) -> None:
        self._supervisor.tick()
        self._report()

    def _report(self) -> None:
        status = self.outputs.report(self._supervisor, self.worker)
        if self.task is not None:
            self.task.on_feedback(status)

    def _on_odometry(self, message: Odometry) -> None:
        try:
            pose = read_pose(message.pose.pose)
        except InputError as error:
            self.end(Ending.ERROR, f"{topics.ODOMETRY}: {error}")
            return
        self._odometry = message
        self._inbox.poses.append(message)
        if self._frame and message.header.frame_id != self._frame:
            self.end(Ending.ERROR, f"the odometry left the frame {self._frame!r}")
        stamp = nanoseconds_of(message.header.stamp)
        if self._supervisor.state is State.MOVING and stamp > self._hop_stamp:
            self._inbox.not_before = stamp
            self._supervisor.moved(pose, stamp / NANOSECONDS)
        self._try_to_decide()

    def _receiver(self, topic: str) -> Callable[[Any], None]:
        def receive(message: Any) -> None:
            self._inbox.messages[topic] = message
            self._try_to_decide()

        return receive

    def _try_to_decide(self) -> None:
        if self.task is None or self._supervisor.state is not State.WAITING:
            return
        found = self._inbox.complete_set()
        if isinstance(found, str):
            self._supervisor.sensors_missing(found)
            return
        self._frame = found.odometry.header.frame_id
        self._supervisor.sensors_ready(read_pose(found.odometry.pose.pose))
        last_move = self._supervisor.last_move
        self.worker.submit(
            lambda agent: agent.step(found.decode(last_move)),
            partial(self._on_reply, self.task, found.odometry.header),
        )

    def _on_reply(self, task: Task, header: Any, reply: Reply) -> None:
        if task is not self.task:
            return  # it was cancelled or pre-empted while the agent worked
        if reply.error is not None:
            self.end(Ending.ERROR, reply.error)
        elif reply.value is not None:
            self.outputs.explain(task.instruction.id, reply.value, header)
            self._supervisor.decided(reply.value)
            if task is self.task:
                self._report()
