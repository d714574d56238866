"""A simulated TurtleBot with a camera, in a photo tour, behind a stand-in for Nav2.

The topics, frames and quirks are those of the robots' and the lidars' drivers, of theta_driver, of
AMCL and of bt_navigator. It drives faster than the real robot, in straight pieces round the walls.
"""

import json
import math
import time
from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np
from geometry_msgs.msg import TransformStamped
from nav2_msgs.action import NavigateToPose
from nav_msgs.msg import Odometry
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.duration import Duration
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from rclpy.task import Future
from scipy.sparse.csgraph import dijkstra
from sensor_msgs.msg import Image, LaserScan
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from support.camera_drivers import STREAMS, CameraDriver
from support.nav2 import Behaviours

STOPPING_DISTANCE = 0.2  # metres from a wall
SPEED, TURN_RATE = 0.8, 2.0  # metres and radians a second
GOAL_TOLERANCE = 0.25  # metres, and radians
CORNER_TOLERANCE = 0.05  # metres
CAMERA_DELAY = 0.3  # seconds from capture to the stamp
FORWARD_CAMERA = (-0.06, 0.244)  # metres ahead and up, as a TurtleBot 4 has its OAK-D
ODOMETRY_ORIGIN = (3.0, -2.0, 0.7)  # x, y and yaw of `odom` in `map`
FAILED_TO_MAKE_PROGRESS = 105


@dataclass(frozen=True)
class Model:
    base_frame: str  # the odometry's child
    odometry_qos: QoSProfile
    scan_qos: QoSProfile
    scan_frame: str
    scanner: tuple[float, float]  # its x in metres, and its yaw
    angle_min: float
    beams: int
    limits: tuple[float, float]  # metres
    no_return: float
    failed_share: float  # of beams, which return nothing though a wall is within reach


MODELS = {
    # A Burger with an LDS-01.
    "turtlebot3": Model(
        base_frame="base_footprint",
        odometry_qos=QoSProfile(depth=10),
        scan_qos=qos_profile_sensor_data,
        scan_frame="base_scan",
        scanner=(-0.032, 0.0),
        angle_min=0.0,
        beams=360,
        limits=(0.12, 3.5),
        no_return=0.0,
        failed_share=0.0,
    ),
    # A Standard with an RPLIDAR A1.
    "turtlebot4": Model(
        base_frame="base_link",
        odometry_qos=qos_profile_sensor_data,
        scan_qos=QoSProfile(depth=10),
        scan_frame="rplidar_link",
        scanner=(-0.04, math.pi / 2),
        angle_min=-math.pi,
        beams=720,
        limits=(0.15, 12.0),
        no_return=math.inf,
        failed_share=0.03,
    ),
}


def wrapped(angle):
    return math.remainder(angle, math.tau)


def turned(x, y, yaw):
    return x * math.cos(yaw) - y * math.sin(yaw), x * math.sin(yaw) + y * math.cos(yaw)


class Building:
    """A tour's photographs, on a floor that is a passage along each of the tour's edges."""

    CELL, PASSAGE, MARGIN = 0.02, 1.2, 1.0  # metres

    def __init__(self, folder):
        self._folder = folder
        self.tour = json.loads((folder / "tour.json").read_bytes())
        self.viewpoints = {each["id"]: each for each in self.tour["viewpoints"]}
        places = {name: np.array(each["position"][:2]) for name, each in self.viewpoints.items()}
        self._corner = np.min([*places.values()], 0) - self.MARGIN
        columns, rows = self._cells(np.max([*places.values()], 0) + self.MARGIN)
        self._floor = np.zeros((rows, columns), np.uint8)
        for edge in self.tour["edges"]:
            start, end = (self._cells(places[name]).tolist() for name in edge)
            cv2.line(self._floor, start, end, 1, round(self.PASSAGE / self.CELL))
        self._clearance = self.CELL * cv2.distanceTransform(self._floor, cv2.DIST_L2, 5)
        self._photographs = {}

    def _cells(self, points):
        return ((points - self._corner) / self.CELL).astype(int)

    def ranges(self, x, y, bearings, reach):
        """Return the distance to the wall on each bearing, or infinity beyond the reach."""
        steps = np.arange(0, reach, self.CELL)
        rays = np.stack([np.cos(bearings), np.sin(bearings)], -1)
        cells = self._cells(np.array([x, y]) + rays[:, None] * steps[:, None])
        cells = cells.clip(0, np.array(self._floor.shape[::-1]) - 1)
        walls = self._floor[cells[..., 1], cells[..., 0]] == 0
        return np.where(walls.any(1), steps[walls.argmax(1)], np.inf)

    def corners(self, start, goal):
        """Return the viewpoints on the shortest way between two points; none if there is no way."""
        points = np.array([start, goal, *(it["position"][:2] for it in self.viewpoints.values())])
        steps = points[None] - points[:, None]
        cells = self._cells(points[:, None] + np.linspace(0, 1, 200)[:, None, None, None] * steps)
        cells = cells.clip(0, np.array(self._floor.shape[::-1]) - 1)
        room = self._clearance[cells[..., 1], cells[..., 0]]
        # A way may be as near to a wall as one of its ends is.
        is_clear = room.min(0) > np.minimum(room[[0, -1]].min(0) - self.CELL, self.PASSAGE / 3)
        lengths = np.linalg.norm(steps, axis=2) * (is_clear & room.all(0))
        _, following = dijkstra(lengths, indices=1, return_predecessors=True)
        way = [0]
        while following[way[-1]] > 1:
            way.append(following[way[-1]])
        return points[way[1:]].tolist()

    def nearest(self, x, y):
        return min(self.viewpoints.values(), key=lambda it: math.dist(it["position"][:2], (x, y)))

    def panorama(self, x, y, yaw):
        """Return the nearest photograph, in RGB, with its centre column facing `yaw`."""
        viewpoint = self.nearest(x, y)
        if viewpoint["id"] not in self._photographs:
            pixels = cv2.imread(str(self._folder / viewpoint["image"]))
            pixels = cv2.resize(pixels, (1920, 960), interpolation=cv2.INTER_AREA)
            self._photographs[viewpoint["id"]] = cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)
        # Columns run to the right, so a turn to the left moves the scene to higher columns.
        shift = round(wrapped(yaw - viewpoint["yaw"]) / math.tau * 1920)
        return np.roll(self._photographs[viewpoint["id"]], shift, 1)


