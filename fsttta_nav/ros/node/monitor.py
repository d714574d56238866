"""What an operator sees of a navigator between its decisions: diagnostics and the preview."""

from collections.abc import Callable

from diagnostic_msgs.msg import DiagnosticStatus

from fsttta_nav.errors import InputError
from fsttta_nav.navigation.supervisor import Supervisor
from fsttta_nav.ros.inputs.robot_inputs import RobotInputs
from fsttta_nav.ros.inputs.snapshot import Snapshot
from fsttta_nav.ros.node import diagnostics
from fsttta_nav.ros.node.camera_checks import Findings, check_forward_camera, describe_lenses
from fsttta_nav.ros.node.displays import PREVIEW
from fsttta_nav.ros.node.outputs import Outputs
from fsttta_nav.ros.node.worker import Reply, Worker
from fsttta_nav.sensing.preview import draw_preview
from fsttta_nav.settings import NodeSettings


class Monitor:
    """Reports whether the robot could set off, also while it has no instruction."""

    def __init__(
        self,
        settings: NodeSettings,
        inputs: RobotInputs,
        worker: Worker,
        outputs: Outputs,
        problems: dict[str, Callable[[], str]],
    ) -> None:
        self._settings, self._synchronizer = settings, inputs.synchronizer
        self._subscriptions = inputs.subscriptions
        self._worker, self._outputs, self._problems = worker, outputs, problems
        self._preview_error, self._decoded = "", Findings()  # of the latest frames while idle

    def report(self, supervisor: Supervisor, notices: tuple[str, ...], now: int) -> None:
        """Publish the diagnostics and, if the robot is idle, look at the newest frames."""
        fault = self._synchronizer.fault(now)
        counts = {f"{name} messages": count for name, count in self._subscriptions.counts.items()}
        entries = [
            diagnostics.task_entry(supervisor, notices, self._worker.latencies),
            diagnostics.entry("inputs", fault and f"waiting for {fault}", "all arrive", counts),
            diagnostics.adaptation_entry(self._worker.adaptation),
            *(diagnostics.entry(name, ask(), "ready") for name, ask in self._problems.items()),
        ]
        frames = self._synchronizer.newest_frames()
        if self._settings.use_camera:
            entries.append(self._camera_entry(frames))
        self._outputs.diagnose(entries)
        if frames is not None and not supervisor.busy and not self._worker.busy:
            if self._settings.camera.projection == "pinhole":
                self._decode(frames)
            if PREVIEW in self._outputs.displays.wanted:
                self._preview(frames)

    def _camera_entry(self, frames: Snapshot | None) -> DiagnosticStatus:
        values = {}
        if frames is None:
            problem = next(filter(None, self._synchronizer.unreadable.values()), "")
        else:
            try:
                values = describe_lenses(frames, self._settings.camera) | self._decoded.values
                problem = self._decoded.warning or self._preview_error
            except InputError as error:
                problem = str(error)
        return diagnostics.entry("camera", problem, "no fault is known", values)

    def _decode(self, frames: Snapshot) -> None:
        def keep(reply: Reply) -> None:
            self._decoded = reply.value if reply.error is None else Findings(reply.error)

        self._worker.submit(lambda agent: check_forward_camera(frames, self._settings), keep)

    def _preview(self, frames: Snapshot) -> None:
        camera = self._settings.camera

        def show(reply: Reply) -> None:
            self._preview_error = reply.error or ""
            if reply.error is None:
                self._outputs.displays.preview(reply.value)

        self._worker.submit(
            lambda agent: draw_preview(agent.rig.stitch(frames.pictures(camera))), show
        )
