"""The `navigator` lifecycle node."""

import logging
import threading
import time
from typing import Any

from rcl_interfaces.msg import SetParametersResult
from rclpy.executors import SingleThreadedExecutor
from rclpy.lifecycle import LifecycleNode, LifecycleState, TransitionCallbackReturn

from fsttta_nav.errors import InputError, one_line
from fsttta_nav.navigation.devices import warn_of_fallback
from fsttta_nav.records import Ending
from fsttta_nav.ros.node.servers import Servers
from fsttta_nav.ros.node.task_runner import TaskRunner
from fsttta_nav.ros.parameters import declare_settings, read_settings
from fsttta_nav.settings import NodeSettings
from fsttta_nav.settings.parsing import is_setting

_SPIN_SECONDS = 0.1  # how soon a signal is noticed
_SENDING_SECONDS = 0.3  # for a result that has just been set to be asked for and sent
_FAREWELL_SECONDS = 3.0  # for the last result to reach its client, and Nav2 to take a cancellation

_log = logging.getLogger(__name__)


class NavigatorNode(LifecycleNode):
    """Configuring loads the agent, and only an active node takes instructions."""

    def __init__(self) -> None:
        super().__init__("navigator", automatically_declare_parameters_from_overrides=True)
        declare_settings(self, NodeSettings)
        self.add_on_set_parameters_callback(self._guard_parameters)
        self.requests = Servers(self)
        self._configured: tuple[TaskRunner, NodeSettings] | None = None
        self._starting = False
        self._failure = ""

    def start(self) -> None:
        """Configure and activate, if `autostart` says so. Raise the cause if that fails."""
        if not read_settings(self, NodeSettings).autostart:
            return
        self._starting = True
        configured = self.trigger_configure() == TransitionCallbackReturn.SUCCESS
        self._starting = False
        if not configured:
            raise InputError(self._failure)
        self.trigger_activate()

    def on_configure(self, state: LifecycleState) -> TransitionCallbackReturn:
        """Read the settings and load the agent."""
        try:
            settings = read_settings(self, NodeSettings)
            self._configured = TaskRunner(self, settings), settings
        except Exception as error:  # rclpy would swallow it without a word
            expected = isinstance(error, InputError | OSError)
            self._failure = one_line(error)
            if not (expected and self._starting):
                _log.error("cannot configure: %s", self._failure, exc_info=not expected)
            return TransitionCallbackReturn.FAILURE
        warn_of_fallback(settings.device)
        return TransitionCallbackReturn.SUCCESS

    def on_activate(self, state: LifecycleState) -> TransitionCallbackReturn:
        """Take instructions."""
        assert self._configured is not None
        runner, settings = self._configured
        self.requests.open(runner, settings.repeat_window)
        runner.outputs.describe(runner.description)
        _log.info(
            "ready: %s policy on %s, adapt %s, normalize %s",
            runner.description.policy.kind,
            runner.description.device,
            settings.adapt,
            settings.normalize if settings.use_camera else "unused (no camera)",
        )
        return TransitionCallbackReturn.SUCCESS

    def on_deactivate(self, state: LifecycleState) -> TransitionCallbackReturn:
        """Halt the robot, and refuse instructions."""
        self.halt("the navigator was deactivated")
        return TransitionCallbackReturn.SUCCESS

    def on_cleanup(self, state: LifecycleState | None) -> TransitionCallbackReturn:
        """Unload the agent, and with it all that it has learned."""
        self.halt("the navigator is shutting down")
        if self._configured is not None:
            self._configured[0].close()
            self._configured = None
        return TransitionCallbackReturn.SUCCESS

    on_shutdown = on_cleanup

    @property
    def settled(self) -> bool:
        """Whether every client has its result, and the controller has answered every request."""
        runner = self._configured and self._configured[0]
        return not self.requests.answering and (runner is None or runner.controller.settled)

    def halt(self, why: str) -> None:
        """End the instruction in progress, and take no more."""
        self.requests.shut()
        if self._configured is not None:
            self._configured[0].end(Ending.CANCELLED, why)

    def _guard_parameters(self, parameters: list[Any]) -> SetParametersResult:
        if self._configured is not None and any(is_setting(each.name) for each in parameters):
            reason = "settings are read on configuring; deactivate and clean up first"
            return SetParametersResult(successful=False, reason=reason)
        return SetParametersResult(successful=True)


def run(stopping: threading.Event) -> None:
    """Run the node until `stopping` is set."""
    node, executor = NavigatorNode(), SingleThreadedExecutor()
    executor.add_node(node)
    try:
        if not stopping.is_set():
            node.start()
        while not stopping.is_set():
            executor.spin_once(_SPIN_SECONDS)
        node.halt("the navigator is shutting down")
        deadline = time.monotonic() + _FAREWELL_SECONDS
        while not node.settled and time.monotonic() < deadline:
            executor.spin_once(_SPIN_SECONDS)
        deadline = time.monotonic() + _SENDING_SECONDS
        while time.monotonic() < deadline:
            executor.spin_once(_SPIN_SECONDS)
    finally:
        node.on_cleanup(None)
        executor.shutdown()
        node.destroy_node()
