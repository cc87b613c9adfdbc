"""Wikidata: find an item, and give its statements as lines of text."""

import os
import re
import unicodedata
from collections.abc import Iterable

from pydantic import BaseModel

from relook.errors import InputError
from relook.knowledge.markup import fact_line
from relook.knowledge.passages import split_passages
from relook.knowledge.ranking import best_passages
from relook.knowledge.results import Passage
from relook.knowledge.web.mediawiki import MediaWiki
from relook.knowledge.web.queries import MAX_QUERY_CHARACTERS, likely_subjects
from relook.knowledge.web.statements import Map, Statement, ids_in, property_line, worth_saying
from relook.knowledge.web.transfer import Deadline
from relook.text.search import terms

IDS_A_REQUEST = 50  # the API's limit
# For properties, and again for values. A country names over a thousand items, and requests are counted.
MAX_LABELS = 150
MAX_SUBJECTS_TRIED = 4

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
    claims: Map[list[Statement]] = {}


class _Entities(BaseModel):
    entities: Map[_Entity]


class Wikidata:
    def __init__(self) -> None:
        self._wiki = MediaWiki("Wikidata", "RELOOK_WIKIDATA_URL", "https://www.wikidata.org")
        self._language = os.environ.get("RELOOK_WIKIDATA_LANGUAGE", "").strip().lower() or "en"
        if not re.fullmatch(r"[a-z]{2,3}(-[a-z]+)*", self._language):
            raise InputError("Set RELOOK_WIKIDATA_LANGUAGE to a language code, such as en or pt-br.")

    def search(self, query: str, limit: int = 5, *, about: str | None = None) -> list[Passage]:
        deadline = Deadline()
        if limit < 1 or not (hit := self._find(query, (about or "").strip(), deadline)):
            return []
        entity = self._entities([hit.id], "aliases|claims", deadline).get(hit.id, _Entity())
        title, url = hit.label or hit.id, self._wiki.address_of(hit.id)
        aliases = "; ".join(alias.value for alias in entity.aliases.get(self._language, []))
        lead = [fact_line(title, hit.description) if hit.description else title]
        lead += [fact_line("Also known as", aliases)] if aliases else []
        lines, items = self._describe(entity, query, deadline)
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

    def _describe(self, entity: _Entity, query: str, deadline: Deadline) -> tuple[list[str], list[str]]:
        """A line for each property, and the names of the items in them."""
        claims = {key: said for key, statements in entity.claims.items() if (said := worth_saying(statements))}
        names, asked = self._labels(claims, deadline), set(terms(query))
        # The properties that the question names get their values' labels first.
        wanted = sorted(names, key=lambda key: asked.isdisjoint(terms(names[key])))
        needed = (each for key in wanted for each in ids_in(claims[key]) if each not in names)
        labels = names | self._labels(needed, deadline)
        lines = [property_line(names[key], claims[key], labels) for key in claims if key in names]
        snaks = (statement.mainsnak for statements in claims.values() for statement in statements)
        items = [labels[snak.item()] for snak in snaks if snak.datatype == "wikibase-item" and snak.item() in labels]
        return list(filter(None, lines)), list(dict.fromkeys(items))

    def _labels(self, ids: Iterable[str], deadline: Deadline) -> dict[str, str]:
        wanted = list(dict.fromkeys(filter(_ID.fullmatch, ids)))[:MAX_LABELS]
        found: dict[str, _Entity] = {}
        for start in range(0, len(wanted), IDS_A_REQUEST):
            found |= self._entities(wanted[start : start + IDS_A_REQUEST], "labels", deadline)
        return {key: term.value for key in wanted for term in found.get(key, _Entity()).labels.values()}

    def _entities(self, ids: list[str], parts: str, deadline: Deadline) -> dict[str, _Entity]:
        return self._wiki.ask(
            _Entities,
            deadline,
            action="wbgetentities",
            ids="|".join(ids),
            props=parts,
            languages=self._language,
            languagefallback=1,
        ).entities


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))
