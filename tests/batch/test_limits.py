import subprocess
import sys
import threading
from collections import Counter
from types import SimpleNamespace

import pytest
from batch.echoes import Echo, call_of, in_two_turns, lines

from relook import InputError, ModelError, RelookError
from relook.answering.options import Options
from relook.batch import limits as limiting
from relook.batch import worker
from relook.batch.limits import Limits
from relook.batch.questions import read_questions
from relook.batch.run import require_finished, run_batch
from relook.models.remote import model as remote

from models.stand_ins import PATIENCE_SECONDS, failure, reply
from scripted import Scripted


def run(questions, model, strategy="plain", **limits):
    options, limits = Options(model=model, strategy=strategy), Limits(**limits)
    require_finished(run_batch(read_questions(questions), questions.with_name("r.jsonl"), options, limits), limits)
    return lines(questions.with_name("r.jsonl"))


def test_fifty_requests_are_under_way_at_once(numbered, server):
    everyone = threading.Barrier(50, timeout=PATIENCE_SECONDS)
    server.replies = [lambda request: (everyone.wait(), reply("openai", f"FINAL ANSWER: {call_of(request)[0]}"))[1]]
    results = run(numbered(50), "openai:gpt-4o", concurrency=50)
    assert [result["answer"] for result in results] == list(map(str, range(50)))


def test_a_service_that_refuses_a_crowd_is_asked_less_and_loses_no_question(numbered, server, monkeypatch):
    """The server has room for two, and holds them until another has been refused."""
    monkeypatch.setattr("relook.models.remote.throttle.time", SimpleNamespace(sleep=lambda _: None))
    monkeypatch.setattr(remote, "_throttles", {})
    room, crowded = threading.Semaphore(2), threading.Event()

    def serve(request):
        if not room.acquire(blocking=False):
            crowded.set()
            return failure("openai", 429, "Slow down", retry_after="1")
        crowded.wait(PATIENCE_SECONDS)
        room.release()
        return reply("openai")

    server.replies = [serve]
    assert {result["status"] for result in run(numbered(20), "openai:gpt-4o", concurrency=20)} == {"answered"}
    (throttle,) = remote._throttles.values()
    assert throttle._limit < 20


def test_calls_are_spaced_to_the_rate(numbered, monkeypatch):
    waits = []
    monkeypatch.setattr(limiting, "time", SimpleNamespace(monotonic=lambda: 100.0))
    monkeypatch.setattr(worker, "time", SimpleNamespace(sleep=waits.append))
    run(numbered(4), Echo(), rate=30)
    assert sorted(waits) == [0, 2, 4, 6]


def test_the_cost_limit_holds_across_reruns_and_a_higher_one_carries_on(numbered):
    questions, model = numbered(40), Echo(cost=0.01)
    for _ in range(2):
        with pytest.raises(RelookError, match="30 of 40 questions left"):
            run(questions, model, max_cost=0.105, concurrency=20)
        assert len(model.asked) == 10
    assert len(run(questions, model, max_cost=0.4)) == len(model.asked) == 40


def test_a_cost_limit_needs_a_price(numbered):
    questions, model = numbered(5), Echo(cost=None)
    with pytest.raises(InputError, match="--price"):
        run(questions, model, max_cost=1)
    assert len(model.asked) == 1
    assert run(questions, model, max_cost=1, price=(2, 10))[-1]["usage"]["cost"] == pytest.approx(0.003)


def test_a_question_that_failed_midway_shows_what_it_cost_and_does_not_pay_it_again(numbered):
    class Failing(Scripted):
        def complete(self, messages):
            if not self.replies:
                raise ModelError("The service is down.")
            return super().complete(messages)

    questions = numbered(1)
    with pytest.raises(RelookError, match="Every question failed"):
        run(questions, Failing("THOUGHT: I will think again."), "focus")
    assert lines(questions.with_name("r.jsonl"))[0]["usage"]["cost"] == 0.001
    (result,) = run(questions, (model := Failing("FINAL ANSWER: 4")), "focus")
    assert (result["answer"], result["usage"]["model_calls"], len(model.requests)) == ("4", 2, 1)


def test_a_killed_run_ends_with_one_line_a_question_and_repeats_no_finished_call(numbered, server):
    """It is killed while four questions wait for their second reply, their first being paid for."""
    questions, answered, stalled = numbered(12, pictures=1), [], threading.Semaphore(0)

    def serve(request):
        number, is_second = call_of(request)
        if is_second and number >= 5:
            stalled.release()
            return server.stall(request)
        answered.append((number, is_second))
        return in_two_turns(request)

    server.replies, out = [serve], questions.with_name("r.jsonl")
    flags = ["--out", out, "--model", "openai:gpt-4o", "--strategy", "focus", "--concurrency", "4"]
    with subprocess.Popen([sys.executable, "-m", "relook", "batch", questions, *flags]) as process:
        is_stalled = all(stalled.acquire(timeout=PATIENCE_SECONDS) for _ in range(4))
        process.kill()
    assert is_stalled and len(lines(out)) == 5
    server.replies = [lambda request: (answered.append(call_of(request)), in_two_turns(request))[1]]
    results = run(questions, "openai:gpt-4o", "focus")
    assert [(result["id"], result["answer"]) for result in results] == [(n, str(n)) for n in range(12)]
    assert Counter(answered) == {(number, is_second): 1 for number in range(12) for is_second in (False, True)}


@pytest.mark.parametrize("wrong", [{"concurrency": 0}, {"max_cost": -1}, {"rate": float("nan")}, {"workers": 2}])
def test_a_senseless_limit_is_refused_by_name(wrong):
    with pytest.raises(InputError, match=f"--{next(iter(wrong)).replace('_', '-')}"):
        Limits(**wrong)


def test_a_refused_key_stops_the_batch_after_a_few_calls_and_a_rerun_finishes_it(numbered, server):
    questions, server.replies = numbered(120), [failure("openai", 401, "Incorrect API key provided")]
    with pytest.raises(RelookError, match=r"5 questions in a row failed.*Set OPENAI_API_KEY"):
        run(questions, "openai:gpt-4o")
    assert len(server.requests) <= 5 + worker.DEFAULT_CONCURRENCY
    server.replies = [reply("openai")]
    assert [(result["id"], result["answer"]) for result in run(questions, "openai:gpt-4o")] == [
        (number, "47") for number in range(120)
    ]


def test_questions_that_fail_for_their_own_sake_do_not_stop_the_rest(numbered, server):
    server.replies = [*[failure("openai", 400, "prompt is too long")] * 8, reply("openai")]
    assert Counter(result["status"] for result in run(numbered(9), "openai:gpt-4o", concurrency=1))["answered"] == 1
