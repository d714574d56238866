"""What an operator sees of a navigator between its decisions: diagnostics and the preview."""

import logging
from collections.abc import Callable

from fsttta_nav.errors import InputError
from fsttta_nav.navigation.supervisor import Supervisor
from fsttta_nav.ros import topics
from fsttta_nav.ros.convert.images import check_image_message
from fsttta_nav.ros.inputs.subscriptions import Subscriptions
from fsttta_nav.ros.inputs.synchronizer import Synchronizer
from fsttta_nav.ros.node import diagnostics
from fsttta_nav.ros.node.outputs import Outputs
from fsttta_nav.ros.node.worker import Reply, Worker
from fsttta_nav.sensing.preview import draw_preview
from fsttta_nav.settings import NodeSettings

_log = logging.getLogger(__name__)


class Monitor:
    """Reports whether the robot could set off, also while it has no instruction."""

    def __init__(
        self,
        settings: NodeSettings,
        synchronizer: Synchronizer,
        subscriptions: Subscriptions,
        worker: Worker,
        outputs: Outputs,
        problems: dict[str, Callable[[], str]],
    ) -> None:
        self._settings, self._synchronizer = settings, synchronizer
        self._subscriptions = subscriptions
        self._worker, self._outputs, self._problems = worker, outputs, problems
        self._preview_error = ""
        self._warned_of_height = False

    def report(self, supervisor: Supervisor, notices: tuple[str, ...], now: int) -> None:
        """Publish the diagnostics and, if the robot is idle and someone is looking, a preview."""
        fault = self._synchronizer.fault(now)
        counts = {f"{name} messages": count for name, count in self._subscriptions.counts.items()}
        entries = [
            diagnostics.task_entry(supervisor, notices, self._worker.latencies),
            diagnostics.entry("inputs", fault and f"waiting for {fault}", "all arrive", counts),
            diagnostics.adaptation_entry(self._worker.adaptation),
            *(diagnostics.entry(name, ask(), "ready") for name, ask in self._problems.items()),
        ]
        if self._settings.use_camera:
            entries.append(diagnostics.entry("camera", self._camera_problem(), "no fault is known"))
        self._outputs.diagnose(entries)
        if self._outputs.preview_wanted and not supervisor.busy and not self._worker.busy:
            self._preview()

    def _camera_problem(self) -> str:
        frames, names = (
            self._synchronizer.newest_frames(),
            topics.image_topics(self._settings.camera),
        )
        if frames is None:
            return next(filter(None, self._synchronizer.unreadable.values()), "")
        try:
            for name in names:
                check_image_message(frames.messages[name])
        except InputError as error:
            return str(error)
        mount, height = frames.mounts.get(names[0]), self._settings.waypoints.camera_height
        warning = diagnostics.height_warning(mount.position[2] if mount else height)
        if warning and not self._warned_of_height:
            _log.warning("%s", warning)
            self._warned_of_height = True
        return self._preview_error or warning

    def _preview(self) -> None:
        frames, camera = self._synchronizer.newest_frames(), self._settings.camera
        if frames is None:
            return

        def show(reply: Reply) -> None:
            self._preview_error = reply.error or ""
            if reply.error is None:
                self._outputs.preview(reply.value)

        self._worker.submit(
            lambda agent: draw_preview(agent.rig.stitch(frames.pictures(camera))), show
        )
