import threading
import time
from email.utils import formatdate

import pytest

from relook.errors import InputError, RelookError
from relook.files import transfer
from relook.knowledge.web import open_web, service
from relook.settings import DEFAULT_WEB_SERVICES

KEY = "sk-very-secret"


@pytest.fixture
def brave(serve, monkeypatch):
    """The connector, and its stand-in, which gives these replies in turn and then repeats the last."""

    def brave(*replies):
        monkeypatch.setenv("BRAVE_API_KEY", KEY)
        left = list(replies)
        server = serve(lambda _: left.pop(0) if len(left) > 1 else left[0], "RELOOK_BRAVE_URL")
        return open_web(["brave"]).texts[0], server

    return brave


def test_only_named_services_are_opened_and_opening_sends_nothing(network, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    monkeypatch.setenv("GOOGLE_VISION_API_KEY", KEY)
    web = open_web(DEFAULT_WEB_SERVICES)
    assert ([type(each).__name__ for each in web.texts], web.pictures) == (["Wikipedia", "Wikidata"], ())
    web = open_web(["Brave", " brave", "google-vision"])
    assert (len(web.texts), len(web.pictures), network.dialled) == (1, 1, [])


@pytest.mark.parametrize(
    ("name", "settings", "fix"),
    [
        ("bing", {}, "Choose from wikipedia, wikidata"),
        ("searxng", {}, "Set RELOOK_SEARXNG_URL"),
        ("searxng", {"RELOOK_SEARXNG_URL": "localhost:8080"}, "such as http://"),
        ("brave", {}, "Set BRAVE_API_KEY"),
        ("brave", {"BRAVE_API_KEY": "a\nb"}, "Copy the key again"),
        ("google-vision", {}, "Set GOOGLE_VISION_API_KEY"),
        ("wikidata", {"RELOOK_WIKIDATA_LANGUAGE": "English"}, "language code"),
    ],
)
def test_a_missing_or_wrong_setting_names_its_fix(monkeypatch, name, settings, fix):
    for variable, value in settings.items():
        monkeypatch.setenv(variable, value)
    with pytest.raises(InputError, match=fix):
        open_web([name])


def test_the_user_agent_carries_the_contact(brave, monkeypatch):
    monkeypatch.setenv("RELOOK_CONTACT", "zoë@example.org\r\nX-Evil: 1")
    search, server = brave({})
    assert search.search("bridge") == []
    headers = server.requests[0].headers
    assert headers["User-Agent"].startswith("relook/") and "(zo%C3%AB@example.org" in headers["User-Agent"]
    assert "X-Evil" not in headers


def test_a_short_retry_after_is_waited_out(brave):
    search, server = brave((429, "", {"Retry-After": "1"}), (503, "", {}), {})
    started = time.monotonic()
    assert search.search("bridge") == []
    assert len(server.requests) == 3 and time.monotonic() - started >= 1


@pytest.mark.parametrize(
    "headers",
    [
        {"Retry-After": "3600"},
        {"Retry-After": formatdate(time.time() + 86400, usegmt=True)},
        {"X-RateLimit-Limit": "1, 2000", "X-RateLimit-Remaining": "1, 0", "X-RateLimit-Reset": "1, 1419704"},
    ],
)
def test_a_long_wait_fails_at_once_and_holds_for_the_next_search(brave, headers):
    search, server = brave((429, "", headers))
    for query in ("bridge", "tower"):
        with pytest.raises(RelookError, match=r"limiting requests for another \d{4,} seconds"):
            search.search(query)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("reply", "cause", "requests"),
    [
        ((422, {"error": {"detail": f"Bad token\n{KEY}"}}, {}), r"422 \(Bad token \[key\]\). Check BRAVE_API_KEY", 1),
        ((500, "<html>", {}), "status 500. Try again", service.MAX_ATTEMPTS),
        ((302, "", {"Location": "/elsewhere"}), "302. Check RELOOK_BRAVE_URL", 1),
        ("<html>Log in", "did not send the JSON", 1),
        ({"web": {"results": 3}}, "did not send the JSON", 1),
        (" " * 2000, "sent over", 1),
        (lambda wire: wire.write(KEY.encode() + b"\r\n\r\n"), "cannot be reached at 127.0.0.1", 1),
    ],
)
def test_a_failure_is_one_line_without_the_key(brave, monkeypatch, reply, cause, requests):
    monkeypatch.setattr(service, "MAX_REPLY_BYTES", 1000)
    search, server = brave(reply)
    with pytest.raises(RelookError, match=cause) as raised:
        search.search("bridge")
    assert KEY not in str(raised.value) and "\n" not in str(raised.value)
    assert len(server.requests) == requests


def test_a_name_lookup_that_hangs_does_not_outlast_the_search(network, monkeypatch):
    monkeypatch.setattr(transfer, "SEARCH_SECONDS", 0.2)
    network.names["en.wikipedia.org"] = lambda: threading.Event().wait(60)
    with pytest.raises(RelookError, match=r"Wikipedia did not answer within 0\.2 seconds"):
        open_web(["wikipedia"]).texts[0].search("bridge")


def test_a_proxy_carries_calls_to_remote_services_only(serve, monkeypatch):
    proxy, instance = serve({"results": []}, "http_proxy"), serve({"results": []})
    for address in (instance.url, instance.site):
        monkeypatch.setenv("RELOOK_SEARXNG_URL", address)
        open_web(["searxng"]).texts[0].search("bridge")
    assert (len(instance.requests), len(proxy.requests)) == (1, 1)
