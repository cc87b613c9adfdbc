"""Brave and SearXNG. Each search gathers results, reads the top pages, and ranks their passages."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from pydantic import AliasPath, BaseModel, Field

from relook.errors import RelookError
from relook.files.paths import is_url
from relook.files.transfer import Deadline
from relook.knowledge.markup import fact_line, read_html
from relook.knowledge.passages import best_passages, split_passages
from relook.knowledge.results import Passage
from relook.knowledge.web import pages
from relook.knowledge.web.queries import with_subject
from relook.knowledge.web.service import JsonService
from relook.runtime.background import in_background
from relook.text.search import terms

PAGES_READ = 3
MAX_RESULT_PAGES = 3

# The most that Brave allows. A request costs the same whatever its count.
BRAVE_RESULTS_A_PAGE = 20

_AS_PLAIN_TEXT = {"operators": "false", "text_decorations": "false"}

_SEARXNG_ADVICE = {
    403: "Add json to search.formats in its settings.yml.",
    429: "Let this machine through its limiter, or try again later.",
}


@dataclass(frozen=True, slots=True)
class ResultPage:
    results: list[Passage]
    """With their snippets as text."""
    has_more: bool
    answers: Sequence[Passage] = ()
    """What the engine says itself, such as an infobox."""


class SearchEngine(ABC):
    @abstractmethod
    def _results(self, words: str, page: int, deadline: Deadline) -> ResultPage:
        """Pages count from 0."""

    def search(self, query: str, limit: int = 5, *, about: str | None = None) -> list[Passage]:
        words, deadline = with_subject(query, about), Deadline()
        if not words or limit < 1:
            return []
        results, answers = self._gather(words, limit, deadline)
        reading = Deadline(min(pages.PAGE_SECONDS, deadline.left))
        texts = {result.url: in_background(pages.page_text, result.url, reading) for result in results[:PAGES_READ]}
        found = [replace(answer, text=part) for answer in answers for part in split_passages(answer.text)]
        for result in results:
            text = ""
            with suppress(TimeoutError):
                text = texts[result.url].result(reading.left) if result.url in texts else ""
            # A page may be no more than a cookie notice or a script, with the snippet saying more.
            says_as_much = text.strip() and _overlap(words, text) >= _overlap(words, result.text)
            found += [replace(result, text=part) for part in split_passages(text if says_as_much else result.text)]
        return best_passages(words, list(dict.fromkeys(found)), limit)

    def _gather(self, words: str, limit: int, deadline: Deadline) -> tuple[list[Passage], list[Passage]]:
        found, answers = dict[str, Passage](), list[Passage]()
        for page in range(MAX_RESULT_PAGES):
            try:
                listed = self._results(words, page, deadline)
            except RelookError:
                if found:
                    break
                raise
            new = {result.url: result for result in listed.results if is_url(result.url) and result.url not in found}
            found |= new
            answers += listed.answers
            if len(found) >= limit or not new or not listed.has_more:
                break
        return list(found.values())[: max(limit, PAGES_READ)], answers


def _overlap(words: str, text: str) -> int:
    return len(set(terms(words)) & set(terms(text)))


class _BraveResult(BaseModel):
    url: str
    title: str = ""
    description: str | None = None
    extra_snippets: list[str] | None = None

    def as_passage(self) -> Passage:
        marked_up = (self.description or "", *(self.extra_snippets or ()))
        snippets = dict.fromkeys(read_html(html).text for html in marked_up)
        title = read_html(self.title).text or self.url
        return Passage(id=self.url, title=title, text="\n\n".join(snippets), url=self.url)


class _BraveReply(BaseModel):
    results: list[_BraveResult] = Field([], validation_alias=AliasPath("web", "results"))
    has_more: bool | None = Field(None, validation_alias=AliasPath("query", "more_results_available"))


class Brave(SearchEngine):
    def __init__(self) -> None:
        address, key = "https://api.search.brave.com", ("BRAVE_API_KEY", "X-Subscription-Token")
        self._service = JsonService("Brave Search", "RELOOK_BRAVE_URL", address, "/res/v1/web/search", key=key)

    def _results(self, words: str, page: int, deadline: Deadline) -> ResultPage:
        asked: dict[str, str | int] = {"q": words, "count": BRAVE_RESULTS_A_PAGE, "offset": page, **_AS_PLAIN_TEXT}
        reply = self._service.get(_BraveReply, asked, deadline)
        return ResultPage([result.as_passage() for result in reply.results], bool(reply.has_more))


class _SearxngResult(BaseModel):
    url: str | None = None
    title: str | None = None
    content: str | None = None


class _Answer(BaseModel):
    answer: str = ""
    """Translations and forecasts have none."""
    url: str | None = None


class _Attribute(BaseModel):
    label: str = ""
    value: object = None


class _Infobox(BaseModel):
    infobox: str | None = None
    id: str | None = None
    content: str | None = None
    attributes: list[_Attribute] | None = None

    def as_passage(self) -> Passage:
        said = (each for each in self.attributes or () if isinstance(each.value, str | int | float))
        lines = [read_html(self.content or "").text, *(fact_line(each.label, str(each.value)) for each in said)]
        return _passage(self.infobox or "", "\n".join(filter(None, lines)), self.id)


class _SearxngReply(BaseModel):
    results: list[_SearxngResult]
    answers: list[_Answer | str] = []
    infoboxes: list[_Infobox] = []
    unresponsive_engines: list[list[str]] = []


class Searxng(SearchEngine):
    """An instance of it is usually the user's own."""

    def __init__(self) -> None:
        self._service = JsonService("SearXNG", "RELOOK_SEARXNG_URL", "", "/search", advice=_SEARXNG_ADVICE)

    def _results(self, words: str, page: int, deadline: Deadline) -> ResultPage:
        reply = self._service.get(_SearxngReply, {"q": words, "format": "json", "pageno": page + 1}, deadline)
        said = (_Answer(answer=each) if isinstance(each, str) else each for each in reply.answers)
        answers = [_passage("", each.answer, each.url) for each in said] + [box.as_passage() for box in reply.infoboxes]
        if reply.unresponsive_engines and not (reply.results or answers):
            causes = "; ".join(": ".join(engine) for engine in reply.unresponsive_engines)
            raise self._service.failure("found nothing, and some of its engines failed", causes)
        found = [_passage(each.title or "", each.content or "", each.url) for each in reply.results]
        return ResultPage(found, has_more=True, answers=answers)  # it does not say which page is the last


def _passage(title: str, text: str, url: str | None) -> Passage:
    url = url if url and is_url(url) else ""
    return Passage(id=url or f"searxng:{title or text[:40]}", title=title or url or "SearXNG", text=text, url=url)
