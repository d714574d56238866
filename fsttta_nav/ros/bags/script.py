"""Turning a bag into a script: the instructions, and the moments at which to decide."""

import heapq
import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from fsttta_nav.errors import InputError
from fsttta_nav.records import Ending, Instruction, MoveResult
from fsttta_nav.ros import topics
from fsttta_nav.ros.bags.contents import Contents, Entry
from fsttta_nav.ros.inbox import AT_REST, Inbox
from fsttta_nav.ros.localization import Break, Fix
from fsttta_nav.ros.looks import Look
from fsttta_nav.ros.reading import NANOSECONDS, nanoseconds_of, read_ending, read_pose, time_of
from fsttta_nav.settings import NodeSettings
from fsttta_nav.settings.evaluation import ReplaySettings

# A robot that does not stop is looked from in motion: this far on, or this long after the start.
_OVERDUE_METRES, _OVERDUE_TIME = 2.5, 2 * NANOSECONDS


@dataclass(frozen=True)
class Moment:
    """One decision to make. Its look holds index entries in place of messages."""

    look: Look
    number: int  # where in the storage it falls
    last_move: MoveResult = MoveResult.DIVERTED
    at_rest: bool = True
    before: Sequence[Any] = ()  # the journal's reports since its last entry of another kind


@dataclass
class Scene:
    """One instruction."""

    instruction: Instruction
    moments: list[Moment] = field(default_factory=list)
    ending: Ending = Ending.STOPPED
    end_stamp: float = math.inf  # nanoseconds
    before: Sequence[Any] = ()  # the journal's resets and reports before its start
    before_the_end: Sequence[Any] = ()


class Timeline:
    """Finds a message by its stamp. Where a clock went back, stamps repeat."""

    def __init__(self, items: list[tuple[int, int, Any]]) -> None:
        """Take each message's stamp, its place in the storage, and what to return for it."""
        self._items = sorted(items, key=lambda item: item[0])
        self._stamps = [item[0] for item in self._items]

    def find(self, stamp: int, number: int, tolerance: int = 0) -> Any:
        """Return the nearest in time and then in the storage, or None."""
        start, stop = (
            bisect_left(self._stamps, stamp - tolerance),
            bisect_right(self._stamps, stamp + tolerance),
        )
        near = self._items[start:stop]
        return (
            min(near, key=lambda item: (abs(item[0] - stamp), abs(item[1] - number)))[2]
            if near
            else None
        )


def write_script(contents: Contents, settings: NodeSettings, replay: ReplaySettings) -> list[Scene]:
    """Follow the navigator's journal if the bag has it, and else choose moments as it would."""
    journal = list(contents.messages(topics.JOURNAL))
    needed = topics.needed_topics(settings)
    if not journal:
        needed += [topics.ODOMETRY, *[topics.TF] * (settings.pose_source == "tf")]
    inputs = {
        name: contents.entries(name, topics.configured_name(name, settings)) for name in needed
    }
    if missing := [topics.configured_name(name, settings) for name in needed if not inputs[name]]:
        raise contents.lacks(" and no ".join(missing))
    if journal:
        scenes = _from_journal(contents, journal, inputs)
        if replay.instruction:
            for scene in scenes:
                scene.instruction = replace(
                    scene.instruction, text=replay.instruction, token_ids=()
                )
        return scenes
    if not replay.instruction:
        inputs[topics.INSTRUCTION] = contents.entries(topics.INSTRUCTION)
        if not inputs[topics.INSTRUCTION]:
            raise InputError("the bag holds no instruction; give one with --instruction")
    if topics.uses_tf(settings):
        inputs |= {name: contents.entries(name) for name in (topics.TF, topics.TF_STATIC)}
    return _Chooser(contents, settings, replay).choose(inputs)


def load(contents: Contents, scenes: list[Scene]) -> Iterator[Look]:
    """Yield each moment's look with its messages, reading the storage once."""
    looks = [moment.look for scene in scenes for moment in scene.moments]
    last_use = {
        entry.number: place
        for place, look in enumerate(looks)
        for entry in look.messages.values()
        if entry.content is None
    }
    stream, held = enumerate(contents.storage), {}
    for place, look in enumerate(looks):
        messages = {}
        for name, entry in look.messages.items():
            while entry.content is None and entry.number not in held:
                number, stored = next(stream)
                if number in last_use:
                    held[number] = stored.content
            messages[name] = contents.message(entry, held.get(entry.number))
            if last_use.get(entry.number) == place:
                del held[entry.number]
        yield replace(look, messages=messages)


