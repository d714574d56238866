"""The navigator, for a robot."""

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch_ros.actions import Node

from fsttta_nav.ros import launching
from fsttta_nav.settings import NodeSettings

SETTINGS = (
    *launching.AGENT_ARGUMENTS,
    "use_camera",
    "waypoints.source",
    "autostart",
    "dry_run",
    "controller",
    "state_file",
)


def start(context: LaunchContext) -> list[Node]:
    """Start the node, with the arguments that were given laid over the parameter file."""
    overrides = launching.given(context, SETTINGS) | launching.recording(context)
    if simulated := context.launch_configurations["use_sim_time"].lower():
        overrides["use_sim_time"] = simulated == "true"
    return [launching.required_node(context, "navigator", overrides)]


def generate_launch_description() -> LaunchDescription:
    """Declare the arguments."""
    return LaunchDescription(
        [
            *launching.common_arguments("nav"),
            launching.record_argument(),
            *launching.setting_arguments(NodeSettings, SETTINGS),
            DeclareLaunchArgument(
                "use_sim_time",
                default_value="",
                choices=["", "true", "false", "True", "False"],
                description="Take the time from /clock.",
            ),
            OpaqueFunction(function=start),
        ]
    )
