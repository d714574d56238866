"""Reading a bag's storage files from front to back, which still works when their end is missing."""

import logging
import re
import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import yaml

from fsttta_nav.errors import InputError, one_line

# isort: split
from fsttta_nav.ros.bags import types  # noqa: F401  # it names the libraries that are missing

# isort: split
import zstandard
from mcap import records
from mcap.exceptions import McapError
from mcap.stream_reader import StreamReader

_LARGEST_RECORD = 2**30
# lz4 raises RuntimeError, and a bad checksum or string ValueError.
_DAMAGE = (
    McapError,
    sqlite3.DatabaseError,
    struct.error,
    zstandard.ZstdError,
    KeyError,
    RuntimeError,
    ValueError,
)

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Stored:
    """One message, still serialised."""

    topic: str
    kind: str  # such as sensor_msgs/msg/Image
    time: int  # nanoseconds at which it was recorded
    content: bytes


class Storage:
    """A rosbag2 folder, or one .mcap or .db3 file."""

    def __init__(self, path: Path) -> None:
        self.path = path = path.expanduser()
        if not path.exists():
            raise InputError(f"the bag {path} does not exist")
        folder = path.parent if path.name == "metadata.yaml" else path
        found = folder.iterdir() if folder.is_dir() else [path]
        files = [
            each
            for each in found
            if each.suffix.lower() in (".mcap", ".db3") and not each.name.startswith("._")
        ]
        if not files:
            raise InputError(
                f"{path} is not a rosbag2: there is no .mcap or .db3 file; unpack a .zstd file "
                "with `zstd -d`, and convert a ROS 1 .bag with `rosbags-convert`"
            )
        self._files = sorted(files, key=lambda each: [*map(int, re.findall(r"\d+", each.stem))])
        self._expected, self._compressed = _read_metadata(self._files[0].parent / "metadata.yaml")
        if not folder.is_dir():
            self._expected = 0  # the count is that of the whole folder
        self.warnings: dict[str, None] = {}

    def __iter__(self) -> Iterator[Stored]:
        """Yield the messages in the order in which they are stored, as far as they go."""
        count = 0
        for file in self._files:
            try:
                for stored in (
                    _read_mcap(file) if file.suffix.lower() == ".mcap" else _read_sqlite(file)
                ):
                    yield self._unpacked(stored)
                    count += 1
            except _DAMAGE as error:
                cause = one_line(error) or "it ends early"
                self.warn(
                    f"{file.name} is cut off or damaged ({cause}); it is read as far as it goes"
                )
        if count < self._expected:
            self.warn(f"metadata.yaml counts {self._expected} messages, but {count} could be read")

    def warn(self, text: str) -> None:
        """Log a warning once, and keep it for the report."""
        if text not in self.warnings:
            self.warnings[text] = None
            _log.warning("%s", text)

    def _unpacked(self, stored: Stored) -> Stored:
        if not self._compressed:
            return stored
        content = zstandard.decompress(stored.content, _LARGEST_RECORD)
        return Stored(stored.topic, stored.kind, stored.time, content)


def _read_metadata(path: Path) -> tuple[int, bool]:
    """Return the number of messages, and whether each is compressed. A crash leaves no file."""
    try:
        about = yaml.safe_load(path.read_bytes())["rosbag2_bagfile_information"]
        return int(about["message_count"]), str(about.get("compression_mode")).lower() == "message"
    except (OSError, yaml.YAMLError, KeyError, TypeError, ValueError):
        return 0, False


def _read_mcap(file: Path) -> Iterator[Stored]:
    kinds: dict[int, str] = {0: ""}
    channels: dict[int, tuple[str, str]] = {}
    with file.open("rb") as stream:
        for record in StreamReader(stream, record_size_limit=_LARGEST_RECORD).records:
            if isinstance(record, records.Schema):
                kinds[record.id] = record.name
            elif isinstance(record, records.Channel):
                channels[record.id] = record.topic, kinds[record.schema_id]
            elif isinstance(record, records.Message):
                yield Stored(*channels[record.channel_id], record.log_time, record.data)


def _read_sqlite(file: Path) -> Iterator[Stored]:
    # After a crash the newest messages are in a -wal file, which `immutable` would pass over.
    mode = "mode=ro" if Path(f"{file}-wal").exists() else "immutable=1"
    with closing(sqlite3.connect(f"{file.resolve().as_uri()}?{mode}", uri=True)) as database:
        # Without this, a file that is shorter than its header says is refused outright.
        database.execute("PRAGMA writable_schema=ON")
        names = {row[0]: row[1:] for row in database.execute("SELECT id, name, type FROM topics")}
        query = "SELECT topic_id, timestamp, data FROM messages ORDER BY id"
        for topic, time, content in database.execute(query):
            name, kind = names[topic]
            yield Stored(name, kind, time, content)
