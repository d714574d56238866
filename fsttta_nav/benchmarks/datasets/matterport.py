"""R2R and REVERIE annotations, in their original form and in DUET's `_enc` form."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from fsttta_nav.benchmarks.datasets.episodes import Dataset, Episode
from fsttta_nav.errors import InputError
from fsttta_nav.files import read_json
from fsttta_nav.geometry import yaw_from_heading
from fsttta_nav.records import Instruction
from fsttta_nav.sim.graph import Graph, read_connectivity

# Every seventh training building in alphabetical order. The shipped policy never trains on
# them, so that settings can be chosen without looking at a validation split.
HELD_OUT_BUILDINGS = frozenset(
    {
        "17DRP5sb8fy",
        "759xd9YjKW5",
        "E9uDoFAP3SH",
        "PX4nDJXEHrG",
        "V2XKFyX4ASd",
        "YmJkqBEsHnH",
        "e9zR4mvMWw7",
        "p5wJjkQkbXX",
        "sKLMLpTHeUy",
    }
)
HELD_OUT_SPLIT = "held_out"


class _Item(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    scan: Annotated[str, Field(pattern=r"^[\w-]+$")]
    path: Annotated[list[str], Field(min_length=1)]
    heading: FiniteFloat
    instructions: list[str]
    instr_encodings: list[list[int]] | None = None
    id: str | None = None
    path_id: str | None = None
    object_id: str | None = Field(None, alias="objId")


class Box(BaseModel):
    """One object as annotated at one viewpoint."""

    name: str
    visible_pos: list[int]  # the views that show it; may be empty


def boxes_file(data: Path) -> Path:
    """Return where REVERIE's object annotations are."""
    return data / "REVERIE" / "annotations" / "BBoxes.json"


def connectivity_file(data: Path, building: str) -> Path:
    """Return where a building's graph is."""
    usual, scalevln = (
        data / "R2R" / folder / f"{building}_connectivity.json"
        for folder in ("connectivity", "connectivity_mp3d")
    )
    return scalevln if scalevln.is_file() and not usual.is_file() else usual


def read_graphs(data: Path, buildings: Iterable[str]) -> tuple[dict[str, Graph], list[Path]]:
    """Return the buildings' graphs, and their files."""
    files = {building: connectivity_file(data, building) for building in sorted(buildings)}
    return {building: read_connectivity(file) for building, file in files.items()}, [
        *files.values()
    ]


def check_path(graph: Graph, building: str, path: Iterable[str]) -> None:
    """Refuse a path with a viewpoint that the graph lacks."""
    for place in path:
        if place not in graph.places:
            raise InputError(f"viewpoint {place} is not in the graph of {building}")


def read_visible_objects(data: Path) -> dict[tuple[str, str], dict[str, Box]]:
    """Return the objects, by id, that are visible at each (building, viewpoint)."""
    visible = {}
    for key, boxes in read_json(boxes_file(data), dict[str, dict[str, Box]]).items():
        building, _, viewpoint = key.partition("_")
        visible[building, viewpoint] = {name: box for name, box in boxes.items() if box.visible_pos}
    return visible


def read_matterport(benchmark: str, data: Path, split: str) -> Dataset:
    """Read a split of `r2r` or `reverie` from a folder in DUET's layout."""
    path = _annotation_file(benchmark, data, "train" if split == HELD_OUT_SPLIT else split)
    items = read_json(path, list[_Item])
    if split == HELD_OUT_SPLIT:
        items = [item for item in items if item.scan in HELD_OUT_BUILDINGS]
    if not any(item.instructions for item in items):
        raise InputError(f"{path} holds no instructions for the split {split}")
    graphs, graph_files = read_graphs(data, {item.scan for item in items})
    files = [path, *graph_files]
    labelled = any(len(item.path) > 1 or item.object_id is not None for item in items)
    seen_from: dict[tuple[str, str | None], list[str]] = defaultdict(list)
    if benchmark == "reverie" and labelled:
        files.append(boxes_file(data))
        for (building, viewpoint), boxes in read_visible_objects(data).items():
            if building in graphs and viewpoint in graphs[building].places:
                for object_id in boxes:
                    seen_from[building, object_id].append(viewpoint)

    episodes: dict[str, Episode] = {}
    for number, item in enumerate(items):
        try:
            check_path(graphs[item.scan], item.scan, item.path)
            goals = (
                seen_from[item.scan, item.object_id] if benchmark == "reverie" else item.path[-1:]
            )
            for instruction in _instructions(item, benchmark):
                if instruction.id in episodes:
                    raise InputError(f"the instruction id {instruction.id} is used twice")
                episodes[instruction.id] = Episode(
                    instruction,
                    start=item.path[0],
                    yaw=yaw_from_heading(item.heading),
                    goals=tuple(goals) if labelled else (),
                    reference=tuple(item.path) if labelled else (),
                    object_id=item.object_id,
                )
        except InputError as error:
            raise InputError(f"{path}: item {number}: {error}") from error
    return Dataset(benchmark, tuple(episodes.values()), graphs, tuple(files), labelled)


def _annotation_file(benchmark: str, data: Path, split: str) -> Path:
    prefix = benchmark.upper()
    folder = data / prefix / "annotations"
    for ending in ("_enc.json", ".json"):
        if (path := folder / f"{prefix}_{split}{ending}").is_file():
            return path
    splits = {
        path.stem.removeprefix(f"{prefix}_").removesuffix("_enc")
        for path in folder.glob(f"{prefix}_*.json")
    }
    remedy = (
        f"the splits there are {', '.join(sorted(splits))}"
        if splits
        else f"the data folder must hold {prefix}/annotations"
    )
    raise InputError(
        f"{folder} has no {prefix}_{split}.json or {prefix}_{split}_enc.json; {remedy}"
    )


def _instructions(item: _Item, benchmark: str) -> list[Instruction]:
    if benchmark == "reverie" and item.object_id is None:
        stem = item.id
    elif benchmark == "reverie" and item.path_id is not None:
        stem = f"{item.path_id}_{item.object_id}"
    else:
        stem = item.path_id
    if stem is None:
        raise InputError("it needs a `path_id` (or an `id`, in REVERIE's test split)")
    encodings = item.instr_encodings or [[] for _ in item.instructions]
    if len(encodings) != len(item.instructions):
        raise InputError("`instr_encodings` and `instructions` differ in length")
    return [
        Instruction(f"{stem}_{number}", text, tuple(tokens), item.scan)
        for number, (text, tokens) in enumerate(zip(item.instructions, encodings, strict=True))
    ]
