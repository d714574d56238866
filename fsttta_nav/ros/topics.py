"""The topic names and QoS profiles that the two nodes share."""

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

IMAGE = "panorama/image"
DEPTH = "panorama/depth"
SCAN = "scan"
ODOMETRY = "odom"
VIEWPOINT = "viewpoint"
WAYPOINT = "waypoint"
DECISION = "decision"
CONFIGURATION = "configuration"
FOLLOW_INSTRUCTION = "follow_instruction"
RESET_STATE = "reset_state"

# Reliable, because best effort loses most large images.
NEWEST = QoSProfile(depth=1)
# Lidar drivers mostly publish so, and a best-effort subscriber matches either kind.
SENSOR = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
QUEUED = QoSProfile(depth=10)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# A subscriber that asks for it gets what was sent while discovery was still under way.
RETAINED = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
