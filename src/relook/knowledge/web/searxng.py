"""A SearXNG instance, usually the user's own."""

from pydantic import BaseModel

from relook.files.paths import is_url
from relook.files.transfer import Deadline
from relook.knowledge.markup import fact_line, read_html
from relook.knowledge.results import Passage
from relook.knowledge.web.engine import ResultPage, SearchEngine
from relook.knowledge.web.service import JsonService

_ADVICE = {
    403: "Add json to search.formats in its settings.yml.",
    429: "Let this machine through its limiter, or try again later.",
}


class _Result(BaseModel):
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


class _Reply(BaseModel):
    results: list[_Result]
    answers: list[_Answer | str] = []
    infoboxes: list[_Infobox] = []
    unresponsive_engines: list[list[str]] = []


class Searxng(SearchEngine):
    def __init__(self) -> None:
        self._service = JsonService("SearXNG", "RELOOK_SEARXNG_URL", "", "/search", advice=_ADVICE)

    def _results(self, words: str, page: int, deadline: Deadline) -> ResultPage:
        reply = self._service.get(_Reply, {"q": words, "format": "json", "pageno": page + 1}, deadline)
        said = (_Answer(answer=each) if isinstance(each, str) else each for each in reply.answers)
        answers = [
            *(_passage("", each.answer, each.url) for each in said),
            *(box.as_passage() for box in reply.infoboxes),
        ]
        if reply.unresponsive_engines and not (reply.results or answers):
            causes = "; ".join(": ".join(engine) for engine in reply.unresponsive_engines)
            raise self._service.failure("found nothing, and some of its engines failed", causes)
        found = [
            Passage(id=result.url, title=result.title or result.url, text=result.content or "", url=result.url)
            for result in reply.results
            if result.url
        ]
        return ResultPage(found, has_more=True, answers=answers)  # it does not say which page is the last


def _passage(title: str, text: str, url: str | None) -> Passage:
    url = url if url and is_url(url) else ""
    return Passage(id=url or f"searxng:{title or text[:40]}", title=title or url or "SearXNG", text=text, url=url)
