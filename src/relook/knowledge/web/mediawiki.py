"""The Action API, which Wikipedia and Wikidata share, and their common rate limit."""

import os
import threading
import time
from collections import deque

from pydantic import BaseModel

from relook.files.transfer import Deadline
from relook.knowledge.web.service import JsonService, Shape

HOSTS = (".wikipedia.org", ".wikidata.org")
WINDOW_SECONDS = 60.0
REQUESTS_WITH_CONTACT, REQUESTS_WITHOUT_CONTACT = 200, 10
MAX_AT_ONCE = 3

# One question asks about the same subject several times, and Wikimedia counts requests.
KEEP_SECONDS = 600
REPLIES_KEPT = 32

_ADVICE = dict.fromkeys(
    (403, 429), "Set RELOOK_CONTACT to your e-mail or web address, which Wikimedia asks for, or try again later."
)

_at_once, _booking = threading.Semaphore(MAX_AT_ONCE), threading.Lock()
# Wikimedia counts a client's requests to all of its sites together.
_starts = deque[float](maxlen=REQUESTS_WITH_CONTACT)


class MediaWiki:
    def __init__(self, name: str, variable: str, default: str) -> None:
        self._service = JsonService(name, variable, default, "/w/api.php", advice=_ADVICE)
        self._kept: dict[str, tuple[float, BaseModel]] = {}
        self._keeping = threading.Lock()

    def ask(self, shape: type[Shape], deadline: Deadline, **parameters: str | int) -> Shape:
        until, kept = self._kept.get(key := repr(parameters), (0.0, None))
        if isinstance(kept, shape) and time.monotonic() < until:
            return kept
        self._wait_for_turn(deadline)
        with _at_once:
            reply = self._service.get(shape, {**parameters, "format": "json", "formatversion": 2}, deadline)
        with self._keeping:
            self._kept[key] = (time.monotonic() + KEEP_SECONDS, reply)
            if len(self._kept) > REPLIES_KEPT:
                del self._kept[next(iter(self._kept))]
        return reply

    def address_of(self, page: str) -> str:
        return str(self._service.url.copy_with(userinfo=b"").join(f"/wiki/{page}"))

    def _wait_for_turn(self, deadline: Deadline) -> None:
        if not f".{self._service.url.host}".endswith(HOSTS):
            return
        allowed = REQUESTS_WITH_CONTACT if os.environ.get("RELOOK_CONTACT", "").strip() else REQUESTS_WITHOUT_CONTACT
        with _booking:
            now = time.monotonic()
            pause = max(0, _starts[-allowed] + WINDOW_SECONDS - now) if len(_starts) >= allowed else 0
            if pause > WINDOW_SECONDS:
                raise self._service.failure("allows no more requests this minute", fix=_ADVICE[429])
            _starts.append(now + pause)
        time.sleep(pause)
        deadline.extend(pause)
