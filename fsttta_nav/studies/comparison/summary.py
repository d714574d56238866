"""A study's folder, read back as one row for each method."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from fsttta_nav.benchmarks.reporting.episode_records import EpisodeRecord, read_run
from fsttta_nav.benchmarks.reporting.gains import along_the_stream, gains, paired, successes
from fsttta_nav.errors import InputError
from fsttta_nav.files import read_json
from fsttta_nav.geometry import Floats
from fsttta_nav.studies.comparison.index import INDEX_FILE, Index, Listed

_METRICS = ("sr", "spl", "osr", "tl", "rgs", "rgspl")


class _Results(BaseModel):
    episodes: int
    metrics: dict[str, float]
    updates: dict[str, float]
    caveats: list[str]
    settings: dict[str, Any]


@dataclass(frozen=True)
class Row:
    """One method's finished orders."""

    listed: Listed
    results: list[_Results]
    records: list[EpisodeRecord]

    @property
    def flags(self) -> list[str]:
        """What a reader must know before trusting the row."""
        adapt, done, flags = self.results[0].settings.get("adapt"), len(self.results), []
        idle = sum(not each.updates["fast"] + each.updates["slow"] for each in self.results)
        if adapt != "none" and idle:
            flags.append(f"no updates in {idle} of {done} orders")
        if done < len(self.listed.folders):
            flags.append(f"only {done} of {len(self.listed.folders)} orders are done")
        return flags


@dataclass(frozen=True)
class Summary:
    """A study. Its first row is the baseline."""

    index: Index
    rows: list[Row]

    @staticmethod
    def read(folder: Path) -> "Summary":
        """Read all the runs that are done."""
        if not (folder / INDEX_FILE).is_file():
            raise InputError(f"{folder} has no {INDEX_FILE}; give the folder that `compare` wrote")
        index, rows = read_json(folder / INDEX_FILE, Index), []
        for listed in index.methods:
            done = [folder / each for each in listed.folders]
            if done := [each for each in done if (each / "results.json").is_file()]:
                results = [read_json(each / "results.json", _Results) for each in done]
                rows.append(Row(listed, results, [one for each in done for one in read_run(each)]))
            elif not rows:
                raise InputError(f"the baseline {listed.name} has no run yet; run `compare` again")
        return Summary(index, rows)

    def notes(self) -> list[str]:
        """Say what was run, and how to read the tables."""
        settings, names = self.rows[0].results[0].settings, [row.listed.name for row in self.rows]
        results = [each for row in self.rows for each in row.results]
        notes = [
            "{benchmark} {split}, seed {seed}; a {policy_kind} policy that saw {view_source}, on "
            "{device}.".format_map(settings),
            f"Means and deviations are over orders. Gains over {names[0]} are paired by episode, "
            "with 95% intervals in which all episodes of one target count as one sample.",
            *dict.fromkeys(caveat for each in results for caveat in each.caveats),
            *(
                f"{each.name} has not run yet."
                for each in self.index.methods
                if each.name not in names
            ),
        ]
        if len({each.settings.get("data_sha256") for each in results}) > 1:
            notes.append("The runs did not all read the same data.")
        return notes

    def tables(self) -> dict[str, list[list[str]]]:
        """Return each table by its title, with the heading as its first row."""
        first = self.rows[0]
        metrics = [name for name in _METRICS if first.results[0].metrics.get(name) or name == "sr"]
        scores = [["Method", "Episodes x orders", *map(str.upper, metrics), "Flags"]]
        gained = [["Method", "Gain in SR", "Gain in SPL", "Worst order's SR", "Paths changed (%)"]]
        costs = [["Method", "ms an instruction", "Fast", "Slow", "Rejected", "Rollbacks", "Drift"]]
        quoted = [["Method", "SR", "SPL"]]
        for row in self.rows:
            name, results = row.listed.name, row.results
            means = (_mean([each.metrics.get(key, 0) for each in results]) for key in metrics)
            size = f"{results[0].episodes} x {len(results)}"
            scores.append([name, size, *means, "; ".join(row.flags)])
            if row is not first:
                gain = gains(first.records, row.records)
                worst, changed = min(gain["sr_gain_by_order"]), gain["changed"]
                intervals = _interval(gain["sr"]), _interval(gain["spl"])
                gained.append([name, *intervals, _signed(worst), f"{changed:.1f}"])
            *counts, drift = (
                np.mean([each.updates[key] for each in results])
                for key in ("fast", "slow", "rejected", "rollbacks", "drift")
            )
            time = 1000 * np.mean([each.seconds for each in row.records])
            costs.append([name, *(f"{each:.0f}" for each in (time, *counts)), f"{drift:.2g}"])
            if paper := row.listed.paper:
                quoted.append([name, *(str(paper.get(key, "")) for key in ("sr", "spl"))])
        tables = {"Results": scores, "Gains": gained, "Time and updates, for each order": costs}
        tables["Quoted from the paper, not measured here"] = quoted
        return {title: table for title, table in tables.items() if table[1:]}

    def curves(self) -> dict[str, dict[str, tuple[Floats, Floats]]]:
        """Return, by what is plotted and by method, its course along the stream."""
        curves: dict[str, dict[str, tuple[Floats, Floats]]] = {}
        for row in self.rows:
            baseline = [before for before, _ in paired(self.rows[0].records, row.records)]
            for label, values in {
                "Success rate (%)": successes(row.records),
                "Gain in success rate": successes(row.records) - successes(baseline),
                "Parameter drift": np.array([each.drift for each in row.records]),
            }.items():
                curves.setdefault(label, {})[row.listed.name] = along_the_stream(
                    row.records, values
                )
        return curves


def _mean(values: list[float]) -> str:
    return f"{np.mean(values):.1f}" + (f" ± {np.std(values, ddof=1):.1f}" if values[1:] else "")


def _signed(value: float) -> str:
    return f"{round(value, 1) + 0.0:+.1f}"  # the sum turns -0.0 into 0.0


def _interval(gain: dict[str, Any]) -> str:
    half = gain["plus_or_minus"]
    return _signed(gain["gain"]) + ("" if half is None else f" ± {half:.1f}")
