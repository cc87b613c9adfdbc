import pytest

import relook
from relook.errors import InputError

from drawings.pdfs import Pdf


@pytest.fixture
def folder(tmp_path):
    Pdf().prose().turn().prose("Overdue accounts are charged interest of 2% a month.").save(tmp_path / "terms.pdf")
    Pdf().table([["Port", "Ships"], ["Hull", "12"], ["Cork", "7"]]).prose("The cargo for CORK was late.", y=300).save(
        tmp_path / "ports.pdf"
    )
    return tmp_path


def test_a_passage_is_found_by_its_meaning(folder):
    best = relook.search(folder, "penalty for paying late")[0]
    assert (best.file, best.page, best.text[:16]) == (str(folder / "terms.pdf"), 2, "Overdue accounts")
    assert best.box.y1 < 2 * 72 < best.box.y2 + 10


def test_an_exact_search_lists_every_place_and_no_other(folder):
    assert [found.text for found in relook.search(folder, "cork", exact=True)] == [
        "Port: Cork; Ships: 7",
        "The cargo for CORK was late.",
    ]
    assert relook.search(folder, "cor", exact=True) == []


def test_a_second_search_reads_nothing(folder, monkeypatch, tmp_path_factory):
    monkeypatch.setenv("RELOOK_CACHE", str(tmp_path_factory.mktemp("cache")))
    first, tasks = relook.search(folder, "interest"), []
    monkeypatch.setattr("relook.readers.source.run_tasks", lambda file, missing, report: tasks.extend(missing) or ())
    assert (relook.search(folder, "interest"), tasks) == (first, [])


def test_nothing_to_search_for_is_refused(folder):
    with pytest.raises(InputError, match="nothing to search for"):
        relook.search(folder, " ? ")
