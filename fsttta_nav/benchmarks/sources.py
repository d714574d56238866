"""Choosing what the agent is shown: it follows from the policy and the benchmark."""

from dataclasses import dataclass
from pathlib import Path

from fsttta_nav.benchmarks.episodes import Dataset
from fsttta_nav.errors import InputError
from fsttta_nav.navigation.reports import AgentDescription
from fsttta_nav.perception.vocabulary import Vocabulary
from fsttta_nav.sensing.views import read_panorama
from fsttta_nav.settings import EvaluationSettings
from fsttta_nav.sim.captions import CaptionSource
from fsttta_nav.sim.feature_stores import OBJECT_STORE, VIEW_STORE, FeatureSource
from fsttta_nav.sim.graph_world import ViewSource
from fsttta_nav.sim.photographs import Photograph, PhotographSource


@dataclass(frozen=True)
class OpenSource:
    """A view source, with what the results record of it."""

    name: str
    source: ViewSource
    files: list[Path]


def open_source(
    dataset: Dataset, settings: EvaluationSettings, agent: AgentDescription
) -> OpenSource:
    """Open photographs for a tour, captions for a concept policy, and features for DUET."""
    if agent.settings.use_camera != bool(dataset.photographs):
        raise InputError(
            f"the benchmark {dataset.benchmark} needs a navigator with use_camera set to "
            f"{str(bool(dataset.photographs)).lower()}"
        )
    data, policy = settings.data.expanduser(), agent.policy
    if dataset.photographs:
        photographs = {name: Photograph(*taken) for name, taken in dataset.photographs.items()}
        files = [photograph.path for photograph in photographs.values()]
        for path in files:
            read_panorama(path)  # a bad one should stop the run now, not minutes into it
        return OpenSource("pixels", PhotographSource(photographs), files)
    if policy.kind == "concept":
        captions = CaptionSource(data / "captions", dataset.graphs, Vocabulary(policy.concepts))
        return OpenSource("captions", captions, list(captions.files.values()))
    views = Path(settings.view_features or data / VIEW_STORE).expanduser()
    objects = None
    if dataset.benchmark == "reverie" and policy.object_width:
        objects = Path(settings.object_features or data / OBJECT_STORE).expanduser()
    stores = FeatureSource(views, policy.view_width, objects, policy.object_width)
    return OpenSource("features", stores, [views, objects] if objects else [views])
