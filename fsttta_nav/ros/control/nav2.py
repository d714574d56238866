"""Handing moves to Nav2's `navigate_to_pose` action, without ever waiting on it."""

import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from action_msgs.msg import GoalStatus
from geometry_msgs.msg import PoseStamped
from rclpy.action import ActionClient
from rclpy.action.client import ClientGoalHandle
from rclpy.node import Node
from unique_identifier_msgs.msg import UUID

from fsttta_nav.errors import InputError
from fsttta_nav.records import Ending
from fsttta_nav.ros.topics import NAVIGATE_TO_POSE as ACTION

_POSE_SECONDS = 0.2  # after a result, for the pose at which the robot stopped to arrive
_ERRORS = {  # the constants of Nav2's FollowPath and ComputePathToPose actions
    101: "invalid controller",
    102: "the controller's TF error",
    103: "invalid path",
    104: "patience exceeded",
    105: "failed to make progress",
    106: "no valid control",
    107: "controller timed out",
    201: "invalid planner",
    202: "the planner's TF error",
    203: "start outside map",
    204: "goal outside map",
    205: "start occupied",
    206: "goal occupied",
    207: "planner timed out",
    208: "no valid path",
}


@dataclass(eq=False)
class _Move:
    goal: Any
    id: UUID
    deadline: float  # for the server to be there, and to have accepted
    sent: bool = False
    accepted: bool = False
    outcome: tuple[float, str] | None = None  # when to report it, and the failure, if any


class Nav2Controller:
    """Reports a move's end to `ended`, with Nav2's complaint, and a hopeless one to `give_up`."""

    def __init__(
        self,
        node: Node,
        timeout: Callable[[], float],
        ended: Callable[[str], None],
        give_up: Callable[[Ending, str], None],
    ) -> None:
        try:
            from nav2_msgs.action import NavigateToPose
        except ImportError as error:
            raise InputError(
                "the controller nav2 needs the ROS package nav2_msgs; "
                "install it, or set controller to goal_pose"
            ) from error
        self._goal_type = NavigateToPose.Goal
        self._client = ActionClient(node, NavigateToPose, ACTION)
        self._timeout, self._ended, self._give_up = timeout, ended, give_up
        self._move: _Move | None = None
        self._unanswered: set[Any] = set()  # the futures of goals and of cancellations

    @property
    def settled(self) -> bool:
        """Whether the server has answered every request."""
        return not self._unanswered

    def problem(self) -> str:
        """Say why a goal would not be driven to."""
        return "" if self._client.server_is_ready() else f"there is no {ACTION} server"

    def send(self, goal: PoseStamped) -> None:
        """Start a move."""
        identity = UUID(uuid=list(uuid.uuid4().bytes))
        self._move = _Move(self._goal_type(pose=goal), identity, time.monotonic() + self._timeout())
        self.tick()

    def halt(self, here: PoseStamped | None) -> None:
        """Cancel the move. It is done by id, since the acceptance may be late or lost."""
        move, self._move = self._move, None
        if move is not None and move.sent and move.outcome is None:
            self._cancel(move)

    def tick(self) -> None:
        """Send a goal once its server is there, report its end, and limit the waits."""
        move, now = self._move, time.monotonic()
        if move is None:
            return
        if move.outcome is not None:
            if now >= move.outcome[0]:
                self._move = None
                self._ended(move.outcome[1])
            return
        problem = self.problem()
        if not problem and not move.sent:
            move.sent, move.deadline = True, now + self._timeout()
            answer = self._await(self._client.send_goal_async(move.goal, goal_uuid=move.id))
            answer.add_done_callback(partial(self._on_answer, move))
        elif not problem and move.accepted:
            move.deadline = now + self._timeout()
        elif now > move.deadline:
            cause = problem or f"the {ACTION} server did not answer"
            self._give_up(Ending.ERROR, f"{cause} after {self._timeout():g} s; is Nav2 running?")

    def close(self) -> None:
        """Remove the client, unless it may yet have to cancel a goal that is accepted late."""
        if self.settled:
            self._client.destroy()

    def _await(self, future: Any) -> Any:
        self._unanswered.add(future)
        future.add_done_callback(self._unanswered.discard)
        return future

    def _cancel(self, move: _Move) -> None:
        self._await(ClientGoalHandle(self._client, move.id, None).cancel_goal_async())

    def _on_answer(self, move: _Move, answer: Any) -> None:
        handle = answer.result()
        if move is not self._move:
            if handle.accepted:
                self._cancel(move)
        elif handle.accepted:
            move.accepted = True
            handle.get_result_async().add_done_callback(partial(self._on_result, move))
        else:
            self._move = None
            self._give_up(Ending.ERROR, f"the {ACTION} server rejected the goal; is Nav2 active?")

    def _on_result(self, move: _Move, answer: Any) -> None:
        if move is not self._move:
            return
        status, result = answer.result().status, answer.result().result
        if status == GoalStatus.STATUS_CANCELED:
            self._move = None
            self._give_up(Ending.CANCELLED, "someone else cancelled the Nav2 goal")
            return
        # Humble's result is empty, and Jazzy fills in only the code.
        code, words = getattr(result, "error_code", 0), getattr(result, "error_msg", "")
        if code:
            words = f"error {code}: {words or _ERRORS.get(code, 'see its log')}"
        failure = "Nav2 aborted the goal" + (f" ({words:.200})" if words else "")
        succeeded = status == GoalStatus.STATUS_SUCCEEDED
        move.outcome = time.monotonic() + _POSE_SECONDS, "" if succeeded else failure
