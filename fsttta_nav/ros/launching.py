"""What the launch files share. It needs the `launch` package, which PyPI's ROS lacks."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ament_index_python.packages import get_package_share_directory
from launch import LaunchContext
from launch.actions import DeclareLaunchArgument, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue
from pydantic import BaseModel

from fsttta_nav.settings import constraints, declarations

AGENT_ARGUMENTS = ("policy", "adapt", "preset", "normalize", "encoder", "device")


def common_arguments(default_file: str) -> list[DeclareLaunchArgument]:
    """Declare the namespace and the parameter file."""
    default = Path(get_package_share_directory("fsttta_nav")) / "config" / default_file
    return [
        DeclareLaunchArgument("namespace", default_value="", description="For every node."),
        DeclareLaunchArgument("params_file", default_value=str(default), description="Parameters."),
    ]


def setting_arguments(model: type[BaseModel], names: Iterable[str]) -> list[DeclareLaunchArgument]:
    """Declare an argument for each setting. Left empty, it leaves the parameter file's value."""
    declared = dict(declarations(model))
    fields = {name: declared[name] for name in names}
    return [
        DeclareLaunchArgument(
            name, default_value="", description=f"{field.description} {constraints(field)}".strip()
        )
        for name, field in fields.items()
    ]


def given(context: LaunchContext, names: Iterable[str]) -> dict[str, Any]:
    """Return the arguments that the user gave, as text, which the nodes validate."""
    values = context.launch_configurations
    return {name: ParameterValue(values[name], value_type=str) for name in names if values[name]}


def required_node(context: LaunchContext, name: str, overrides: dict[str, Any]) -> Node:
    """Start one of the package's nodes, whose exit ends the launch."""
    file = Path(context.launch_configurations["params_file"]).expanduser()
    if not file.is_file():  # launch_ros would only warn, and run on the defaults
        raise FileNotFoundError(f"the parameter file {file} does not exist")
    return Node(
        package="fsttta_nav",
        executable=name,
        name=name,
        namespace=context.launch_configurations["namespace"],
        parameters=[str(file), overrides],
        output="screen",
        on_exit=_end_launch,
    )


def _end_launch(event: Any, context: LaunchContext) -> list[Shutdown]:
    if context.is_shutdown:
        return []
    if event.returncode:  # only an exception gives `ros2 launch` a failing exit status
        raise RuntimeError(f"{event.process_name} failed with exit status {event.returncode}")
    return [Shutdown(reason=f"{event.process_name} has finished")]
