"""The topic names and QoS profiles that the two nodes share."""

from rclpy.qos import DurabilityPolicy, QoSProfile

IMAGE = "panorama/image"
ODOMETRY = "odom"
VIEWPOINT = "viewpoint"
WAYPOINT = "waypoint"
CONFIGURATION = "configuration"
FOLLOW_INSTRUCTION = "follow_instruction"
RESET_STATE = "reset_state"

# Reliable, because best effort loses most large images.
NEWEST = QoSProfile(depth=1)
QUEUED = QoSProfile(depth=10)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# A subscriber that asks for it gets what was sent while discovery was still under way.
RETAINED = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
