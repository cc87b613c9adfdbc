"""Where a remote model lives and the key it takes, read from each provider's usual variables."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

from relook.errors import InputError
from relook.files.urls import is_loopback
from relook.settings import key_in, variable_value


@dataclass(frozen=True, slots=True)
class Provider:
    key_variables: tuple[str, ...]
    """In the order that the provider's own SDK tries them."""
    url_variable: str
    default_url: str


PROVIDERS = {
    "openai": Provider(("OPENAI_API_KEY",), "OPENAI_BASE_URL", "https://api.openai.com/v1"),
    "anthropic": Provider(("ANTHROPIC_API_KEY",), "ANTHROPIC_BASE_URL", "https://api.anthropic.com"),
    "google": Provider(
        ("GOOGLE_API_KEY", "GEMINI_API_KEY"), "GOOGLE_GEMINI_BASE_URL", "https://generativelanguage.googleapis.com"
    ),
    "ollama": Provider(("OLLAMA_API_KEY",), "OLLAMA_HOST", "http://127.0.0.1:11434/v1"),
}

AZURE_HOSTS = (".azure.com", ".azure.us", ".azure.cn")
# These run the providers' own models, so a reply may be as long as from the provider.
CLOUD_HOSTS = (*AZURE_HOSTS, ".amazonaws.com", ".api.aws", ".googleapis.com", ".openrouter.ai")
OLLAMA_PORT = 11434
# Anything shorter, such as the "x" or "EMPTY" given to a local server, also occurs inside ordinary words.
MIN_UNMISTAKABLE_SECRET_LENGTH = 8


@dataclass(frozen=True, slots=True)
class Endpoint:
    provider: str
    model: str
    url: str = field(repr=False)
    key: str = field(repr=False)
    """Empty when the server is expected to need none."""
    key_variable: str
    is_official: bool
    """The provider's own paid service, not a gateway or a self-hosted server."""
    query: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """Sent with every request, such as Azure's `api-version`."""
    uses_responses: bool = False
    """The address was given as that of OpenAI's Responses API."""

    @property
    def name(self) -> str:
        return f"{self.provider}:{self.model}"

    @property
    def url_variable(self) -> str:
        return PROVIDERS[self.provider].url_variable

    @property
    def address(self) -> str:
        """The URL without the parts that can hold a credential."""
        url = urlsplit(self.url)
        return f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}"

    @property
    def is_azure(self) -> bool:
        return _is_under(self.url, AZURE_HOSTS) or "api-version" in dict(self.query)

    @property
    def is_cloud(self) -> bool:
        return self.is_azure or _is_under(self.url, CLOUD_HOSTS)

    @property
    def is_loopback(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        is_every_interface = set(host) <= set("0.:")  # as in 0.0.0.0 and ::
        return is_loopback(host) or is_every_interface

    def redact(self, text: str) -> str:
        """Remove this endpoint's credentials from text that a server or a library wrote."""
        password = urlsplit(self.url).password or ""
        in_query = (value for name, value in self.query if name != "api-version")
        for secret in filter(None, (self.key, password, unquote(password), *in_query)):
            pattern = re.escape(secret)
            if len(secret) < MIN_UNMISTAKABLE_SECRET_LENGTH:
                pattern = rf"(?<!\w){pattern}(?!\w)"
            text = re.sub(pattern, "[hidden]", text)
        return text


def find_endpoint(provider: str, model: str) -> Endpoint:
    known = PROVIDERS[provider]
    given, _, query = _url(provider).partition("?")
    # A cloud's console shows the whole address of a request, to which the SDK would add its own path.
    added = "/v1(/messages)?" if provider == "anthropic" else "/chat/completions|/responses"
    url = re.sub(rf"({added})?/*$", "", given, count=1)
    # OpenAI's regions are hosts such as eu.api.openai.com.
    is_official = provider != "ollama" and _is_under(url, (f".{urlsplit(known.default_url).hostname}",))
    if query and provider == "google":
        raise InputError(f"{known.url_variable} cannot hold a query. Remove the ? and what follows it.")
    variable = next(filter(variable_value, known.key_variables), known.key_variables[-1])
    key = key_in(variable)
    is_keyless = provider == "ollama" or (provider == "openai" and not is_official)
    if not key and not is_keyless:
        advice = f"Set {variable}, or leave out --model to use the built-in engine."
        raise InputError(f"{provider}:{model} needs a key. {advice}")
    uses_responses = given.rstrip("/").endswith("/responses")
    return Endpoint(provider, model, url, key, variable, is_official, tuple(parse_qsl(query)), uses_responses)


def _is_under(url: str, hosts: tuple[str, ...]) -> bool:
    return f".{urlsplit(url).hostname}".endswith(hosts)


def _url(provider: str) -> str:
    known = PROVIDERS[provider]
    given = variable_value(known.url_variable).rstrip("/")
    if not given:
        return known.default_url
    with suppress(ValueError):
        url = _ollama_url(given) if provider == "ollama" else given
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not re.search(r"\s", url):
            return url
    # The value is not repeated: it may hold a password, or be a key in the wrong variable.
    raise InputError(f"{known.url_variable} is not an address. Give it in the form {known.default_url}, or unset it.")


def _ollama_url(given: str) -> str:
    """Follow Ollama's own reading: scheme, host and port are each optional, and a scheme brings its usual port."""
    has_scheme = "://" in given
    if not has_scheme and given.count(":") > 1 and not set(given) & set("[@"):
        given = f"[{given}]"
    url = urlsplit(given if has_scheme else f"http://{given}")
    # The same variable tells the server where to listen, so it is often "every interface", which Windows cannot dial.
    host = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(url.hostname or "", url.hostname or "")
    port = url.port or (None if has_scheme else OLLAMA_PORT)
    login = "".join(url.netloc.rpartition("@")[:2])
    place = (f"[{host}]" if ":" in host else host) + (f":{port}" if port else "")
    return f"{url.scheme}://{login}{place}{url.path.removesuffix('/v1').removesuffix('/api')}/v1"
