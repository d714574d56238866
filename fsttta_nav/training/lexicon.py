"""Everyday words and their meanings, from a frozen sentence encoder. A robot never loads it."""

import torch
from torch import Tensor
from torch.nn import functional

_MORE_WORDS = 10_000
_LENGTH = 3.0  # of a centred vector; it sets how fast the meanings are taken up


@torch.no_grad()
def read_lexicon(words: list[str], encoder: str) -> tuple[list[str], Tensor | None]:
    """Return `words` and then the encoder's commonest others, with a vector for each."""
    if not encoder:
        return words, None
    from transformers import AutoModel  # slow to import

    from fsttta_nav.pretrained import load_pretrained, load_tokenizer

    tokenizer, model = load_tokenizer(encoder), load_pretrained(AutoModel, encoder)
    known, numbers = set(words), tokenizer.get_vocab()  # numbered from the commonest
    others = [
        word
        for word in sorted(numbers, key=numbers.get)
        if word.isascii() and word.isalpha() and len(word) > 2 and word not in known
    ]
    lexicon, vectors = words + others[:_MORE_WORDS], []
    for start in range(0, len(lexicon), 512):
        tokens = tokenizer(lexicon[start : start + 512], padding=True, return_tensors="pt")
        vectors.append(
            (model(**tokens).last_hidden_state * tokens.attention_mask[..., None]).sum(1)
        )
    unit = functional.normalize(torch.cat(vectors))
    return lexicon, _LENGTH * functional.normalize(unit - unit.mean(0))
