"""From the package's records to messages; `reading` goes the other way."""

from array import array
from dataclasses import asdict
from typing import Any

from builtin_interfaces.msg import Time
from geometry_msgs import msg as geometry
from sensor_msgs.msg import Image as ImageMessage
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header

from fsttta_nav import msg
from fsttta_nav.benchmarks.scoring.metrics import Truth
from fsttta_nav.geometry import (
    Position,
    Quaternion,
    position_of,
    quaternion_from_yaw,
)
from fsttta_nav.navigation.reports import Adaptation
from fsttta_nav.records import (
    Decision,
    Depth,
    Ending,
    Image,
    Instruction,
    MoveResult,
    Objects,
    Place,
    Pose,
    Scan,
    Sensors,
    Views,
)
from fsttta_nav.ros.convert.from_messages import NANOSECONDS
from fsttta_nav.ros.inputs.localization import Fix
from fsttta_nav.ros.inputs.snapshot import Snapshot


def stamp_of(nanoseconds: int) -> Time:
    """Build a stamp."""
    return Time(sec=nanoseconds // NANOSECONDS, nanosec=nanoseconds % NANOSECONDS)


def pose_message(position: Position, orientation: Quaternion) -> geometry.Pose:
    """Build a pose message."""
    x, y, z, w = map(float, orientation)
    return geometry.Pose(
        position=point_message(position), orientation=geometry.Quaternion(x=x, y=y, z=z, w=w)
    )


def level_pose_message(pose: Pose) -> geometry.Pose:
    """Build the message of a pose that has only a yaw."""
    return pose_message(pose.position, quaternion_from_yaw(pose.yaw))


def header_of(fix: Fix) -> Header:
    """Build the header of a pose."""
    return Header(stamp=stamp_of(fix.stamp), frame_id=fix.frame)


def stamped_pose(fix: Fix, goal: Pose | None = None) -> geometry.PoseStamped:
    """Build the message of the robot's pose or, with its frame and stamp, of a goal."""
    own = pose_message(fix.transform.position, fix.transform.rotation)
    return geometry.PoseStamped(
        header=header_of(fix), pose=level_pose_message(goal) if goal else own
    )


def image_message(image: Image | Depth, header: Any) -> ImageMessage:
    """Build an rgb8 message, or a 32FC1 one for depth."""
    return ImageMessage(
        header=header,
        height=image.shape[0],
        width=image.shape[1],
        encoding="rgb8" if image.ndim == 3 else "32FC1",
        step=image[0].nbytes,
        data=array("B", image.tobytes()),
    )


def place_message(place: Place) -> msg.Place:
    """Build a place's message."""
    return msg.Place(id=place.id, position=point_message(place.position))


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


def started_event(instruction: Instruction) -> msg.Event:
    """Build the journal's entry for the start of an instruction."""
    return msg.Event(
        kind=msg.Event.STARTED,
        instruction_id=instruction.id,
        text=instruction.text,
        building=instruction.building,
        token_ids=instruction.token_ids,
    )


def looked_event(instruction_id: str, look: Snapshot, last_move: MoveResult) -> msg.Event:
    """Build the journal's entry for a decision's inputs."""
    here = stamped_pose(look.fix)
    event = msg.Event(header=here.header, kind=msg.Event.LOOKED, pose=here.pose)
    event.instruction_id, event.blocked = instruction_id, last_move is MoveResult.BLOCKED
    for topic, message in look.messages.items():
        used = msg.Input(topic=topic, stamp=message.header.stamp)
        if mount := look.mounts.get(topic):
            used.has_mount, used.mount = True, pose_message(mount.position, mount.rotation)
        event.inputs.append(used)
    return event


def ended_event(instruction_id: str, ending: Ending, detail: str, fix: Fix | None) -> msg.Event:
    """Build the journal's entry for the end of an instruction, at the robot's last pose."""
    return msg.Event(
        header=header_of(fix) if fix else Header(),
        kind=msg.Event.ENDED,
        instruction_id=instruction_id,
        ending=ending_message(ending, detail),
    )


def truth_message(instruction_id: str, truth: Truth) -> msg.GroundTruth:
    """Build the message of an episode's ground truth."""
    return msg.GroundTruth(
        instruction_id=instruction_id,
        path=[point_message(position_of(point)) for point in truth.path],
        successes=truth.successes.tolist(),
        distances=truth.distances.tolist(),
        shortest=float(truth.shortest),
    )


def ending_message(ending: Ending | None, detail: str) -> msg.Ending:
    """Build the message of an ending, or of none."""
    return msg.Ending(reason=getattr(msg.Ending, ending.name if ending else "NONE"), detail=detail)


def updates_message(adaptation: Adaptation) -> msg.Updates:
    """Build the message of the adaptation counters."""
    return msg.Updates(**asdict(adaptation))


def point_message(position: Position) -> geometry.Point:
    """Build a point's message."""
    x, y, z = map(float, position)
    return geometry.Point(x=x, y=y, z=z)


def _features_message(seen: Views | Objects) -> msg.Features:
    # An `array` is taken as it is, where a list would be checked value by value.
    return msg.Features(
        yaws=array("d", seen.yaws),
        elevations=array("d", seen.elevations),
        width=seen.features.shape[1],
        values=array("f", seen.features.float().numpy().tobytes()),
    )
