import pytest
from PIL import Image

from relook.models import Message, open_model

from models.stand_ins import KEYS, MODELS, Reply, failure, question, reply

PICTURE = Image.effect_noise((60, 30), 80).convert("RGB")
CONVERSATION = [
    Message("system", ("Be brief.",)),
    Message("user", (PICTURE, "How many?")),
    Message("assistant", ("Let me look.",)),
    Message("user", ("Go on.",)),
]
every_provider = pytest.mark.parametrize("provider", MODELS)


def chat_messages(image_url: dict) -> list[dict]:
    content = [{"type": "image_url", "image_url": image_url}, {"type": "text", "text": "How many?"}]
    return [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": content},
        {"role": "assistant", "content": "Let me look."},
        {"role": "user", "content": "Go on."},
    ]


def test_openai_gets_a_chat_completion_at_high_detail(connect, server):
    connect("openai", official=True).complete(CONVERSATION)

    [request] = server.requests
    assert request.path == "/v1/chat/completions"
    assert request.headers["Authorization"] == f"Bearer {KEYS['openai']}"
    assert request.body == {
        "model": "gpt-4o",
        "messages": chat_messages({"url": f"data:image/png;base64,{request.encoded_pictures[0]}", "detail": "high"}),
        "max_completion_tokens": 16384,
        "temperature": 0,
        "stream": False,
    }


@pytest.mark.parametrize("provider", ["openai", "ollama"])
def test_a_self_hosted_server_gets_only_the_fields_that_all_of_them_read(connect, server, provider):
    connect(provider).complete(CONVERSATION)

    [request] = server.requests
    assert request.path == "/v1/chat/completions"
    assert request.body == {
        "model": MODELS[provider],
        "messages": chat_messages({"url": f"data:image/png;base64,{request.encoded_pictures[0]}"}),
        "max_tokens": 4096,
        "temperature": 0,
        "stream": False,
    }


def test_anthropic_gets_a_messages_request_in_the_version_that_takes_a_temperature(connect, server):
    connect("anthropic", official=True).complete(CONVERSATION)

    [request] = server.requests
    source = {"type": "base64", "media_type": "image/png", "data": request.encoded_pictures[0]}
    assert request.path.partition("?")[0] == "/v1/messages"
    assert request.headers.get_all("anthropic-version") == ["2023-06-01"]
    assert request.headers["Authorization"] == f"Bearer {KEYS['anthropic']}"
    [system] = (body := request.body).pop("system")
    assert (system["text"], system["cache_control"]["type"]) == ("Be brief.", "ephemeral")
    assert body == {
        "model": "claude-sonnet-4-6",
        "messages": [
            {"role": "user", "content": [{"type": "image", "source": source}, {"type": "text", "text": "How many?"}]},
            {"role": "assistant", "content": [{"type": "text", "text": "Let me look."}]},
            {"role": "user", "content": [{"type": "text", "text": "Go on."}]},
        ],
        "max_tokens": 16384,
        "temperature": 0,
        "stream": False,
    }


def test_google_gets_a_generate_content_request(connect, server):
    connect("google", official=True).complete(CONVERSATION)

    [request] = server.requests
    # The API takes a field's name in either case, and Google's SDK mixes them.
    inline = {"mime_type": "image/png", "data": request.encoded_pictures[0]}
    assert request.path == "/v1beta/models/gemini-3.5-flash:generateContent"
    assert request.headers["x-goog-api-key"] == KEYS["google"]
    assert request.body["systemInstruction"]["parts"] == [{"text": "Be brief."}]
    assert request.body["contents"] == [
        {"role": "user", "parts": [{"inlineData": inline}, {"text": "How many?"}]},
        {"role": "model", "parts": [{"text": "Let me look."}]},
        {"role": "user", "parts": [{"text": "Go on."}]},
    ]
    assert request.body["generationConfig"]["maxOutputTokens"] == 16384


@pytest.mark.parametrize(
    ("provider", "name", "temperature"),
    [
        ("google", "gemini-2.5-flash", 0),
        ("google", "gemini-3-pro-preview", None),
        ("openai", "google/gemini-3.5", None),
    ],
)
def test_gemini_3_keeps_its_own_temperature(connect, server, provider, name, temperature):
    connect(provider, model=name).complete(question())

    body = server.requests[0].body
    assert body.get("generationConfig", body).get("temperature") == temperature


@every_provider
def test_the_picture_arrives_pixel_for_pixel(connect, server, provider):
    connect(provider).complete(CONVERSATION)

    assert server.requests[0].pictures[0].tobytes() == PICTURE.tobytes()


@every_provider
def test_a_reply_brings_its_text_and_token_counts(connect, provider):
    completion = connect(provider).complete(question())

    assert (completion.text, completion.cut_short) == ("47", False)
    assert (completion.usage.model_calls, completion.usage.input_tokens, completion.usage.output_tokens) == (
        1,
        1000,
        100,
    )


