"""Handing moves to any controller, on `goal_pose`."""

from geometry_msgs.msg import PoseStamped
from rclpy.duration import Duration
from rclpy.node import Node

from fsttta_nav.ros import qos


class GoalTopic:
    """Such a controller never answers, so arrival is judged from the robot's pose."""

    judges_arrival = False
    settled = True

    def __init__(self, node: Node, dry_run: bool) -> None:
        self._node, self._dry_run = node, dry_run
        self._publisher = node.create_publisher(PoseStamped, "goal_pose", qos.QUEUED)

    def problem(self) -> str:
        """Say why a goal would not be driven to."""
        if self._dry_run:
            return "this is a dry run, and sends no goal"
        return "" if self._publisher.get_subscription_count() else "nothing subscribes to goal_pose"

    def send(self, goal: PoseStamped) -> None:
        """Start a move."""
        if not self._dry_run:
            self._publisher.publish(goal)

    halt = send  # the goal is then the robot's own pose

    def tick(self) -> None:
        """Do nothing: there is no answer to wait for."""

    def close(self) -> None:
        """Remove the publisher, once a last goal that halts the robot has been delivered."""
        self._publisher.wait_for_all_acked(Duration(seconds=1))
        self._node.destroy_publisher(self._publisher)
