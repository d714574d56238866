"""Playing the made-up house of `data` with a real agent, on captions."""

import torch

from fsttta_nav.benchmarks.agent_client import DirectClient
from fsttta_nav.benchmarks.loading import read_dataset
from fsttta_nav.navigation.agent import Agent
from fsttta_nav.policy.concept.vocabulary import Vocabulary
from fsttta_nav.records import Instruction
from fsttta_nav.settings import AgentSettings, parse_settings
from fsttta_nav.sim.captions import CaptionSource
from fsttta_nav.sim.graph_world import GraphWorld

TEXTS = ("go to the kitchen", "go to the bedroom", "find the garage")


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


def weights(home):
    return torch.cat(
        [each.flatten() for each in home.agent._navigator._policy.network.parameters()]
    )


def work(home, count):
    home.decisions.clear()
    for number in range(count):
        path = home.go(TEXTS[number % 3], ("start", "corner")[number % 2], str(number))
        if home.agent.description.settings.feedback:
            home.agent.report(str(number), path[-1] in TEXTS[number % 3])
    return list(home.decisions)
