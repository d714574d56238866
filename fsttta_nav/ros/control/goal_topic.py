"""Handing moves to any controller, on `goal_pose`."""

import time

from action_msgs.srv import CancelGoal
from geometry_msgs.msg import PoseStamped
from rclpy.duration import Duration
from rclpy.node import Node

from fsttta_nav.ros import qos, topics

_ACCEPTANCE_SECONDS = 0.3  # in which Nav2 turns a message on the topic into a goal of its action


class GoalTopic:
    """Such a controller never answers, so arrival is judged from the robot's pose.

    Nav2 also listens on the topic, but heeds a new goal only when it next plans. So where its
    action exists, a halt cancels that too.
    """

    def __init__(self, node: Node) -> None:
        self._node = node
        self._publisher = node.create_publisher(PoseStamped, topics.GOAL, qos.QUEUED)
        action = node.resolve_topic_name(topics.NAVIGATE_TO_POSE)
        self._nav2 = node.create_client(CancelGoal, f"{action}/_action/cancel_goal")
        self._has_goal = False
        self._cancel_again_at: float | None = None

    @property
    def settled(self) -> bool:
        """Whether nothing is left to be sent."""
        return self._cancel_again_at is None

    def problem(self) -> str:
        """Say why a goal would not be driven to."""
        return "" if self._publisher.get_subscription_count() else "nothing subscribes to goal_pose"

    def send(self, goal: PoseStamped) -> None:
        """Start a move."""
        self._has_goal, self._cancel_again_at = True, None
        self._publisher.publish(goal)

    def halt(self, here: PoseStamped | None) -> None:
        """Take back the last goal. Only a robot whose pose is known can be sent to it."""
        if here is not None:
            self.send(here)
        if self._has_goal and self._nav2.service_is_ready():
            self._cancel()
            self._cancel_again_at = time.monotonic() + _ACCEPTANCE_SECONDS
        self._has_goal = False

    def tick(self) -> None:
        """Cancel once more, for a goal that Nav2 had not yet accepted."""
        if self._cancel_again_at is not None and time.monotonic() >= self._cancel_again_at:
            self._cancel_again_at = None
            self._cancel()

    def close(self) -> None:
        """Remove the publisher, once a last goal that halts the robot has been delivered."""
        self._publisher.wait_for_all_acked(Duration(seconds=1))
        if self._cancel_again_at is not None:
            time.sleep(max(0.0, self._cancel_again_at - time.monotonic()))
            self._cancel()
        self._node.destroy_publisher(self._publisher)
        self._node.destroy_client(self._nav2)

    def _cancel(self) -> None:
        # A request with no id and no stamp means every goal. The topic gives us no id.
        self._nav2.call_async(CancelGoal.Request())
