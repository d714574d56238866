"""The imitation loss of a batch of episodes, walked by the expert or by the policy (DAgger)."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from fsttta_nav.geometry import Floats, yaw_between
from fsttta_nav.policy.concept.inputs import MapDescriber, MapInputs
from fsttta_nav.policy.concept.network import ConceptNetwork
from fsttta_nav.policy.concept.text import MAX_TOKENS, RESERVED_WORDS, UNKNOWN, Tokenizer
from fsttta_nav.policy.topological_map import TopologicalMap
from fsttta_nav.records import Place, Views
from fsttta_nav.training.commands import ROOM_TYPES
from fsttta_nav.training.config import TrainingConfig
from fsttta_nav.training.corpus import Corpus, Example
from fsttta_nav.training.scan_like import as_if_scanned

_STOP = 0
_IGNORED = -100
_ROOM_LOSS_WEIGHT = 0.3
_GOAL_LOSS_WEIGHT = 0.5
_GOAL_SOFTNESS = 1.0  # metres over which a route's neighbours of the goal lose their credit


class Learner(nn.Module):
    """The network, and a room classifier that serves only to shape it."""

    def __init__(self, network: ConceptNetwork, width: int) -> None:
        super().__init__()
        self.network = network
        self.rooms = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, ROOM_TYPES))


class _Walk:
    """One example's agent, with the ground truth that its expert reads."""

    def __init__(self, example: Example, corpus: Corpus, scanned: bool) -> None:
        self._scanned = scanned
        self.example, self.places = example, TopologicalMap()
        self._corpus, self._graph = corpus, corpus.graphs[example.building]
        self._describer = MapDescriber()
        self._side = -1.0 if example.mirrored else 1.0
        self._here, self._yaw = example.start, self._side * example.yaw

    def observe(self, config: TrainingConfig, random: np.random.Generator) -> MapInputs:
        here = self._reflect(self._graph.places[self._here])
        neighbours = [self._reflect(each) for each in self._graph.neighbours[here.id]]
        if self._scanned:
            neighbours = as_if_scanned(here, neighbours, random)
            if self.places.steps:
                self.places.relocate(self.places.number(here), here.position)
        self.places.visit(here, neighbours)
        views = self._corpus.captions.look(self.example.building, here.id, 0.0).views
        assert views is not None
        # Captions and SigLIP miss different things, and invent different things.
        frequencies = self._corpus.concept_frequencies
        invention = config.false_concepts * frequencies / frequencies.sum()
        chance = np.where(views.features.numpy() > 0, 1 - config.concept_dropout, invention)
        features = torch.from_numpy((random.random(chance.shape) < chance).astype(np.float32))
        noisy = Views(features, self._side * views.yaws, views.elevations)
        return self._describer.describe(self.places, noisy, self._yaw)

    def to_goal(self) -> Floats:
        numbers = [self._graph.numbers.get(each.id, -1) for each in self.places.places]
        return np.append(self.example.to_goal, np.inf)[numbers]  # a dead end is not on the graph

    def room_types(self) -> Tensor:
        rooms = self._corpus.rooms.get(self.example.building, {})
        types = [rooms.get(place.id, _IGNORED) for place in self.places.places]
        return torch.tensor([each if 0 <= each < ROOM_TYPES else _IGNORED for each in types])

    def expert_action(self, to_goal: Floats, on_reference: bool) -> int:
        places, reference = self.places, self.example.reference
        if to_goal[places.current] == 0 or np.isinf(to_goal[places.frontier]).all():
            return _STOP
        if on_reference and places.steps < len(reference):
            for number in np.flatnonzero(places.frontier):
                if places.places[number].id == reference[places.steps]:
                    return 1 + int(number)
        costs = np.where(places.frontier, places.distances[places.current] + to_goal, np.inf)
        # Among equally short ways to the goal, the direct edge that gets furthest is taken.
        return 1 + int((costs + 1e-3 * to_goal).argmin())

    def move(self, action: int) -> None:
        route = (self.places.places[self.places.current], *self.places.route_to(action - 1))
        self._here, self._yaw = route[-1].id, yaw_between(route[-2].position, route[-1].position)

    def _reflect(self, place: Place) -> Place:
        x, y, z = place.position
        return Place((x, -y, z), place.id) if self.example.mirrored else place


