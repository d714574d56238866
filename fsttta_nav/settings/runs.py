"""The settings of a run in a simulator."""

from fsttta_nav.settings.agent import AgentSettings
from fsttta_nav.settings.evaluation import EvaluationSettings
from fsttta_nav.settings.parsing import parse_settings, split_settings

_REUSED_PANORAMAS = 10_000  # about 6 kB each, or 110 kB for DUET


def sort_settings(values: dict[str, object]) -> tuple[AgentSettings, EvaluationSettings]:
    """Sort dotted settings into the agent's, made to suit the benchmark, and the evaluation's."""
    evaluation, rest = split_settings(EvaluationSettings, values)
    simulated = evaluation.suited_agent() | {"reuse_panoramas": _REUSED_PANORAMAS}
    return parse_settings(AgentSettings, simulated | rest), evaluation
