"""Opening a model sends nothing, so the default addresses are checked here by looking at them."""

import subprocess
import sys

import pytest

from relook.errors import InputError
from relook.models import open_model


def test_importing_the_package_loads_no_sdk_and_no_torch():
    program = "import sys, relook.models; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()

    assert not {"pydantic_ai", "openai", "anthropic", "google.genai", "torch", "transformers"} & set(loaded)


@pytest.mark.parametrize("name", ["gpt-4o", "mistral:large", "openai:", "", "llava:7b"])
def test_an_unknown_name_lists_the_choices(name):
    with pytest.raises(InputError, match=r"builtin, openai:<name>, .*ollama:<name> or local:"):
        open_model(name)


@pytest.mark.parametrize(
    ("name", "variable", "url"),
    [
        ("openai:gpt-4o", "OPENAI_API_KEY", "https://api.openai.com/v1"),
        ("anthropic:claude-sonnet-4-6", "ANTHROPIC_API_KEY", "https://api.anthropic.com"),
        ("google:gemini-3.5-flash", "GEMINI_API_KEY", "https://generativelanguage.googleapis.com"),
    ],
)
def test_a_paid_provider_opens_at_its_own_address_once_its_key_is_set(monkeypatch, name, variable, url):
    monkeypatch.setenv(variable, " ")
    with pytest.raises(InputError, match=f"{name} needs a key. Set {variable}"):
        open_model(name)

    monkeypatch.setenv(variable, "secret\n")
    model = open_model(name)
    assert (model.name, model.endpoint.url, model.endpoint.key) == (name, url, "secret")


def test_openais_own_address_needs_a_key_even_when_spelled_out(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "https://api.openai.com/v1/")

    with pytest.raises(InputError, match="needs a key"):
        open_model("openai:gpt-4o")


def test_google_api_key_comes_before_gemini_api_key_as_in_googles_sdk(monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "second")
    monkeypatch.setenv("GOOGLE_API_KEY", "first")

    assert open_model("google:gemini-3.5-flash").endpoint.key == "first"


def test_a_mangled_key_is_refused_without_being_shown(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret\nrest")

    with pytest.raises(InputError, match="Copy the key again") as caught:
        open_model("openai:gpt-4o")
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("url", ["localhost:8000/v1", "ftp://host", "http://", "http://host:port", "http://a b"])
def test_a_base_url_that_is_not_an_address_is_refused(monkeypatch, url):
    monkeypatch.setenv("OPENAI_BASE_URL", url)

    with pytest.raises(InputError, match="OPENAI_BASE_URL is not an address"):
        open_model("openai:gpt-4o")


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("", "http://127.0.0.1:11434/v1"),
        ("0.0.0.0", "http://127.0.0.1:11434/v1"),
        (":8080", "http://127.0.0.1:8080/v1"),
        ("gpu-box", "http://gpu-box:11434/v1"),
        ('"gpu-box:8080"', "http://gpu-box:8080/v1"),
        ("::1", "http://[::1]:11434/v1"),
        ("[::]:8080", "http://[::1]:8080/v1"),
        ("http://gpu-box:11434/", "http://gpu-box:11434/v1"),
        ("http://gpu-box:11434/v1", "http://gpu-box:11434/v1"),
        ("https://me:pw@gpu-box/ollama", "https://me:pw@gpu-box/ollama/v1"),
    ],
)
def test_ollama_host_is_read_in_all_its_spellings(monkeypatch, host, url):
    monkeypatch.setenv("OLLAMA_HOST", host)

    endpoint = open_model("ollama:llava:7b").endpoint

    assert (endpoint.url, endpoint.model) == (url, "llava:7b")


def test_a_timeout_must_be_positive():
    with pytest.raises(InputError, match="more than 0"):
        open_model("ollama:llava", timeout=0)


def test_local_weights_without_the_extra_say_how_to_install_it(monkeypatch):
    monkeypatch.setattr("relook.errors.find_spec", lambda _: None)

    with pytest.raises(InputError, match=r'pip install "\.\[local\]"'):
        open_model("local:HuggingFaceTB/SmolVLM-256M-Instruct")
