"""Search services on the web. Only those that the user names are ever called."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from relook.errors import InputError
from relook.knowledge.results import PictureSearch, TextSearch
from relook.knowledge.web.brave import Brave
from relook.knowledge.web.google_vision import GoogleVision
from relook.knowledge.web.searxng import Searxng
from relook.knowledge.web.wikidata import Wikidata
from relook.knowledge.web.wikipedia import Wikipedia

__all__ = ["SERVICES", "Web", "open_web"]

_TEXTS: dict[str, Callable[[], TextSearch]] = {
    "wikipedia": Wikipedia,
    "wikidata": Wikidata,
    "searxng": Searxng,
    "brave": Brave,
}
_PICTURES: dict[str, Callable[[], PictureSearch]] = {"google-vision": GoogleVision}

SERVICES = (*_TEXTS, *_PICTURES)


@dataclass(frozen=True, slots=True)
class Web:
    texts: tuple[TextSearch, ...] = ()
    pictures: tuple[PictureSearch, ...] = ()


def open_web(services: Sequence[str]) -> Web:
    """Check the settings of the named services, in the order given. No request is made."""
    names = dict.fromkeys(name.strip().lower() for name in services)
    for name in names:
        if name not in SERVICES:
            raise InputError(f"There is no web service called {name!r}. Choose from {', '.join(SERVICES)}.")
    return Web(
        tuple(_TEXTS[name]() for name in names if name in _TEXTS),
        tuple(_PICTURES[name]() for name in names if name in _PICTURES),
    )
