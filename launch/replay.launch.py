"""The navigator over a bag. The launch ends when the report is written."""

from launch import LaunchContext, LaunchDescription
from launch.actions import OpaqueFunction
from launch_ros.actions import Node

from fsttta_nav.ros import launching
from fsttta_nav.settings import NodeSettings
from fsttta_nav.settings.evaluation import ReplaySettings

SETTINGS = (*launching.AGENT_ARGUMENTS, *ReplaySettings.model_fields)


def start(context: LaunchContext) -> list[Node]:
    """Start the node. Arguments are laid over the parameter files, and those over the bag's."""
    return [launching.required_node(context, "replay", launching.given(context, SETTINGS))]


def generate_launch_description() -> LaunchDescription:
    """Declare the arguments."""
    return LaunchDescription(
        [
            *launching.common_arguments(""),
            *launching.setting_arguments(ReplaySettings, ReplaySettings.model_fields),
            *launching.setting_arguments(NodeSettings, launching.AGENT_ARGUMENTS),
            OpaqueFunction(function=start),
        ]
    )
