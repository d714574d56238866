"""Turning a bag into a script: the instructions, and the moments at which to decide."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from fsttta_nav.errors import InputError
from fsttta_nav.records import Ending, Instruction, MoveResult
from fsttta_nav.ros import topics
from fsttta_nav.ros.bags.contents import Contents, Entry
from fsttta_nav.ros.bags.keyframes import KeyframeSelector
from fsttta_nav.ros.bags.scenes import Moment, Scene, Timeline
from fsttta_nav.ros.convert.from_messages import nanoseconds_of, read_ending, read_pose, time_of
from fsttta_nav.ros.inputs.localization import Fix
from fsttta_nav.ros.inputs.snapshot import Snapshot
from fsttta_nav.settings import NodeSettings
from fsttta_nav.settings.evaluation import ReplaySettings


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
    return KeyframeSelector(contents, settings, replay).choose(inputs)


def load(contents: Contents, scenes: list[Scene]) -> Iterator[Snapshot]:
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
                Moment(Snapshot(fix, found, mounts), entry.number, last_move, before=between)
            )
            between = []
    return scenes
