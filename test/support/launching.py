"""Including the installed launch files in a launch test."""

from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch_testing.actions import ReadyToTest
from launch_testing.util import KeepAliveProc


def include(name, **arguments):
    path = Path(get_package_share_directory("fsttta_nav")) / "launch" / name
    pairs = [(key, str(value)) for key, value in arguments.items()]
    source = PythonLaunchDescriptionSource(str(path))
    launched = IncludeLaunchDescription(source, launch_arguments=pairs)
    return LaunchDescription([launched, KeepAliveProc(), ReadyToTest()])
