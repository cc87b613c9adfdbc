"""A results file that survives a kill: lines are appended whole, and the file is only ever replaced whole.

The questions wait in a temporary database, so that memory does not grow with their number.
"""

import json
import os
import pickle
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from relook.batch.inputs import digest, digest_of_address
from relook.batch.questions import Question
from relook.errors import InputError
from relook.files.loading import read_file

Result = dict[str, Any]

FILES_CHECKED_AT_ONCE = 8


@dataclass(slots=True)
class Tally:
    total: int = 0
    statuses: Counter[str] = field(default_factory=Counter)
    cost: float = 0.0
    """US dollars, of the results whose cost is known."""
    dearest: float = 0.0
    is_cost_known: bool = True

    @property
    def left(self) -> int:
        return self.total - self.statuses.total()

    def add(self, result: Result) -> None:
        cost = result.get("usage", {}).get("cost", 0.0)
        self.statuses[result["status"]] += 1
        self.cost, self.dearest = self.cost + (cost or 0), max(self.dearest, cost or 0)
        self.is_cost_known &= cost is not None


class Ledger:
    def __init__(self, questions: Iterable[Question], path: Path, draft: Path) -> None:
        self._path, self._draft = path, draft
        self._index = sqlite3.connect("")
        self._index.executescript(
            "pragma cache_size = -500;"
            "create table asked (place integer primary key, id text unique, picture text, question blob);"
            "create table done (id text primary key, start integer);"
            "create table used (image text, file text, address text, question blob, unique (image, file, address));"
        )
        rows = ((_key(each.id), ascii((each.image, each.page)), pickle.dumps(each)) for each in questions)
        self.tally = Tally(self._index.executemany("insert into asked values (null, ?, ?, ?)", rows).rowcount)

    def resume(self, settings: Mapping[str, object], inputs: Mapping[str, str]) -> None:
        """Keeps the finished results. Provisional ones, and a last line cut off by a crash, are taken out."""
        if not self._path.is_file():
            return
        with self._path.open("rb") as file:
            start = 0
            for line in file:
                result = _parsed(line)
                is_cut_off = result is None and not line.endswith(b"\n") and _starts_a_result(line)
                if line.strip() and not is_cut_off and (kept := self._checked(result, settings, inputs)):
                    self._note(kept, start)
                start += len(line)
        self._check_files()
        self.tidy()

    def pending(self) -> Iterator[Question]:
        """Yield the unfinished questions. Those about one picture come together."""
        self._index.execute(
            "create table pending as select question from (select *, min(place) over (partition by picture) as first "
            "from asked where id not in (select id from done)) order by first, place"
        )
        for (question,) in self._index.execute("select question from pending order by rowid"):
            yield pickle.loads(question)

    def is_pending(self, id: object) -> bool:
        query = "select 1 from asked where id = ? and not exists (select 1 from done where done.id = asked.id)"
        return self._index.execute(query, [_key(id)]).fetchone() is not None

    def is_done(self, id: object) -> bool:
        return self._index.execute("select 1 from done where id = ?", [_key(id)]).fetchone() is not None

    def add(self, result: Result) -> None:
        with self._path.open("ab") as file:
            start = file.tell() if file.seekable() else 0
            file.write(json.dumps(result).encode() + b"\n")  # in ASCII, since some readers split lines at U+2028
        self._note(result, start)

    def tidy(self) -> None:
        """Put the lines in the order of the questions. Results of questions that are no longer asked come last."""
        if not self._path.is_file():
            return
        order = "select id, start from done left join asked using (id) order by place is null, place, start"
        self._index.execute(f"create table ordered as {order}")
        with self._path.open("rb") as old, self._draft.open("wb") as new:
            for id, start in self._index.execute("select id, start from ordered order by rowid"):
                old.seek(start)
                self._index.execute("update done set start = ? where id = ?", [new.tell(), id])
                new.write(old.readline().rstrip() + b"\n")
            new.flush()
            os.fsync(new.fileno())
        self._index.execute("drop table ordered")
        self._draft.chmod(self._path.stat().st_mode)
        self._draft.replace(self._path)

    def close(self) -> None:
        self._index.close()

    def _note(self, result: Result, start: int) -> None:
        if self.is_pending(result["id"]):
            self.tally.add(result)
        self._index.execute("insert or replace into done values (?, ?)", [_key(result["id"]), start])

    def _checked(
        self, result: Result | None, settings: Mapping[str, object], inputs: Mapping[str, str]
    ) -> Result | None:
        if result is None or not {"id", "status", "settings", "question"} <= result.keys():
            raise InputError(f"{self._path} exists and is not a file of relook's results. Choose another --out.")
        if result["status"] == "error":
            return None
        if result["settings"] != settings:
            made_with = json.dumps(result["settings"])
            raise InputError(f"{self._path} was made with {made_with}. Use those, or another --out.")
        used = result.get("inputs", {})  # the earliest results have none
        if changed := next((name for name in inputs if used.get(name, inputs[name]) != inputs[name]), None):
            raise InputError(f"{self._path} was made before a change to the {changed}. Choose another --out.")
        row = self._index.execute("select question from asked where id = ?", [_key(result["id"])]).fetchone()
        if row and not _answers(result, question := pickle.loads(row[0])):
            raise InputError(f"{self._path} answers another question under the id '{question.id}'. Use another --out.")
        if row and is_provisional(result):
            return None
        if row and used:
            use = [ascii(question.image), used.get("file"), used.get("address"), row[0]]
            self._index.execute("insert or ignore into used values (?, ?, ?, ?)", use)
        return result

    def _check_files(self) -> None:
        uses = self._index.execute("select question, file, address from used")
        with ThreadPoolExecutor(FILES_CHECKED_AT_ONCE) as pool:
            while some := uses.fetchmany(100):
                if changed := next(filter(None, pool.map(_changed_file, *zip(*some, strict=True))), None):
                    advice = "Choose another --out, or delete that file's lines to ask them again."
                    raise InputError(f"{self._path} holds answers about another file named {changed}. {advice}")


def is_provisional(result: Result) -> bool:
    """A rerun asks it again: it failed, or it may be different once all its pages can be read."""
    is_held_back = result["status"] == "unanswered" and result.get("warnings")
    return bool(result["status"] == "error" or result.get("unread_pages") or is_held_back)


def read_results(path: Path) -> Iterator[Result]:
    with path.open("rb") as file:
        yield from filter(None, map(_parsed, file))


def _answers(result: Result, question: Question) -> bool:
    names = (question.shown_image, question.row.get("image"))
    is_same_picture = result.get("image", names[0]) in names and question.page in (None, result.get("page"))
    return bool(result["question"] == question.text) and is_same_picture


def _changed_file(asked: bytes, file: str, address: str) -> str | None:
    """The name of a pickled question's file, if it is no longer the one with these digests."""
    question: Question = pickle.loads(asked)
    try:
        is_same = digest(read_file(question.source).data) == file
    except InputError:  # finished files may be cleared away, and signed URLs expire
        is_same = digest_of_address(question.source) == address
    return None if is_same else str(question.shown_image)


def _key(id: object) -> str:
    """The same for 7 and "7", and storable whatever it holds."""
    return json.dumps(str(id))


def _starts_a_result(line: bytes) -> bool:
    return line.startswith(b'{"id": '[: len(line)])


def _parsed(line: bytes) -> Result | None:
    try:
        result = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return result if isinstance(result, dict) else None
