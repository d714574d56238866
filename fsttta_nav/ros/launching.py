"""What the launch files share. It needs the `launch` package, which PyPI's ROS lacks."""

import time
from collections.abc import Iterable
from typing import Any

from launch import LaunchContext
from launch.actions import DeclareLaunchArgument, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue
from pydantic import BaseModel

from fsttta_nav.settings import constraints, declarations
from fsttta_nav.settings.parsing import find_parameter_file

AGENT_ARGUMENTS = (
    "policy",
    "adapt",
    "preset",
    "normalize",
    "memory",
    "feedback",
    "encoder",
    "device",
    "precision",
)


def common_arguments(default_file: str) -> list[DeclareLaunchArgument]:
    """Declare the namespace and the parameter files."""
    files = "A path, or the name of one of the package's files, such as"
    return [
        DeclareLaunchArgument("namespace", default_value="", description="For every node."),
        DeclareLaunchArgument(
            "params_file", default_value=default_file, description=f"{files} nav2_turtlebot."
        ),
        DeclareLaunchArgument(
            "camera_file", default_value="", description=f"Laid over it. {files} ricoh_theta."
        ),
    ]


def record_argument() -> DeclareLaunchArgument:
    """Declare the argument that `recording` reads."""
    return DeclareLaunchArgument(
        "record",
        default_value="",
        description="true records a bag into runs/bag_DATE_TIME; or give a new folder.",
    )


def recording(context: LaunchContext) -> dict[str, Any]:
    """Return the `record` setting, if the argument was given."""
    wish = context.launch_configurations["record"]
    folders = {"true": time.strftime("runs/bag_%Y%m%d_%H%M%S"), "false": ""}
    return {"record": _text(folders.get(wish.lower(), wish))} if wish else {}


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
    return {name: _text(values[name]) for name in names if values[name]}


def required_node(context: LaunchContext, executable: str, overrides: dict[str, Any]) -> Node:
    """Start one of the package's nodes, whose exit ends the launch."""
    names = (context.launch_configurations[name] for name in ("params_file", "camera_file"))
    # For a file that is missing, launch_ros would only warn, and run on the defaults.
    files = [str(find_parameter_file(name)) for name in names if name]
    return Node(
        package="fsttta_nav",
        executable=executable,
        name="navigator" if executable == "replay" else executable,
        namespace=context.launch_configurations["namespace"],
        parameters=[*files, overrides],
        output="screen",
        on_exit=_end_launch,
    )


def _text(value: str) -> ParameterValue:
    return ParameterValue(value, value_type=str)


def _end_launch(event: Any, context: LaunchContext) -> list[Shutdown]:
    if context.is_shutdown:
        return []
    if event.returncode:  # only an exception gives `ros2 launch` a failing exit status
        raise RuntimeError(f"{event.process_name} failed with exit status {event.returncode}")
    return [Shutdown(reason=f"{event.process_name} has finished")]
