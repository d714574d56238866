from fsttta_nav.policy.concept.vocabulary import Vocabulary, split_words

vocabulary = Vocabulary({"table": [], "coffee table": [], "couch": ["sofa"], "cafe": []})


def test_the_longest_phrase_wins_and_marks_its_last_word():
    assert vocabulary.label(split_words("a coffee table, a table")) == [-1, -1, 1, -1, 0]


def test_synonyms_plurals_case_and_accents():
    captions = ["Two SOFAS.", "couches in a Café", "A vegetable."]
    assert vocabulary.presence(captions).tolist() == [[0, 0, 1, 0], [0, 0, 1, 1], [0, 0, 0, 0]]
