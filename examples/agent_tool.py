"""The robot as a tool for a language-model agent.

Give `TOOL` to the model, pass the arguments of each call to `handle`, and send back what it
returns. `input_schema` is JSON Schema; some interfaces call that key `parameters`.
"""

import math
from typing import Any

from client import ENDINGS, MissionClient

from fsttta_nav.action import RunMission
from fsttta_nav.errors import InputError
from fsttta_nav.language import plan
from fsttta_nav.ros.convert.missions import step_message

MAX_METRES, MAX_SECONDS = 200.0, 600.0  # the model cannot raise these


def _step(do: str, meaning: str, **arguments: dict[str, object]) -> dict[str, object]:
    properties = {"do": {"enum": [do]}, **arguments}
    return {
        "type": "object",
        "description": meaning,
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _number(least: float, most: float) -> dict[str, object]:
    return {"type": "number", "minimum": least, "maximum": most}


_TEXT: dict[str, object] = {"type": "string"}
_STEPS = [
    _step("find", "Go to a named place, or search for a room or a thing.", target=_TEXT),
    _step("move", "Negative is backwards.", metres=_number(-plan.MAX_METRES, plan.MAX_METRES)),
    _step("turn", "Left is positive.", degrees=_number(-plan.MAX_DEGREES, plan.MAX_DEGREES)),
    _step("wait", "Stand still.", seconds=_number(0, MAX_SECONDS)),
    _step("name", "Remember the present place by a name.", name=_TEXT),
    _step("return", "Go to where this call began; as the only step, to where the last one did."),
    _step("explore", "Map the building."),
    _step("stop", "Halt. It must be the only step."),
]
TOOL = {
    "name": "drive_robot",
    "description": "Drives a robot indoors, one step after another, until a step fails. "
    "Only the ending `stopped` means that it did what was asked. It cannot pick anything up.",
    "input_schema": {
        "type": "object",
        "properties": {
            "steps": {"type": "array", "items": {"anyOf": _STEPS}, "maxItems": plan.MAX_STEPS},
            "avoid": {"type": "array", "items": _TEXT, "description": "Places to keep out of."},
        },
        "required": ["steps"],
        "additionalProperties": False,
    },
}


def handle(client: MissionClient, arguments: object) -> dict[str, Any]:
    """Carry out one call. A bad one moves nothing, and tells the model what to change."""
    try:
        wanted = plan.Plan.from_dict(arguments)
    except InputError as error:
        return {"ending": "not_understood", "detail": str(error), "steps": []}
    steps, limits = list(map(step_message, wanted.steps)), (MAX_METRES, MAX_SECONDS)
    goal = RunMission.Goal(steps=steps, avoid=wanted.avoid)
    goal.max_metres, goal.max_seconds = limits
    result = client.run(goal)
    return _ending(result) | {"steps": list(map(_step_result, result.steps))}


def _ending(result: Any) -> dict[str, Any]:
    return {"ending": ENDINGS[result.ending.reason], "detail": result.ending.detail}


def _step_result(step: Any) -> dict[str, Any]:
    position = step.pose.pose.position
    content = _ending(step) | {"x": round(position.x, 2), "y": round(position.y, 2)}
    if step.has_verdict:  # `step.verdict.jpeg` is its picture, for a model that takes images
        content["confidence"] = round(step.verdict.confidence, 2)
        content["bearing_degrees"] = round(math.degrees(step.verdict.yaw))
    return content
