from types import SimpleNamespace

import pytest

import relook
from relook.errors import RelookError
from relook.knowledge.web import mediawiki, open_web

from scripted import Scripted

LEAD = "Tower Bridge crosses the Thames. " + "It is grey. " * 50
FACT = "Its designer was Horace Jones."
ARTICLE = f"""<div class="hatnote">Not London Bridge.</div><table class="infobox"><tr><th>Height<td>65 m</table>
    <p>Coordinates: 51.5°N</p><p>{LEAD}</p>
    <p>{"Boats pass. " * 58}</p><h2>History</h2><p>{FACT}<sup class="reference">[1]</sup></p>"""
LINKS = [{"ns": 0, "title": title} for title in ("Horace Jones (architect)", "Thames", "Race")]
PARSED = {
    "Tower Bridge": {"text": ARTICLE, "links": LINKS, "properties": {"wikibase_item": "Q1"}},
    "Bridge": {"text": "<p>Bridge may mean:</p>", "properties": {"disambiguation": ""}},
    "User:Eve": {"text": "<p>I designed it.</p>", "properties": []},
}
FOUND = [
    {"ns": 0, "title": "Tower", "index": 3, "extract": "A tower is tall."},
    {"ns": 0, "title": "Bridge", "index": 1, "pageprops": {"disambiguation": ""}},
    {"ns": 0, "title": "Tower Bridge", "index": 2, "extract": LEAD},
]


@pytest.fixture
def wiki(serve):
    def answer(request):
        asked = request.query
        assert (request.path, asked["format"], asked["formatversion"]) == ("/w/api.php", "json", "2")
        if asked["action"] == "parse":
            found = PARSED.get(asked["page"])
            return {"parse": {"title": asked["page"], **found}} if found else {"error": {"code": "missingtitle"}}
        wanted = asked["gsrsearch"].lower().split()
        if "bridge" not in wanted or ("lofty" in wanted and "or" not in wanted):
            return {"batchcomplete": True}
        return {"query": {"pages": FOUND}}

    server = serve(answer, "RELOOK_WIKIPEDIA_URL")
    return open_web(["wikipedia"]).texts[0], server.requests


def searches(requests):
    return [request.query["gsrsearch"] for request in requests if "gsrsearch" in request.query]


def test_the_subjects_best_passage_comes_with_its_lead(wiki):
    search, requests = wiki
    best, lead = search.search("Who designed Tower Bridge?", 2, about="Tower Bridge")
    assert (best.text, best.links) == (f"History\n\n{FACT}", ("Horace Jones (architect)",))
    assert (lead.text, lead.title) == (LEAD.strip(), "Tower Bridge") and lead.url.endswith("/wiki/Tower_Bridge")
    assert search.search("How tall is it?", 2, about="Tower Bridge")[0].text.startswith("Height: 65 m.")
    assert len(requests) == 1


def test_a_question_is_searched_by_its_keywords_and_then_by_any_of_them(wiki):
    search, requests = wiki
    found = search.search("How lofty is the insource:/x/ bridge?", 10)
    assert searches(requests) == ["lofty insource /x/ bridge", "lofty OR insource OR /x/ OR bridge"]
    assert list(dict.fromkeys(passage.title for passage in found)) == ["Tower Bridge", "Tower"]
    assert len(requests) == 3


@pytest.mark.parametrize(
    ("about", "searched", "titles"),
    [
        ("Bridge", ["Bridge designed"], {"Tower Bridge"}),
        ("tower|bridge", ["tower bridge"], {"Tower Bridge"}),
        ("User:Eve", ["User Eve"], set()),
        ("Nothing", ["Nothing"], set()),
    ],
)
def test_a_subject_that_is_no_articles_title_is_searched_for(wiki, about, searched, titles):
    search, requests = wiki
    assert {passage.title for passage in search.search("Who designed it?", about=about)} == titles
    assert searches(requests) == searched


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"error": {"code": "internal", "info": "Search is too busy."}}, r"reported an error \(Search is too busy\)"),
        ({"error": {"code": "ratelimited"}}, "Set RELOOK_CONTACT"),
        ((403, "Please set a user-agent", {}), "Set RELOOK_CONTACT"),
    ],
)
def test_wikipedias_errors_are_named(serve, reply, cause):
    serve(reply, "RELOOK_WIKIPEDIA_URL")
    with pytest.raises(RelookError, match=cause):
        open_web(["wikipedia"]).texts[0].search("bridge")


@pytest.mark.parametrize("web", ["wikipedia", False])
def test_a_run_quotes_an_article_and_makes_no_request_unless_the_web_was_asked_for(wiki, examples, web):
    searching = '{"tool": "text_search", "input": "Who designed it?", "about": "Tower Bridge"}'
    verdict = f'{{"verdict": "final", "answer": "Horace Jones", "quotes": ["{FACT}"]}}'
    replies = ('{"tool": "caption"}', "Tower Bridge.", '{"verdict": "informative"}', searching, verdict, "")
    answer = relook.ask(
        examples / "flags.png", "Who designed this?", model=Scripted(*replies), strategy="seek", web=web
    )
    assert [(source.title, source.quote) for source in answer.sources] == ([("Tower Bridge", FACT)] if web else [])
    assert bool(wiki[1]) == bool(web)


@pytest.mark.parametrize(("contact", "waits"), [("", [0] * 10 + [60] * 10), ("me@example.org", [0] * 21)])
def test_requests_keep_to_the_limit_of_a_client_with_or_without_a_contact(wiki, monkeypatch, contact, waits):
    slept, refusals = [], []
    monkeypatch.setenv("RELOOK_CONTACT", contact)
    monkeypatch.setattr(mediawiki, "HOSTS", (".127.0.0.1",))
    monkeypatch.setattr(mediawiki, "time", SimpleNamespace(monotonic=lambda: 100.0, sleep=slept.append))
    monkeypatch.setattr(mediawiki, "_starts", [])
    for number in range(21):
        try:
            wiki[0].search(f"nothing{number}")
        except RelookError as error:
            refusals.append(str(error))
    assert (slept, len(wiki[1])) == (waits, len(waits))
    assert ["RELOOK_CONTACT" in refusal for refusal in refusals] == [True] * (21 - len(waits))
