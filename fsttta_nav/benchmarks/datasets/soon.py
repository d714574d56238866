"""SOON's annotations: DUET's `bert_enc` lines, and the challenge's own test file."""

import math
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from fsttta_nav.benchmarks.datasets.episodes import Dataset, Episode, Outline
from fsttta_nav.benchmarks.datasets.matterport import check_path, read_graphs
from fsttta_nav.errors import InputError
from fsttta_nav.files import read_json, read_json_lines
from fsttta_nav.geometry import heading_from_yaw, wrap, yaw_from_heading
from fsttta_nav.records import Instruction

_START_YAW = yaw_from_heading(1.52)  # DUET's evaluation starts every episode so
_MAX_TOKENS = 100
_ENDINGS = ("_enc_pseudo_obj_label", "_enc_pseudo_obj_ade30k_label", "_enc")
_Path = Annotated[list[str], Field(min_length=1)]


class _Corner(BaseModel):
    heading: FiniteFloat
    elevation: FiniteFloat


class _Target(BaseModel):
    left_top: _Corner
    right_top: _Corner
    right_bottom: _Corner
    left_bottom: _Corner

    def outline(self) -> Outline:
        corners = self.left_top, self.right_top, self.right_bottom, self.left_bottom
        return tuple((each.heading / math.tau, each.elevation / math.tau + 0.5) for each in corners)


class _Box(BaseModel):
    image_id: str
    target: _Target


class _Located(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    scan: Annotated[str, Field(pattern=r"^[\w-]+$")]
    bboxes: list[_Box] = []


class _Text(BaseModel):
    full: str


class _Tokens(BaseModel):
    full: list[int]


class _Item(_Located):
    path_id: str
    path: _Path
    instructions: list[_Text]
    instr_encodings: list[_Tokens] = []


class _ChallengeItem(_Located):
    """One instruction, whose last part is its full text, with a path from each of its starts."""

    instr_id: int
    path: list[_Path]
    instructions: _Path


def direction_of(yaw: float, elevation: float) -> tuple[float, float]:
    """Return a direction as SOON writes it: the heading and the elevation, in turns."""
    return heading_from_yaw(yaw) / math.tau, wrap(elevation) / math.tau + 0.5


def read_soon(data: Path, split: str) -> Dataset:
    """Read a split. `val_unseen` means `val_unseen_house`, on which the papers report."""
    path = _annotation_file(data, "val_unseen_house" if split == "val_unseen" else split)
    items = read_json_lines(path, _Item) if path.suffix == ".jsonl" else _challenge_items(path)
    graphs, graph_files = read_graphs(data, {item.scan for item in items})
    episodes: dict[str, Episode] = {}
    for item in items:
        outlines = {box.image_id: box.target.outline() for box in item.bboxes}
        try:
            check_path(graphs[item.scan], item.scan, item.path)
        except InputError as error:
            raise InputError(f"{path}: path {item.path_id}: {error}") from error
        reference = tuple(item.path) if outlines else ()
        for number, text in enumerate(item.instructions):
            stored = item.instr_encodings[number:]
            tokens = tuple(stored[0].full[:_MAX_TOKENS]) if stored else ()
            instruction = Instruction(f"{item.path_id}_{number}", text.full, tokens, item.scan)
            if instruction.id in episodes:
                raise InputError(f"{path}: the instruction id {instruction.id} is used twice")
            episodes[instruction.id] = Episode(
                instruction, item.path[0], _START_YAW, tuple(outlines), reference, None, outlines
            )
    if not episodes:
        raise InputError(f"{path} holds no instructions")
    labelled = all(item.bboxes for item in items)
    return Dataset("soon", tuple(episodes.values()), graphs, (path, *graph_files), labelled)


def _challenge_items(path: Path) -> list[_Item]:
    return [
        _Item(
            scan=item.scan,
            bboxes=item.bboxes,
            path_id=f"{item.instr_id}-{number}",
            path=way,
            instructions=[_Text(full=item.instructions[-1])],
        )
        for item in read_json(path, list[_ChallengeItem])
        for number, way in enumerate(item.path)
    ]


def _annotation_file(data: Path, split: str) -> Path:
    folder = data / "SOON" / "annotations"
    paths = [folder / "bert_enc" / f"{split}{ending}.jsonl" for ending in _ENDINGS]
    for path in (*paths, folder / f"{split}.json"):
        if path.is_file():
            return path
    raise InputError(
        f"{folder} has no bert_enc/{split}_enc.jsonl or {split}.json; "
        "DUET's download has val_unseen_house, val_unseen_instrs, test and test_v2"
    )
