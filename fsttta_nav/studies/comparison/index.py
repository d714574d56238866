"""study.json: what a study's folder holds, so that a report needs neither its file nor its data."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from fsttta_nav.benchmarks.benchmark import Benchmark
from fsttta_nav.benchmarks.graph_benchmark import GraphBenchmark
from fsttta_nav.geometry import Position
from fsttta_nav.studies.comparison.study import Run

INDEX_FILE = "study.json"


class Listed(BaseModel):
    """A method, and the folders of its orders."""

    name: str
    paper: dict[str, float]
    folders: list[Annotated[str, Field(pattern=r"^runs/[\w-]+/order-\d+$")]]


class Building(BaseModel):
    """A building's graph, and its episodes' goals by instruction id."""

    places: dict[str, Position]
    edges: list[tuple[str, str]]
    goals: dict[str, tuple[str, ...]]


class Index(BaseModel):
    """The contents of study.json. The first method is the baseline."""

    format: Literal[1] = 1
    title: str
    methods: list[Listed] = Field(min_length=1)
    buildings: dict[str, Building]  # empty in continuous space


def index_of(title: str, runs: Sequence[Run], benchmark: Benchmark) -> Index:
    """List the runs, and copy the benchmark's graphs."""
    methods = {
        run.entry.name: Listed(name=run.entry.name, paper={**run.entry.paper}, folders=[])
        for run in runs
    }
    for run in runs:
        methods[run.entry.name].folders.append(run.folder)
    buildings = {}
    if isinstance(benchmark, GraphBenchmark):
        for name, graph in benchmark.dataset.graphs.items():
            places = {place.id: place.position for place in graph.places.values()}
            edges = [(one, other.id) for one in places for other in graph.neighbours[one]]
            edges = [(one, other) for one, other in edges if one < other]
            buildings[name] = Building(places=places, edges=edges, goals={})
        for episode in benchmark.dataset.episodes:
            buildings[episode.instruction.building].goals[episode.instruction.id] = episode.goals
    return Index(title=title, methods=list(methods.values()), buildings=buildings)
