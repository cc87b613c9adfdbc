import base64
import io
import json
import time

import pytest
from PIL import Image

from relook.errors import RelookError
from relook.knowledge.web import open_web, pages

FACT = "Tower Bridge was opened on 30 June 1894."
PAGE = f"<nav>Tower Bridge opened shop</nav><p>{'The river is wide. ' * 36}</p><p>{FACT}</p>"


@pytest.fixture
def searxng(serve):
    def searxng(answer):
        server = serve(answer, "RELOOK_SEARXNG_URL")
        return open_web(["searxng"]).texts[0], server

    return searxng


def result(url, content="A snippet."):
    return {"url": url, "title": "Title", "content": content}


def test_the_best_passage_of_a_result_page_comes_first(serve, searxng):
    site = serve(PAGE)
    search, server = searxng({"results": [result(site.site)]})
    best = search.search("When was it opened?", 1, about="Tower Bridge")[0]
    assert (best.text, best.title, best.url) == (FACT, "Title", site.site)
    assert server.requests[0].path == "/search"
    assert server.requests[0].query == {"q": "Tower Bridge When was it opened", "format": "json", "pageno": "1"}


def test_snippets_stand_in_for_private_slow_and_empty_pages(serve, searxng, monkeypatch):
    monkeypatch.setattr(pages, "PAGE_SECONDS", 0.5)
    private, slow, wall = serve("Secret bridge"), serve(lambda _: time.sleep(2) or "Late bridge"), serve("Cookies?")
    urls = [private.url, slow.site, wall.site]
    search, _ = searxng({"results": [*(result(url, "A bridge.") for url in urls), result("javascript:x"), {}]})
    assert [(found.url, found.text) for found in search.search("bridge")] == [(url, "A bridge.") for url in urls]
    assert private.requests == []


@pytest.mark.parametrize("answer", [{"answer": "It opened in 1894.", "url": None}, "It opened in 1894."])
def test_searxngs_own_answers_and_infoboxes_are_passages(searxng, answer):
    attributes = [{"label": "Height", "value": "65 m"}, {"label": "Map", "image": {"src": "map.png"}}]
    box = {"infobox": "Tower Bridge", "id": "https://wiki.test/tb", "content": "A bridge.", "attributes": attributes}
    search, _ = searxng({"results": [], "answers": [answer], "infoboxes": [box], "unresponsive_engines": [["a", "b"]]})
    assert [(found.title, found.text, found.url) for found in search.search("How tall is it?")] == [
        ("Tower Bridge", "A bridge.\nHeight: 65 m.", "https://wiki.test/tb"),
        ("SearXNG", "It opened in 1894.", ""),
    ]


def test_a_query_cannot_use_searxngs_commands(searxng):
    search, server = searxng({"results": []})
    assert search.search('!!g !images :fr <1 site:x.org (-bridge) "F-16" OR a&format=csv\n') == []
    assert server.requests[0].query["q"] == "g images fr 1 site x.org bridge F-16 or a&format csv"
    assert (search.search("?!"), len(server.requests)) == ([], 1)


def test_more_results_are_asked_for_until_there_are_enough_or_a_page_fails(searxng):
    def answer(request):
        page = request.query["pageno"]
        return (400, "", {}) if page == "3" else {"results": [result(f"http://gone.test/{page}")]}

    search, server = searxng(answer)
    assert (len(search.search("bridge", 2)), len(server.requests)) == (2, 2)
    assert (len(search.search("bridge", 5)), len(server.requests)) == (2, 5)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((403, "Forbidden", {}), "Add json to search.formats"),
        ({"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]}, "google: CAPTCHA"),
    ],
)
def test_searxngs_usual_troubles_are_named(searxng, reply, cause):
    with pytest.raises(RelookError, match=cause):
        searxng(reply)[0].search("bridge")


def test_brave_is_paged_within_its_limits_and_its_key_goes_nowhere_else(serve, monkeypatch):
    site = serve((404, "", {}))

    def answer(request):
        page = request.query["offset"]
        found = {"url": f"{site.site}/{page}", "title": "A &amp; B", "description": "It&#x27;s <strong>red</strong>."}
        return {"query": {"more_results_available": page == "0"}, "web": {"results": [found]}}

    monkeypatch.setenv("BRAVE_API_KEY", "key")
    server = serve(answer, "RELOOK_BRAVE_URL")
    found = open_web(["brave"]).texts[0].search("red " * 500)
    assert [(passage.title, passage.text) for passage in found] == [("A & B", "It's red.")] * 2
    first, _ = server.requests
    assert (first.path, first.headers["X-Subscription-Token"]) == ("/res/v1/web/search", "key")
    assert (len(first.query["q"].split()), first.query["operators"]) == (50, "false")
    assert [request.headers["X-Subscription-Token"] for request in site.requests] == [None, None]


@pytest.fixture
def vision(serve, monkeypatch):
    def vision(response):
        monkeypatch.setenv("GOOGLE_VISION_API_KEY", "secret")
        server = serve({"responses": [response]}, "RELOOK_GOOGLE_VISION_URL")
        return open_web(["google-vision"]).pictures[0].match(Image.new("RGBA", (3200, 800)), limit=2), server

    return vision


def test_web_detection_gives_entities_and_captions(vision):
    detection = {
        "webEntities": [
            {"entityId": "/m/1", "description": "Tower Bridge", "score": 2.0},
            {"entityId": "/m/2", "score": 1.9},
            {"description": "River", "score": 1.0},
            {"description": "Sky", "score": 0.2},
        ],
        "bestGuessLabels": [{"label": "tower bridge"}, {"label": "london"}],
        "pagesWithMatchingImages": [
            {"url": "https://a.test/", "pageTitle": "<b>Tower</b> at dusk", "fullMatchingImages": [{"url": "x"}]},
            {"url": "https://b.test/", "pageTitle": "Bridges", "partialMatchingImages": [{"url": "x"}]},
        ],
        "visuallySimilarImages": [
            {"url": "https://c.test/a8Xk2.jpg"},
            {"url": "https://c.test/old_stone_arch.jpg?w=9"},
        ],
    }
    matches, server = vision({"webDetection": detection})
    assert [(match.kind, match.passage.title, match.score) for match in matches] == [
        ("entity", "Tower Bridge", 1.0),
        ("identical", "Tower at dusk", 0.9),
        ("entity", "london", 0.7),
        ("similar", "Bridges", 0.6),
        ("similar", "old stone arch", 0.3),
    ]
    (request,) = server.requests
    (sent,) = json.loads(request.body)["requests"]
    assert (request.path, request.query, request.headers["X-Goog-Api-Key"]) == ("/v1/images:annotate", {}, "secret")
    assert sent["features"][0]["type"] == "WEB_DETECTION"
    assert Image.open(io.BytesIO(base64.b64decode(sent["image"]["content"]))).size == (1600, 400)


def test_an_unknown_picture_has_no_matches_and_a_refused_one_is_an_error(vision):
    assert vision({})[0] == []
    with pytest.raises(RelookError, match="Bad image data"):
        vision({"error": {"code": 3, "message": "Bad image data."}})
