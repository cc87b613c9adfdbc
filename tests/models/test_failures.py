import socket
import traceback
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from relook.errors import InputError, ModelError
from relook.models import open_model

from models.stand_ins import HANG_UP, KEYS, MODELS, Reply, failure, question, reply

pytestmark = pytest.mark.usefixtures("pauses")
every_provider = pytest.mark.parametrize("provider", MODELS)


def error_from(model, kind=ModelError) -> str:
    with pytest.raises(kind) as caught:
        model.complete(question())
    assert "\n" not in str(caught.value)
    assert model.name in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    ("provider", "status", "said", "code", "advice"),
    [
        ("openai", 401, "Incorrect API key provided", "invalid_api_key", "Set OPENAI_API_KEY"),
        ("anthropic", 401, "invalid x-api-key", "authentication_error", "Set ANTHROPIC_API_KEY"),
        ("google", 400, "API key not valid. Please pass a valid API key.", "INVALID_ARGUMENT", "Set GEMINI_API_KEY"),
        ("anthropic", 403, "Your key may not use this resource.", "permission_error", "may use this model"),
        ("openai", 404, "The model `gpt-4o` does not exist", "model_not_found", "Check the name"),
        ("anthropic", 404, "model: claude-sonnet-4-6", "not_found_error", "Check the name"),
        ("google", 404, "models/gemini-3.5-flash is not found for API version v1beta", "NOT_FOUND", "Check the name"),
        ("ollama", 404, 'model "qwen2.5vl:7b" not found, try pulling it first', None, "ollama pull qwen2.5vl:7b"),
        ("openai", 429, "You exceeded your current quota", "insufficient_quota", "billing"),
        ("anthropic", 400, "Your credit balance is too low to access the API.", "invalid_request_error", "billing"),
        ("openai", 400, "Your input exceeds the limit.", "context_length_exceeded", "longer context"),
        ("openai", 400, "the request exceeds the available context size", None, "longer context"),
        ("anthropic", 400, "prompt is too long: 210000 tokens > 200000", "invalid_request_error", "longer context"),
        ("google", 400, "The input token count (2000000) exceeds the maximum", "INVALID_ARGUMENT", "longer context"),
        ("anthropic", 413, "Request exceeds the maximum size", "request_too_large", "smaller picture"),
        ("google", 400, "Request payload size exceeds the limit: 20971520 bytes.", "INVALID_ARGUMENT", "too large"),
        ("openai", 400, "At most 1 image(s) may be provided in one request.", None, "fewer pictures"),
        (
            "openai",
            400,
            "Your input image may contain content that is not allowed.",
            "content_policy_violation",
            "Reword",
        ),
        ("openai", 400, "Something new went wrong.", None, "(Something new went wrong.)"),
    ],
)
def test_a_failure_that_waiting_cannot_cure_names_its_fix_at_once(
    connect, server, provider, status, said, code, advice
):
    assert advice in error_from(connect(provider, failure(provider, status, said, code)))
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("provider", "status", "said"),
    [
        ("openai", 400, "Invalid content type. image_url is only supported by certain models."),
        ("openai", 400, "facebook/opt-125m is not a multimodal model"),
        ("openai", 404, "No endpoints found that support image input"),
        ("openai", 500, "image input is not supported - hint: you may need to provide the mmproj"),
        ("anthropic", 400, "'claude-3-5-haiku-20241022' does not support image input."),
        ("google", 400, "Image input modality is not enabled for models/gemma-3-1b-it"),
        ("ollama", 400, "Multimodal data provided, but model does not support multimodal requests."),
        ("ollama", 500, "this model is missing data required for image input"),
    ],
)
def test_a_text_only_model_is_the_users_to_change(connect, server, provider, status, said):
    assert "Choose a vision model" in error_from(connect(provider, failure(provider, status, said)), InputError)
    assert len(server.requests) == 1


@every_provider
def test_a_filtered_reply_is_a_refusal(connect, provider):
    assert "refused the request" in error_from(connect(provider, reply(provider, None, ending="filter")))


def test_an_openai_refusal_is_quoted(connect):
    refusal = reply("openai", None)
    refusal.body["choices"][0]["message"]["refusal"] = "I can't help\nwith that."

    assert "(I can't help with that.)" in error_from(connect("openai", refusal))


def test_a_prompt_that_google_blocks_is_a_refusal(connect):
    message = error_from(connect("google", Reply({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}})))

    assert "refused the request" in message
    assert "PROHIBITED_CONTENT" in message


@every_provider
@pytest.mark.parametrize("status", [400, 401, 500])
def test_a_key_that_the_server_echoes_is_in_no_part_of_the_error(connect, provider, status):
    echo = failure(provider, status, f"Bad header: Bearer {KEYS[provider]}")

    with pytest.raises(ModelError) as caught:
        connect(provider, echo).complete(question())

    assert "0123456789" not in "".join(traceback.format_exception(caught.value))
    assert caught.value.__context__ is None


def test_a_password_in_the_address_stays_out_of_errors_and_reprs(connect, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url.replace("//", "//me:hunter2@") + "/v1")
    model = connect("openai", failure("openai", 404, "no such page for me:hunter2"))

    assert "hunter2" not in error_from(model) + repr(model)
    assert KEYS["openai"] not in repr(model)


