"""What the navigator publishes, other than goals."""

from collections.abc import Sequence
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node
from std_msgs.msg import Header, String

from fsttta_nav import msg
from fsttta_nav.missions.orders import StepResult
from fsttta_nav.motion.legs import turn_of
from fsttta_nav.motion.poses import StampedPose
from fsttta_nav.msg import Status, Waypoint
from fsttta_nav.navigation.reports import AgentDescription
from fsttta_nav.navigation.supervisor import Hop, Supervisor
from fsttta_nav.records import Decision, Verdict
from fsttta_nav.ros import qos, topics
from fsttta_nav.ros.bags.recorder import Recorder
from fsttta_nav.ros.convert import to_messages
from fsttta_nav.ros.node.displays import Displays
from fsttta_nav.ros.node.worker import Worker

_STATUS, _DIAGNOSTICS = "status", "/diagnostics"


class Outputs:
    """The navigator's publishers. With a recorder, what a replay needs is also written to it."""

    def __init__(self, node: Node, recorder: Recorder | None = None) -> None:
        self._node, self._recorder = node, recorder
        self.displays = Displays(node)
        self._lockstep = msg.Lockstep()
        self._publishers = {
            name: node.create_publisher(kind, name, quality)
            for kind, name, quality in (
                (Waypoint, topics.WAYPOINT, qos.RETAINED),
                (msg.Decision, topics.DECISION, qos.RETAINED),
                (msg.Verdict, topics.VERDICT, qos.RETAINED),
                (msg.Event, topics.JOURNAL, qos.HISTORY),
                (msg.Lockstep, topics.LOCKSTEP, qos.LATCHED),
                (String, topics.NOTICE, qos.QUEUED),
                (Status, _STATUS, qos.QUEUED),
                (String, topics.CONFIGURATION, qos.LATCHED),
                (DiagnosticArray, _DIAGNOSTICS, qos.QUEUED),
            )
        }

    @property
    def paces_a_simulator(self) -> bool:
        """Whether anything follows `lockstep`."""
        return bool(self._publishers[topics.LOCKSTEP].get_subscription_count())

    def close(self) -> None:
        """Remove the publishers."""
        self.displays.close()
        for publisher in self._publishers.values():
            self._node.destroy_publisher(publisher)

    def describe(self, description: AgentDescription) -> None:
        """Say what agent this is, to simulators and bags."""
        self._publish(topics.CONFIGURATION, String(data=description.model_dump_json()))

    def journal(self, event: msg.Event) -> None:
        """Say what the agent has been asked to do."""
        self._publish(topics.JOURNAL, event)

    def record(self, topic: str, message: Any) -> None:
        """Add a message to the bag, if one is being recorded."""
        if self._recorder is not None:
            self._recorder.write(topic, message)

    def notify(self, text: str) -> None:
        """Tell the operator something."""
        self._publish(topics.NOTICE, String(data=text))

    def explain(self, instruction_id: str, decision: Decision, pose: StampedPose) -> None:
        """Say what was decided, and why. A turn on the spot is only noted in the journal."""
        header = to_messages.header_of(pose)
        self._lockstep.answered, self._lockstep.is_explained = header.stamp, False
        if (radians := turn_of(decision, pose.level)) is not None:
            turned = msg.Event(header=header, kind=msg.Event.TURNED, radians=radians)
            turned.instruction_id = instruction_id
            self.journal(turned)
        elif not decision.carries_on:
            message = to_messages.decision_message(decision, instruction_id, header)
            self._publish(topics.DECISION, message)
            self._lockstep.is_explained = True

    def announce(self, instruction_id: str, verdict: Verdict, header: Header) -> None:
        """Publish the verdict of a search, or the answer to a question."""
        self._publish(topics.VERDICT, to_messages.verdict_message(verdict, instruction_id, header))

    def move(self, instruction_id: str, hop: Hop, pose: StampedPose, is_last_step: bool) -> None:
        """Announce one hop."""
        waypoint = _waypoint(instruction_id, hop.decision, pose)
        waypoint.is_final &= is_last_step
        waypoint.action, waypoint.pose = Waypoint.MOVE, to_messages.level_pose_message(hop.goal)
        waypoint.route = list(map(to_messages.place_message, hop.remaining))
        self._publish(topics.WAYPOINT, waypoint)
        self._lockstep.hop, self._lockstep.watches = waypoint, hop.decision.watches

    def pace(self, supervisor: Supervisor) -> None:
        """Tell a simulator in lockstep what has come of its messages."""
        if supervisor.busy and supervisor.last_pose is not None:
            self._lockstep.header = to_messages.header_of(supervisor.last_pose)
            self._lockstep.state = getattr(Status, supervisor.state.name)
            self._publishers[topics.LOCKSTEP].publish(self._lockstep)

    def end_step(self, instruction_id: str, result: StepResult) -> None:
        """Announce a step's end, with the verdict of a search that has run its course."""
        pose, verdict = result.pose, result.verdict
        self.journal(to_messages.ended_event(instruction_id, result.ending, result.detail, pose))
        if pose and verdict:
            self.announce(instruction_id, verdict, to_messages.header_of(pose))

    def stand_still(self, instruction_id: str, supervisor: Supervisor) -> None:
        """Announce a pause, or the mission's end."""
        if (pose := supervisor.last_pose) is not None:
            waypoint = _waypoint(instruction_id, supervisor.decision, pose)
            waypoint.action, waypoint.is_final = Waypoint.STOP, not supervisor.busy
            self._publish(topics.WAYPOINT, waypoint)

    def report(self, supervisor: Supervisor, worker: Worker) -> Status:
        """Publish the status, and return it."""
        latencies = worker.latencies
        status = Status(
            header=self._now(),
            state=getattr(Status, supervisor.state.name),
            instruction_id=supervisor.instruction.id if supervisor.instruction else "",
            decisions=supervisor.decisions,
            waiting_for=supervisor.time.waiting_for,
            activity=supervisor.activity,
            ending=to_messages.ending_message(supervisor.ending, supervisor.detail),
            updates=to_messages.updates_message(worker.adaptation),
            stages=list(latencies),
            stage_seconds=list(latencies.values()),
        )
        self._publish(_STATUS, status)
        return status

    def diagnose(self, entries: Sequence[DiagnosticStatus]) -> None:
        """Publish diagnostics, each under the node's name."""
        for each in entries:
            each.hardware_id = self._node.get_fully_qualified_name()
            each.name = f"{each.hardware_id.lstrip('/')}: {each.name}"
        self._publish(_DIAGNOSTICS, DiagnosticArray(header=self._now(), status=entries))

    def _now(self) -> Header:
        return Header(stamp=self._node.get_clock().now().to_msg())

    def _publish(self, topic: str, message: Any) -> None:
        self._publishers[topic].publish(message)
        if topic not in (_STATUS, _DIAGNOSTICS):
            self.record(topic, message)


def _waypoint(instruction_id: str, decision: Decision | None, pose: StampedPose) -> Waypoint:
    waypoint = Waypoint(header=to_messages.header_of(pose), instruction_id=instruction_id)
    waypoint.pose = to_messages.transform_message(pose.transform)
    if decision is not None:
        waypoint.step, waypoint.is_final = decision.step, decision.final
        waypoint.confidence, waypoint.entropy = decision.confidence, decision.entropy
        waypoint.object_id = decision.object_id or ""
    return waypoint
