"""The learned part of a search: where to look next, as corrections to the untrained rule."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from fsttta_nav.policy.search.survey import SearchRules, Survey

ADAPTED_LAYERS = ("scene_norm", "move_head.2")
_WIDTH, _MOVE_INPUTS = 32, 8


@dataclass(frozen=True, eq=False)
class SearchInputs:
    """One survey as tensors; or several, padded to the longest frontier, with one more axis."""

    moves: Tensor  # (frontier, _MOVE_INPUTS)
    concepts: Tensor  # (frontier, concepts)
    target_concepts: Tensor  # (concepts,)
    rule_moves: Tensor  # (frontier,), the untrained rule's logits

    @staticmethod
    def of(survey: Survey, rules: SearchRules, device: torch.device) -> "SearchInputs":
        """Scale a survey's numbers to about 1. Scores count from the building's typical one."""
        typical = survey.typical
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

        def tensor(values: object) -> Tensor:
            return torch.as_tensor(values, dtype=torch.float32, device=device)

        return SearchInputs(
            tensor(np.clip(np.stack(moves, 1), -4, 4)),
            tensor(survey.concepts),
            tensor(survey.target_concepts),
            tensor(rules.move_logits(survey)),
        )


class SearchNetwork(nn.Module):
    """Learns which views, and which kinds of opening, lead on to which targets."""

    def __init__(self, concepts: int) -> None:
        super().__init__()
        self.scene, self.target = (nn.Linear(concepts, _WIDTH, bias=False) for _ in range(2))
        self.scene_norm, self.layout = nn.LayerNorm(_WIDTH), nn.Linear(_MOVE_INPUTS, _WIDTH)
        output = nn.Linear(_WIDTH, 1, bias=False)
        nn.init.zeros_(output.weight)  # so that training starts from the untrained rule
        nn.init.constant_(self.scene_norm.weight, 0.2)  # the match is to lead, and concepts to help
        self.move_head = nn.Sequential(
            nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), nn.LayerNorm(_WIDTH), output
        )

    def forward(self, inputs: SearchInputs) -> Tensor:
        """Return the logit of going to each place of the frontier."""
        relevance = 1 + self.target(inputs.target_concepts)[..., None, :]
        places = self.layout(inputs.moves) + self.scene_norm(
            self.scene(inputs.concepts) * relevance
        )
        return inputs.rule_moves + self.move_head(places)[..., 0]
