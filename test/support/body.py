"""A robot's body in a rectangular room, which streams its pose, its scan and a picture."""

import math

import numpy as np
from geometry_msgs.msg import PoseStamped

from fsttta_nav.records import Pose, Sensors
from fsttta_nav.ros import qos
from fsttta_nav.ros.convert.from_messages import read_pose

from support.data import panorama
from support.floors import rectangle, scan_of

WALLS = rectangle(-3, -3, 8, 3) @ (1, 1j)
PERIOD = 0.05  # seconds


class Body:
    """Unless it is `stuck`, it leaps to each `goal_pose`, as a simulator does."""

    def __init__(self, robot):
        self._robot, self._picture = robot, panorama(0)[::4, ::4].copy()
        self.at, self.yaw, self.stuck = 0j, 0.0, False
        robot.node.create_subscription(PoseStamped, "goal_pose", self._leap, qos.QUEUED)
        robot.node.create_timer(PERIOD, self._publish)

    def _leap(self, goal):
        if not self.stuck:
            pose = read_pose(goal.pose).pose()
            self.at, self.yaw = complex(*pose.position[:2]), pose.yaw

    def _publish(self):
        pose = Pose((self.at.real, self.at.imag, 0.0), math.remainder(self.yaw, math.tau))
        seen = (WALLS - self.at) * np.exp(-1j * self.yaw)
        scan = scan_of(np.stack([seen.real, seen.imag], -1))
        self._robot.publish(pose, Sensors(pose, panorama=self._picture, scan=scan))
