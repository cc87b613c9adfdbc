"""Wikidata: find an item, and give its statements as lines of text."""

import os
import re
import unicodedata
from collections.abc import Iterable

from pydantic import BaseModel

from relook.errors import InputError
from relook.files.transfer import Deadline
from relook.knowledge.markup import fact_line
from relook.knowledge.passages import best_passages, split_passages
from relook.knowledge.results import Passage
from relook.knowledge.web.mediawiki import MediaWiki
from relook.knowledge.web.queries import MAX_QUERY_CHARACTERS, likely_subjects
from relook.knowledge.web.statements import (
    VALUES_A_LINE,
    Map,
    WikidataStatement,
    by_fit,
    ids_in,
    property_lines,
    worth_saying,
)
from relook.text.search import terms

IDS_A_REQUEST = 50  # the API's limit
# A country names over a thousand items, and requests are counted.
MAX_PROPERTIES = 150
MAX_VALUES_IF_ASKED_FOR = 100
MAX_SUBJECTS_TRIED = 3
LABELS_KEPT = 50_000
# Wikidata's code for a name that is the same in every language.
ANY_LANGUAGE = "mul"

_ID = re.compile(r"[PQ]\d+")


class _Term(BaseModel):
    value: str = ""
    text: str = ""


class _Hit(BaseModel):
    id: str
    label: str = ""
    description: str = ""
    match: _Term = _Term()


class _Hits(BaseModel):
    search: list[_Hit]


class _Entity(BaseModel):
    labels: Map[_Term] = {}
    aliases: Map[list[_Term]] = {}
    claims: Map[list[WikidataStatement]] = {}


class _Entities(BaseModel):
    entities: Map[_Entity]


class Wikidata:
    def __init__(self) -> None:
        self._wiki = MediaWiki("Wikidata", "RELOOK_WIKIDATA_URL", "https://www.wikidata.org")
        self._language = os.environ.get("RELOOK_WIKIDATA_LANGUAGE", "").strip().lower() or "en"
        if not re.fullmatch(r"[a-z]{2,3}(-[a-z]+)*", self._language):
            raise InputError("Set RELOOK_WIKIDATA_LANGUAGE to a language code, such as en or pt-br.")
        self._labels: dict[str, str] = {}

    def search(self, query: str, limit: int = 5, *, about: str | None = None) -> list[Passage]:
        deadline = Deadline()
        if limit < 1 or not (hit := self._find(query, (about or "").strip(), deadline)):
            return []
        if len(self._labels) > LABELS_KEPT:
            self._labels.clear()
        entity = self._entities([hit.id], "aliases|claims", deadline).get(hit.id, _Entity())
        title, url = hit.label or hit.id, self._wiki.address_of(hit.id)
        named = (alias.value for code in (self._language, ANY_LANGUAGE) for alias in entity.aliases.get(code, []))
        aliases = "; ".join(dict.fromkeys(named))
        lead = [fact_line(title, hit.description) if hit.description else title]
        lead += [fact_line("Also known as", aliases)] if aliases else []
        lines, items = self._describe(entity, set(terms(query)) - set(terms(title)), deadline)
        passages = [
            Passage(id=url, title=title, text=text, url=url, links=tuple(item for item in items if item in text))
            for text in split_passages("\n".join(lead + lines))
        ]
        return best_passages(query, passages, limit, about=title, keep_first=True)

    def _find(self, query: str, about: str, deadline: Deadline) -> _Hit | None:
        """Its search matches the start of a name, so it cannot be given the question."""
        names = [about.partition(" (")[0]] if about else likely_subjects(query)[:MAX_SUBJECTS_TRIED]
        for name in filter(_letters, names):
            name = "".join(filter(str.isprintable, " ".join(name.split())))[:MAX_QUERY_CHARACTERS]
            language = {"language": self._language, "uselang": self._language}
            hits = self._wiki.ask(_Hits, deadline, action="wbsearchentities", search=name, **language).search
            hits = [hit for hit in hits if _ID.fullmatch(hit.id) and not hit.description.startswith("Wikimedia ")]
            # A longer name that starts the same way is another thing. Of namesakes, the description decides.
            if exact := [hit for hit in hits if _letters(name) in (_letters(hit.label), _letters(hit.match.text))]:
                hints = set(terms(f"{about} {query}")) - set(terms(name))
                return max(exact, key=lambda hit: len(hints & set(terms(hit.description))))
        return None

    def _describe(self, entity: _Entity, asked: set[str], deadline: Deadline) -> tuple[list[str], list[str]]:
        """Lines for each property, and the names of the items in them."""
        said = ((key, worth_saying(statements)) for key, statements in entity.claims.items())
        claims = dict([(key, by_fit(statements, asked, {})) for key, statements in said if statements][:MAX_PROPERTIES])
        # The first value of each property, then the second of each, and so on.
        turns = (values[turn : turn + 1] for turn in range(VALUES_A_LINE) for values in claims.values())
        in_turn = [id for statements in turns for id in ids_in(statements)]
        self._fetch_labels(claims, in_turn, deadline)
        asked_for = [key for key in claims if asked & set(terms(self._labels.get(key, "")))]
        needed = [each for key in asked_for for each in ids_in(claims[key])][:MAX_VALUES_IF_ASKED_FOR]
        self._fetch_labels(needed if asked_for else self._unknown(in_turn)[:IDS_A_REQUEST], in_turn, deadline)
        labels = {key: label for key, label in self._labels.copy().items() if label}
        lines = []
        for key in filter(labels.__contains__, claims):
            most = MAX_VALUES_IF_ASKED_FOR if key in asked_for else VALUES_A_LINE
            lines += property_lines(labels[key], by_fit(claims[key], asked, labels), labels, most)
        snaks = (statement.mainsnak for statements in claims.values() for statement in statements)
        items = [labels[snak.item()] for snak in snaks if snak.datatype == "wikibase-item" and snak.item() in labels]
        return lines, list(dict.fromkeys(items))

    def _fetch_labels(self, needed: Iterable[str], spare: Iterable[str], deadline: Deadline) -> None:
        """Room that is left in the last request goes to the `spare` ones."""
        ids = self._unknown([*(wanted := self._unknown(needed)), *spare])
        for start in range(0, len(wanted), IDS_A_REQUEST):
            found = self._entities(some := ids[start : start + IDS_A_REQUEST], "labels", deadline)
            for key in some:
                labels = found.get(key, _Entity()).labels
                self._labels[key] = (labels.get(self._language) or labels.get(ANY_LANGUAGE) or _Term()).value

    def _unknown(self, ids: Iterable[str]) -> list[str]:
        return [key for key in dict.fromkeys(ids) if _ID.fullmatch(key) and key not in self._labels]

    def _entities(self, ids: list[str], parts: str, deadline: Deadline) -> dict[str, _Entity]:
        asked = {"ids": "|".join(ids), "props": parts, "languages": f"{self._language}|{ANY_LANGUAGE}"}
        return self._wiki.ask(_Entities, deadline, action="wbgetentities", **asked, languagefallback=1).entities


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))
