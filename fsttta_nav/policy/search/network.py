"""The learned part of a search: corrections to the untrained rule's logits."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from fsttta_nav.policy.search.survey import SearchRules, Survey

ADAPTED_LAYERS = ("move_head.2", "stop_head.2")
_WIDTH, _MOVE_INPUTS, _STOP_INPUTS = 32, 8, 7


@dataclass(frozen=True, eq=False)
class SearchInputs:
    """One survey as tensors; or several, padded to the longest frontier, with one more axis."""

    moves: Tensor  # (frontier, _MOVE_INPUTS)
    concepts: Tensor  # (frontier, concepts)
    target_concepts: Tensor  # (concepts,)
    stop: Tensor  # (_STOP_INPUTS,)
    rule_moves: Tensor  # (frontier,), the untrained rule's logits
    rule_lead: Tensor  # ()

    @staticmethod
    def of(survey: Survey, rules: SearchRules, device: torch.device) -> "SearchInputs":
        """Scale a survey's numbers to about 1. Scores count from the building's typical one."""
        typical, lead = survey.typical, rules.stop_lead(survey)
        moves = [
            (survey.facing - typical) / 2,
            (survey.origins - typical) / 2,
            np.log1p(survey.distances),
            survey.strides / 3,
            survey.clearances / 3,
            survey.beside_best,
            np.full_like(survey.facing, (survey.best_score - typical) / 3),
            np.full_like(survey.facing, np.log(survey.looked_at) / 2),
        ]
        stop = [
            lead / 3,
            survey.checked_score / 3,
            (survey.best_score - typical) / 3,
            survey.promise / 2,
            (survey.facing.max(initial=typical) - survey.best_score) / 2,
            np.log(survey.looked_at) / 2,
            np.log1p(len(survey.frontier)) / 2,
        ]

        def tensor(values: object) -> Tensor:
            return torch.as_tensor(values, dtype=torch.float32, device=device)

        return SearchInputs(
            tensor(np.clip(np.stack(moves, 1), -4, 4)),
            tensor(survey.concepts),
            tensor(survey.target_concepts),
            tensor(np.clip(stop, -4, 4)),
            tensor(rules.move_logits(survey)),
            tensor(lead),
        )


def _head() -> nn.Sequential:
    output = nn.Linear(_WIDTH, 1)
    nn.init.zeros_(output.weight)  # so that training starts from the untrained rule
    nn.init.zeros_(output.bias)
    return nn.Sequential(nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), nn.LayerNorm(_WIDTH), output)


class SearchNetwork(nn.Module):
    """Learns which views lead on to which targets, and when a search has found enough."""

    def __init__(self, concepts: int) -> None:
        super().__init__()
        self.scene, self.target = (nn.Linear(concepts, _WIDTH, bias=False) for _ in range(2))
        self.layout, self.progress = (
            nn.Linear(_MOVE_INPUTS, _WIDTH),
            nn.Linear(_STOP_INPUTS, _WIDTH),
        )
        self.move_head, self.stop_head = _head(), _head()

    def forward(self, inputs: SearchInputs) -> tuple[Tensor, Tensor]:
        """Return the logits of the moves, and by how much stopping beats the best of them."""
        relevance = 1 + self.target(inputs.target_concepts)[..., None, :]
        places = self.layout(inputs.moves) + self.scene(inputs.concepts) * relevance
        return (
            inputs.rule_moves + self.move_head(places)[..., 0],
            inputs.rule_lead + self.stop_head(self.progress(inputs.stop))[..., 0],
        )
