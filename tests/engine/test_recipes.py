import json
from random import Random

import pytest

from recipes.tables.checkpoints import Checkpoints
from recipes.tables.choices import fit_weights
from recipes.tables.corpora import read_corpus
from recipes.tables.examples import search
from recipes.tables.filings import read_filings
from recipes.tables.generated import generate
from recipes.tables.generated.scene import written
from recipes.tables.generated.solvers import SOLVERS
from recipes.tables.statements import statement_lessons
from relook.document.layout import Data
from relook.errors import InputError
from relook.tableqa.engine import WEIGHTS, Engine, load_engine
from relook.tableqa.statements.candidates import choose
from relook.tableqa.statements.entries import statement_of
from relook.tableqa.statements.reading import Reading
from relook.tableqa.table import table_of

NAMES = ["Ann", "Bob", "Cleo", "Dan", "Eve", "Finn"]


def write_corpus(path, count):
    """In this made-up language `zorp` means the highest and `blick` the lowest, which only training can teach."""
    chance, lines = Random(0), []
    for _ in range(count):
        scores = dict(zip(chance.sample(NAMES, 4), chance.sample(range(10, 99), 4), strict=True))
        questions = [
            {"question": f"who has the {word} score?", "answers": [choose(scores, key=scores.get)]}
            for word, choose in (("zorp", max), ("blick", min))
        ]
        rows = [[name, str(score)] for name, score in scores.items()]
        lines.append(json.dumps({"columns": ["Name", "Score"], "rows": rows, "questions": questions}))
    path.write_text("\n".join(lines))
    return path


def test_wikitablequestions_is_read_as_published(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "csv/204-csv").mkdir(parents=True)
    (tmp_path / "data/training.tsv").write_text(
        "id\tutterance\tcontext\ttargetValue\nnt-0\twho ran?\tcsv/204-csv/1.csv\tAnn\\pLee|Bob\n"
    )
    (tmp_path / "csv/204-csv/1.tsv").write_text('Full\\nname\tTime\nAnn\\pLee\t"9"\nBob\t\n')
    (example,) = read_corpus(tmp_path)
    assert (example.question, example.answer) == ("who ran?", "Ann|Lee || Bob")
    assert example.data == Data(("Full name", "Time"), (("Ann|Lee", '"9"'), ("Bob", "")))


def test_tabfact_is_read_as_published(tmp_path):
    (tmp_path / "tokenized_data").mkdir()
    (tmp_path / "data/all_csv").mkdir(parents=True)
    statements = {"1-2.html.csv": [["ann win 3", "ann win 4"], [1, 0], "a caption"]}
    (tmp_path / "tokenized_data/val_examples.json").write_text(json.dumps(statements))
    (tmp_path / "data/all_csv/1-2.html.csv").write_bytes(b"name#wins\r\nann#3\r\n")
    true, false = read_corpus(tmp_path)
    assert (true.question, true.answer, false.answer) == ("True or false: ann win 3", "True", "False")
    assert true.data == Data(("name", "wins"), (("ann", "3"),))


@pytest.mark.parametrize("text", [None, "not json", '{"columns": []}'])
def test_a_bad_corpus_is_named(tmp_path, text):
    if text:
        (tmp_path / "bad.jsonl").write_text(text)
    with pytest.raises(InputError, match=r"bad\.jsonl"):
        read_corpus(tmp_path / "bad.jsonl")


def test_the_search_reaches_the_answers_that_the_generator_works_out_alone(tmp_path):
    assert SOLVERS.keys() == written("wordings")["questions"].keys()
    examples = [e for e in generate(read_corpus(write_corpus(tmp_path / "c.jsonl", 150))) if e.answer]
    found = [search(example).right.any() for example in examples]
    assert {example.source for example in examples} == {"charts", "tables"}
    assert sum(found) / len(found) > 0.92


def test_retraining_learns_new_words_from_answers_alone(tmp_path):
    pytest.importorskip("torch")
    from recipes.tables.recipe import retrain

    said = list(retrain([write_corpus(tmp_path / "c.jsonl", 110)], tmp_path, networks=1, epochs=8))
    engine: Engine = load_engine(tmp_path)
    table = table_of(Data(("Name", "Score"), (("Ann", "40"), ("Bob", "71"), ("Cleo", "12"), ("Dan", "55"))))
    assert [engine.solve(f"who has the {word} score?", table).answer for word in ("zorp", "blick")] == ["Bob", "Cleo"]
    assert "held-out questions: 100.0%" in said[-1]


def test_work_that_was_kept_is_not_done_again(tmp_path):
    done = []
    for inputs in ("a", "a", "b"):
        assert Checkpoints.at(tmp_path).kept(inputs, lambda: done.append(1) or len(done)) == len(done)
    assert len(done) == 2


def test_the_ranker_for_statements_learns_from_answers_alone(tmp_path):
    chance, lines = Random(0), []
    for _ in range(12):
        (new, old), others = chance.sample(range(100, 999), 2), chance.sample(range(100, 999), 2)
        grid = [["", "2019", "2018"], ["Rent", str(new), str(old)], ["Wages", *map(str, others)]]
        asked = {
            "question": "What is the change in rent from 2018 to 2019?",
            "answer": new - old,
            "answer_from": "table",
        }
        lookup = {"question": "What were wages in 2018?", "answer": [grid[2][2]], "answer_from": "table"}
        lines.append(json.dumps({"grid": grid, "paragraphs": [], "questions": [asked, lookup]}))
    (tmp_path / "filings.jsonl").write_text("\n".join(lines))
    *taught, change, lookup = read_filings(tmp_path / "filings.jsonl")
    weights = fit_weights([lesson for _, lesson in statement_lessons(taught)], ridge=0.1)
    for filing in (change, lookup):
        candidate, chance = choose(Reading(filing.question, statement_of(filing.data)), weights)
        assert candidate.answer == filing.answer and chance > 0.8


def test_the_weights_are_small_and_credited():
    assert sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 20_000_000
    assert "CC BY-SA 4.0" in (WEIGHTS.parents[1] / "WEIGHTS.md").read_text(encoding="utf-8")


def test_every_kind_of_document_gives_lessons_whose_sources_are_found():
    pytest.importorskip("torch")
    from recipes.engine import everyday, ranker
    from relook.engine.passages import passages_of
    from relook.text.conventions import Convention

    chance, groups = Random(0), []
    for kind in everyday.kinds(held_out=False) + everyday.kinds(held_out=True):
        lessons = everyday.draw(kind, chance)
        passages = passages_of(lessons[0].elements, Convention())
        groups += [ranker.group_of(lesson, passages, [], chance) for lesson in lessons[:10]]
    assert len(groups) > 500 and groups.count(None) < 0.01 * len(groups)
