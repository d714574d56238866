"""Running the command in this process, as its entry point does."""

import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from unittest.mock import patch

from fsttta_nav.cli.main import main


@dataclass
class Finished:
    status: int
    out: str
    err: str


def run(*arguments):
    out, err = StringIO(), StringIO()
    argv = ["fsttta-nav", *map(str, arguments)]
    with patch.object(sys, "argv", argv), redirect_stdout(out), redirect_stderr(err):
        try:
            main()
        except SystemExit as stop:
            return Finished(stop.code, out.getvalue(), err.getvalue())


def refusal(*arguments):
    """Return the one line with which the command refuses."""
    finished = run(*arguments)
    assert finished.status == 2, finished
    assert len(finished.err.splitlines()) == 1, finished.err
    return finished.err


def read_results(out):
    return json.loads((out / "results.json").read_text())


def read_episodes(out):
    """Return the episode records without their timings."""
    records = map(json.loads, (out / "episodes.jsonl").read_text().splitlines())
    return [{key: record[key] for key in record if key != "seconds"} for record in records]
