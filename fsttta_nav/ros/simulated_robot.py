"""The bridge's side of a robot's topics: its clock, its odometry and its sensors."""

from typing import Any

from nav_msgs.msg import Odometry
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image, LaserScan
from std_msgs.msg import Header

from fsttta_nav.msg import Viewpoint
from fsttta_nav.records import Sensors
from fsttta_nav.ros import conversions, topics
from fsttta_nav.ros.images import image_message
from fsttta_nav.sim.world import World

_WORLD_FRAME, _ROBOT_FRAME = "map", "base_link"
_STEP_SECONDS = 0.25


class SimulatedRobot:
    """Gives all of a step's messages one stamp."""

    def __init__(self, node: Node) -> None:
        self.time = 0  # nanoseconds
        self._clock = node.create_publisher(Clock, "/clock", topics.NEWEST)
        self.publishers: dict[str, Any] = {
            name: node.create_publisher(kind, name, quality)
            for kind, name, quality in (
                (Odometry, topics.ODOMETRY, topics.QUEUED),
                (Viewpoint, topics.VIEWPOINT, topics.QUEUED),
                (LaserScan, topics.SCAN, topics.QUEUED),
                (Image, topics.IMAGE, topics.NEWEST),
                (Image, topics.DEPTH, topics.NEWEST),
            )
        }

    def advance_clock(self, seconds: float = _STEP_SECONDS) -> None:
        """Begin a new step."""
        self.time += round(seconds * conversions.NANOSECONDS)
        self._clock.publish(Clock(clock=conversions.stamp_of(self.time)))

    def publish_pose(self, world: World) -> None:
        """Send the odometry."""
        odometry = Odometry(header=self._header(_WORLD_FRAME), child_frame_id=_ROBOT_FRAME)
        odometry.pose.pose = conversions.pose_message(world.pose.position, world.orientation)
        self.publishers[topics.ODOMETRY].publish(odometry)

    def publish_sensors(self, sensors: Sensors) -> None:
        """Send whatever else the world supplies."""
        if sensors.place_id or sensors.views is not None:
            viewpoint = conversions.viewpoint_message(sensors, self._header(_WORLD_FRAME))
            self.publishers[topics.VIEWPOINT].publish(viewpoint)
        header = self._header(_ROBOT_FRAME)
        if sensors.scan is not None:
            self.publishers[topics.SCAN].publish(conversions.scan_message(sensors.scan, header))
        for name, image in ((topics.IMAGE, sensors.panorama), (topics.DEPTH, sensors.depth)):
            if image is not None:
                self.publishers[name].publish(image_message(image, header))

    def _header(self, frame: str) -> Header:
        return Header(stamp=conversions.stamp_of(self.time), frame_id=frame)
