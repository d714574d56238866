"""Message definitions for the rosbags library."""

from typing import Any

from fsttta_nav.errors import InputError
from fsttta_nav.files import shared_folder

try:
    import mcap  # noqa: F401
    from rosbags.interfaces import (
        Qos,
        QosDurability,
        QosHistory,
        QosLiveliness,
        QosReliability,
        QosTime,
    )
    from rosbags.typesys import Stores, get_types_from_msg, get_typestore
    from rosbags.typesys.store import Typestore
except ImportError as error:
    raise InputError("bags need two more libraries; run `pip install rosbags mcap`") from error

_CDR_HEADER = 4  # bytes
_FOREVER = QosTime(9223372036, 854775807)
LATCHED = Qos(
    QosHistory.KEEP_LAST,
    100,
    QosReliability.RELIABLE,
    QosDurability.TRANSIENT_LOCAL,
    _FOREVER,
    _FOREVER,
    QosLiveliness.AUTOMATIC,
    _FOREVER,
    False,
)


def message_types() -> Typestore:
    """Return ROS's common types, and this package's."""
    store = get_typestore(Stores.ROS2_JAZZY)
    for path in sorted(shared_folder("msg").glob("*.msg")):
        store.register(get_types_from_msg(path.read_text("utf-8"), f"fsttta_nav/msg/{path.stem}"))
    return store


def deserialize(store: Typestore, content: bytes, kind: str) -> tuple[Any, int]:
    """Return a message, and how many bytes it takes.

    Fast DDS leaves unused bytes after a message with empty lists, which rosbags' own call refuses.
    """
    definition = store.get_msgdef(kind)
    read = definition.deserialize_cdr_le if content[1] else definition.deserialize_cdr_be
    message, length = read(memoryview(content)[_CDR_HEADER:], 0, definition.cls, store)
    return message, _CDR_HEADER + length
