"""Choosing when to decide, in a bag that has no journal."""

import heapq
import math

from fsttta_nav.errors import InputError
from fsttta_nav.records import Instruction
from fsttta_nav.ros import topics
from fsttta_nav.ros.bags.contents import Contents, Entry
from fsttta_nav.ros.bags.scenes import Moment, Scene
from fsttta_nav.ros.convert.from_messages import NANOSECONDS
from fsttta_nav.ros.inputs.localization import Break, Fix
from fsttta_nav.ros.inputs.synchronizer import AT_REST, Synchronizer
from fsttta_nav.settings import NodeSettings
from fsttta_nav.settings.evaluation import ReplaySettings

# A robot that does not stop is looked from in motion: this far on, or this long after the start.
_OVERDUE_METRES, _OVERDUE_TIME = 2.5, 2 * NANOSECONDS


class KeyframeSelector:
    """Runs the navigator's own synchronizer over a bag, with no clock to outrun it."""

    def __init__(self, contents: Contents, settings: NodeSettings, replay: ReplaySettings) -> None:
        self._contents, self._settings, self._replay = contents, settings, replay
        self._synchronizer, self._scenes = Synchronizer(settings), list[Scene]()
        self._began, self._heard, self._waiting_for = 0, ("", 0), "an instruction before its end"

    def choose(self, inputs: dict[str, list[Entry]]) -> list[Scene]:
        """Go through the entries of all the given topics in time order."""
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
                and self._synchronizer.track.fixes
                and name not in (topics.TF, topics.TF_STATIC)
            ):
                self._consider(entry)
        if not any(scene.moments for scene in self._scenes):
            lacking = self._synchronizer.track.problem or self._waiting_for
            raise InputError(f"no decision can be made from the bag; it lacks {lacking}")
        return self._scenes

    def _take(self, name: str, entry: Entry) -> None:
        if entry.content is None:
            self._synchronizer.messages[name] = entry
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
            broken = self._synchronizer.track.add_odometry(message)
            leapt = broken is Break.JUMP and self._settings.pose_source == "tf"
            if (leapt or broken is Break.REWIND) and self._scenes and self._scenes[-1].moments:
                self._begin(self._scenes[-1].instruction.text, entry.time)
        elif name in (topics.TF, topics.TF_STATIC):
            self._synchronizer.track.add_transforms(message, static=name == topics.TF_STATIC)
        else:
            self._synchronizer.messages[name] = entry

    def _begin(self, text: str, time: int) -> None:
        instruction = Instruction(str(len(self._scenes) + 1), text)
        if self._scenes and self._synchronizer.track.fixes:
            self._scenes[-1].end_stamp = self._synchronizer.track.fixes[-1].stamp
        self._scenes.append(Scene(instruction))
        self._began = time
        # What was stored just before the instruction, at the same instant, still counts.
        self._synchronizer.messages = {
            name: each
            for name, each in self._synchronizer.messages.items()
            if each.content or each.time >= time
        }

    def _consider(self, entry: Entry) -> None:
        moments, overdue = self._scenes[-1].moments, entry.time - self._began > _OVERDUE_TIME

        def distance(fix: Fix) -> float:
            return math.dist(fix.transform.position, moments[-1].look.fix.transform.position)

        if moments:
            gone = distance(self._synchronizer.track.fixes[-1])
            if gone < self._replay.look_spacing:
                return
            overdue = gone > _OVERDUE_METRES
        look = self._synchronizer.look(None)
        at_rest = look != AT_REST
        if not at_rest and overdue:
            look = self._synchronizer.look(None, at_rest=False)
        if isinstance(look, str):
            self._waiting_for = look
        elif not moments or distance(look.fix) >= self._replay.look_spacing:
            moments.append(Moment(look, entry.number, at_rest=at_rest))
