"""Wikipedia: find the articles, then the passages in them that fit the question."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import quote

from pydantic import AliasGenerator, AliasPath, BaseModel, Field

from relook.files.transfer import Deadline
from relook.knowledge.markup import read_html
from relook.knowledge.passages import best_passages, split_passages
from relook.knowledge.results import Passage
from relook.knowledge.web.mediawiki import MediaWiki
from relook.knowledge.web.queries import MAX_QUERY_CHARACTERS, keywords, with_subject
from relook.knowledge.web.service import NotFoundError
from relook.knowledge.web.statements import Map

# Only the first is read whole, since each whole article costs a request. The others give their introductions.
ARTICLES_READ = 3
# More than are read, since some are disambiguation pages.
ARTICLES_LISTED = 6

# Each page's introduction as plain text, and whether it only lists the meanings of a name.
_INTRODUCTIONS = {"prop": "extracts|pageprops", "exintro": "1", "explaintext": "1", "ppprop": "disambiguation"}
_TITLE = re.compile(r"[^#<>\[\]|{}\x00-\x1f\ud800-\udfff]{1,255}")
# "User:Eve" is no article, unlike "Alien: Covenant".
_NAMESPACE = re.compile(r"[\w ]*:\S|(?:user|talk|\w+ talk|draft|wikipedia):", re.IGNORECASE)


class _Page(BaseModel):
    ns: int = -1
    title: str = ""
    index: int = 0
    extract: str = ""
    pageprops: Map[object] = {}


class _Listing(BaseModel):
    pages: list[_Page] = Field([], validation_alias=AliasPath("query", "pages"))


class _Article(BaseModel, alias_generator=AliasGenerator(validation_alias=lambda name: AliasPath("parse", name))):
    title: str
    text: str
    links: list[_Page] = []
    properties: Map[object] = {}


class Wikipedia:
    def __init__(self) -> None:
        self._wiki = MediaWiki("Wikipedia", "RELOOK_WIKIPEDIA_URL", "https://en.wikipedia.org")

    def search(self, query: str, limit: int = 5, *, about: str | None = None) -> list[Passage]:
        if limit < 1:
            return []
        about = (about or "").strip()
        best = best_passages(query, self._passages(query, about, Deadline()), limit, about=about, keep_first=True)
        return [replace(passage, links=tuple(_named_links(passage))) for passage in best]

    def _passages(self, query: str, about: str, deadline: Deadline) -> list[Passage]:
        named = self._article(about, deadline) if _TITLE.fullmatch(about) else None
        if named and "disambiguation" not in named.properties:
            return self._read(named)
        words = keywords(with_subject(query, about))
        if about:  # the question's words choose among the meanings of an ambiguous name
            searches = ([" ".join(words)] if named else []) + [" ".join(keywords(about))]
        else:  # a search needs all of its words, and an article may put the question's in other terms
            searches = [" ".join(words), " OR ".join(words)[:MAX_QUERY_CHARACTERS].removesuffix(" OR")]
        for search in filter(None, dict.fromkeys(searches)):
            pages = self._find(search, deadline)[: 1 if about else ARTICLES_READ]
            if pages and (first := self._article(pages[0].title, deadline)):
                return self._read(first) + [part for page in pages[1:] for part in self._cut(page.title, page.extract)]
        return []

    def _find(self, search: str, deadline: Deadline) -> list[_Page]:
        hits: dict[str, str | int] = {"generator": "search", "gsrsearch": search, "gsrlimit": ARTICLES_LISTED}
        listing = self._wiki.ask(_Listing, deadline, action="query", **hits, **_INTRODUCTIONS)
        pages = sorted(listing.pages, key=lambda page: page.index)
        return [page for page in pages if page.ns == 0 and "disambiguation" not in page.pageprops]

    def _article(self, title: str, deadline: Deadline) -> _Article | None:
        """Fetch it as HTML, since plain extracts leave out infoboxes and tables."""
        if _NAMESPACE.match(title):
            return None
        try:
            asked = {"page": title, "prop": "text|links|properties"}
            return self._wiki.ask(_Article, deadline, action="parse", redirects=1, **asked)
        except NotFoundError:
            return None

    def _read(self, article: _Article) -> list[Passage]:
        """The lead comes first."""
        document = read_html(article.text)
        lead = max(0, document.text.find(document.lead))
        links = tuple(link.title for link in article.links if link.ns == 0 and link.title != article.title)
        parts = (document.text[lead:], document.text[:lead])
        return [replace(passage, links=links) for part in parts for passage in self._cut(article.title, part)]

    def _cut(self, title: str, text: str) -> list[Passage]:
        url = self._wiki.address_of(quote(title.replace(" ", "_"), safe="/:(),"))
        return [Passage(id=url, title=title, text=part, url=url) for part in split_passages(text)]


def _named_links(passage: Passage) -> Iterator[str]:
    text = passage.text.casefold()
    for title in passage.links:
        name = title.partition(" (")[0].casefold()
        if name in text and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text):
            yield title
