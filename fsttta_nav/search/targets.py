"""From an instruction to what its search matches the views against."""

import logging
import re
from functools import lru_cache

import torch
from torch import Tensor
from torch.nn import functional

from fsttta_nav.errors import InputError
from fsttta_nav.language.encoder import WIDTH, Encoder
from fsttta_nav.language.network import SHIPPED_WEIGHTS, Network
from fsttta_nav.language.sentences import sentence_vector
from fsttta_nav.language.understanding import Target, Understanding
from fsttta_nav.perception.matching import Query, centred
from fsttta_nav.perception.siglip import PROMPT_TOKENS, TextEncoder
from fsttta_nav.policy.interface import truncation
from fsttta_nav.policy.search.bundles import NEEDS_FILE, MatchBundle
from fsttta_nav.policy.weights import check_tensors, read_tensors
from fsttta_nav.records import Instruction

_KEPT_TEXTS = 512
# A wish counts as an everyday need in proportion as their likeness rises between these two.
_UNLIKE, _ALIKE = 0.4, 0.8
_WISH_OFFSET = 0.7  # logits by which a right find scores lower for a wish than for a name
_NEED_SHARE = 0.7  # the most that the things which meet the need count for, beside the wish itself
_NEED_SHARPNESS, _KIND_SHARPNESS = 20.0, 50.0
# Without the language model, only these words tell a route from a target.
_ROUTE_WORDS = re.compile(r"\b(turn|straight|past|through|exit the|then)\b", re.IGNORECASE)
_COLOURS = re.compile(
    r"\b(red|orange|yellow|green|blue|purple|pink|brown|black|white|gr[ae]y|beige|cream|silver|"
    r"gold(en)?|scarlet|crimson|burgundy|maroon|navy|teal|turquoise|violet) (?=\w)",
    re.IGNORECASE,
)

_log = logging.getLogger(__name__)


class TargetReader:
    """Pulls the target out of a sentence, and encodes it.

    `everyday`, (things, width), has the match bundle's text embeddings. `language_model` is a
    folder, or empty for Hugging Face's copy.
    """

    def __init__(
        self, encode: TextEncoder, match: MatchBundle, everyday: Tensor, language_model: str
    ) -> None:
        self._rooms, self._offset = match.config.rooms, match.config.rules.score_offset
        self._encode = lru_cache(_KEPT_TEXTS)(lambda text: encode([text])[0])
        self._count_tokens = encode.count_tokens
        self._everyday = everyday.cpu()
        # One row for each everyday thing's name and for each of its needs.
        counts = torch.tensor([1 + len(needs) for needs in match.config.everyday.values()])
        self._things = torch.arange(len(counts)).repeat_interleave(counts)
        tensors = read_tensors(path := match.folder / NEEDS_FILE)
        check_tensors(tensors, {"needs": (len(self._things), WIDTH)}, path)
        self._needs = tensors["needs"].float()
        self.understanding = Understanding()
        try:
            self._sentences = Encoder(language_model)
            self.understanding = Understanding(Network(self._sentences, SHIPPED_WEIGHTS))
        except InputError as error:
            _log.warning("%s. Without it, a search matches the whole sentence", error)

    def target(self, instruction: Instruction) -> Target:
        """Say what an instruction seeks, or that it describes a route."""
        text, task = instruction.text, instruction.task
        if task == "follow":
            return Target(text, is_route=True)
        if not self.understanding.has_model:
            return Target(text, is_route=task == "auto" and bool(_ROUTE_WORDS.search(text)))
        found = self.understanding.target_of(text)
        return found if task == "auto" else Target(text, is_wish=found.is_wish)

    def notices(self, target: Target) -> tuple[str, ...]:
        """Say so if the encoder reads only a target's beginning."""
        return truncation(self._count_tokens(target.text), PROMPT_TOKENS)

    def query(self, target: Target) -> Query:
        """Encode a target. A wish also looks for the everyday things that would meet it."""
        if target.is_wish and self.understanding.has_model:
            likeness = self._needs @ sentence_vector(self._sentences, target.text)
            things = torch.full((len(self._everyday),), -1.0)
            things = things.scatter_reduce(0, self._things, likeness, "amax")
            meeting = _unit((_NEED_SHARPNESS * things).softmax(0) @ self._everyday)
            share = _NEED_SHARE * ((things.max() - _UNLIKE) / (_ALIKE - _UNLIKE)).clamp(0, 1)
            embedding = _unit(self._encode(target.text).lerp(meeting, share))
        else:
            embedding = self._encode(target.text)  # a prompt round it would blur the match
        likeness = (_KIND_SHARPNESS * self._everyday @ embedding).softmax(0)
        is_room = bool(likeness[: self._rooms].sum() > 0.5)
        offset = self._offset + _WISH_OFFSET * target.is_wish
        colour, plain = None, _COLOURS.sub("", target.text)
        if plain != target.text:
            colour = (self._encode(target.text) - self._encode(plain)).numpy()
        return Query(target.text, centred(embedding, self._everyday), is_room, offset, colour)


def _unit(vector: Tensor) -> Tensor:
    return functional.normalize(vector, dim=0)
