"""The training data, and the augmented examples that are drawn from it."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml

from fsttta_nav.benchmarks.datasets.episodes import Episode
from fsttta_nav.benchmarks.datasets.matterport import HELD_OUT_BUILDINGS, read_matterport
from fsttta_nav.errors import InputError
from fsttta_nav.files import sha256_of
from fsttta_nav.geometry import Floats
from fsttta_nav.policy.concept.vocabulary import Vocabulary, split_words
from fsttta_nav.sim.captions import CaptionSource
from fsttta_nav.training.commands import TEMPLATE_TEXTS, Command, generate_commands, read_rooms

_MIN_WORD_COUNT = 4
_MIRRORED_WORDS = {"left": "right", "right": "left"}
_NEW_START_SHARE = 0.6
_NEW_START_RANGE = (3.0, 14.0)  # metres from the nearest goal
_COMMAND_START_RANGE = (0.0, 12.0)
_COMMAND_KINDS = {(True, False): 0.5, (True, True): 0.3, (False, True): 0.2}  # has room, has thing


@dataclass(frozen=True, eq=False)
class Example:
    """One episode to learn from."""

    building: str
    text: str
    start: str
    yaw: float
    to_goal: Floats  # (places,) in the graph's order, metres; 0 on a goal
    reference: tuple[str, ...]  # the path to imitate, where the text describes one
    mirrored: bool  # the building is reflected, and the text's left and right are swapped


class Corpus:
    """REVERIE's and R2R's training splits, less the held-out buildings."""

    def __init__(self, data: Path) -> None:
        self.vocabulary = Vocabulary(
            yaml.safe_load(Path(__file__).with_name("concepts.yaml").read_bytes())
        )
        self.datasets = [read_matterport(name, data, "train") for name in ("reverie", "r2r")]
        graphs = {name: graph for each in self.datasets for name, graph in each.graphs.items()}
        self.captions = CaptionSource(data / "captions", graphs, self.vocabulary)
        self.graphs = {name: graphs[name] for name in sorted(graphs.keys() - HELD_OUT_BUILDINGS)}
        self.rooms = read_rooms(data)
        self._reverie, self._r2r = (
            [
                episode
                for episode in dataset.episodes
                if episode.instruction.building in self.graphs and episode.goals
            ]
            for dataset in self.datasets
        )
        if not self._reverie or not self._r2r:
            raise InputError(f"{data} has no training episodes outside the held-out buildings")
        self._commands: dict[tuple[bool, bool], list[Command]] = {}
        for command in generate_commands(data, self.graphs, self.vocabulary):
            self._commands.setdefault((bool(command.rooms), bool(command.thing)), []).append(
                command
            )

        texts = [episode.instruction.text for episode in self._reverie + self._r2r]
        counts = Counter(word for text in texts for word in split_words(text))
        common = {word for word, count in counts.items() if count >= _MIN_WORD_COUNT}
        self.words = sorted(common | set(split_words(" ".join(TEMPLATE_TEXTS))))
        seen = [
            views.features.numpy()
            for (building, _), views in self.captions.views.items()
            if building in self.graphs
        ]
        named = np.concatenate(seen)
        self.concept_frequencies: Floats = (named.sum(0, np.float64) + 1) / (len(named) + 2)
        files = {path for dataset in self.datasets for path in dataset.files}
        self.sha256 = sha256_of(sorted(files | set(self.captions.files.values())))

    def route_example(self, random: np.random.Generator) -> Example:
        """Draw an R2R episode, whose text describes its path."""
        episode = self._r2r[random.integers(len(self._r2r))]
        return self._from_episode(episode, episode.reference, random)

    def goal_example(self, random: np.random.Generator, command_share: float) -> Example:
        """Draw a REVERIE episode or a command. Their text names a goal, so any start will do."""
        if self._commands and random.random() < command_share:
            command = self.draw_command(random)
            text = command.phrase(random)
            return self._from_anywhere(
                command.building, text, command.goals, _COMMAND_START_RANGE, random
            )
        episode = self._reverie[random.integers(len(self._reverie))]
        if random.random() > _NEW_START_SHARE:
            return self._from_episode(episode, (), random)
        building, text = episode.instruction.building, episode.instruction.text
        return self._from_anywhere(building, text, episode.goals, _NEW_START_RANGE, random)

    def draw_command(self, random: np.random.Generator) -> Command:
        """Draw a room, a thing, or a thing in a room."""
        kinds = list(self._commands)
        shares = np.array([_COMMAND_KINDS[kind] for kind in kinds])
        commands = self._commands[kinds[random.choice(len(kinds), p=shares / shares.sum())]]
        return commands[random.integers(len(commands))]

    def _from_episode(
        self, episode: Episode, reference: tuple[str, ...], random: np.random.Generator
    ) -> Example:
        building, mirrored = episode.instruction.building, bool(random.integers(2))
        text = _mirror(episode.instruction.text) if mirrored else episode.instruction.text
        to_goal = self._to_goal(building, episode.goals)
        return Example(building, text, episode.start, episode.yaw, to_goal, reference, mirrored)

    def _from_anywhere(
        self,
        building: str,
        text: str,
        goals: tuple[str, ...],
        limits: tuple[float, float],
        random: np.random.Generator,
    ) -> Example:
        to_goal, mirrored = self._to_goal(building, goals), bool(random.integers(2))
        starts = np.flatnonzero((to_goal >= limits[0]) & (to_goal <= limits[1]))
        number = random.choice(starts) if len(starts) else to_goal.argmin()
        start, yaw = list(self.graphs[building].places)[number], random.uniform(-np.pi, np.pi)
        text = _mirror(text) if mirrored else text
        return Example(building, text, start, yaw, to_goal, (), mirrored)

    def _to_goal(self, building: str, goals: tuple[str, ...]) -> Floats:
        graph = self.graphs[building]
        return graph.distances[[graph.numbers[goal] for goal in goals]].min(axis=0)


def _mirror(text: str) -> str:
    return " ".join(_MIRRORED_WORDS.get(word, word) for word in split_words(text))
