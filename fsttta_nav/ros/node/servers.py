"""How instructions and operators' requests reach the navigator."""

import logging
import time
from collections.abc import Callable
from itertools import count
from typing import Any

from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future
from std_msgs.msg import String
from std_srvs.srv import Trigger

from fsttta_nav.action import FollowInstruction
from fsttta_nav.errors import InputError
from fsttta_nav.records import Ending, Instruction
from fsttta_nav.ros import qos, topics
from fsttta_nav.ros.convert.from_messages import nanoseconds_of, read_ending, read_goal
from fsttta_nav.ros.convert.to_messages import ending_message
from fsttta_nav.ros.node.state_saver import StateSaver, Then
from fsttta_nav.ros.node.task_runner import Task, TaskRunner
from fsttta_nav.settings.node import MAX_NAME_CHARACTERS
from fsttta_nav.srv import ReportOutcome

# Humble counts it from a goal's acceptance, so it must be well over `instruction_timeout`.
_RESULT_KEPT_SECONDS = 3600

_log = logging.getLogger(__name__)


class Servers:
    """The `follow_instruction` action, the `instruction` topic and the services."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._runner: TaskRunner | None = None  # set while the node is active
        self._repeat_window = 0.0
        self._last_text, self._last_heard, self._followed = "", 0.0, False
        self._numbers = count(1)
        self._goals: dict[bytes, tuple[Task | None, Future]] = {}
        waits = ReentrantCallbackGroup()  # these await the worker without blocking the others
        self._server = ActionServer(
            node,
            FollowInstruction,
            topics.FOLLOW_INSTRUCTION,
            self._await_result,
            callback_group=waits,
            goal_callback=self._admit,
            handle_accepted_callback=self._on_goal,
            cancel_callback=self._on_cancel,
            result_timeout=_RESULT_KEPT_SECONDS,
        )
        node.create_subscription(String, topics.INSTRUCTION, self._on_text, qos.QUEUED)
        node.create_service(Trigger, topics.STOP, self._stop)
        node.create_service(Trigger, topics.RESET_STATE, self._reset, callback_group=waits)
        node.create_service(Trigger, topics.SAVE_STATE, self._save, callback_group=waits)
        node.create_service(
            ReportOutcome, topics.REPORT_OUTCOME, self._report, callback_group=waits
        )

    @property
    def answering(self) -> bool:
        """Whether a goal still lacks its result."""
        return bool(self._goals)

    def open(self, runner: TaskRunner) -> None:
        """Start passing requests to `runner`."""
        # What was repeated while the node was inactive has not been followed yet.
        self._last_text = self._last_text if self._followed else ""
        self._runner, self._repeat_window = runner, runner.settings.repeat_window

    def shut(self) -> None:
        """Refuse requests from now on."""
        self._runner = None

    def _on_text(self, message: String) -> None:
        now = time.monotonic()
        repeated = message.data == self._last_text and now - self._last_heard < self._repeat_window
        self._last_text, self._last_heard = message.data, now
        if repeated:
            return
        self._followed = self._runner is not None
        if self._runner is None:
            _log.warning("an instruction was ignored, because the navigator is not active")
            return
        building = self._runner.settings.building
        try:
            instruction = Instruction(str(next(self._numbers)), message.data, (), building)
        except InputError as error:
            _log.warning("%s", error)
            return
        self._runner.follow(Task(instruction))

    def _admit(self, goal: FollowInstruction.Goal) -> GoalResponse:
        if self._runner is None:
            _log.warning("a goal was rejected, because the navigator is not active")
            return GoalResponse.REJECT
        return GoalResponse.ACCEPT

    def _on_goal(self, handle: Any) -> None:
        assert self._runner is not None
        goal, result, task = handle.request, Future(executor=self._node.executor), None
        try:
            number = "" if goal.id else str(next(self._numbers))
            task = Task(
                read_goal(goal, number, self._runner.settings.building),
                nanoseconds_of(goal.not_before),
                lambda status: handle.publish_feedback(FollowInstruction.Feedback(status=status)),
                result.set_result,
            )
        except InputError as error:
            _log.warning("a goal was refused: %s", error)
            # Accepted and then aborted, because a rejection could not say why.
            result.set_result(
                FollowInstruction.Result(ending=ending_message(Ending.ERROR, str(error)))
            )
        goal.text, goal.id, goal.building, goal.token_ids = "", "", "", []  # rclpy keeps the goal
        self._goals[_key(handle)] = task, result
        handle.execute()
        if task is not None:
            self._runner.follow(task)

    def _on_cancel(self, handle: Any) -> CancelResponse:
        task, _ = self._goals.get(_key(handle), (None, None))
        if self._runner is None or task is None or task is not self._runner.task:
            return CancelResponse.REJECT
        self._runner.supervisor.end(Ending.CANCELLED, "the client cancelled it")
        return CancelResponse.ACCEPT

    async def _await_result(self, handle: Any) -> FollowInstruction.Result:
        result = await self._goals[_key(handle)][1]
        del self._goals[_key(handle)]
        if handle.is_cancel_requested:
            handle.canceled()
        elif read_ending(result.ending) is Ending.STOPPED:
            handle.succeed()
        else:
            handle.abort()
        return result

    def _stop(self, request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        if self._runner is None or self._runner.task is None:
            return Trigger.Response(success=True, message="no instruction was running")
        self._runner.supervisor.end(Ending.CANCELLED, "the stop service was called")
        return Trigger.Response(success=True, message="the instruction was cancelled")

    async def _reset(
        self, request: Trigger.Request, response: Trigger.Response
    ) -> Trigger.Response:
        if self._runner is not None:
            self._runner.supervisor.end(Ending.CANCELLED, "the learned state was reset")
        error = await self._ask(StateSaver.reset)
        return Trigger.Response(success=not error, message=error or "back to the source weights")

    async def _save(self, request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        error = await self._ask(StateSaver.save)
        return Trigger.Response(success=not error, message=error or "saved")

    async def _report(
        self, request: ReportOutcome.Request, response: ReportOutcome.Response
    ) -> ReportOutcome.Response:
        name = request.instruction_id
        if len(name) > MAX_NAME_CHARACTERS:
            refusal = f"an id has at most {MAX_NAME_CHARACTERS} characters, not {len(name)}"
            return ReportOutcome.Response(accepted=False, message=refusal)
        error = await self._ask(lambda saver, then: saver.report(name, request.success, then))
        return ReportOutcome.Response(accepted=not error, message=error or "noted")

    async def _ask(self, request: Callable[[StateSaver, Then], None]) -> str | None:
        """Wait for the worker to carry out a request, and return why it failed, if it did."""
        if self._runner is None:
            return "the navigator is not active"
        done = Future(executor=self._node.executor)
        request(self._runner.state_saver, done.set_result)
        return (await done).error


def _key(handle: Any) -> bytes:
    return bytes(handle.goal_id.uuid)
