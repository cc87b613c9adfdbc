"""Loopback servers that answer as each provider's API reference says, and keep what they were sent."""

import base64
import json
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from email.message import Message as Headers
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO

from PIL import Image

from relook.models import Message

KEYS = {
    "openai": "sk-openai-0123456789",
    "anthropic": "sk-ant-0123456789",
    "google": "AIza-google-0123456789",
    "ollama": "ollama-0123456789",
}
MODELS = {"openai": "gpt-4o", "anthropic": "claude-sonnet-4-6", "google": "gemini-3.5-flash", "ollama": "qwen2.5vl:7b"}
# Only so that a broken test ends; nothing is expected to take this long.
PATIENCE_SECONDS = 60


def question(*pictures: Image.Image) -> list[Message]:
    return [Message("user", (*(pictures or [Image.new("RGB", (40, 20), "red")]), "How many?"))]


@dataclass
class Reply:
    body: object
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    is_cut_off: bool = False


HANG_UP = Reply(None, status=0)


@dataclass
class Request:
    path: str
    headers: Headers
    raw: bytes
    port: int = 0
    """The caller's."""

    @property
    def body(self) -> dict:
        return json.loads(self.raw)

    @property
    def encoded_pictures(self) -> list[str]:
        found = []

        def visit(node: dict) -> dict:
            if "url" in node:
                found.append(node["url"].partition(",")[2])
            elif "data" in node:
                found.append(node["data"])
            return node

        json.loads(self.raw, object_hook=visit)
        return found

    @property
    def pictures(self) -> list[Image.Image]:
        # Google takes either base64 alphabet, and its SDK sends the URL-safe one.
        return [Image.open(BytesIO(base64.urlsafe_b64decode(data))) for data in self.encoded_pictures]


def reply(provider: str, text: str | None = "47", *, ending: str = "done") -> Reply:
    """A success that counts 1,000 tokens in and 100 out. `ending` is done, limit or filter."""
    model = MODELS[provider]
    if provider == "anthropic":
        return Reply(
            {
                "id": "msg_1",
                "type": "message",
                "role": "assistant",
                "model": model,
                "content": [{"type": "text", "text": text}] if text else [],
                "stop_reason": {"done": "end_turn", "limit": "max_tokens", "filter": "refusal"}[ending],
                "stop_sequence": None,
                "usage": {"input_tokens": 1000, "output_tokens": 100},
            }
        )
    if provider == "google":
        candidate = {
            "content": {"role": "model", **({"parts": [{"text": text}]} if text else {})},
            "finishReason": {"done": "STOP", "limit": "MAX_TOKENS", "filter": "SAFETY"}[ending],
        }
        usage = {"promptTokenCount": 1000, "candidatesTokenCount": 60, "thoughtsTokenCount": 40}
        return Reply({"candidates": [candidate], "usageMetadata": usage, "modelVersion": model})
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": text},
        "finish_reason": {"done": "stop", "limit": "length", "filter": "content_filter"}[ending],
    }
    return Reply(
        {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 1_750_000_000,
            "model": model,
            "choices": [choice],
            "usage": {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100},
        }
    )


def failure(provider: str, status: int, message: str, code: str | None = None, **headers: str) -> Reply:
    """`code` is OpenAI's `code`, Anthropic's `type` or Google's `status`."""
    if provider == "anthropic":
        body = {"type": "error", "error": {"type": code or "api_error", "message": message}}
    elif provider == "google":
        body = {"error": {"code": status, "message": message, "status": code or "UNKNOWN"}}
    else:
        body = {"error": {"message": message, "type": "invalid_request_error", "param": None, "code": code}}
    return Reply(body, status, {name.replace("_", "-"): value for name, value in headers.items()})


class StandIn(ThreadingHTTPServer):
    """Gives `replies` in order, repeating the last. A reply may be a function of the request."""

    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies: list[Reply | Callable[[Request], Reply]] = []
        self.requests: list[Request] = []
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()

    def stall(self, _: Request) -> Reply:
        self.closing.wait(PATIENCE_SECONDS)
        return HANG_UP

    def close(self) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: StandIn
    protocol_version = "HTTP/1.1"

    def do_POST(self) -> None:
        raw = self.rfile.read(int(self.headers["Content-Length"] or 0))
        request = Request(self.path, self.headers, raw, self.client_address[1])
        self.server.requests.append(request)
        replies = self.server.replies
        answer = replies.pop(0) if len(replies) > 1 else replies[0]
        answer = answer(request) if callable(answer) else answer
        if answer is HANG_UP or self.server.closing.is_set():
            self.close_connection = True
            return
        is_page = isinstance(answer.body, str)
        body = (answer.body if is_page else json.dumps(answer.body)).encode()
        self.send_response(answer.status)
        self.send_header("Content-Type", "text/html" if is_page else "application/json")
        self.send_header("Content-Length", str(len(body)))
        for name, value in answer.headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body[: len(body) // 2] if answer.is_cut_off else body)
        self.close_connection |= answer.is_cut_off

    do_GET = do_HEAD = do_POST

    def log_message(self, *_: object) -> None:
        pass
