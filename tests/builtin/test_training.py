import json
from random import Random

import pytest

from relook.builtin.training.corpora import read_corpus
from relook.builtin.training.examples import search
from relook.builtin.training.generated import generate
from relook.builtin.training.generated.scene import written
from relook.builtin.training.generated.solvers import SOLVERS
from relook.document.layout import Data
from relook.errors import InputError
from relook.tableqa.engine import WEIGHTS, Engine, load_engine
from relook.tableqa.table import table_of
from relook.tableqa.vectors import FILE_NAME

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
    found = [search(example, load_engine().ranker.vectors).right.any() for example in examples]
    assert {example.source for example in examples} == {"charts", "tables"}
    assert sum(found) / len(found) > 0.92


def test_retraining_learns_new_words_from_answers_alone(tmp_path):
    pytest.importorskip("torch")
    from relook.builtin.training.recipe import retrain

    (tmp_path / FILE_NAME).symlink_to(WEIGHTS / FILE_NAME)
    said = list(retrain([write_corpus(tmp_path / "c.jsonl", 110)], tmp_path, networks=1, epochs=8))
    engine: Engine = load_engine(tmp_path)
    table = table_of(Data(("Name", "Score"), (("Ann", "40"), ("Bob", "71"), ("Cleo", "12"), ("Dan", "55"))))
    assert [engine.solve(f"who has the {word} score?", table).answer for word in ("zorp", "blick")] == ["Bob", "Cleo"]
    assert "held-out questions: 100.0%" in said[-1]


def test_the_weights_are_small_and_credited():
    assert sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 20_000_000
    assert "CC BY-SA 4.0" in (WEIGHTS / "README.md").read_text(encoding="utf-8")
