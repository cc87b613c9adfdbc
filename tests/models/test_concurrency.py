import asyncio
import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from relook.models import Message

from models.stand_ins import MODELS, PATIENCE_SECONDS, question, reply

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and signals")


@pytest.mark.parametrize("provider", MODELS)
def test_fifty_calls_are_at_the_server_at_once_and_each_gets_its_own_reply(connect, provider):
    everyone = threading.Barrier(50, timeout=PATIENCE_SECONDS)

    def echo_once_all_arrive(request):
        everyone.wait()
        return reply(provider, request.raw.decode().split("#")[1])

    model = connect(provider, echo_once_all_arrive)
    with ThreadPoolExecutor(50) as pool:
        texts = list(pool.map(lambda number: model.complete([Message("user", (f"#{number}#",))]).text, range(50)))

    assert texts == [str(number) for number in range(50)]


def test_a_call_works_inside_a_running_event_loop(connect):
    async def notebook_cell():
        return connect("openai").complete(question()).text

    assert [asyncio.run(notebook_cell()) for _ in range(2)] == ["47", "47"]


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_worker_can_use_its_parents_model(connect, server):
    model = connect("openai")
    model.complete(question())

    worker = multiprocessing.get_context("fork").Process(target=model.complete, args=(question(),), daemon=True)
    worker.start()
    worker.join(PATIENCE_SECONDS)

    assert (worker.exitcode, len(server.requests)) == (0, 2)


WAITING_PROGRAM = """
import signal, sys
from relook.models import Message, open_model
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    open_model("openai:slow", timeout=600).complete([Message("user", ("Hello",))])
except KeyboardInterrupt:
    sys.exit(130)
"""


@posix_only
def test_ctrl_c_ends_a_call_that_is_waiting(connect, server):
    def interrupt(request):
        program.send_signal(signal.SIGINT)
        return server.stall(request)

    connect("openai", interrupt)
    program = subprocess.Popen([sys.executable, "-c", WAITING_PROGRAM], stderr=subprocess.PIPE, text=True)
    try:
        _, errors = program.communicate(timeout=PATIENCE_SECONDS)
    finally:
        program.kill()

    assert (program.returncode, errors) == (130, "")
