"""Between messages and the package's records."""

from array import array
from dataclasses import asdict, fields
from typing import Any

import numpy as np
import torch
from builtin_interfaces.msg import Time
from geometry_msgs import msg as geometry
from sensor_msgs.msg import LaserScan

from fsttta_nav import msg
from fsttta_nav.errors import InputError
from fsttta_nav.geometry import Position, Quaternion, quaternion_from_yaw, yaw_from_quaternion
from fsttta_nav.navigation.reports import Adaptation
from fsttta_nav.records import (
    Decision,
    Ending,
    Objects,
    Place,
    Pose,
    Reasons,
    Recognition,
    Scan,
    Sensors,
    Views,
)

NANOSECONDS = 10**9


def nanoseconds_of(stamp: Time) -> int:
    """Return a stamp as one integer."""
    return int(stamp.sec * NANOSECONDS + stamp.nanosec)


def stamp_of(nanoseconds: int) -> Time:
    """Undo `nanoseconds_of`."""
    return Time(sec=nanoseconds // NANOSECONDS, nanosec=nanoseconds % NANOSECONDS)


def pose_message(position: Position, orientation: Quaternion) -> geometry.Pose:
    """Build a pose message."""
    x, y, z, w = orientation
    return geometry.Pose(
        position=_point(position), orientation=geometry.Quaternion(x=x, y=y, z=z, w=w)
    )


def level_pose_message(pose: Pose) -> geometry.Pose:
    """Build the message of a pose that has only a yaw."""
    return pose_message(pose.position, quaternion_from_yaw(pose.yaw))


def read_pose(message: geometry.Pose) -> Pose:
    """Return a message's position and yaw."""
    turn = message.orientation
    quaternion = (turn.x, turn.y, turn.z, turn.w)
    if not any(quaternion):
        raise InputError("the pose's quaternion is all zeros")
    return Pose(_position(message.position), yaw_from_quaternion(quaternion))


def place_message(place: Place) -> msg.Place:
    """Build a place's message."""
    return msg.Place(id=place.id, position=_point(place.position))


def read_place(message: msg.Place) -> Place:
    """Undo `place_message`."""
    return Place(_position(message.position), message.id)


def scan_message(scan: Scan, header: Any) -> LaserScan:
    """Build a scan's message."""
    return LaserScan(
        header=header,
        angle_min=scan.angle_min,
        angle_max=scan.angle_min + scan.angle_increment * (len(scan.ranges) - 1),
        angle_increment=scan.angle_increment,
        range_min=scan.range_min,
        range_max=scan.range_max,
        ranges=array("f", scan.ranges.tobytes()),
    )


def read_scan(message: LaserScan) -> Scan:
    """Undo `scan_message`."""
    ranges = np.array(message.ranges, np.float32)
    return Scan(
        ranges, message.angle_min, message.angle_increment, message.range_min, message.range_max
    )


def decision_message(decision: Decision, instruction_id: str, header: Any) -> msg.Decision:
    """Build the message of a decision and its reasons."""
    reasons = decision.reasons
    return msg.Decision(
        header=header,
        instruction_id=instruction_id,
        step=decision.step,
        route=list(map(place_message, decision.route)),
        ending=ending_message(decision.ending, ""),
        object_id=decision.object_id or "",
        confidence=decision.confidence,
        entropy=decision.entropy,
        stop_probability=reasons.stop_probability,
        candidates=list(map(place_message, reasons.candidates)),
        probabilities=array("f", reasons.probabilities),
        recognitions=[
            msg.Recognition(yaw=each.yaw, concepts=each.concepts) for each in reasons.recognitions
        ],
    )


def read_decision(message: msg.Decision) -> Decision:
    """Undo `decision_message`. The logits are not carried."""
    reasons = Reasons(
        message.stop_probability,
        tuple(map(read_place, message.candidates)),
        tuple(message.probabilities),
        tuple(Recognition(each.yaw, tuple(each.concepts)) for each in message.recognitions),
    )
    return Decision(
        message.step,
        tuple(map(read_place, message.route)),
        read_ending(message.ending) if message.ending.reason else None,
        message.confidence,
        message.entropy,
        message.object_id or None,
        reasons=reasons,
    )


def viewpoint_message(sensors: Sensors, header: Any) -> msg.Viewpoint:
    """Pack a step's place on a graph, and its ready-made features."""
    message = msg.Viewpoint(
        header=header, id=sensors.place_id, candidates=list(map(place_message, sensors.candidates))
    )
    if sensors.views is not None:
        message.views = _features_message(sensors.views)
    if sensors.objects is not None:
        message.object_ids = list(sensors.objects.ids)
        message.objects = _features_message(sensors.objects)
        message.object_widths, message.object_heights = sensors.objects.sizes.T.tolist()
    return message


def read_viewpoint(message: msg.Viewpoint, pose: Pose) -> Sensors:
    """Undo `viewpoint_message`."""
    views = _read_features(message.views, "views") if message.views.values else None
    objects = None
    if message.object_ids:
        seen = _read_features(message.objects, "objects")
        lists = (message.object_ids, message.object_widths, message.object_heights)
        if any(len(each) != len(seen.yaws) for each in lists):
            raise InputError("a viewpoint needs an id, a width and a height for each object")
        sizes = np.column_stack(lists[1:])
        objects = Objects(
            tuple(message.object_ids), seen.features, seen.yaws, seen.elevations, sizes
        )
    candidates = tuple(map(read_place, message.candidates))
    return Sensors(pose, candidates, message.id, views=views, objects=objects)


def ending_message(ending: Ending | None, detail: str) -> msg.Ending:
    """Build the message of an ending, or of none."""
    return msg.Ending(reason=getattr(msg.Ending, ending.name if ending else "NONE"), detail=detail)


def read_ending(message: msg.Ending) -> Ending:
    """Undo `ending_message`; a result without a reason counts as an error."""
    reasons = {getattr(msg.Ending, ending.name): ending for ending in Ending}
    return reasons.get(message.reason, Ending.ERROR)


def updates_message(adaptation: Adaptation) -> msg.Updates:
    """Build the message of the adaptation counters."""
    return msg.Updates(**asdict(adaptation))


def read_updates(message: msg.Updates) -> Adaptation:
    """Undo `updates_message`."""
    return Adaptation(**{field.name: getattr(message, field.name) for field in fields(Adaptation)})


def _point(position: Position) -> geometry.Point:
    x, y, z = map(float, position)
    return geometry.Point(x=x, y=y, z=z)


def _position(point: geometry.Point) -> Position:
    return (point.x, point.y, point.z)


def _features_message(seen: Views | Objects) -> msg.Features:
    # An `array` is taken as it is, where a list would be checked value by value.
    return msg.Features(
        yaws=array("d", seen.yaws),
        elevations=array("d", seen.elevations),
        width=seen.features.shape[1],
        values=array("f", seen.features.float().numpy().tobytes()),
    )


def _read_features(message: msg.Features, name: str) -> Views:
    count = len(message.yaws)
    if len(message.elevations) != count or len(message.values) != count * message.width:
        raise InputError(
            f"a viewpoint's {name} have {count} yaws, {len(message.elevations)} elevations and "
            f"{len(message.values)} values, which do not fit width {message.width}"
        )
    features = torch.from_numpy(np.array(message.values, np.float32)).view(count, message.width)
    return Views(features, np.array(message.yaws), np.array(message.elevations))