@every_provider
@pytest.mark.parametrize("text", ["The answer", None])
def test_a_reply_that_hit_the_token_limit_is_marked(connect, provider, text):
    completion = connect(provider, reply(provider, text, ending="limit")).complete(question())

    assert (completion.text, completion.cut_short) == (text or "", True)


@every_provider
def test_an_empty_reply_is_empty_text(connect, server, provider):
    assert connect(provider, reply(provider, None)).complete(question()).text == ""
    assert len(server.requests) == 1


def test_an_empty_reply_in_the_history_is_left_out_and_the_turns_still_alternate(connect, server):
    connect("anthropic").complete([Message("user", ("A",)), Message("assistant", ("",)), Message("user", ("B",))])

    assert server.requests[0].body["messages"] == [{"role": "user", "content": [{"type": "text", "text": "A\n\nB"}]}]


@pytest.mark.parametrize("text", ["<think>40 + 7</think>\n47", "40 + 7\n</think>\n\n47"])
def test_reasoning_is_not_part_of_the_text(connect, text):
    assert connect("ollama", reply("ollama", text)).complete(question()).text == "47"


@pytest.mark.parametrize(
    "body",
    [
        {"choices": [{"message": {"content": "47"}}]},
        {"choices": [{"message": {"content": [{"type": "text", "text": "47"}]}, "finish_reason": "eos"}]},
        {"id": 1, "object": "text", "created": 1.5, "choices": [{"message": {"content": "47"}, "finish_reason": ""}]},
        {"choices": [{"message": {"content": "47", "tool_calls": []}}], "usage": {"prompt_tokens": 5}},
        {"choices": [{"message": {"content": "47"}}], "usage": {}},
    ],
)
def test_a_reply_that_bends_the_openai_schema_is_still_read(connect, body):
    assert connect("openai", Reply(body)).complete(question()).text == "47"


@every_provider
def test_a_provider_is_sent_its_own_key_and_no_other(connect, server, provider):
    connect(provider).complete(question())

    [request] = server.requests
    sent = f"{request.path} {request.headers} {request.raw}"
    assert [owner for owner, key in KEYS.items() if key in sent] == [provider]


def test_a_keyless_ollama_is_sent_nothing_meant_for_openai(connect, server, monkeypatch):
    monkeypatch.delenv("OLLAMA_API_KEY")
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer private\nX-Gateway-Key: private")

    connect("ollama").complete(question())

    assert "private" not in str(server.requests[0].headers)
    assert KEYS["openai"] not in str(server.requests[0].headers)


def test_a_self_hosted_server_needs_no_key(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1/")
    server.replies = [reply("openai")]

    assert open_model("openai:Qwen/Qwen2.5-VL-7B-Instruct").complete(question()).text == "47"


def test_a_local_server_is_not_reached_through_a_proxy(connect, server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    monkeypatch.setenv("no_proxy", "")

    connect("ollama", timeout=59).complete(question())

    # A proxy is sent the whole URL.
    assert server.requests[0].path == "/v1/chat/completions"


@pytest.mark.filterwarnings("error:Sampling parameters", "ignore:Model .* is deprecated")
@pytest.mark.parametrize(
    ("provider", "model"), [("openai", "o3"), ("openai", "gpt-5"), ("anthropic", "claude-opus-4-7")]
)
def test_a_model_known_to_refuse_a_temperature_is_not_sent_one(connect, server, provider, model):
    connect(provider, model=model, official=True).complete(question())

    assert "temperature" not in server.requests[0].body


@every_provider
def test_an_unknown_model_that_refuses_a_temperature_is_sent_one_only_once(connect, server, provider):
    def picky(request):
        if b"temperature" in request.raw:
            return failure(provider, 400, "Unsupported value: 'temperature' does not support 0 with this model.")
        return reply(provider)

    for _ in range(2):
        assert connect(provider, picky, model="brand-new").complete(question()).text == "47"

    assert [b"temperature" in request.raw for request in server.requests] == [True, False, False]


@pytest.mark.parametrize(
    "complaint",
    [
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
        "This model's maximum context length is 4096 tokens. However, you requested 5000 tokens "
        "(904 in the messages, 4096 in the completion).",
    ],
)
def test_a_reply_limit_that_the_server_refuses_is_left_out(connect, server, complaint):
    assert connect("openai", failure("openai", 400, complaint), reply("openai")).complete(question()).text == "47"
    assert ["max_tokens" in request.body for request in server.requests] == [True, False]


def test_a_server_without_a_system_role_gets_that_text_in_the_users_turn(connect, server):
    connect("openai", failure("openai", 400, "System role not supported"), reply("openai")).complete(CONVERSATION)

    first = server.requests[1].body["messages"][0]
    assert (first["role"], first["content"][0]["text"]) == ("user", "Be brief.")
