"""Training the search network: it searches, and learns what it should have done."""

import logging
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from fsttta_nav.errors import InputError
from fsttta_nav.files import write_json
from fsttta_nav.navigation.memory.building_map import BuildingMap
from fsttta_nav.navigation.surveying import Evidence, survey
from fsttta_nav.policy.search.bundles import SEARCH_FILE, SEARCH_WEIGHTS_FILE, SearchConfig
from fsttta_nav.policy.search.network import SearchInputs, SearchNetwork
from fsttta_nav.policy.search.survey import SearchRules
from fsttta_nav.policy.weights import write_tensors
from fsttta_nav.progress import track
from fsttta_nav.records import Observation, Pose, Views
from fsttta_nav.training.corpus import Corpus
from fsttta_nav.training.search.episodes import SearchEpisode, draw_episode
from fsttta_nav.training.stopping import stopping_loss

_DECISIONS = 30  # of a training search, which never stops, so that all its moments can be compared
_DETOUR = 2.0  # metres that cost a move one logit of the teacher's
_EFFICIENCY_WEIGHT = 0.7  # of SPL beside success, in what stopping earns
_EPOCHS, _BATCH, _RATE, _DECAY = 3, 16, 2e-3, 0.1
_NO_VIEWS = Views(torch.empty(0), np.empty(0), np.empty(0))
_CPU = torch.device("cpu")

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class _Moment:
    inputs: SearchInputs
    teacher: Tensor  # (frontier,): shares of the moves, or zeros once a goal has been seen
    reward: float  # of stopping now
    may_stop: bool


def train_search(data: Path, out: Path, episodes: int, rounds: int, seed: int) -> None:
    """Write a search bundle. Each round makes `episodes` searches with the network so far."""
    if (out / SEARCH_WEIGHTS_FILE).exists():
        raise InputError(f"{out} already holds a policy; train into another folder")
    corpus, rules, random = Corpus(data), SearchRules(), np.random.default_rng(seed)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = SearchNetwork(len(corpus.vocabulary))
    optimizer = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY)
    searches: list[list[_Moment]] = []
    for number in range(rounds):
        for _ in track(range(episodes), f"round {number + 1}"):
            episode = draw_episode(corpus, corpus.draw_command(random), random)
            searches.append(_search(episode, network, rules))
        optimizer.param_groups[0]["lr"] = _RATE * (1 - number / rounds)
        for _ in range(_EPOCHS):
            order, losses = random.permutation(len(searches)), []
            for start in range(0, len(order), _BATCH):
                loss = _loss(network, [searches[each] for each in order[start : start + _BATCH]])
                optimizer.zero_grad()
                torch.autograd.backward(loss)
                optimizer.step()
                losses.append(loss.item())
        _log.info("round %d: loss %.3f", number + 1, np.mean(losses))
    recipe = {"episodes": episodes, "rounds": rounds, "seed": seed, "data_sha256": corpus.sha256}
    out.mkdir(parents=True, exist_ok=True)
    write_tensors(out / SEARCH_WEIGHTS_FILE, network.state_dict())
    write_json(out / SEARCH_FILE, SearchConfig(rules=rules, training=recipe).model_dump(), 1)


@torch.no_grad()
def _search(episode: SearchEpisode, network: SearchNetwork, rules: SearchRules) -> list[_Moment]:
    building, here, driven, moments = BuildingMap(), episode.start, 0.0, []
    evidence: dict[str, Evidence] = {}
    ideal, seen_a_goal = (
        1.0 + episode.to_goal[here],
        False,
    )  # the metre keeps a start on a goal finite
    for _ in range(_DECISIONS):
        place = episode.places[here]
        pose = Pose(place.position, 0.0)
        building.remember(Observation(pose, _NO_VIEWS, episode.neighbours[here], place.id))
        evidence[place.id] = episode.evidence[here]
        state = survey(building, place.id, evidence, episode.target_concepts)
        inputs, back = (
            SearchInputs.of(state, rules, _CPU),
            building.reach(place.id)[state.best.id][0],
        )
        right = episode.to_goal[int(state.best.id)] == 0
        efficiency = min(ideal / (1.0 + driven + back), 1.0)
        reward = right * (1 + _EFFICIENCY_WEIGHT * efficiency) / (1 + _EFFICIENCY_WEIGHT)
        seen_a_goal |= episode.to_goal[here] == 0
        costs = state.distances + episode.to_goal[[int(each.id) for each in state.frontier]]
        teacher = torch.from_numpy(-costs / _DETOUR).float().softmax(0) * (not seen_a_goal)
        moments.append(_Moment(inputs, teacher, reward, state.checked_score >= rules.claim_score))
        if not state.frontier:
            break
        move = int(network(inputs)[0].argmax())
        here, driven = int(state.frontier[move].id), driven + state.distances[move]
    return moments


def _loss(network: SearchNetwork, searches: list[list[_Moment]]) -> Tensor:
    moments = [moment for search in searches for moment in search]

    def joined(name: str) -> Tensor:
        values = [getattr(moment.inputs, name) for moment in moments]
        return pad_sequence(values, batch_first=True) if values[0].ndim else torch.stack(values)

    moves, leads = network(SearchInputs(*(joined(each.name) for each in fields(SearchInputs))))
    teacher = pad_sequence([each.teacher for each in moments], batch_first=True, padding_value=-1)
    imitation = functional.cross_entropy(
        moves.masked_fill(teacher < 0, -1e4), teacher.clamp_min(0), reduction="sum"
    )

    def by_search(values: Tensor) -> Tensor:
        return pad_sequence(list(values.split([len(each) for each in searches])))

    leads = leads.masked_fill(torch.tensor([not each.may_stop for each in moments]), -1e2)
    rewards = torch.tensor([each.reward for each in moments], dtype=torch.float32)
    reached = by_search(torch.ones(len(moments), dtype=torch.bool))
    stopping = stopping_loss(by_search(leads), by_search(rewards), reached)
    return (imitation + stopping) / len(searches)
