"""What the navigator publishes."""

from typing import Any

from geometry_msgs.msg import PoseStamped
from rclpy.duration import Duration
from rclpy.node import Node
from std_msgs.msg import Header, String

from fsttta_nav import msg
from fsttta_nav.msg import Status, Waypoint
from fsttta_nav.navigation.reports import AgentDescription
from fsttta_nav.navigation.supervisor import Hop, Supervisor
from fsttta_nav.records import Decision
from fsttta_nav.ros import topics
from fsttta_nav.ros.conversions import (
    decision_message,
    ending_message,
    level_pose_message,
    place_message,
    updates_message,
)
from fsttta_nav.ros.worker import Worker


class Outputs:
    """The navigator's publishers."""

    def __init__(self, node: Node, dry_run: bool) -> None:
        self._node, self._dry_run = node, dry_run
        self._waypoint = node.create_publisher(Waypoint, topics.WAYPOINT, topics.RETAINED)
        self._decision = node.create_publisher(msg.Decision, topics.DECISION, topics.RETAINED)
        self._goal = node.create_publisher(PoseStamped, "goal_pose", topics.QUEUED)
        self._status = node.create_publisher(Status, "status", topics.QUEUED)
        self._configuration = node.create_publisher(String, topics.CONFIGURATION, topics.LATCHED)

    def close(self) -> None:
        """Remove the publishers, once a last goal that halts the robot has been delivered."""
        self._goal.wait_for_all_acked(Duration(seconds=1))
        for publisher in (
            self._waypoint,
            self._decision,
            self._goal,
            self._status,
            self._configuration,
        ):
            self._node.destroy_publisher(publisher)

    def describe(self, description: AgentDescription) -> None:
        """Say what agent this is, to simulators and bags."""
        self._configuration.publish(String(data=description.model_dump_json()))

    def explain(self, instruction_id: str, decision: Decision, header: Header) -> None:
        """Say what was decided, and why."""
        self._decision.publish(decision_message(decision, instruction_id, header))

    def move(self, instruction_id: str, hop: Hop, header: Header) -> None:
        """Send the robot on one hop."""
        waypoint = _waypoint(instruction_id, hop.decision, header, level_pose_message(hop.goal))
        waypoint.action, waypoint.route = Waypoint.MOVE, list(map(place_message, hop.remaining))
        self._waypoint.publish(waypoint)
        self._send_goal(header, waypoint.pose)

    def halt(self, odometry: Any) -> None:
        """Make the robot's present pose its goal."""
        self._send_goal(odometry.header, odometry.pose.pose)

    def stop(self, instruction_id: str, decision: Decision | None, odometry: Any) -> None:
        """Announce the end."""
        waypoint = _waypoint(instruction_id, decision, odometry.header, odometry.pose.pose)
        waypoint.action, waypoint.is_final = Waypoint.STOP, True
        self._waypoint.publish(waypoint)

    def report(self, supervisor: Supervisor, worker: Worker) -> Status:
        """Publish the status, and return it."""
        latencies = worker.latencies
        status = Status(
            header=Header(stamp=self._node.get_clock().now().to_msg()),
            state=getattr(Status, supervisor.state.name),
            instruction_id=supervisor.instruction.id if supervisor.instruction else "",
            decisions=supervisor.decisions,
            waiting_for=supervisor.waiting_for,
            ending=ending_message(supervisor.ending, supervisor.detail),
            updates=updates_message(worker.adaptation),
            stages=list(latencies),
            stage_seconds=list(latencies.values()),
        )
        self._status.publish(status)
        return status

    def _send_goal(self, header: Header, pose: Any) -> None:
        if not self._dry_run:
            self._goal.publish(PoseStamped(header=header, pose=pose))


def _waypoint(
    instruction_id: str, decision: Decision | None, header: Header, pose: Any
) -> Waypoint:
    waypoint = Waypoint(header=header, instruction_id=instruction_id, pose=pose)
    if decision is not None:
        waypoint.step, waypoint.is_final = decision.step, decision.final
        waypoint.confidence, waypoint.entropy = decision.confidence, decision.entropy
        waypoint.object_id = decision.object_id or ""
    return waypoint
