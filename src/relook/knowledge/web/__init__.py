"""Search services on the web. Only those that the user names are ever called."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from relook.errors import InputError
from relook.knowledge.results import PictureSearch, TextSearch
from relook.knowledge.web.engines import Brave, Searxng
from relook.knowledge.web.google_vision import GoogleVision
from relook.knowledge.web.wikidata import Wikidata
from relook.knowledge.web.wikipedia import Wikipedia

TEXTS: dict[str, Callable[[], TextSearch]] = {
    "wikipedia": Wikipedia,
    "wikidata": Wikidata,
    "searxng": Searxng,
    "brave": Brave,
}
PICTURES = {"google-vision": GoogleVision}


class Web(NamedTuple):
    texts: tuple[TextSearch, ...]
    pictures: tuple[PictureSearch, ...]


def open_web(services: Sequence[str]) -> Web:
    """Check the settings of the named services, in the order given. No request is made."""
    names, known = dict.fromkeys(name.strip().lower() for name in services), [*TEXTS, *PICTURES]
    for name in names:
        if name not in known:
            raise InputError(f"There is no web service called {name!r}. Choose from {', '.join(known)}.")
    texts = tuple(TEXTS[name]() for name in names if name in TEXTS)
    return Web(texts, tuple(PICTURES[name]() for name in names if name in PICTURES))
