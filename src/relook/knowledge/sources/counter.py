"""Count keys without holding them in memory."""

import sqlite3


class KeyCounter:
    def __init__(self) -> None:
        # An unnamed database spills to a temporary file, which goes when it is closed.
        self._counts = sqlite3.connect("", check_same_thread=False)
        self._counts.execute("CREATE TABLE counts (key BLOB PRIMARY KEY, times INTEGER) WITHOUT ROWID")

    def add(self, key: str) -> int:
        """How often the key has been added, this time included."""
        count = "INSERT INTO counts VALUES (?, 1) ON CONFLICT (key) DO UPDATE SET times = times + 1"
        self._counts.execute(count, _row(key))
        return self.count(key)

    def count(self, key: str) -> int:
        found = self._counts.execute("SELECT times FROM counts WHERE key = ?", _row(key)).fetchone()
        return int(found[0]) if found else 0

    def close(self) -> None:
        self._counts.close()


def _row(key: str) -> tuple[bytes]:
    return (key.encode(errors="surrogatepass"),)
