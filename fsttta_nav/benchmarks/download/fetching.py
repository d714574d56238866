"""Fetching a source's archive, and writing its files only once their checksum is right."""

import hashlib
import json
import logging
import re
import tarfile
import zlib
from collections.abc import Mapping
from http.client import HTTPException
from pathlib import Path
from typing import IO, Literal
from urllib.request import urlopen

from pydantic import BaseModel

from fsttta_nav.benchmarks.download.sources import BOXES, Source
from fsttta_nav.errors import InputError, one_line
from fsttta_nav.files import read_json, sha256_of, write_atomically, write_json
from fsttta_nav.progress import track

GITHUB = "https://github.com"
_TIMEOUT_SECONDS = 60
_MAX_BYTES = 2**30  # of an archive, unpacked

_log = logging.getLogger(__name__)


class _Receipt(BaseModel):
    format: Literal[1] = 1
    files: dict[str, str]  # each one's SHA-256, as it was fetched


def changed_files(source: Source, data: Path) -> list[str] | None:
    """Return the files that are missing or not as they were fetched; None if they never were."""
    if not (path := _receipt_file(source, data)).is_file():
        return None
    return [
        name
        for name, digest in read_json(path, _Receipt).files.items()
        if not (data / name).is_file() or sha256_of([data / name]) != digest
    ]


def fetch(source: Source, data: Path, mirror: str = GITHUB) -> None:
    """Add a source's files to the folder. A file that is there already is never replaced."""
    changed = changed_files(source, data)
    if changed is None or not all((data / name).exists() for name in changed):
        files = _download(source, mirror)
        digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
        if (found := checksum(digests)) != source.sha256:
            raise InputError(
                f"{source.repository} has the checksum {found}, not {source.sha256}; "
                "nothing of it was written"
            )
        for name, content in files.items():
            if not (data / name).exists():
                (data / name).parent.mkdir(parents=True, exist_ok=True)
                write_atomically(data / name, content)
        _receipt_file(source, data).parent.mkdir(exist_ok=True)
        write_json(_receipt_file(source, data), _Receipt(files=digests).model_dump())
        changed = changed_files(source, data)
    kept = f"; kept {len(changed)} of yours that differ, such as {changed[0]}" if changed else ""
    _log.info("%s is complete%s", source.repository, kept)


def checksum(digests: Mapping[str, str]) -> str:
    """Hash the lines that sha256sum would print for the files, in the order of their names."""
    lines = (f"{digests[name]}  {name}\n" for name in sorted(digests))
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def _receipt_file(source: Source, data: Path) -> Path:
    return data / ".sources" / f"{source.commit}.json"


def _download(source: Source, mirror: str) -> dict[str, bytes]:
    base = mirror if "://" in mirror else Path(mirror).expanduser().resolve().as_uri()
    url = f"{base.rstrip('/')}/{source.repository}/archive/{source.commit}.tar.gz"
    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            return _unpack(source, response)
    except (OSError, HTTPException, tarfile.TarError, EOFError, zlib.error, ValueError) as error:
        raise InputError(
            f"cannot fetch {url}: {one_line(error)}; run the command again to go on from here"
        ) from error


def _unpack(source: Source, stream: IO[bytes]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    boxes: dict[str, object] = {}
    with tarfile.open(fileobj=stream, mode="r|gz") as archive:
        for member in track(archive, f"{source.repository}, files"):
            if member.offset_data + member.size > _MAX_BYTES:
                raise ValueError(f"it is larger than the limit of {_MAX_BYTES >> 20} MB")
            path = member.name.partition("/")[2]
            for pattern, place in source.files.items():
                if member.isfile() and (match := re.fullmatch(pattern, path)):
                    content = archive.extractfile(member)
                    assert content is not None
                    if place == BOXES:  # one file for each viewpoint, which DUET's layout merges
                        for objects in json.load(content).values():
                            boxes[Path(path).stem] = objects
                    else:
                        files[match.expand(place)] = content.read()
    if boxes:
        files[BOXES] = json.dumps(boxes, sort_keys=True, separators=(",", ":")).encode()
    return files
