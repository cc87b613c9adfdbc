from relook.text.search import Index, terms


def test_terms_are_stems_without_stop_words():
    assert terms("What were the Revenues of companies in FY2019?") == terms("revenue company fy 2019")
    assert len({*terms("higher highest narrow narrower")}) >= 3


def test_the_document_with_the_rare_word_ranks_first():
    index = Index([terms(text) for text in ("net sales rose", "net debt fell", "", "net income")])
    scores = index.scores(terms("net debts"))
    assert (scores.argmax(), scores[2]) == (1, 0)


def test_nothing_to_search_or_to_find_scores_zero():
    assert Index([]).scores(["a"]).tolist() == []
    assert Index([[], []]).scores(["a"]).tolist() == [0, 0]
    assert Index([["a"]]).scores(["b"]).tolist() == Index([["a"]]).scores([]).tolist() == [0]
