"""A server that answers `navigate_to_pose` in whichever way a test asks for."""

from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future


class Server:
    def __init__(self, robot, action):
        self.goals, self.cancelled, self.accepts = [], [], True
        self.result = action.Result()
        self.acceptance = None  # a future that holds up the answer to a goal
        self._executor, self._endings = robot.executor, {}
        self.server = ActionServer(
            robot.node,
            action,
            "navigate_to_pose",
            self._execute,
            callback_group=ReentrantCallbackGroup(),
            goal_callback=self._admit,
            cancel_callback=self._cancel,
        )

    def finish(self, number, how):
        self._endings[bytes(self.goals[number].goal_id.uuid)].set_result(how)

    async def _admit(self, goal):
        if self.acceptance is not None:
            await self.acceptance
        return GoalResponse.ACCEPT if self.accepts else GoalResponse.REJECT

    def _cancel(self, handle):
        self.cancelled.append(bytes(handle.goal_id.uuid))
        return CancelResponse.ACCEPT

    async def _execute(self, handle):
        ending = self._endings[bytes(handle.goal_id.uuid)] = Future(executor=self._executor)
        self.goals.append(handle)
        getattr(handle, await ending)()
        return self.result
