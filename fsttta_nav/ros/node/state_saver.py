"""Looking after what a navigator has learned: reports, resets and the state file."""

import logging
from collections.abc import Callable
from pathlib import Path

from fsttta_nav.errors import InputError, one_line
from fsttta_nav.msg import Event
from fsttta_nav.navigation.agent import Agent
from fsttta_nav.navigation.state_file import load_state, save_state
from fsttta_nav.ros.node.outputs import Outputs
from fsttta_nav.ros.node.worker import Reply, Worker
from fsttta_nav.settings import NodeSettings

Then = Callable[[Reply], None]

_log = logging.getLogger(__name__)


def lasting_frame(settings: NodeSettings) -> str:
    """Return the frame whose places outlast a restart. One named like odometry never does."""
    return "(none)" if "odom" in settings.world_frame else settings.world_frame


def resume(agent: Agent, settings: NodeSettings) -> bool:
    """Load the state file and return true, or else show that it can be written."""
    if not settings.state_file:
        return False
    path = Path(settings.state_file).expanduser()
    if not path.exists():
        save_state(agent, path)
        return False
    load_state(agent, path)
    _log.info("resumed from %s", path)
    return True


class StateSaver:
    """Queues each change to the worker, in the journal's order, and saves after it."""

    def __init__(self, settings: NodeSettings, worker: Worker, outputs: Outputs) -> None:
        self._settings, self._worker, self._outputs = settings, worker, outputs
        self.failure = ""  # of the latest save

    def reset(self, then: Then) -> None:
        """Forget all that has been learned, in the file too."""
        self._outputs.journal(Event(kind=Event.RESET))
        self._worker.submit(lambda agent: agent.reset(), then)
        self.save()

    def report(self, instruction_id: str, success: bool, then: Then) -> None:
        """Pass on an operator's report."""
        kind = Event.SUCCEEDED if success else Event.FAILED
        self._outputs.journal(Event(kind=kind, instruction_id=instruction_id))
        self._worker.submit(lambda agent: agent.report(instruction_id, success), then)
        self.save()

    def forget_places(self) -> None:
        """Drop all that is tied to a position."""
        if self._settings.memory or self._settings.feedback:
            self._outputs.journal(Event(kind=Event.UNMAPPED))
            self._worker.submit(lambda agent: agent.forget_places(), None)

    def save(self, then: Then | None = None) -> None:
        """Write the state file, if there is one. A failure stops nothing, but is shown."""
        if not self._settings.state_file:
            if then is not None:
                then(Reply(error="there is nowhere to save; set `state_file`"))
            return
        path = Path(self._settings.state_file).expanduser()

        def write(agent: Agent) -> None:
            try:
                save_state(agent, path, lasting_frame(self._settings))
            except OSError as error:
                raise InputError(f"cannot save {path}: {one_line(error)}") from error

        def note(reply: Reply) -> None:
            if reply.error and reply.error != self.failure:
                _log.error("%s", reply.error)
            self.failure = reply.error or ""
            if then is not None:
                then(reply)

        self._worker.submit(write, note)
