import os
from pathlib import Path

import pytest

import relook
from relook.readers import cache
from relook.readers.store import stored

from drawings.tables import draw_table


@pytest.fixture
def reads(monkeypatch):
    """The pages that the reader was given. Clearing `cache._recent` is a new process."""
    pages, read_page = [], cache.read_page
    monkeypatch.setattr(cache, "_recent", {})
    monkeypatch.setattr(cache, "read_page", lambda page: pages.append(page) or read_page(page))
    return pages


def entries(shelf="layouts"):
    return list(Path(os.environ["RELOOK_CACHE"], shelf).iterdir())


def test_a_second_question_does_not_read_the_picture_again(reads):
    first = relook.read_layout(draw_table().image)
    assert relook.ask(draw_table().image, "Who has 7 wins?").text == "Marco Rossi"
    cache._recent.clear()
    assert relook.read_layout(draw_table().image) == first
    assert len(reads) == 1


def test_a_changed_file_is_read_again(reads, tmp_path):
    for wins in "37":
        draw_table(["Rider", "Wins"], [["Anna", wins], ["Marco", "5"]]).image.save(tmp_path / "table.png")
        assert relook.read_layout(tmp_path / "table.png").data.rows[0] == ("Anna", wins)


@pytest.mark.parametrize("damage", [lambda _: b"", lambda old: old[:-9], lambda old: old.replace(b"980", b"981")])
def test_a_damaged_entry_is_replaced(reads, damage):
    first = relook.read_layout(draw_table().image)
    (entry,) = entries()
    whole = entry.read_bytes()
    entry.write_bytes(damage(whole))
    cache._recent.clear()
    assert relook.read_layout(draw_table().image) == first
    assert entry.read_bytes() == whole


def test_a_cache_that_cannot_be_written_costs_nothing(reads, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("RELOOK_CACHE", str(tmp_path / "file"))
    assert relook.read_layout(draw_table().image).kind == "table"


def test_off_writes_nothing(reads, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("RELOOK_CACHE", "off")
    relook.read_layout(draw_table().image)
    assert not list(tmp_path.iterdir())


def test_a_shelf_stays_within_its_limit():
    for number in range(30):
        assert stored("numbers", b"%d" % number, lambda: b"kept", limit=8) == b"kept"
    assert 6 <= len(entries("numbers")) <= 8
