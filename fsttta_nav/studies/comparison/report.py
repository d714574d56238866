"""A study as one self-contained HTML page, and as Markdown tables."""

import base64
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import jinja2

from fsttta_nav.benchmarks.reporting.episode_records import EpisodeRecord
from fsttta_nav.benchmarks.reporting.plots import stream_plot
from fsttta_nav.benchmarks.reporting.results import prepare_folder
from fsttta_nav.errors import printable
from fsttta_nav.files import write_atomically
from fsttta_nav.studies.comparison.summary import Summary

_SHOWN_EPISODES = 30  # of each building


def write_report(folder: Path, out: Path) -> Path:
    """Write report.html and report.md into `out`, and return the page's path."""
    summary = Summary.read(folder)
    title, notes, tables = summary.index.title, summary.notes(), summary.tables()
    plots = {
        label: base64.b64encode(stream_plot(curves, label)).decode()
        for label, curves in summary.curves().items()
    }
    template = Path(__file__).with_name("report.html").read_text("utf-8")
    page = (
        jinja2.Environment(autoescape=True)
        .from_string(template)
        .render(
            title=title,
            notes=notes,
            tables=tables,
            plots=plots,
            trajectories=_trajectories(summary),
        )
    )
    lines = [f"# {_escaped(title)}", "", *(f"- {_escaped(note)}" for note in notes)]
    for caption, (heading, *rows) in tables.items():
        lines += ["", f"## {caption}", ""]
        for row in (heading, ["---"] * len(heading), *rows):
            lines.append(f"| {' | '.join(map(_escaped, row))} |")
    out = prepare_folder(out)
    write_atomically(out / "report.md", "\n".join([*lines, ""]).encode())
    write_atomically(out / "report.html", page.encode(errors="replace"))
    return out / "report.html"


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&#$~])", r"\\\1", printable(text))


def _trajectories(summary: Summary) -> list[dict[str, Any]]:
    """Return each building's plan and some episodes, first those on which methods differ."""
    episodes: dict[str, dict[str, dict[int, EpisodeRecord]]] = defaultdict(dict)
    for number, row in enumerate(summary.rows):
        for each in row.records:
            episodes[each.building].setdefault(each.instr_id, {}).setdefault(number, each)

    def interest(runs: dict[int, EpisodeRecord]) -> tuple[int, int, int]:
        outcomes = {each.metrics["sr"] for each in runs.values()}
        return len(outcomes), len(runs), len({str(each.trajectory) for each in runs.values()})

    shown = []
    for name, played in sorted(episodes.items()):
        plan = summary.index.buildings.get(name)
        points = {
            key: [round(x, 2), round(y, 2)]
            for key, (x, y, _) in (plan.places if plan else {}).items()
        }
        chosen = [
            {
                "id": runs[0].instr_id,
                "text": runs[0].instruction,
                "goals": [points[key] for key in plan.goals[runs[0].instr_id]] if plan else [],
                "runs": [
                    {
                        "method": summary.rows[number].listed.name,
                        "success": bool(each.metrics["sr"]),
                        "length": round(each.metrics["tl"], 1),
                        "path": [points[step] if plan else step[:2] for step in each.trajectory],
                    }
                    for number, each in runs.items()
                ],
            }
            for runs in sorted(played.values(), key=interest, reverse=True)[:_SHOWN_EPISODES]
        ]
        edges = [[points[one], points[other]] for one, other in plan.edges] if plan else []
        shown.append({"name": name, "edges": edges, "episodes": chosen})
    return shown
