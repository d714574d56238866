"""QoS profiles. Sensor subscriptions are volatile, or a driver's retained frame would be used."""

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

NEWEST = QoSProfile(depth=1)
QUEUED = QoSProfile(depth=10)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# A subscriber that asks for it gets what was sent while discovery was still under way.
RETAINED = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
HISTORY = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)  # as /tf_static's


def chosen(reliability: str, depth: int) -> QoSProfile:
    """Return the profile for `reliable` or `best_effort`."""
    return QoSProfile(depth=depth, reliability=ReliabilityPolicy[reliability.upper()])
