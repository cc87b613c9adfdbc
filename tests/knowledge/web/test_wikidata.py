import pytest

from relook.knowledge.web import open_web
from relook.knowledge.web.statements import Snak

LABELS = {"P1": "architect", "P2": "height", "P3": "visitors", "P4": "point in time", "P5": "catalogue"}
LABELS |= {"P6": "population", "P7": "twin town"} | {f"Q{n}": f"Town {n}" for n in range(200, 240)}
LABELS |= {"Q10": "Horace Jones", "Q11": "metre"} | {f"P{n}": f"filler number {n}" for n in range(100, 170)}
HITS = [
    {"id": "Q5", "label": "Lyon"},
    {"id": "Q4", "label": "Tower Bridge Road"},
    {"id": "Q3", "label": "Tower Bridge", "description": "Wikimedia disambiguation page"},
    {"id": "Q1", "label": "Tower Bridge", "description": "bridge in London"},
    {"id": "Q2", "label": "Tower Bridge", "description": "bridge in Sacramento"},
]


def snak(value, datatype="string", prop="P0"):
    return {"snaktype": "value", "property": prop, "datatype": datatype, "datavalue": {"value": value}}


def said(value, datatype="string", **more):
    return {"mainsnak": snak(value, datatype), "rank": "normal", **more}


def amount(number, unit=None):
    return {"amount": number, "unit": f"http://www.wikidata.org/entity/{unit}" if unit else "1"}


IN_2019 = {"P4": [snak({"time": "+2019-00-00T00:00:00Z", "precision": 9}, "time", "P4")]}
CLAIMS = {
    "P2": [said(amount("+65", "Q11")), said(amount("+60", "Q11"), rank="deprecated")],
    "P3": [said(amount("+1")), said(amount("+8"), qualifiers=IN_2019), said(amount("+9"), rank="preferred")],
    "P5": [said("123", "external-id")],
    **{f"P{n}": [said("something")] for n in range(100, 170)},
    "P1": [said({"entity-type": "item", "id": "Q10"}, "wikibase-item")],
}
CITY = {
    "P6": [
        said(amount(f"+{year - 1000}"), qualifiers={"P4": [snak({"time": f"+{year}-00-00"}, "time", "P4")]})
        for year in range(1800, 2000)
    ],
    "P7": [said({"id": f"Q{n}"}, "wikibase-item") for n in range(200, 240)],
}


def label_of(key):
    return {"mul" if key == "Q10" else "en": {"value": LABELS[key]}}


def in_languages(terms, asked):
    return {code: term for code, term in terms.items() if code in asked["languages"].split("|")}


@pytest.fixture
def wikidata(serve):
    def answer(request):
        asked = request.query
        if asked["action"] == "wbsearchentities":
            return {"search": [hit for hit in HITS if hit["label"].lower().startswith(asked["search"].lower())]}
        if len(ids := asked["ids"].split("|")) > 50:
            return {"error": {"code": "toomanyvalues"}}
        if asked["props"] == "labels":
            return {"entities": {key: {"labels": in_languages(label_of(key), asked)} for key in ids}}
        aliases = {"en": [{"value": "The Tower"}], "mul": [{"value": "TB"}]}
        items = {"Q1": {"aliases": in_languages(aliases, asked), "claims": CLAIMS}, "Q5": {"claims": CITY}}
        return {"entities": {ids[0]: items.get(ids[0], {"aliases": [], "claims": []})}}

    server = serve(answer, "RELOOK_WIKIDATA_URL")
    return open_web(["wikidata"]).texts[0], server


def test_statements_become_lines_with_labels_units_and_dates(wikidata):
    search, server = wikidata
    best, lead = search.search("Who was its architect?", 2, about="Tower Bridge")
    assert best.text.endswith("\nArchitect: Horace Jones.") and best.links == ("Horace Jones",)
    assert (lead.title, lead.url) == ("Tower Bridge", f"{server.url}/wiki/Q1")
    assert lead.text.splitlines()[:5] == [
        "Tower Bridge: bridge in London.",
        "Also known as: The Tower; TB.",
        "Height: 65 metre.",
        "Visitors: 9; 8 (point in time: 2019).",
        "Filler number 100: something.",
    ]


@pytest.mark.parametrize(
    ("query", "line"),
    [("How many lived there in 1990?", "Population: 990 (point in time: 1990);"), ("Its twin towns?", "Town 239.")],
)
def test_the_values_that_the_question_asks_for_are_not_cut_off(wikidata, query, line):
    search, server = wikidata
    assert line in "".join(passage.text for passage in search.search(query, about="Lyon"))
    assert len(server.requests) <= 4


def test_labels_are_asked_for_together_and_only_once(wikidata):
    search, server = wikidata
    for query in ("Who was its architect?", "How tall is it?"):
        search.search(query, about="Tower Bridge")
    assert [request.query.get("props") for request in server.requests] == [None, "aliases|claims", "labels", "labels"]


@pytest.mark.parametrize(
    ("query", "about", "items"),
    [
        ("When was Tower Bridge opened?", None, {"Q1"}),
        ("when was tower bridge opened", None, {"Q1"}),
        ("How tall is it?", "Tower Bridge (Sacramento)", {"Q2"}),
        ("How tall is it?", "Tower", set()),
        ("What is it?", None, set()),
    ],
)
def test_the_item_is_found_from_the_subject_or_the_question(wikidata, query, about, items):
    assert {found.url.rpartition("/")[2] for found in wikidata[0].search(query, about=about)} == items


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ({"time": "+1894-06-30T00:00:00Z", "precision": 11}, "30 June 1894"),
        ({"time": "+00000001894-06-01T00:00:00Z", "precision": 10}, "June 1894"),
        ({"time": "+1894-01-01T00:00:00Z", "precision": 9}, "1894"),
        ({"time": "+1894-00-00T00:00:00Z", "precision": 8}, "1890s"),
        ({"time": "+1900-00-00T00:00:00Z", "precision": 7}, "19th century"),
        ({"time": "-0044-03-15T00:00:00Z", "precision": 11, "calendarmodel": "/Q1985786"}, "15 March 44 BCE (Julian)"),
        ({"time": "-66000000-00-00T00:00:00Z", "precision": 3}, "about 66,000,000 years BCE"),
        ({"latitude": 51.5, "longitude": -0.075, "precision": None}, "51.5000° N, 0.0750° W"),
        ({"text": "Tower Bridge", "language": "en"}, "Tower Bridge"),
        (amount("+65", "Q999"), ""),
    ],
)
def test_a_value_is_said_no_more_exactly_than_it_is_known(value, words):
    assert Snak.model_validate(snak(value)).in_words({}) == words
