"""docs/settings.md, from the declarations: `python test/support/settings_page.py` rewrites it."""

from pathlib import Path

from fsttta_nav.settings import EvaluationSettings, NodeSettings, constraints, declarations
from fsttta_nav.settings.evaluation import LoadSettings, ReplaySettings
from fsttta_nav.settings.studies import NormalizationStudySettings, SpeedSettings
from fsttta_nav.training.config import TrainingConfig

PAGE = Path(__file__).parents[2] / "docs" / "settings.md"
INTRODUCTION = """# Settings

Each is a ROS parameter, with dots for nesting, and a `--set KEY=VALUE` on the command line. An
unknown key is an error. The defaults under `fstta` are those of `adapt: fstta` with the `duet`
preset; [adaptation.md](adaptation.md) says what the other choices change. `eval` and
`sim.launch.py` choose `use_camera`, `waypoints.source` and `preset` to suit the benchmark.
"""
SECTIONS = {
    "The navigator": NodeSettings,
    "The bridge, `eval`, `score` and `demo`": EvaluationSettings,
    "`replay`, which also takes the navigator's": ReplaySettings,
    "`bench load`, which also takes the navigator's": LoadSettings,
    "`bench speed`, which also takes the agent's": SpeedSettings,
    "`bench find`": NormalizationStudySettings,
    "`train`": TrainingConfig,
}


def page():
    lines = [INTRODUCTION]
    for title, model in SECTIONS.items():
        lines += [f"## {title}", "", "| Key | Default | Range | Meaning |", "|---|---|---|---|"]
        for name, field in sorted(declarations(model), key=lambda each: "." in each[0]):
            unset = field.is_required() or field.default in ("", None, ())
            values = field.default if isinstance(field.default, tuple) else [field.default]
            default = "" if unset else f"`{', '.join(map(str, values)).lower()}`"
            lines.append(f"| `{name}` | {default} | {constraints(field)} | {field.description} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page())
