"""Playing the made-up house of `data` with a real agent, on captions."""

from fsttta_nav.benchmarks.agent_client import DirectClient
from fsttta_nav.benchmarks.loading import read_dataset
from fsttta_nav.navigation.agent import Agent
from fsttta_nav.perception.vocabulary import Vocabulary
from fsttta_nav.records import Instruction
from fsttta_nav.settings import AgentSettings, parse_settings
from fsttta_nav.sim.captions import CaptionSource
from fsttta_nav.sim.graph_world import GraphWorld


class Home:
    def __init__(self, folder, **values):
        on_captions = {"use_camera": False, "waypoints.source": "graph", "device": "cpu"}
        self.agent = Agent(parse_settings(AgentSettings, on_captions | values))
        self.graph = read_dataset("reverie", folder).graphs["house"]
        vocabulary = Vocabulary(self.agent.description.policy.concepts)
        self.captions = CaptionSource(folder / "captions", ["house"], vocabulary)
        self.decisions = []

    def go(self, text, start="start", name="a"):
        """Return the path."""
        world = GraphWorld("house", self.graph, self.captions, start, 0.0)
        instruction = Instruction(name, text, building="house")
        DirectClient(self.agent).play(
            instruction, world, lambda _, each: self.decisions.append(each)
        )
        return world.path
