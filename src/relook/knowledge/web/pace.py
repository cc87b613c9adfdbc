"""Keep to Wikimedia's rate limit, which counts a client's requests to all of its sites together."""

import os
import threading
import time
from collections import deque

HOSTS = (".wikipedia.org", ".wikidata.org")
WINDOW_SECONDS = 60.0
REQUESTS_WITH_CONTACT, REQUESTS_WITHOUT_CONTACT = 200, 10
MAX_AT_ONCE = 3


class Pace:
    def __init__(self) -> None:
        self.slots = threading.Semaphore(MAX_AT_ONCE)
        self._lock, self._starts = threading.Lock(), deque[float](maxlen=REQUESTS_WITH_CONTACT)

    def book(self) -> float | None:
        """The seconds to wait before the next request, or None if the next minute is taken too."""
        allowed = REQUESTS_WITH_CONTACT if os.environ.get("RELOOK_CONTACT", "").strip() else REQUESTS_WITHOUT_CONTACT
        with self._lock:
            now = time.monotonic()
            start = max(now, self._starts[-allowed] + WINDOW_SECONDS) if len(self._starts) >= allowed else now
            if start - now > WINDOW_SECONDS:
                return None
            self._starts.append(start)
            return start - now
