"""The navigator and the simulator bridge. The launch ends when the results are written."""

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch_ros.actions import Node

from fsttta_nav.ros import launching
from fsttta_nav.settings import EvaluationSettings, NodeSettings, parse_settings

NAVIGATOR_SETTINGS = (*launching.AGENT_ARGUMENTS, "waypoints.source")
BRIDGE_SETTINGS = tuple(
    name for name in EvaluationSettings.model_fields if name not in ("benchmark", "record")
)


def start(context: LaunchContext) -> list[Node]:
    """Start both nodes, with the arguments that were given laid over the parameter file."""
    arguments = context.launch_configurations
    given = {name: arguments[name] for name in ("benchmark", *BRIDGE_SETTINGS) if arguments[name]}
    navigator = parse_settings(EvaluationSettings, given).suited_agent()
    navigator |= launching.given(context, NAVIGATOR_SETTINGS)
    if arguments["frozen"].lower() == "true":
        if arguments["adapt"] not in ("", "none") or arguments["normalize"] not in ("", "none"):
            raise ValueError("frozen:=true contradicts adapt and normalize; drop one of them")
        navigator |= {"adapt": "none", "normalize": "none"}
    return [
        launching.required_node(context, "navigator", navigator),
        launching.required_node(
            context, "sim_bridge", launching.given(context, given) | launching.recording(context)
        ),
    ]


def generate_launch_description() -> LaunchDescription:
    """Declare the arguments."""
    return LaunchDescription(
        [
            *launching.common_arguments("sim"),
            launching.record_argument(),
            DeclareLaunchArgument(
                "benchmark",
                default_value="reverie",
                description="What to run. It also decides which sensors the navigator uses.",
            ),
            *launching.setting_arguments(EvaluationSettings, BRIDGE_SETTINGS),
            *launching.setting_arguments(NodeSettings, NAVIGATOR_SETTINGS),
            DeclareLaunchArgument(
                "frozen",
                default_value="false",
                choices=["true", "false", "True", "False"],
                description="Adapt and normalise nothing.",
            ),
            OpaqueFunction(function=start),
        ]
    )
