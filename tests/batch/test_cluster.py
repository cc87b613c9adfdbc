import os
import shutil
import signal
import socket
import subprocess
import sys
from collections import Counter

import pytest
from batch.echoes import call_of, in_two_turns, lines

from relook import InputError
from relook.answering.options import Options
from relook.batch.limits import Limits
from relook.batch.questions import read_questions
from relook.batch.run import run_batch

from models.stand_ins import HANG_UP, PATIENCE_SECONDS

pytest.importorskip("ray")
psutil = pytest.importorskip("psutil")


def test_ray_gives_the_same_answers_though_a_worker_is_killed_midway(numbered, server, examples, tmp_path):
    """The built-in engine answers about a table, and hands the questions about blank pictures to a remote model."""
    questions, answered, killed = numbered(8, pictures=4), [], []
    shutil.copy(examples / "teams.png", tmp_path)
    with questions.open("a") as file:
        file.write('{"id": "table", "image": "teams.png", "question": "Who has the most wins?"}\n{broken\n')

    def serve(request):
        if call_of(request) == (2, True) and not killed:
            port = request.port
            for process in psutil.Process(driver.pid).children(recursive=True):
                if process.name().startswith("ray::") and port in [c.laddr.port for c in process.net_connections()]:
                    killed.append(process.pid)
                    os.kill(process.pid, signal.SIGKILL)
            return HANG_UP
        answered.append(call_of(request))
        return in_two_turns(request)

    server.replies = [serve]
    flags = ["--out", "ray.jsonl", "--strategy", "focus", "--fallback", "openai:gpt-4o", "--workers", "2"]
    with subprocess.Popen(
        [sys.executable, "-m", "relook", "batch", "--ray", questions, *flags], cwd=tmp_path
    ) as driver:
        try:
            assert driver.wait(5 * PATIENCE_SECONDS) == 0
        finally:
            driver.terminate()
    assert len(killed) == 1
    assert Counter(answered)[2, False] == 1

    run_batch(read_questions(questions), tmp_path / "alone.jsonl", Options(strategy="focus", fallback="openai:gpt-4o"))
    on_ray, alone = ([line | {"seconds": 0} for line in lines(tmp_path / f"{run}.jsonl")] for run in ("ray", "alone"))
    assert on_ray == alone
    assert [result["answer"] for result in on_ray] == [*map(str, range(8)), "Ardenne Vélo", None]


def test_an_address_with_no_cluster_is_refused_at_once(numbered, tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        limits = Limits(ray=f"127.0.0.1:{unused.getsockname()[1]}")
        with pytest.raises(InputError, match="Cannot use Ray at"):
            run_batch(read_questions(numbered(1)), tmp_path / "r.jsonl", Options(), limits)
