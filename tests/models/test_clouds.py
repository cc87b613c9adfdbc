"""Each cloud's line in the docs, with its host replaced by a stand-in's."""

import re
from pathlib import Path

import pytest

from relook.errors import InputError, ModelError
from relook.models import open_model

from models.stand_ins import Reply, failure, question, reply

DOCS = "".join(page.read_text(encoding="utf-8") for page in (Path(__file__).parents[2] / "docs").glob("*.md"))
KEY = "cloud-0123456789"
TEXT = {"type": "output_text", "text": "47", "annotations": []}
RESPONSE = Reply(
    {
        "id": "resp_1",
        "object": "response",
        "created_at": 1_750_000_000,
        "status": "completed",
        "model": "gpt-5-pro",
        "output": [{"type": "message", "id": "msg_1", "status": "completed", "role": "assistant", "content": [TEXT]}],
        "usage": {
            "input_tokens": 1000,
            "input_tokens_details": {"cached_tokens": 0},
            "output_tokens": 100,
            "output_tokens_details": {"reasoning_tokens": 60},
            "total_tokens": 1100,
        },
    }
)


@pytest.mark.parametrize(
    ("service", "path", "header"),
    [
        ("Azure OpenAI", "/openai/v1/chat/completions", "Authorization"),
        ("Azure, one deployment", "/openai/deployments/NAME/chat/completions?api-version=2024-10-21", "api-key"),
        ("Amazon Bedrock", "/openai/v1/chat/completions", "Authorization"),
        ("Claude on Bedrock", "/anthropic/v1/messages", "Authorization"),
        ("Vertex AI", "/v1/projects/PROJECT/locations/global/endpoints/openapi/chat/completions", "Authorization"),
        ("OpenRouter", "/api/v1/chat/completions", "Authorization"),
    ],
)
def test_the_documented_settings_reach_the_clouds_own_path(server, monkeypatch, service, path, header):
    line = re.search(rf"^\| {service} \| `((\w+):.+?)` \| `(\w+)=https://[^/]+(.+?)` \| [\w ]*`(\w+)`", DOCS, re.M)
    model, provider, url_variable, address, key_variable = line.groups()
    monkeypatch.setenv(url_variable, server.url + address)
    monkeypatch.setenv(key_variable, KEY)
    server.replies = [reply(provider)]

    assert open_model(model).complete(question()).text == "47"
    [request] = server.requests
    assert request.path.removesuffix("?beta=true") == path
    assert request.headers[header].removeprefix("Bearer ") == KEY
    assert request.body["model"] == model.partition(":")[2]


@pytest.mark.parametrize(("host", "is_official"), [("eu.api.openai.com", True), ("myapi.openai.com.example", False)])
def test_a_region_of_openai_is_openai(monkeypatch, host, is_official):
    monkeypatch.setenv("OPENAI_BASE_URL", f"https://{host}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)

    assert open_model("openai:gpt-4o").endpoint.is_official == is_official


@pytest.mark.parametrize(
    "complaint",
    [
        "This model is only supported in v1/responses and not in v1/chat/completions.",
        "This is not a chat model and thus not supported in the v1/chat/completions endpoint.",
    ],
)
def test_a_model_with_only_the_responses_api_is_asked_there_and_told_to_store_nothing(connect, server, complaint):
    model = connect("openai", failure("openai", 404, complaint), RESPONSE, model="gpt-5-pro", official=True)

    replies = [model.complete(question()) for _ in range(2)]

    assert [(each.text, each.usage.output_tokens) for each in replies] == [("47", 100)] * 2
    assert [request.path for request in server.requests] == ["/v1/chat/completions", *["/v1/responses"] * 2]
    sent = server.requests[-1].body
    assert (sent["store"], sent["input"][0]["content"][0]["type"]) == (False, "input_image")


def test_azures_address_of_the_responses_api_is_used_as_given(connect, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/openai/responses?api-version=2025-04-01-preview")

    assert connect("openai", RESPONSE).complete(question()).text == "47"
    assert server.requests[0].path == "/openai/responses?api-version=2025-04-01-preview"


def test_a_secret_in_the_query_is_sent_but_never_shown(connect, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1?token=hunter2222")
    model = connect("openai", failure("openai", 404, "No page for hunter2222"))

    with pytest.raises(ModelError) as caught:
        model.complete(question())

    assert server.requests[0].path == "/v1/chat/completions?token=hunter2222"
    assert "hunter2222" not in f"{caught.value} {model}"


def test_a_query_that_googles_sdk_would_mangle_is_refused(connect, server, monkeypatch):
    monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", f"{server.url}?a=1")

    with pytest.raises(InputError, match="cannot hold a query"):
        connect("google")


@pytest.mark.parametrize("ending", ["/v1/messages", "/v1/", ""])
def test_the_whole_address_of_a_messages_request_gets_its_path_once(connect, server, monkeypatch, ending):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", f"{server.url}/anthropic{ending}")
    connect("anthropic").complete(question())

    assert server.requests[0].path.removesuffix("?beta=true") == "/anthropic/v1/messages"