def _from_journal(
    contents: Contents, journal: list[tuple[Entry, Any]], inputs: dict[str, list[Entry]]
) -> list[Scene]:
    timelines = {}
    for name, entries in inputs.items():
        pairs = ((entry if entry.header else contents.message(entry), entry) for entry in entries)
        timelines[name] = Timeline(
            [(time_of(each), entry.number, entry) for each, entry in pairs if each]
        )
    scenes: list[Scene] = []
    between: list[Any] = []
    for entry, event in journal:
        if event.kind == event.STARTED:
            tokens = tuple(map(int, event.token_ids))
            instruction = Instruction(event.instruction_id, event.text, tokens, event.building)
            scenes.append(Scene(instruction, ending=Ending.PREEMPTED, before=between))
            between = []
        elif not scenes and event.kind in (event.LOOKED, event.ENDED):
            continue  # the recording began in the middle of an instruction
        elif event.kind == event.ENDED:
            scenes[-1].ending, scenes[-1].end_stamp = read_ending(event.ending), time_of(event)
            scenes[-1].before_the_end, between = between, []
        elif event.kind != event.LOOKED:
            between.append(event)
        else:
            stamps = {each.topic: nanoseconds_of(each.stamp) for each in event.inputs}
            found = {
                name: timeline.find(stamps.get(name, time_of(event)), entry.number)
                for name, timeline in timelines.items()
            }
            if None in found.values():
                contents.storage.warn(
                    "the inputs of some decisions were not recorded; they are left out"
                )
                continue
            fix = Fix(time_of(event), event.header.frame_id, read_pose(event.pose))
            mounts = {each.topic: read_pose(each.mount) for each in event.inputs if each.has_mount}
            last_move = MoveResult.BLOCKED if event.blocked else MoveResult.REACHED
            scenes[-1].moments.append(
                Moment(Look(fix, found, mounts), entry.number, last_move, before=between)
            )
            between = []
    return scenes


class _Chooser:
    """Runs the navigator's own inbox over a bag, with no clock to outrun it."""

    def __init__(self, contents: Contents, settings: NodeSettings, replay: ReplaySettings) -> None:
        self._contents, self._settings, self._replay = contents, settings, replay
        self._inbox, self._scenes = Inbox(settings), list[Scene]()
        self._began, self._heard, self._waiting_for = 0, ("", 0), "an instruction before its end"

    def choose(self, inputs: dict[str, list[Entry]]) -> list[Scene]:
        streams = (
            [(entry.time, entry.number, name, entry) for entry in inputs[name]] for name in inputs
        )
        for time, _, name, entry in heapq.merge(*streams):
            if self._replay.instruction and not self._scenes:
                self._begin(self._replay.instruction, time)
            try:
                self._take(name, entry)
            except InputError as error:
                self._contents.storage.warn(f"a message on {name} is left out: {error}")
            if (
                self._scenes
                and self._inbox.track.fixes
                and name not in (topics.TF, topics.TF_STATIC)
            ):
                self._consider(entry)
        if not any(scene.moments for scene in self._scenes):
            lacking = self._inbox.track.problem or self._waiting_for
            raise InputError(f"no decision can be made from the bag; it lacks {lacking}")
        return self._scenes

    def _take(self, name: str, entry: Entry) -> None:
        if entry.content is None:
            self._inbox.messages[name] = entry
        elif (message := self._contents.message(entry)) is None:
            return
        elif name == topics.INSTRUCTION:
            (text, then), self._heard = self._heard, (message.data, entry.time)
            if (
                text != message.data
                or entry.time - then >= self._settings.repeat_window * NANOSECONDS
            ):
                self._begin(message.data, entry.time)
        elif name == topics.ODOMETRY:
            broken = self._inbox.track.add_odometry(message)
            leapt = broken is Break.JUMP and self._settings.pose_source == "tf"
            if (leapt or broken is Break.REWIND) and self._scenes and self._scenes[-1].moments:
                self._begin(self._scenes[-1].instruction.text, entry.time)
        elif name in (topics.TF, topics.TF_STATIC):
            self._inbox.track.add_transforms(message, static=name == topics.TF_STATIC)
        else:
            self._inbox.messages[name] = entry

    def _begin(self, text: str, time: int) -> None:
        instruction = Instruction(str(len(self._scenes) + 1), text)
        if self._scenes and self._inbox.track.fixes:
            self._scenes[-1].end_stamp = self._inbox.track.fixes[-1].stamp
        self._scenes.append(Scene(instruction))
        self._began = time
        # What was stored just before the instruction, at the same instant, still counts.
        self._inbox.messages = {
            name: each
            for name, each in self._inbox.messages.items()
            if each.content or each.time >= time
        }

    def _consider(self, entry: Entry) -> None:
        moments, overdue = self._scenes[-1].moments, entry.time - self._began > _OVERDUE_TIME

        def distance(fix: Fix) -> float:
            return math.dist(fix.transform.position, moments[-1].look.fix.transform.position)

        if moments:
            gone = distance(self._inbox.track.fixes[-1])
            if gone < self._replay.look_spacing:
                return
            overdue = gone > _OVERDUE_METRES
        look = self._inbox.look(None)
        at_rest = look != AT_REST
        if not at_rest and overdue:
            look = self._inbox.look(None, at_rest=False)
        if isinstance(look, str):
            self._waiting_for = look
        elif not moments or distance(look.fix) >= self._replay.look_spacing:
            moments.append(Moment(look, entry.number, at_rest=at_rest))
