"""Each setting, declared once.

ROS parameters, command-line options and docs/settings.md all follow from these classes.
"""

from fsttta_nav.settings.agent import AgentSettings
from fsttta_nav.settings.evaluation import EvaluationSettings
from fsttta_nav.settings.node import NodeSettings, SupervisorSettings
from fsttta_nav.settings.parsing import constraints, declarations, parse_settings
from fsttta_nav.settings.sensors import CameraSettings, WaypointSettings

__all__ = [
    "AgentSettings",
    "CameraSettings",
    "EvaluationSettings",
    "NodeSettings",
    "SupervisorSettings",
    "WaypointSettings",
    "constraints",
    "declarations",
    "parse_settings",
]
