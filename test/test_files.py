import os

import pytest

from fsttta_nav import files
from fsttta_nav.errors import InputError, one_line


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_is_read_as_editors_save_it(tmp_path, encoding):
    (tmp_path / "a.json").write_text('["café"]\r\n', encoding)
    assert files.read_json(tmp_path / "a.json", list[str]) == ["café"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"[1,", "line 1"), (b'["caf\xe9"]', "UTF-8"), (b'[1, "x"]', "1: .*'x'"), (b"", "not valid")],
)
def test_bad_json_is_named_with_its_cause(tmp_path, content, cause):
    (tmp_path / "a.json").write_bytes(content)
    with pytest.raises(InputError, match=f"a.json.*{cause}"):
        files.read_json(tmp_path / "a.json", list[int])


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "a.json").open("wb") as stream:
        stream.truncate(files.MAX_JSON_BYTES + 1)
    with pytest.raises(InputError, match="limit of 256 MB"):
        files.read_json(tmp_path / "a.json", list[int])


def test_a_failed_write_leaves_the_old_file_alone(tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError("disk full")

    files.write_atomically(tmp_path / "a", b"old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="disk full"):
        files.write_atomically(tmp_path / "a", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_control_characters_never_reach_the_terminal():
    assert one_line(InputError("a\n\x1b[2Jb")) == "a [2Jb"
