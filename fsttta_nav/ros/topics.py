"""The default names of the topics. Like the other modules that replay uses, it imports no ROS."""

from fsttta_nav.settings import AgentSettings, CameraSettings, NodeSettings

IMAGE = "panorama/image"
DEPTH = "panorama/depth"
SCAN = "scan"
ODOMETRY = "odom"
VIEWPOINT = "viewpoint"
INSTRUCTION = "instruction"
TF, TF_STATIC = "/tf", "/tf_static"
WAYPOINT = "waypoint"
GOAL = "goal_pose"
NAVIGATE_TO_POSE = "navigate_to_pose"
SPIN, BACK_UP, DRIVE_ON_HEADING = "spin", "backup", "drive_on_heading"
DECISION = "decision"
VERDICT = "verdict"
JOURNAL = "journal"
NOTICE = "notice"
CONFIGURATION = "configuration"
GROUND_TRUTH = "ground_truth"
FOLLOW_INSTRUCTION = "follow_instruction"
RUN_MISSION = "run_mission"
STOP, PAUSE, RESUME = "stop", "pause", "resume"
LIST_PLACES, FORGET_PLACE = "list_places", "forget_place"
NAMED_PLACES = "named_places"
RESET_STATE = "reset_state"
SAVE_STATE = "save_state"
REPORT_OUTCOME = "report_outcome"
LEARNED_STATE = "learned_state"  # in a bag only
COMPRESSED = "/compressed"


def image_topics(camera: CameraSettings) -> list[str]:
    """Return each camera's topic."""
    return [f"{name}/image" for name in camera.ring_names] or [IMAGE]


def lens_topics(camera: CameraSettings) -> list[str]:
    """Return the calibration topics of a ring."""
    return [f"{name}/camera_info" for name in camera.ring_names]


def needed_topics(settings: AgentSettings) -> list[str]:
    """Return the topics, besides odometry, that a decision takes one message from."""
    space = {"graph": VIEWPOINT, "scan": SCAN, "depth": DEPTH}[settings.waypoints.source]
    seen = image_topics(settings.camera) + lens_topics(settings.camera)
    return list(dict.fromkeys([*(seen if settings.use_camera else [VIEWPOINT]), space]))


def configured_name(topic: str, settings: NodeSettings) -> str:
    """Return the name that the settings give a topic."""
    given = settings.topics
    names = {IMAGE: given.image, DEPTH: given.depth, SCAN: given.scan, ODOMETRY: given.odometry}
    names |= {f"{name}/image": f"{name}/{given.ring_image}" for name in settings.camera.ring_names}
    return names.get(topic, topic)


def uses_tf(settings: NodeSettings) -> bool:
    """Whether anything is looked up in TF."""
    return "tf" in (settings.pose_source, settings.mount_source)
