import hashlib
import io
import json
import tarfile
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from fsttta_nav.benchmarks.download import fetching, sources

from support.commands import refusal, run

GRAPH = "R2R/connectivity/a_connectivity.json"
UPSTREAM = {
    "connectivity/a_connectivity.json": b"[]",
    "tasks/REVERIE/data/BBox/a_b.json": b'{"b": {"7": 1}}',
    "connectivity/../../escape_connectivity.json": b"no",
    "README.md": b"no",
}
WRITTEN = {GRAPH: b"[]", sources.BOXES: b'{"a_b":{"7":1}}'}


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """Serves a small REVERIE repository on loopback."""
    lines = "".join(
        f"{hashlib.sha256(each).hexdigest()}  {name}\n" for name, each in WRITTEN.items()
    )
    source = replace(sources.SOURCES[0], sha256=hashlib.sha256(lines.encode()).hexdigest())
    monkeypatch.setattr(sources, "SOURCES", (source,))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    archive = tmp_path / "mirror" / source.repository / "archive" / f"{source.commit}.tar.gz"
    archive.parent.mkdir(parents=True)
    pack(archive, UPSTREAM)
    handler = partial(QuietHandler, directory=tmp_path / "mirror")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield (
            archive,
            [
                "data",
                "get",
                tmp_path / "data",
                "--mirror",
                f"http://127.0.0.1:{server.server_port}",
            ],
        )
        server.shutdown()


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def pack(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(f"REVERIE-0fe0/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


def held(folder):
    return {str(each.relative_to(folder)): each.read_bytes() for each in folder.glob("[!.]*/*/*")}


def test_the_terms_come_first_and_then_only_the_listed_files(mirror, tmp_path):
    (archive, command), data = mirror, tmp_path / "data"
    declined = run(*command)
    assert (declined.status, "Terms of Use" in declined.out, data.exists()) == (2, True, False)
    assert run(*command, "--yes").status == 0
    assert held(data) == WRITTEN and not list(tmp_path.rglob("escape*"))

    (data / GRAPH).write_text("mine")
    (data / sources.BOXES).unlink()
    assert run("data", "get", data, "--yes", "--mirror", tmp_path / "mirror").status == 0
    assert held(data) == WRITTEN | {GRAPH: b"mine"}
    assert f"{GRAPH} is not as it was fetched" in run("data", "check", data).out
    archive.unlink()
    assert run(*command, "--yes").status == 0  # nothing is missing, so nothing is fetched


@pytest.mark.parametrize("fault", ["checksum", "cannot fetch", "404", "limit"])
def test_a_bad_archive_writes_nothing(mirror, tmp_path, fault, monkeypatch):
    archive, command = mirror
    if fault == "checksum":
        pack(archive, UPSTREAM | {"connectivity/a_connectivity.json": b"[1]"})
    elif fault == "cannot fetch":
        archive.write_bytes(archive.read_bytes()[:60])
    elif fault == "404":
        archive.unlink()
    else:
        monkeypatch.setattr(fetching, "_MAX_BYTES", 1000)
    finished = run(*command, "--yes")
    assert (finished.status, fault in finished.err.splitlines()[-1]) == (2, True)
    assert not list((tmp_path / "data").iterdir())


def test_the_pinned_checksums_are_those_of_the_real_data(real_data):
    folders = [
        ("R2R/conn*/*.json", "REVERIE/*/*"),
        ("R2R/ann*/*",),
        ("captions/*",),
        ("*CE*/*/*", "hab*/*"),
        ("rooms/*",),
    ]
    for source, patterns in zip(sources.SOURCES, folders, strict=True):
        digests = {}
        for path in (path for each in patterns for path in (real_data / "vln").glob(each)):
            name, content = str(path.relative_to(real_data / "vln")), path.read_bytes()
            if name == sources.BOXES:
                content = json.dumps(
                    json.loads(content), sort_keys=True, separators=(",", ":")
                ).encode()
            digests[name] = hashlib.sha256(content).hexdigest()
        assert fetching.checksum(digests) == source.sha256, source.repository


def test_check_says_what_can_run_and_where_the_rest_is(dataset_folder, tmp_path):
    lines = [
        " ".join(line.split()) for line in run("data", "check", dataset_folder).out.splitlines()
    ]
    assert "graphs 2 of 90; from `fsttta-nav data get`" in lines
    assert "SOON missing; from github.com/cshizhe/VLN-DUET" in lines
    assert "eval --benchmark r2r in some buildings" in lines
    assert "eval --benchmark r2r --policy FILE needs checkpoints, view features" in lines
    assert "not a folder" in refusal("data", "check", tmp_path / "nowhere")
