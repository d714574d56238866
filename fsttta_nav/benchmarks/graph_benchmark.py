"""REVERIE, R2R, SOON and photo tours, played on their graphs."""

from collections.abc import Sequence

from fsttta_nav.benchmarks.agent_client import AgentClient
from fsttta_nav.benchmarks.benchmark import Played, Staging
from fsttta_nav.benchmarks.datasets.episodes import Dataset
from fsttta_nav.benchmarks.datasets.soon import direction_of
from fsttta_nav.benchmarks.datasets.sources import (
    open_photographs,
    open_skyboxes,
    open_stored_views,
    pixel_shift,
)
from fsttta_nav.benchmarks.scoring.metrics import Trajectory, Truth, graph_truth, score_episode
from fsttta_nav.benchmarks.scoring.submissions import submission
from fsttta_nav.errors import InputError
from fsttta_nav.navigation.reports import AgentDescription
from fsttta_nav.records import Instruction
from fsttta_nav.settings import EvaluationSettings
from fsttta_nav.sim.graph_world import GraphWorld


class GraphBenchmark:
    """A `Benchmark` over a `Dataset`."""

    def __init__(self, dataset: Dataset, settings: EvaluationSettings) -> None:
        self.dataset, self._settings = dataset, settings
        self._episodes = {episode.instruction.id: episode for episode in dataset.episodes}
        self.instructions = [episode.instruction for episode in dataset.episodes]

    def stage(self, agent: AgentDescription) -> Staging:
        """Open photographs for a tour, captions for a concept policy, and features for DUET."""
        dataset = self.dataset
        pixels = bool(dataset.photographs or self._settings.skyboxes)
        if agent.settings.use_camera != pixels or agent.settings.waypoints.source != "graph":
            raise InputError(
                f"the benchmark {dataset.benchmark} needs a navigator with use_camera set to "
                f"{str(pixels).lower()}, and waypoints.source to graph"
            )
        self._shift = pixel_shift(self._settings, pixels)
        if self._settings.skyboxes:
            shown = open_skyboxes(dataset, self._settings, self._shift)
        elif pixels:
            shown = open_photographs(dataset, self._shift)
        else:
            shown = open_stored_views(dataset.graphs, self._settings, agent.policy)
        self._source = shown.source
        return Staging("graph", shown.name, [*dataset.files, *shown.files], shown.caveats)

    def play(self, instruction: Instruction, client: AgentClient) -> Played:
        """Play and score one episode."""
        episode, building = self._episodes[instruction.id], instruction.building
        graph = self.dataset.graphs[building]
        if self._shift is not None:
            self._shift.next_episode()
        world = GraphWorld(building, graph, self._source, episode.start, episode.yaw)
        outcome = client.play(instruction, world)
        direction = None
        if self.dataset.benchmark == "soon" and outcome.object_id is not None:
            objects = world.sense().objects
            assert objects is not None
            row = objects.ids.index(outcome.object_id)
            direction = direction_of(float(objects.yaws[row]), float(objects.elevations[row]))
        trajectory = Trajectory(tuple(world.path), outcome.object_id, outcome.finished, direction)
        metrics = score_episode(self.dataset, episode, trajectory)
        return Played(instruction, world.path, outcome, metrics, episode.goals, direction)

    def truth(self, played: Played) -> Truth | None:
        """Return how an episode's path stands to its goal, unless this is a test split."""
        episode = self._episodes[played.instruction.id]
        return (
            graph_truth(self.dataset, episode, played.trajectory) if self.dataset.labelled else None
        )

    def submission(self, played: Sequence[Played]) -> object:
        """Return the leaderboard's list of entries."""
        trajectories = {
            each.instruction.id: Trajectory(
                tuple(each.trajectory), each.outcome.object_id, direction=each.direction
            )
            for each in played
        }
        return submission(self.dataset, trajectories)
