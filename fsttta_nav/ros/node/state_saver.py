"""Looking after what a navigator has learned: reports, resets and the state file."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from std_msgs.msg import Header

from fsttta_nav.errors import InputError, one_line
from fsttta_nav.msg import Event
from fsttta_nav.navigation.agent import Agent
from fsttta_nav.navigation.state_file import load_state, lock_state, save_state
from fsttta_nav.ros.node.outputs import Outputs
from fsttta_nav.ros.node.worker import Reply, Worker
from fsttta_nav.settings import NodeSettings

Then = Callable[[Reply], None]

_log = logging.getLogger(__name__)


def lock(settings: NodeSettings) -> AbstractContextManager[object]:
    """Keep other navigators from the state file, if there is one."""
    path = Path(settings.state_file).expanduser()
    return lock_state(path) if settings.state_file else nullcontext()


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


def load_places(agent: Agent, settings: NodeSettings) -> None:
    """Add the named places of `places_file`, if there is one."""
    if settings.places_file:
        path = Path(settings.places_file).expanduser()
        for notice in agent.named_places.load(path, settings.world_frame, settings.building):
            _log.warning("%s", notice)


class StateSaver:
    """Queues each change to the worker, in the journal's order, and saves after it."""

    def __init__(self, settings: NodeSettings, worker: Worker, outputs: Outputs) -> None:
        self._settings, self._worker, self._outputs = settings, worker, outputs
        self.failure = ""  # of the latest save; only the worker's thread sets it

    def reset(self, then: Then) -> None:
        """Forget all that has been learned, in the file too."""
        self._change(Event(kind=Event.RESET), lambda agent: agent.reset(), then)

    def report(self, instruction_id: str, success: bool, then: Then) -> None:
        """Pass on an operator's report."""
        kind = Event.SUCCEEDED if success else Event.FAILED
        event = Event(kind=kind, instruction_id=instruction_id)
        self._change(event, lambda agent: agent.report(instruction_id, success), then)

    def forget_places(self, frame: str) -> None:
        """Drop all that is tied to a position in a frame."""
        self._outputs.journal(Event(header=Header(frame_id=frame), kind=Event.UNMAPPED))
        self._worker.submit(lambda agent: agent.forget_places(frame))

    def forget_name(self, name: str, building: str, then: Then) -> None:
        """Drop a named place; without a building, in the one that the settings name."""
        building = building or self._settings.building
        event = Event(kind=Event.UNNAMED, text=name, building=building)
        self._change(event, lambda agent: agent.named_places.forget(name, building), then)

    def save(self, then: Then | None = None) -> None:
        """Write the state file, if there is one. A failure stops nothing, but is shown."""
        if self._settings.state_file:
            self._worker.submit(self._write, then)
        elif then is not None:
            then(Reply(error="there is nowhere to save; set `state_file`"))

    def retry(self) -> None:
        """Save again if the latest save failed."""
        if self.failure and not self._worker.busy:
            self.save()

    def close(self) -> None:
        """Make a last attempt, behind the queued jobs, if the latest of their saves fails."""

        def say(reply: Reply) -> None:
            if reply.error:
                _log.error("what was learned since the last save is lost: %s", reply.error)

        self._worker.submit(lambda agent: self._write(agent) if self.failure else None, say)

    def _change(self, event: Event, change: Callable[[Agent], object], then: Then) -> None:
        def job(agent: Agent) -> None:
            change(agent)
            try:
                if self._settings.state_file:
                    self._write(agent)
            except InputError as error:
                raise InputError(f"done, but not kept yet: {error}; saving is retried") from error

        self._outputs.journal(event)
        self._worker.submit(job, then)

    def _write(self, agent: Agent) -> None:
        path = Path(self._settings.state_file).expanduser()
        try:
            save_state(agent, path, self._settings.lasting_frame)
        except (OSError, InputError) as error:
            before, self.failure = self.failure, f"cannot save {path}: {one_line(error)}"
            if self.failure != before:
                _log.error("%s", self.failure)
            raise InputError(self.failure) from error
        self.failure = ""
