"""The entries of /diagnostics (REP 107)."""

from collections.abc import Mapping
from dataclasses import asdict

from diagnostic_msgs.msg import DiagnosticStatus, KeyValue

from fsttta_nav.navigation.reports import Adaptation
from fsttta_nav.navigation.supervisor import Supervisor
from fsttta_nav.records import Ending
from fsttta_nav.ros.inputs.synchronizer import AT_REST

_FAILURES = (
    Ending.ERROR,
    Ending.SENSOR_LOST,
    Ending.NO_PROGRESS,
    Ending.BLOCKED,
    Ending.TIME_LIMIT,
)


def entry(
    name: str, warning: str, otherwise: str, values: Mapping[str, object] | None = None
) -> DiagnosticStatus:
    """Make an entry that is OK unless there is a warning."""
    return DiagnosticStatus(
        name=name,
        level=DiagnosticStatus.WARN if warning else DiagnosticStatus.OK,
        message=warning or otherwise,
        values=[KeyValue(key=key, value=str(value)) for key, value in (values or {}).items()],
    )


def task_entry(
    supervisor: Supervisor, notices: tuple[str, ...], latencies: Mapping[str, float]
) -> DiagnosticStatus:
    """Say what the robot is doing, why it waits or ended, and how long the stages took."""
    text = supervisor.state.value
    if supervisor.time.waiting_for:
        text += f" for {supervisor.time.waiting_for}"
    if supervisor.activity:
        text += f": {supervisor.activity}"
    if supervisor.ending is not None:
        text += f", {supervisor.ending.value}: {supervisor.detail}"
    troubled = (
        notices
        or supervisor.time.waiting_for not in ("", AT_REST)
        or supervisor.ending in _FAILURES
    )
    values = {f"{stage} seconds": f"{seconds:.3f}" for stage, seconds in latencies.items()}
    text = "; ".join([text, *notices])
    return entry(
        "task", text if troubled else "", text, {"decisions": supervisor.decisions, **values}
    )


def adaptation_entry(adaptation: Adaptation) -> DiagnosticStatus:
    """Give the counters, and warn once the guard has had to step in."""
    warning = f"rolled back {adaptation.rollbacks} time(s)" if adaptation.rollbacks else ""
    return entry("adaptation", warning, f"{adaptation.fast} fast updates", asdict(adaptation))