def test_a_server_that_wants_a_key_says_which_variable_to_set(connect, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")

    message = error_from(connect("openai", Reply({"error": "Unauthorized"}, 401)))

    assert "needs a key" in message
    assert "Set OPENAI_API_KEY" in message


@every_provider
@pytest.mark.parametrize(
    "body", ["<html>\n<h1>Sign in</h1>" * 500, [1, 2], {"status": "ok"}], ids=["page", "list", "other"]
)
def test_something_other_than_the_api_gives_one_short_line(connect, provider, body):
    assert len(error_from(connect(provider, Reply(body)))) < 500


@every_provider
def test_a_redirect_is_not_followed_with_the_key(connect, server, provider):
    error_from(connect(provider, Reply({}, 307, {"Location": f"{server.url}/elsewhere"})))

    assert len(server.requests) == 1


def test_an_error_inside_a_success_is_an_error(connect):
    assert "billing" in error_from(connect("openai", Reply({"error": {"code": 402, "message": "No credits"}})))


@pytest.mark.parametrize(
    ("provider", "variable", "advice"),
    [
        ("openai", "OPENAI_BASE_URL", "Start the server"),
        ("anthropic", "ANTHROPIC_BASE_URL", "Start the server"),
        ("google", "GOOGLE_GEMINI_BASE_URL", "Start the server"),
        ("ollama", "OLLAMA_HOST", "Run ollama serve"),
    ],
)
def test_an_unreachable_server_names_its_address_and_variable(connect, monkeypatch, pauses, provider, variable, advice):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{not_listening.getsockname()[1]}"
        monkeypatch.setenv(variable, url)
        message = error_from(open_model(f"{provider}:{MODELS[provider]}"))

    assert url in message
    assert f"{advice}, or correct {variable}" in message
    assert len(pauses) == 2


@every_provider
@pytest.mark.parametrize("status", [429, 500, 503, 529])
def test_a_passing_failure_is_retried_after_the_seconds_asked_for(connect, pauses, provider, status):
    model = connect(provider, failure(provider, status, "Busy", retry_after="7"), reply(provider))

    completion = model.complete(question())

    assert (completion.text, completion.usage.model_calls) == ("47", 1)
    assert len(pauses) == 1
    assert 7 <= pauses[0] <= 7 * 1.25


def test_a_rate_limit_on_tokens_is_not_mistaken_for_a_long_conversation(connect):
    limited = failure("google", 429, "Quota exceeded for metric 'input token count'", "RESOURCE_EXHAUSTED")

    assert connect("google", limited, reply("google")).complete(question()).text == "47"


def test_a_reply_that_a_gateway_broke_off_is_asked_for_again(connect):
    broken = Reply({"choices": [{"message": {"content": "4"}, "finish_reason": "error"}]})

    assert connect("openai", broken, reply("openai")).complete(question()).text == "47"


def test_retry_after_may_be_a_date(connect, pauses):
    def busy(_):
        then = datetime.now(UTC) + timedelta(seconds=90)
        return failure("openai", 429, "Busy", retry_after=format_datetime(then, usegmt=True))

    connect("openai", busy, reply("openai")).complete(question())

    assert 60 < pauses[0] <= 90 * 1.25


@pytest.mark.parametrize(("header", "least"), [("2.5", 2.5), ("soon", 0.5), ("-3", 0.5)])
def test_an_odd_retry_after_is_read_if_it_can_be(connect, pauses, header, least):
    connect("openai", failure("openai", 429, "Busy", retry_after=header), reply("openai")).complete(question())

    assert least <= pauses[0] <= least * 1.25


def google_quota(quota_id: str) -> Reply:
    exhausted = failure("google", 429, "You exceeded your current quota.", "RESOURCE_EXHAUSTED")
    exhausted.body["error"]["details"] = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": quota_id}]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "12s"},
    ]
    return exhausted


def test_googles_quota_for_a_minute_is_waited_out(connect, pauses):
    connect("google", google_quota("GenerateRequestsPerMinutePerProjectPerModel"), reply("google")).complete(question())

    assert 12 <= pauses[0] <= 12 * 1.25


def test_googles_quota_for_a_day_is_not_waited_out(connect, pauses):
    assert "no quota" in error_from(connect("google", google_quota("GenerateRequestsPerDayPerProjectPerModel")))
    assert not pauses


def test_a_very_long_retry_after_is_reported_instead_of_slept(connect, pauses):
    assert "in 3600 seconds" in error_from(connect("openai", failure("openai", 429, "Busy", retry_after="3600")))
    assert not pauses


@every_provider
def test_a_server_that_keeps_failing_gets_five_attempts_with_growing_pauses(connect, server, pauses, provider):
    assert "Try again later" in error_from(connect(provider, failure(provider, 503, "Overloaded")))
    assert len(server.requests) == 5
    assert pauses == sorted(set(pauses))


@every_provider
def test_a_dropped_connection_is_retried(connect, provider):
    assert connect(provider, HANG_UP, reply(provider)).complete(question()).text == "47"


@every_provider
def test_a_silent_server_times_out_after_a_second_attempt(connect, server, pauses, provider):
    assert "timed out after 0.2 seconds" in error_from(connect(provider, server.stall, timeout=0.2))
    assert len(pauses) == 1


@every_provider
def test_a_reply_that_is_cut_off_in_transit_is_asked_for_again_and_then_named(connect, server, provider):
    message = error_from(connect(provider, Reply(reply(provider).body, is_cut_off=True)))

    assert "cut off in transit" in message
    assert len(server.requests) == 3


@pytest.mark.parametrize("status", [200, 400])
@pytest.mark.parametrize(
    "raw", ['{"error": {"message": "prompt is too long: 9 tokens"}}', "prompt is too long: 9 tokens"]
)
def test_openrouter_passes_on_the_providers_own_error(connect, status, raw):
    error = {"code": 400, "message": "Provider returned error", "metadata": {"raw": raw, "provider_name": "Anthropic"}}

    assert "longer context. (prompt is too long: 9 tokens)" in error_from(
        connect("openai", Reply({"error": error}, status))
    )
