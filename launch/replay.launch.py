"""The navigator over a bag. The launch ends when the report is written."""

from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from launch import LaunchContext, LaunchDescription
from launch.actions import OpaqueFunction
from launch_ros.actions import Node

# This folder is no package, so its shared module is loaded by its path.
_SPEC = spec_from_file_location("fsttta_nav_launch", Path(__file__).with_name("common.py"))
common = module_from_spec(_SPEC)
_SPEC.loader.exec_module(common)


def start(context: LaunchContext) -> list[Node]:
    """Start the node. Arguments are laid over the parameter files, and those over the bag's."""
    settings = [*common.SETTINGS["replay"], *common.SETTINGS["navigator"]]
    common.warn_of_unknown(context, settings)
    return [common.required_node(context, "replay", common.given(context, settings))]


def generate_launch_description() -> LaunchDescription:
    """Declare the arguments."""
    return LaunchDescription(
        [
            *common.common_arguments(""),
            *common.setting_arguments("replay", common.SETTINGS["replay"]),
            *common.setting_arguments("navigator", common.AGENT_ARGUMENTS),
            OpaqueFunction(function=start),
        ]
    )
