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


def test_a_write_keeps_a_link_and_the_mode(tmp_path):
    (tmp_path / "link").symlink_to("real")
    files.write_atomically(tmp_path / "link", b"old")
    (tmp_path / "real").chmod(0o600)
    files.write_atomically(tmp_path / "link", b"new")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "real").read_bytes() == b"new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


def test_a_killed_writers_file_is_removed_and_a_living_ones_is_not(tmp_path, monkeypatch):
    def second_writer(descriptor):
        monkeypatch.undo()
        files.write_atomically(tmp_path / "a[1]", b"second")

    (tmp_path / ".a[1].4242.partial").write_bytes(b"half")
    monkeypatch.setattr(os, "fsync", second_writer)
    files.write_atomically(tmp_path / "a[1]", b"first")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"first"]


def test_a_failed_write_names_the_users_file(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"none/a'$"):
        files.write_atomically(tmp_path / "none" / "a", b"")


LEVELS = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(9))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a0: &a0 x\n" + LEVELS, "aliases repeat"),
        ("a: &a {b: *a}", r"line 1: \*a refers to itself"),
        ("a: *none", "line 1: .*alias"),
        ("a: 1\ntitle: 2026-13-45", "line 2: '2026-13-45' is no timestamp"),
        ("a: !!bool maybe", "'maybe' is no bool"),
        ("a: {b: 1, b: 2}", "'b' is given twice"),
        ("[" * 60, "nested deeper"),
        ("a:\n\tb: 1", "line 2: .*tab"),
        ("a:\xa01\nb: 2", "no-break space"),
        ("```yaml\na: 1\n```", "Markdown"),
        ("a: caf\udce9", "UTF-8"),
    ],
    ids=lambda each: each[:12].encode(errors="replace").decode(),
)
def test_bad_yaml_is_refused_in_one_line(tmp_path, text, cause):
    (tmp_path / "a.yaml").write_bytes(text.encode(errors="surrogateescape"))
    with pytest.raises(InputError, match=f"^[^\n]*a.yaml.*{cause}[^\n]*$"):
        files.read_yaml(tmp_path / "a.yaml")


def test_ordinary_aliases_and_merges_are_read(tmp_path):
    (tmp_path / "a.yaml").write_text("a: &a {x: 1, y: 2}\nb: &b {<<: *a, y: 3}\nc: {<<: *b}")
    assert files.read_yaml(tmp_path / "a.yaml")["c"] == {"x": 1, "y": 3}
