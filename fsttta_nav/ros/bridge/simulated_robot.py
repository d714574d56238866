"""The bridge's side of a robot's topics: its clock, its odometry and its sensors."""

from collections.abc import Callable
from typing import Any

import numpy as np
from nav_msgs.msg import OccupancyGrid, Odometry
from numpy.typing import NDArray
from rclpy.duration import Duration
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, LaserScan
from std_msgs.msg import Header

from fsttta_nav.errors import InputError
from fsttta_nav.motion.poses import NANOSECONDS
from fsttta_nav.msg import Viewpoint
from fsttta_nav.records import DepthPicture, FloorPlan, Lens, Sensors
from fsttta_nav.ros import qos, topics
from fsttta_nav.ros.convert import from_messages, to_messages
from fsttta_nav.settings.node import STEP_SECONDS
from fsttta_nav.sim.world import World

_WORLD_FRAME, _ROBOT_FRAME, _OPTICAL_FRAME = "map", "base_link", "camera_optical_frame"
_DELIVERY_SECONDS = 30


class SimulatedRobot:
    """Gives all of a step's messages one stamp."""

    def __init__(self, node: Node, record: Callable[[str, Any], None]) -> None:
        self._record = record
        self.time = 0  # nanoseconds
        self.has_depth_camera = False  # it then sends depth in any world, if with no readings
        self._floor_plan: FloorPlan | None = None  # the latest that was sent
        self._clock = node.create_publisher(Clock, "/clock", qos.NEWEST)
        self.publishers: dict[str, Any] = {
            name: node.create_publisher(kind, name, quality)
            for kind, name, quality in (
                (Odometry, topics.ODOMETRY, qos.QUEUED),
                (OccupancyGrid, topics.MAP, qos.LATCHED),
                (Viewpoint, topics.VIEWPOINT, qos.QUEUED),
                (LaserScan, topics.SCAN, qos.QUEUED),
                (Image, topics.IMAGE, qos.NEWEST),
                (Image, topics.DEPTH, qos.NEWEST),
                (Image, topics.CAMERA_IMAGE, qos.NEWEST),
                (CameraInfo, topics.CAMERA_INFO, qos.NEWEST),
                (Image, topics.CAMERA_DEPTH, qos.NEWEST),
                (CameraInfo, topics.DEPTH_INFO, qos.NEWEST),
            )
        }

    def advance_clock(self, seconds: float = STEP_SECONDS) -> None:
        """Begin a new step."""
        self.time += round(seconds * NANOSECONDS)
        self._clock.publish(Clock(clock=to_messages.stamp_of(self.time)))

    def is_current(self, message: Any) -> bool:
        """Whether a message has the present step's stamp."""
        return from_messages.time_of(message) == self.time

    def publish_pose(self, world: World) -> None:
        """Send the odometry."""
        odometry = Odometry(header=self._header(_WORLD_FRAME), child_frame_id=_ROBOT_FRAME)
        odometry.pose.pose = to_messages.pose_message(world.pose.position, world.orientation)
        self._publish(topics.ODOMETRY, odometry)

    def publish_sensors(self, sensors: Sensors) -> None:
        """Send whatever else the world supplies."""
        self.publish_map(sensors.floor_plan)
        if sensors.place_id or sensors.views is not None:
            viewpoint = to_messages.viewpoint_message(sensors, self._header(_WORLD_FRAME))
            self._publish(topics.VIEWPOINT, viewpoint)
        header = self._header(_ROBOT_FRAME)
        if sensors.scan is not None:
            self._publish(topics.SCAN, to_messages.scan_message(sensors.scan, header))
        for name, image in ((topics.IMAGE, sensors.panorama), (topics.DEPTH, sensors.depth)):
            if image is not None:
                self._publish(name, to_messages.image_message(image, header))
        for picture in sensors.pictures:
            assert picture.lens is not None
            self._publish_camera(topics.CAMERA_IMAGE, picture.image, picture.lens)
            if self.has_depth_camera:
                blank = np.full(picture.image.shape[:2], np.nan, np.float32)
                depth = sensors.depth_picture or DepthPicture(blank, picture.lens)
                self._publish_camera(topics.CAMERA_DEPTH, depth.metres, depth.lens)

    def publish_map(self, plan: FloorPlan | None) -> None:
        """Send a floor plan if it has changed, or take it back. It must precede the frames."""
        if plan is self._floor_plan:
            return
        self._floor_plan, header = plan, self._header(_WORLD_FRAME)
        grid = to_messages.grid_message(plan, header) if plan else OccupancyGrid(header=header)
        self._publish(topics.MAP, grid)
        if not self.publishers[topics.MAP].wait_for_all_acked(Duration(seconds=_DELIVERY_SECONDS)):
            raise InputError(f"the navigator did not take {topics.MAP}")

    def _publish_camera(self, topic: str, pixels: NDArray[Any], lens: Lens) -> None:
        header = self._header(_OPTICAL_FRAME)
        self._publish(topics.info_beside(topic), to_messages.camera_info_message(lens, header))
        self._publish(topic, to_messages.image_message(pixels, header))

    def _publish(self, topic: str, message: Any) -> None:
        self.publishers[topic].publish(message)
        self._record(topic, message)

    def _header(self, frame: str) -> Header:
        return Header(stamp=to_messages.stamp_of(self.time), frame_id=frame)
