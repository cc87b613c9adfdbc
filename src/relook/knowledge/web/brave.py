"""Brave's web search API."""

from pydantic import BaseModel

from relook.files.transfer import Deadline
from relook.knowledge.markup import read_html
from relook.knowledge.results import Passage
from relook.knowledge.web.engine import ResultPage, SearchEngine
from relook.knowledge.web.service import JsonService

# The most that it allows. A request costs the same whatever its count.
RESULTS_A_PAGE = 20

_AS_PLAIN_TEXT = {"operators": "false", "text_decorations": "false"}


class _Result(BaseModel):
    url: str
    title: str = ""
    description: str | None = None
    extra_snippets: list[str] | None = None

    def as_passage(self) -> Passage:
        snippets = dict.fromkeys(
            read_html(html).text for html in (self.description or "", *(self.extra_snippets or ()))
        )
        title = read_html(self.title).text or self.url
        return Passage(id=self.url, title=title, text="\n\n".join(snippets), url=self.url)


class _Results(BaseModel):
    results: list[_Result] = []


class _Query(BaseModel):
    more_results_available: bool | None = None


class _Reply(BaseModel):
    query: _Query | None = None
    web: _Results | None = None


class Brave(SearchEngine):
    def __init__(self) -> None:
        self._service = JsonService(
            "Brave Search",
            "RELOOK_BRAVE_URL",
            "https://api.search.brave.com",
            "/res/v1/web/search",
            key=("BRAVE_API_KEY", "X-Subscription-Token"),
        )

    def _results(self, words: str, page: int, deadline: Deadline) -> ResultPage:
        asked: dict[str, str | int] = {"q": words, "count": RESULTS_A_PAGE, "offset": page, **_AS_PLAIN_TEXT}
        reply = self._service.get(_Reply, asked, deadline)
        found = [result.as_passage() for result in reply.web.results] if reply.web else []
        return ResultPage(found, bool(reply.query and reply.query.more_results_available))
