"""What general search engines share: gather results, read the top pages, and rank their passages."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from relook.errors import RelookError
from relook.files.paths import is_url
from relook.files.transfer import Deadline
from relook.knowledge.passages import split_passages
from relook.knowledge.ranking import best_passages
from relook.knowledge.results import Passage
from relook.knowledge.web import pages
from relook.knowledge.web.queries import with_subject
from relook.runtime.background import in_background
from relook.text.search import terms

PAGES_READ = 3
MAX_RESULT_PAGES = 3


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
