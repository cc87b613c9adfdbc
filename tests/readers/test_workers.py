"""A page costs a bounded time and a bounded number of pixels, and holds up no other."""

import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
from PIL import Image

import relook
from relook.readers import threads, workers
from relook.readers.pdf.sheet import MAX_PIXELS
from relook.readers.source import open_document

from drawings.pdfs import Pdf, cells

PORTS = [["Port", "Ships"], ["Hull", "12"], ["Cork", "7"], ["Oslo", "31"]]


@pytest.fixture(scope="module")
def tangle():
    """Its second page is forms within forms, which come to billions of lines."""
    return Pdf().table(PORTS).turn().tangle().bytes()


def test_a_huge_page_is_drawn_smaller():
    pdf = Pdf().table(PORTS).turn()
    pdf.canvas.setPageSize((14_400, 14_400))
    document = relook.read(pdf.turn().turn().bytes())
    assert [page.width * page.height < 1.01 * MAX_PIXELS for page in document.pages] == [True] * 3
    assert document.picture(2).size == (document.pages[1].width, document.pages[1].height)
    assert relook.ask(document, "How many ships has Cork?").text == "7"


def test_a_blank_picture_of_any_size_has_nothing_on_it():
    blank = relook.read(Image.new("L", (8900, 8900), 255))
    assert blank.elements == [] and "Nothing could be read" in relook.ask(blank, "How many ships are there?").reason


def test_a_page_past_its_time_is_a_warning_and_the_rest_is_kept(tangle, monkeypatch):
    relook.read(Pdf().table(PORTS).turn().table(PORTS).bytes()).to_dict()  # so that start-up is not what is timed
    monkeypatch.setattr(workers, "SECONDS_A_TASK", 4)
    document = relook.read(tangle)
    assert cells(document.tables[0]) == PORTS
    (warning,) = document.warnings
    assert warning.startswith("Page 2 of ")


def test_a_slow_page_holds_up_no_other_file_and_can_be_cancelled(tangle):
    started, cancelled, outcome = threading.Event(), threading.Event(), []

    def watch(progress):
        if progress.total:
            started.set()
        if cancelled.is_set():
            raise TimeoutError

    def read():
        with pytest.raises(TimeoutError):
            relook.read(tangle, pages="2", on_progress=watch).to_dict()
        outcome.append("cancelled")

    (thread := threading.Thread(target=read, daemon=True)).start()
    assert started.wait(60)
    assert relook.ask(Pdf().table(PORTS).bytes(), "How many ships has Oslo?").text == "31"
    cancelled.set()
    thread.join(60)
    assert outcome == ["cancelled"]


def test_two_files_are_read_at_once():
    both = threading.Barrier(2, timeout=20)
    documents = [open_document(Pdf().text(name).bytes()) for name in ("Hull", "Oslo")]

    def read(document):
        load = document.load
        document.load = lambda numbers: (vars(document).pop("load"), both.wait(), load(numbers))
        return document.elements[0].text

    with ThreadPoolExecutor(2) as callers:
        assert list(callers.map(read, documents)) == ["Hull", "Oslo"]


@pytest.fixture
def pool(monkeypatch):
    monkeypatch.setattr(workers, "_pool", fresh := workers._Pool())
    yield fresh
    for worker in fresh.all:
        worker.close()


def test_a_worker_that_has_grown_large_is_let_go(pool, monkeypatch):
    assert relook.read(Pdf().text("Kept").bytes()).elements and pool.idle
    monkeypatch.setattr(workers, "MEGABYTES_A_WORKER", 10)
    assert relook.read(Pdf().text("Let go").bytes()).elements and not pool.idle


def test_many_callers_share_a_few_workers(pool, monkeypatch):
    monkeypatch.setattr(workers, "SECONDS_WAITED_FOR_A_WORKER", 60)
    files = [Pdf().text(f"Crate {number}").bytes() for number in range(24)]
    with ThreadPoolExecutor(len(files)) as callers:
        texts = list(callers.map(lambda file: relook.read(file).elements[0].text, files))
    assert texts == [f"Crate {number}" for number in range(24)]
    assert len(pool.all) <= workers.cores() + 1


def test_a_page_outlives_its_workers_death_and_a_wait_for_the_processor(pool, monkeypatch):
    def disturbed(word, disturb):
        document = relook.read(Pdf().text(word).bytes(), on_progress=lambda _: todo and todo.pop()())
        (worker,) = pool.idle
        worker.process.suspend()
        todo.append(lambda: disturb(worker.process))
        return document.elements[0].text

    todo = []
    assert disturbed("Killed", lambda process: process.kill()) == "Killed"
    monkeypatch.setattr(workers, "SECONDS_A_TASK", 1)
    assert disturbed("Starved", lambda process: threading.Timer(1.5, process.resume).start()) == "Starved"


def test_a_path_in_sys_path_and_a_print_at_start_up_do_no_harm(pool, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("print('Welcome', end='', flush=True)")
    monkeypatch.setattr(sys, "path", [tmp_path, *sys.path])
    assert relook.read(Pdf().text("Heard").bytes()).elements[0].text == "Heard"


def test_a_document_can_be_pickled_before_and_after_it_is_read():
    document = relook.read(Pdf().table(PORTS).bytes(), on_progress=lambda _: None)
    for _ in range(2):
        assert cells(pickle.loads(pickle.dumps(document)).tables[0]) == cells(document.tables[0]) == PORTS


@pytest.mark.parametrize(("limit", "expected"), [("50000 100000", 1), ("250000 100000", 3), ("max 100000", 8)])
def test_a_containers_quota_bounds_the_workers(limit, expected, tmp_path, monkeypatch):
    (tmp_path / "cpu.max").write_text(limit)
    monkeypatch.setattr(threads, "CGROUP", tmp_path)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    assert threads.cores() == expected


def test_a_busy_worker_ends_with_a_parent_that_is_killed(tangle, tmp_path):
    (tmp_path / "slow.pdf").write_bytes(tangle)
    script = "import relook; relook.read('slow.pdf', on_progress=lambda p: p.total and print(flush=True)).page(2)"
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, stdout=subprocess.PIPE) as parent:
        parent.stdout.read(2)
        (worker, *_) = psutil.Process(parent.pid).children()
        parent.kill()
    deadline = time.monotonic() + 30
    with suppress(psutil.NoSuchProcess):
        while worker.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.1)