def rollout_loss(
    learner: Learner,
    examples: list[Example],
    corpus: Corpus,
    tokenize: Tokenizer,
    config: TrainingConfig,
    random: np.random.Generator,
    expert_drives: bool,
) -> Tensor:
    """Walk the examples side by side, and return their mean loss."""
    network = learner.network
    device = network.output_norm.weight.device
    tokens = pad_sequence([tokenize(each.text)[:MAX_TOKENS] for each in examples], batch_first=True)
    dropped = torch.from_numpy(random.random(tokens.shape[:2]) < config.word_dropout)
    tokens[..., 0].masked_fill_(dropped & (tokens[..., 0] >= RESERVED_WORDS), UNKNOWN)
    text = network.encode_text(tokens.to(device))
    walks = [_Walk(each, corpus, random.random() < config.scan_share) for each in examples]
    total = torch.zeros((), device=device)

    def batch(rows: list[Tensor], padding: float = 0) -> Tensor:
        return pad_sequence(rows, batch_first=True, padding_value=padding).to(device)

    for _ in range(config.rollout_decisions):
        inputs = MapInputs.join([walk.observe(config, random) for walk in walks], device)
        places = network.encode_map(text, inputs)
        frontier = batch([torch.from_numpy(walk.places.frontier) for walk in walks])
        valid = functional.pad(frontier, (1, 0), value=True)
        logits = network.decide(places, inputs.current).masked_fill(~valid, -torch.inf)
        to_goals = [walk.to_goal() for walk in walks]
        actions = [
            walk.expert_action(to_goal, expert_drives)
            for walk, to_goal in zip(walks, to_goals, strict=True)
        ]
        expert = torch.tensor(actions, device=device)
        # Imitation stops a search too soon: one stop logit competes with the best single move,
        # while the chance that the goal lies further on is spread over many. A margin that is
        # added only here is learned as its opposite.
        margins = torch.zeros_like(logits)
        margins[[not walk.example.reference for walk in walks], _STOP] = config.search_margin
        total = total + functional.cross_entropy(logits + margins, expert, reduction="sum")

        rooms = batch([walk.room_types() for walk in walks], _IGNORED)
        room_losses = functional.cross_entropy(
            learner.rooms(places).flatten(0, 1), rooms.flatten(), reduction="none"
        )
        mean_room_losses = room_losses.view_as(rooms).sum(1) / inputs.present.sum(1)
        total = total + _ROOM_LOSS_WEIGHT * mean_room_losses.sum()

        # An expert's walk ends on its goal, which would teach that the last place is the best.
        if not expert_drives:
            credit = batch([_credit(*pair) for pair in zip(walks, to_goals, strict=True)])
            scores = network.score_goals(places).masked_fill(~inputs.present, -1e4)
            total = total + _GOAL_LOSS_WEIGHT * _ranking_loss(scores, credit, ~frontier)
            dead_ends = batch([torch.from_numpy(np.isinf(each)) for each in to_goals])
            logits = (logits + margins).masked_fill(functional.pad(dead_ends, (1, 0)), -torch.inf)
            actions = _sample(logits.detach().cpu().numpy(), actions, random)

        going = [number for number, action in enumerate(actions) if action != _STOP]
        if not going:
            break
        for number in going:
            walks[number].move(actions[number])
        if len(going) < len(walks):
            walks = [walks[number] for number in going]
            text = text.select(torch.tensor(going, device=device))
    return total / len(examples)


def _credit(walk: _Walk, to_goal: Floats) -> Tensor:
    """How good each place is to end at. A route's goal is met by coming close."""
    credit = np.exp(-to_goal / _GOAL_SOFTNESS) if walk.example.reference else to_goal == 0
    return torch.from_numpy(credit.astype(np.float32))


def _ranking_loss(scores: Tensor, credit: Tensor, visited: Tensor) -> Tensor:
    """Cross-entropy over the visited places, for the maps in which one deserves credit."""
    credit = credit * visited
    targets = credit / credit.sum(1, keepdim=True).clamp_min(1.0)
    return -(targets * scores.masked_fill(~visited, -1e4).log_softmax(1)).sum()


def _sample(logits: Floats, expert: list[int], random: np.random.Generator) -> list[int]:
    """Draw the policy's actions. It may stop only where the expert does, so that it sees more."""
    noisy = logits + random.gumbel(size=logits.shape)
    noisy[np.array(expert) != _STOP, _STOP] = -np.inf
    return noisy.argmax(1).tolist()
