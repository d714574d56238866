"""Reading R2R-CE, versions 1-2 and 1-3, and placing its episodes in meshes or in corridors."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from fsttta_nav.benchmarks.benchmark import episode_orders
from fsttta_nav.benchmarks.continuous.episodes import Episode, Episodes
from fsttta_nav.benchmarks.datasets.matterport import HELD_OUT_BUILDINGS, HELD_OUT_SPLIT
from fsttta_nav.errors import InputError
from fsttta_nav.files import read_json
from fsttta_nav.geometry import Position, Quaternion, from_y_up, position_of, yaw_from_habitat
from fsttta_nav.records import Instruction
from fsttta_nav.settings import EvaluationSettings
from fsttta_nav.sim.continuous_world import Site, snap
from fsttta_nav.sim.corridors import CorridorSite, read_habitat_edges
from fsttta_nav.sim.terrain import Terrain

_SNAP = 1.0  # metres by which a start or a goal may be moved onto the floor
_TEST_SNAP = 2.0  # the test split, which is not scored here, has starts further off the graph
_START_CLEARANCE = 3  # cells from a corridor's side, which is no real wall
_MESHES_KEPT = 3

_Point = Annotated[Position, AfterValidator(lambda point: position_of(from_y_up(np.array(point))))]


class _Model(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)


class _Goal(_Model):
    position: _Point


class _Text(_Model):
    instruction_text: str


class _Item(_Model):
    episode_id: str
    scene_id: Annotated[str, Field(pattern=r"(^|/)[\w-]+\.glb$")]
    start_position: _Point
    start_rotation: Quaternion
    instruction: _Text
    goals: list[_Goal] | None = None


class _File(_Model):
    episodes: list[_Item]


class _Truth(_Model):
    locations: Annotated[list[_Point], Field(min_length=1)]


def read_r2r_ce(settings: EvaluationSettings) -> Episodes:
    """Read a split. Only the buildings of the episodes within the limit are loaded."""
    path = _episodes_file(settings)
    items = read_json(path, _File).episodes
    if settings.split == HELD_OUT_SPLIT:
        items = [item for item in items if Path(item.scene_id).stem in HELD_OUT_BUILDINGS]
    if not items:
        raise InputError(f"{path} holds no episodes for the split {settings.split}")
    stem, dot, extensions = path.name.partition(".")
    truth_file = path.with_name(f"{stem}_gt{dot}{extensions}")
    truths = read_json(truth_file, dict[str, _Truth]) if truth_file.is_file() else None
    episodes: dict[str, Episode] = {}
    for item in items:
        try:
            if item.episode_id in episodes:
                raise InputError("its id is used twice")
            if bool(item.goals) != bool(items[0].goals):
                raise InputError("either all episodes have goals, or none has")
            episodes[item.episode_id] = _episode(item, truths)
        except InputError as error:
            raise InputError(f"{path}: episode {item.episode_id}: {error}") from error

    instructions = [each.instruction for each in episodes.values()]
    chosen = episode_orders(instructions, settings)[settings.first_order]
    files = {each.building: _site_file(each.building, settings) for each in chosen}
    build = _site_builder(settings)
    sites = {building: build(files[building]) for building in sorted(files)}
    footings = {building: _footing(site) for building, site in sites.items()}
    for each in chosen:
        try:
            site, footing = sites[each.building], footings[each.building]
            episodes[each.id] = _placed(episodes[each.id], site.walkable, footing)
        except InputError as error:
            raise InputError(
                f"{path}: episode {each.id}, in {files[each.building]}: {error}"
            ) from error
    read = (path, *([truth_file] if truths else []), *sorted(files.values()))
    return Episodes(tuple(episodes.values()), sites, read, scanned=True)


def _episodes_file(settings: EvaluationSettings) -> Path:
    if settings.episodes_file:
        return Path(settings.episodes_file).expanduser()
    data, split = (
        settings.data_path,
        "train" if settings.split == HELD_OUT_SPLIT else settings.split,
    )
    for parent in (data, data / "datasets"):
        for folder in sorted(parent.glob("R2R_VLNCE_v1-[23]*"), reverse=True):
            for name in (f"{split}.json.gz", f"{split}.json"):
                if (folder / split / name).is_file():
                    return folder / split / name
    raise InputError(f"{data} has no R2R_VLNCE_v1-3/{split}/{split}.json.gz, nor version 1-2's")


def _episode(item: _Item, truths: dict[str, _Truth] | None) -> Episode:
    if not math.isclose(math.hypot(*item.start_rotation), 1, abs_tol=0.01):
        raise InputError("start_rotation is not a unit quaternion")
    if truths is not None and item.episode_id not in truths:
        raise InputError("the _gt file beside it has no locations for it")
    building = Path(item.scene_id).stem
    return Episode(
        Instruction(item.episode_id, item.instruction.instruction_text, building=building),
        item.start_position,
        yaw_from_habitat(item.start_rotation),
        item.goals[0].position if item.goals else None,
        np.array(truths[item.episode_id].locations) if truths else None,
    )


def _site_file(building: str, settings: EvaluationSettings) -> Path:
    if settings.mesh_folder is None:
        return settings.data_path / "habitat_graphs" / f"{building}.json"
    folder = settings.mesh_folder
    folder = folder if folder.name == "mp3d" else folder / "mp3d"
    if not (path := folder / building / f"{building}.glb").is_file():
        raise InputError(f"the scene {path} does not exist")
    return path


def _site_builder(settings: EvaluationSettings) -> Callable[[Path], Site]:
    if settings.mesh_folder is None:
        return lambda path: CorridorSite(read_habitat_edges(path))
    from fsttta_nav.sim.mesh.gltf import read_glb  # needs the `sim` extra
    from fsttta_nav.sim.mesh.site import MeshSite

    read = lru_cache(_MESHES_KEPT)(read_glb)
    up_axis = "z" if settings.up_axis == "auto" else settings.up_axis
    return lambda path: MeshSite(partial(read, path, up_axis), str(path))


def _footing(site: Site) -> Terrain:
    """Return where an episode may start."""
    return site.walkable.eroded(_START_CLEARANCE if isinstance(site, CorridorSite) else 0)


def _placed(episode: Episode, terrain: Terrain, footing: Terrain) -> Episode:
    start = snap(terrain, episode.start, _SNAP if episode.goal else _TEST_SNAP, "the start")
    start = snap(footing, start, math.inf, "the start")
    if isinstance(episode.goal, tuple):
        snap(terrain, episode.goal, _SNAP, "the goal")
    return replace(episode, start=start)
