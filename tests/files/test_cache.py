import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import relook
from relook.files import cache
from relook.readers import source

from drawings.pdfs import Pdf
from drawings.tables import draw_table

PORTS = [["Port", "Ships"], ["Quenby", "12"], ["Cork", "7"], ["Oslo", "31"]]


@pytest.fixture
def reads(monkeypatch):
    """The pages that the workers were given."""
    pages, run_tasks = [], source.run_tasks

    def counted(file, tasks, on_wait):
        pages.extend(task for task in tasks if task[0] == "page")
        return run_tasks(file, tasks, on_wait)

    monkeypatch.setattr(source, "run_tasks", counted)
    return pages


def file():
    return Path(os.environ["RELOOK_CACHE"], cache.FILE)


def test_a_second_question_does_not_read_the_picture_again(reads):
    first = relook.read_layout(draw_table().image)
    assert relook.ask(draw_table().image, "Who has 7 wins?").text == "Marco Rossi"
    assert relook.read_layout(draw_table().image) == first
    assert len(reads) == 1 and file().stat().st_mode & 0o077 == 0


def test_a_changed_file_is_read_again(tmp_path):
    for wins in "37":
        draw_table(["Rider", "Wins"], [["Anna", wins], ["Marco", "5"]]).image.save(tmp_path / "table.png")
        assert relook.read_layout(tmp_path / "table.png").data.rows[0] == ("Anna", wins)


def change_every_value(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("update entries set value = x'00'")


@pytest.mark.parametrize("damage", [change_every_value, lambda path: path.write_bytes(b"rubbish" * 999)])
def test_a_damaged_cache_is_made_again(reads, damage):
    first = relook.read_layout(data := Pdf().table(PORTS).bytes())
    damage(file())
    assert relook.read_layout(data) == relook.read_layout(data) == first
    assert len(reads) == 2


def test_a_cache_that_cannot_be_written_costs_nothing(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("RELOOK_CACHE", str(tmp_path / "file"))
    assert relook.read_layout(draw_table().image).kind == "table"


def test_off_writes_nothing(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("RELOOK_CACHE", "off")
    relook.read_layout(draw_table().image)
    assert not list(tmp_path.iterdir())


def test_it_stays_within_its_size_and_drops_the_oldest(monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 500_000)
    for number in range(60):
        cache.put("a file", {str(number): os.urandom(20_000)})
    assert list(cache.get("a file", ["0", "59"])) == ["59"] and file().stat().st_size < 600_000


def test_what_is_forgotten_is_gone_from_the_disk():
    cache.put("one", {"page": (secret := os.urandom(300))})
    cache.put("other", {"page": b"kept"})
    assert secret in file().read_bytes()
    cache.forget("one")
    assert secret not in file().read_bytes() and cache.get("other", ["page"]) == {"page": b"kept"}


def test_another_version_of_a_library_reads_the_file_again(reads, monkeypatch):
    relook.read_layout(data := Pdf().table(PORTS).bytes())
    monkeypatch.setattr(source.metadata, "version", lambda _: "0")
    monkeypatch.setattr(source, "_reader_version", source._reader_version.__wrapped__)
    relook.read_layout(data)
    assert len(reads) == 2