class TurtleBot:
    """Runs on the node of a `support.ros.Robot`, in its namespace.

    The camera has a node in another context, as its driver has a process. Raw frames would crowd
    the odometry out of the shared memory of a context that sent both.
    """

    def __init__(self, robot, camera_node, model, building, pose, tf_topic, camera):
        self._node, self._executor, self._building = robot.node, robot.executor, building
        self._noise = np.random.default_rng(0)  # a real camera never takes the same frame twice
        self._model, self._random = model, np.random.default_rng(0)
        self.x, self.y, self.yaw = pose
        self.goals, self.collisions, self.beams_without_return = [], 0, 0
        self._drive, self._corners = None, []
        self._history = deque([(time.monotonic(), pose)], maxlen=40)
        node, latched = robot.node, QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self._odometry = node.create_publisher(Odometry, "odom", model.odometry_qos)
        self._scan = node.create_publisher(LaserScan, "scan", model.scan_qos)
        self._tf = node.create_publisher(TFMessage, tf_topic, 100)
        mounts = [
            self.link("base_link", model.scan_frame, model.scanner[0], 0.0, model.scanner[1], 0.18),
        ]
        if camera in STREAMS:
            scale = 1.0 if camera == "turtlebot4_oakd" else 0.3
            self._driver = CameraDriver(camera_node, camera, building, FORWARD_CAMERA[1], scale)
            mounts += self._driver.links("base_link", FORWARD_CAMERA[0])
            node.create_timer(0.5, self._capture)
        else:
            self._image = camera_node.create_publisher(Image, "image_raw", 1)
            mounts.append(self.link("base_link", "camera_link", z=1.2))
            node.create_timer(0.5, self._photograph)
        if model.base_frame != "base_link":
            mounts.append(self.link(model.base_frame, "base_link", z=0.01))
        node.create_publisher(TFMessage, f"{tf_topic}_static", latched).publish(
            TFMessage(transforms=mounts)
        )
        self._server = ActionServer(
            node,
            NavigateToPose,
            "navigate_to_pose",
            self._navigate,
            callback_group=ReentrantCallbackGroup(),
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )
        node.create_timer(0.05, self._move)
        node.create_timer(0.2, self._sweep)
        self.behaviours = Behaviours(robot, self)

    @property
    def at(self):
        return complex(self.x, self.y)

    def link(self, parent, child, x=0.0, y=0.0, yaw=0.0, z=0.0, ahead=0.0):
        message = TransformStamped(header=self._header(parent, ahead), child_frame_id=child)
        shift, turn = message.transform.translation, message.transform.rotation
        shift.x, shift.y, shift.z = x, y, z
        turn.z, turn.w = math.sin(yaw / 2), math.cos(yaw / 2)
        return message

    def _header(self, frame, ahead=0.0):
        stamp = self._node.get_clock().now() + Duration(seconds=ahead)
        return Header(stamp=stamp.to_msg(), frame_id=frame)

    async def _navigate(self, handle):
        if self._drive is not None:
            self._finish("abort")  # as Nav2 ends a goal that was pre-empted
        self.goals.append(handle.request.pose)
        goal = handle.request.pose.pose.position
        self._corners = self._building.corners((self.x, self.y), (goal.x, goal.y))
        ending = Future(executor=self._executor)
        self._drive = handle, ending
        how, code = await ending
        getattr(handle, how)()
        result = NavigateToPose.Result()
        if hasattr(result, "error_code"):  # Humble's result is empty
            result.error_code = code
        return result

    def _finish(self, how, code=0):
        (_, ending), self._drive = self._drive, None
        ending.set_result((how, code))

    def _steer(self):
        """Return the speed and the turn rate: drive by the corners to the goal, then turn."""
        handle, _ = self._drive
        goal = handle.request.pose.pose
        if self._corners and math.dist(self._corners[0], (self.x, self.y)) < CORNER_TOLERANCE:
            self._corners.pop(0)
        x, y = self._corners[0] if self._corners else (goal.position.x, goal.position.y)
        ahead, left = turned(x - self.x, y - self.y, -self.yaw)
        yaw_error = wrapped(2 * math.atan2(goal.orientation.z, goal.orientation.w) - self.yaw)
        if handle.is_cancel_requested:
            self._finish("canceled")
        elif self._corners or math.hypot(ahead, left) > GOAL_TOLERANCE:
            bearing = math.atan2(left, ahead)
            turn_rate = float(np.clip(5 * bearing, -TURN_RATE, TURN_RATE))
            if abs(bearing) > 0.05:
                return 0.0, turn_rate
            if (
                self._building.ranges(self.x, self.y, np.array([self.yaw]), 1)[0]
                > STOPPING_DISTANCE
            ):
                return SPEED, turn_rate
            self.collisions += 1
            self._finish("abort", FAILED_TO_MAKE_PROGRESS)
        elif abs(yaw_error) > GOAL_TOLERANCE:
            return 0.0, math.copysign(TURN_RATE, yaw_error)
        else:
            self._finish("succeed")
        return 0.0, 0.0

    def _move(self):
        speed, turn_rate = self._steer() if self._drive else (0.0, 0.0)
        step_x, step_y = turned(speed * 0.05, 0, self.yaw)
        self.x, self.y, self.yaw = self.x + step_x, self.y + step_y, self.yaw + turn_rate * 0.05
        self._history.append((time.monotonic(), (self.x, self.y, self.yaw)))
        origin_x, origin_y, origin_yaw = ODOMETRY_ORIGIN
        x, y = turned(self.x - origin_x, self.y - origin_y, -origin_yaw)
        link = self.link("odom", self._model.base_frame, x, y, self.yaw - origin_yaw)
        odometry = Odometry(header=link.header, child_frame_id=link.child_frame_id)
        odometry.pose.pose.position.x, odometry.pose.pose.position.y = x, y
        odometry.pose.pose.orientation = link.transform.rotation
        odometry.twist.twist.linear.x, odometry.twist.twist.angular.z = speed, turn_rate
        self._odometry.publish(odometry)
        self._tf.publish(TFMessage(transforms=[link]))

    def _sweep(self):
        """Publish a scan, and AMCL's answer to it, which is stamped a second ahead."""
        model = self._model
        step, (nearest, reach) = math.tau / model.beams, model.limits
        x, y = turned(model.scanner[0], 0, self.yaw)
        bearings = self.yaw + model.scanner[1] + model.angle_min + np.arange(model.beams) * step
        ranges = self._building.ranges(self.x + x, self.y + y, bearings, reach)
        lost = np.isinf(ranges) | (self._random.random(model.beams) < model.failed_share)
        self.beams_without_return += int(lost.sum())
        ranges[lost | (ranges < nearest)] = model.no_return
        ranges[model.beams // 8 :: model.beams // 4] = nearest + 0.02  # the camera's four posts
        scan = LaserScan(header=self._header(model.scan_frame), range_min=nearest, range_max=reach)
        scan.angle_min, scan.angle_increment = model.angle_min, step
        scan.angle_max = model.angle_min + math.tau - step
        scan.ranges = ranges.round(3).tolist()
        self._scan.publish(scan)
        self._tf.publish(
            TFMessage(transforms=[self.link("map", "odom", *ODOMETRY_ORIGIN, ahead=1)])
        )

    def _capture(self):
        x, y = turned(FORWARD_CAMERA[0], 0, self.yaw)
        self._driver.capture(self.x + x, self.y + y, self.yaw)

    def _photograph(self):
        captured = time.monotonic() - CAMERA_DELAY
        _, pose = min(self._history, key=lambda each: abs(each[0] - captured))
        pixels = self._building.panorama(*pose)
        pixels[-1] ^= self._noise.integers(4, size=pixels.shape[1:], dtype=np.uint8)
        image = Image(header=self._header("camera_link"), encoding="rgb8")
        image.height, image.width, image.step = 960, 1920, 3 * 1920
        image.data.frombytes(pixels.tobytes())
        self._image.publish(image)
