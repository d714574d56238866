"""The default names of the topics. Like the other modules that replay uses, it imports no ROS."""

from fsttta_nav.settings import AgentSettings, CameraSettings, NodeSettings

IMAGE = "panorama/image"
DEPTH = "panorama/depth"
CAMERA_IMAGE, CAMERA_INFO = "camera/image", "camera/camera_info"  # of a pinhole camera
CAMERA_DEPTH, DEPTH_INFO = "camera/depth/image", "camera/depth/camera_info"
DEPTHS = (DEPTH, CAMERA_DEPTH)
SCAN = "scan"
ODOMETRY = "odom"
MAP, KEEP_OUT = "map", "keepout_filter_mask"
MAPS = (MAP, KEEP_OUT)
VIEWPOINT = "viewpoint"
INSTRUCTION = "instruction"
TF, TF_STATIC = "/tf", "/tf_static"
WAYPOINT = "waypoint"
GOAL = "goal_pose"
DECISION = "decision"
VERDICT = "verdict"
HEARTBEAT = "navigator/heartbeat"
LOCKSTEP = "lockstep"
JOURNAL = "journal"
NOTICE = "notice"
CONFIGURATION = "configuration"
GROUND_TRUTH = "ground_truth"
FOLLOW_INSTRUCTION = "follow_instruction"
RUN_MISSION = "run_mission"
STOP, PAUSE, RESUME = "stop", "pause", "resume"
LIST_PLACES, FORGET_PLACE = "list_places", "forget_place"
LOCATE = "locate"
NAMED_PLACES = "named_places"
RESET_STATE = "reset_state"
SAVE_STATE = "save_state"
REPORT_OUTCOME = "report_outcome"
LEARNED_STATE = "learned_state"  # in a bag only
COMPRESSED, COMPRESSED_DEPTH = "/compressed", "/compressedDepth"
WITHOUT_CALIBRATION = "set camera.calibrated to false and give camera.horizontal_field"


def image_topics(camera: CameraSettings) -> list[str]:
    """Return each camera's topic."""
    if camera.projection == "pinhole":
        return [CAMERA_IMAGE]
    return [f"{name}/image" for name in camera.ring_names] or [IMAGE]


def lens_topics(camera: CameraSettings) -> list[str]:
    """Return the topics that hold the calibrations of those images."""
    if camera.projection == "pinhole":
        return [CAMERA_INFO] * camera.calibrated
    return [f"{name}/camera_info" for name in camera.ring_names]


def needed_topics(settings: AgentSettings) -> list[str]:
    """Return the topics, besides odometry, that a decision takes one message from."""
    camera, source = settings.camera, settings.waypoints.source
    needed = image_topics(camera) + lens_topics(camera) if settings.use_camera else [VIEWPOINT]
    is_pinhole = camera.projection == "pinhole"
    if is_pinhole and (camera.depth or source == "depth"):
        needed += [CAMERA_DEPTH, DEPTH_INFO]
    space = {"graph": VIEWPOINT, "scan": SCAN, "depth": CAMERA_DEPTH if is_pinhole else DEPTH}
    return list(dict.fromkeys([*needed, space[source]]))


def is_calibration(topic: str) -> bool:
    """Whether a topic, by its default name, holds CameraInfo."""
    return topic.endswith("/camera_info")


def compressed_suffix(topic: str) -> str:
    """Return what image_transport appends to the name of an image topic's compressed form."""
    return COMPRESSED_DEPTH if topic in DEPTHS else COMPRESSED


def raw_name(name: str) -> str:
    """Return an image topic's name without its transport."""
    return name.removesuffix(COMPRESSED).removesuffix(COMPRESSED_DEPTH)


def info_beside(name: str) -> str:
    """Return where image_transport puts the calibration of an image topic."""
    return "".join(raw_name(name).rpartition("/")[:2]) + "camera_info"


def configured_name(topic: str, settings: NodeSettings) -> str:
    """Return the name that the settings give a topic."""
    given = settings.topics
    names = {
        IMAGE: given.image,
        DEPTH: given.depth,
        CAMERA_IMAGE: given.image,
        CAMERA_DEPTH: given.depth,
        CAMERA_INFO: given.camera_info or info_beside(given.image or CAMERA_IMAGE),
        DEPTH_INFO: given.depth_info or info_beside(given.depth or CAMERA_DEPTH),
        SCAN: given.scan,
        ODOMETRY: given.odometry,
    }
    for name in settings.camera.ring_names:  # one of them may be called `camera`
        names |= {f"{name}/image": f"{name}/{given.ring_image}", f"{name}/camera_info": ""}
    return names.get(topic) or topic


def uses_tf(settings: NodeSettings) -> bool:
    """Whether anything is looked up in TF."""
    return "tf" in (settings.pose_source, settings.mount_source)
