"""The heartbeat that Nav2's lifecycle manager expects of every node that it has activated."""

import logging
from collections.abc import Callable

from rclpy.node import Node

_HEARTBEAT_SECONDS = 0.1  # as in nav2_util's LifecycleNode

_log = logging.getLogger(__name__)


def form_bond(node: Node) -> Callable[[], None]:
    """Start a bond, where bondpy is installed, and return what breaks it."""
    try:
        from bondpy.bondpy import Bond
    except ImportError:
        _log.info("there is no bondpy, so Nav2's lifecycle manager needs `bond_timeout: 0.0`")
        return lambda: None
    bond = Bond(node, "bond", node.get_name())
    bond.heartbeat_period = _HEARTBEAT_SECONDS
    bond.start()

    def break_bond() -> None:
        bond.shutdown()
        # bondpy destroys both, but leaves them in the node's lists.
        node.destroy_subscription(bond.sub)
        node.destroy_publisher(bond.pub)

    return break_bond
