import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from relook.models import Model, open_model
from relook.models.remote import model as remote
from relook.models.remote import throttle

from models.stand_ins import KEYS, MODELS, StandIn, reply

SMOLVLM = "HuggingFaceTB/SmolVLM-256M-Instruct"
SERVER_START_SECONDS = 240


@pytest.fixture(autouse=True)
def _fresh_concessions(monkeypatch):
    # A later stand-in may be given an earlier one's port.
    monkeypatch.setattr(remote, "_concessions_that_worked", {})


@pytest.fixture
def server() -> Iterator[StandIn]:
    stand_in = StandIn()
    yield stand_in
    stand_in.close()


@pytest.fixture
def pauses(monkeypatch) -> list[float]:
    """The waits between attempts, recorded instead of slept."""
    recorded: list[float] = []
    monkeypatch.setattr(throttle, "time", SimpleNamespace(sleep=recorded.append))
    return recorded


@pytest.fixture
def connect(server, monkeypatch):
    """Open a provider's model against the stand-in, with every provider's key in the environment."""
    for provider, variable in zip(KEYS, ("OPENAI", "ANTHROPIC", "GEMINI", "OLLAMA"), strict=True):
        monkeypatch.setenv(f"{variable}_API_KEY", KEYS[provider])
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
    for variable in ("ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "OLLAMA_HOST"):
        monkeypatch.setenv(variable, server.url)

    def connect(provider: str, *replies, model: str = "", official: bool = False, timeout: float = 60) -> Model:
        """With `official`, the stand-in gets the request that the provider's own address would."""
        server.replies = list(replies) or [reply(provider)]
        opened = open_model(f"{provider}:{model or MODELS[provider]}", timeout=timeout)
        return replace(opened, endpoint=replace(opened.endpoint, is_official=True)) if official else opened

    return connect


@pytest.fixture(scope="session")
def smolvlm() -> str:
    """The hub id of a small real model. Skips without the `local` extra."""
    pytest.importorskip("torch")
    pytest.importorskip("transformers")
    return SMOLVLM


@pytest.fixture(scope="session")
def smolvlm_folder(smolvlm, tmp_path_factory) -> Path:
    """The same weights, set to read a picture as one 512 px tile instead of up to 17, which is far quicker."""
    from huggingface_hub import snapshot_download

    folder = tmp_path_factory.mktemp("smolvlm")
    for file in Path(snapshot_download(smolvlm, allow_patterns=["*.json", "*.txt", "*.safetensors"])).glob("*.*"):
        if file.name == "preprocessor_config.json":
            (folder / file.name).write_text(json.dumps(json.loads(file.read_text()) | {"size": {"longest_edge": 512}}))
        else:
            (folder / file.name).symlink_to(file)
    return folder


@dataclass(frozen=True)
class RealServer:
    url: str
    name: str


@pytest.fixture(scope="session")
def real_server(smolvlm_folder, tmp_path_factory) -> Iterator[RealServer]:
    """`transformers serve` on loopback, with SmolVLM's real weights."""
    for package in ("accelerate", "fastapi", "uvicorn"):
        pytest.importorskip(package, reason="needs transformers[serving]")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    log = tmp_path_factory.mktemp("serve") / "server.log"
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", str(smolvlm_folder)]
    options = ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    with log.open("w") as output:
        process = subprocess.Popen(
            command + options, stdout=output, stderr=subprocess.STDOUT, env=os.environ | {"HF_HUB_OFFLINE": "1"}
        )
    try:
        deadline = time.monotonic() + SERVER_START_SECONDS
        while not _is_listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                pytest.fail(f"transformers serve did not start:\n{log.read_text()}")
            time.sleep(0.2)
        yield RealServer(f"http://127.0.0.1:{port}/v1", f"openai:{smolvlm_folder}")
    finally:
        process.kill()
        process.wait()


@pytest.fixture
def served_model(real_server, _no_settings_of_the_user, monkeypatch) -> str:
    """The name to give `open_model` or `ask`, with OPENAI_BASE_URL pointing at the real server."""
    monkeypatch.setenv("OPENAI_BASE_URL", real_server.url)
    return real_server.name


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
