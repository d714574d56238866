"""Short commands, such as people give robots, generated from the training buildings' labels."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fsttta_nav.benchmarks.datasets.matterport import read_visible_objects
from fsttta_nav.files import read_json
from fsttta_nav.policy.concept.vocabulary import NO_CONCEPT, Vocabulary, split_words
from fsttta_nav.sim.graph import Graph

# Matterport's room types, by their zero-based line in region_label.txt.
ROOM_TYPES = 31
_ROOM_NAMES = {
    0: ("bathroom", "restroom", "washroom"),
    1: ("bedroom",),
    2: ("closet",),
    3: ("dining room",),
    4: ("entryway", "foyer", "lobby", "entrance hall"),
    5: ("family room", "living room"),
    6: ("garage",),
    7: ("hallway", "corridor", "hall"),
    8: ("library",),
    9: ("laundry room", "laundry"),
    10: ("kitchen",),
    11: ("living room", "sitting room"),
    12: ("meeting room", "conference room"),
    13: ("lounge",),
    14: ("office", "study"),
    15: ("porch", "terrace", "patio"),
    16: ("game room", "rec room"),
    17: ("stairs", "staircase"),
    18: ("toilet", "bathroom"),
    19: ("utility room",),
    20: ("tv room", "home theater"),
    21: ("gym", "exercise room"),
    22: ("garden", "yard"),
    23: ("balcony",),
    25: ("bar",),
    28: ("spa", "sauna"),
}
_OPENINGS = (
    "go to the",
    "go to the",
    "walk to the",
    "head to the",
    "move to the",
    "drive to the",
    "navigate to the",
    "please go to the",
    "take me to the",
    "find the",
    "find a",
    "can you find the",
    "look for the",
    "where is the",
)
_CHORES = ("check", "clean", "look at", "inspect", "wait by", "stop at", "find", "bring me")
# These add no words to the policy's list, so they also teach it to read past strange ones.
_FRAMES = (
    "{}",
    "the {}",
    "{} please",
    "show me the {}",
    "i need the {}",
    "could you please go into the {}",
    "robot, go and stand in the {} for a moment",
    "let us visit a {}",
)
_FRAMES_WITH_THING = (
    "{chore} the {thing} in the {room}",
    "{chore} the {room} {thing}",
    "there is a {thing} in the {room}, go and {chore} it",
)
_FRAME_SHARE = 0.3
TEMPLATE_TEXTS = (
    *_OPENINGS,
    *_CHORES,
    *(name for names in _ROOM_NAMES.values() for name in names),
)


@dataclass(frozen=True)
class Command:
    """A kind of room, an object, or an object in a kind of room, and where in a building it is."""

    building: str
    rooms: tuple[str, ...]  # names of the room; empty if any room will do
    thing: str  # empty if only a room is asked for
    goals: tuple[str, ...]

    def phrase(self, random: np.random.Generator) -> str:
        """Put the command into words."""
        goal, chore = random.choice(self.rooms or [self.thing]), random.choice(_CHORES)
        both = self.rooms and self.thing
        if random.random() > _FRAME_SHARE:
            text = f"{random.choice(_OPENINGS)} {goal}"
            text += f" and {chore} the {self.thing}" if both else ""
        elif both:
            text = random.choice(_FRAMES_WITH_THING).format(
                chore=chore, thing=self.thing, room=goal
            )
        else:
            text = random.choice(_FRAMES).format(goal)
        return text + ("." if random.random() < 0.3 else "")


def read_rooms(data: Path) -> dict[str, dict[str, int]]:
    """Return each viewpoint's room type, by building."""
    return read_json(data / "rooms" / "house_pano_info.json", dict[str, dict[str, int]])


def generate_commands(
    data: Path, graphs: Mapping[str, Graph], vocabulary: Vocabulary
) -> Iterator[Command]:
    """Yield every command that the buildings' room and object labels support."""
    rooms, objects = read_rooms(data), read_visible_objects(data)
    for building, graph in graphs.items():
        goals: dict[tuple[tuple[str, ...], str], list[str]] = defaultdict(list)
        for place in graph.places:
            names = _ROOM_NAMES.get(rooms.get(building, {}).get(place, -1), ())
            boxes = objects.get((building, place), {}).values()
            things = [
                thing
                for thing in sorted({box.name.replace("#", " ") for box in boxes})
                if vocabulary.label(split_words(thing))[-1:] not in ([], [NO_CONCEPT])
            ]
            for key in dict.fromkeys(
                (each, thing) for each in (names, ()) for thing in ("", *things)
            ):
                if any(key):
                    goals[key].append(place)
        for (names, thing), places in goals.items():
            yield Command(building, names, thing, tuple(places))
