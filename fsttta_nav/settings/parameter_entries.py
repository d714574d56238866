"""The entries of a ROS parameter file, as rcl's parser finds them.

That parser works on YAML's events, so repeated blocks merge, and it has its own rules for types.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from fsttta_nav.errors import InputError
from fsttta_nav.files import line_of, yaml_events

_MARKER = "ros__parameters"
_BOOLEANS = {
    spelling: meaning
    for meaning, words in ((True, "y yes true on"), (False, "n no false off"))
    for word in words.split()
    for spelling in (word, word.title(), word.upper())
}
_INTEGERS = {r"[-+]?0[xX][\da-fA-F]{1,15}": 16, r"[-+]?0[0-7]{0,20}": 8, r"[-+]?[1-9]\d{0,17}": 10}
_HEADING = re.compile(r"(/(\*\*?|[A-Za-z_]\w*))+", re.ASCII)


@dataclass(frozen=True)
class Entry:
    """One value in a parameter file."""

    heading: str  # the nodes that it is for, such as /**/navigator
    name: str  # with dots
    value: Any  # None for an empty list, which ROS takes for no value
    nested: bool  # whether it stands in a block, such as `camera:`
    origin: str  # the file and the line


def read_entries(path: Path) -> list[Entry]:
    """Return a file's entries in order, or refuse in one line what a node could not start with."""
    events, entries = _events(path), list[Entry]()
    for event in events:
        if isinstance(event, yaml.MappingStartEvent):
            entries += _block(path, events, [])
        elif isinstance(event, yaml.NodeEvent):
            raise _outside(f"{path}: {line_of(event)}")
    return entries


def _events(path: Path) -> Iterator[Any]:
    for event in yaml_events(path):
        if isinstance(event, yaml.AliasEvent):
            raise InputError(f"{path}: {line_of(event)}: ROS takes no aliases; write the value out")
        if isinstance(event, yaml.ScalarEvent) and not event.style and ":\xa0" in event.value:
            raise InputError(f"{path}: {line_of(event)}: type a plain space for the no-break space")
        yield event


def _block(path: Path, events: Iterator[Any], above: list[str]) -> Iterator[Entry]:
    while not isinstance(key := next(events), yaml.MappingEndEvent):
        origin = f"{path}: {line_of(key)}"
        if not isinstance(key, yaml.ScalarEvent) or not key.value:
            raise InputError(f"{origin}: a name is missing")
        keys, event = [*above, key.value], next(events)
        if isinstance(event, yaml.MappingStartEvent):
            yield from _block(path, events, keys)
            continue
        if isinstance(event, yaml.ScalarEvent) and not (event.value or event.style):
            raise InputError(f"{origin}: {key.value} has no value; give one, or remove the line")
        if _MARKER not in above[1:]:
            raise _outside(origin)
        split = keys.index(_MARKER, 1)
        heading = re.sub("/+", "/", "/" + "/".join(keys[:split]))
        if not _HEADING.fullmatch(heading):
            raise InputError(f"{origin}: {heading} is not the name of a node")
        value = _scalar(event) if isinstance(event, yaml.ScalarEvent) else _list(origin, events)
        names = keys[split + 1 :]
        yield Entry(heading, ".".join(names), value, len(names) > 1, origin)


def _outside(origin: str) -> InputError:
    return InputError(
        f"{origin}: there is no `{_MARKER}` above this value; "
        f"put it under `/**/navigator:` and then `{_MARKER}:`"
    )


def _list(origin: str, events: Iterator[Any]) -> list[Any] | None:
    values = []
    while not isinstance(event := next(events), yaml.SequenceEndEvent):
        if not isinstance(event, yaml.ScalarEvent):
            raise InputError(f"{origin}: ROS takes only lists of plain values")
        values.append(_scalar(event))
    if len(set(map(type, values))) > 1:
        raise InputError(f"{origin}: ROS takes only lists of one type; write 0.0 for 0, or quote")
    return values or None


def _scalar(event: Any) -> bool | int | float | str:
    text: str = event.value
    if event.style in ("'", '"') or event.tag == "tag:yaml.org,2002:str":
        return text
    if text in _BOOLEANS:
        return _BOOLEANS[text]
    for pattern, base in _INTEGERS.items():
        if re.fullmatch(pattern, text, re.ASCII):
            return int(text, base)
    if re.fullmatch(r"[-+.\da-zA-Z]+", text, re.ASCII):
        with suppress(ValueError):
            return float(re.sub(r"\.(?=inf|nan)", "", text.lower()))
    return text
