import pytest

from fsttta_nav.policy.concept.text import Tokenizer
from fsttta_nav.policy.concept.vocabulary import Vocabulary

CONCEPTS = {"kitchen": [], "bed": [], "rug": [], "living room": ["den"], "chair": [], "sink": []}
tokenizer = Tokenizer(["room", "lamp", "gate"], Vocabulary(CONCEPTS))


@pytest.mark.parametrize("text", ["mens room", "meds", "mugs", "chain", "pink", "kates room"])
def test_a_real_word_stays_as_it_is(text):
    assert tokenizer.meanings(text) == text.split()


def test_slips_and_plurals_are_still_understood():
    assert tokenizer.meanings("kitchn chiar lamps") == ["kitchen", "chair", "lamp"]
