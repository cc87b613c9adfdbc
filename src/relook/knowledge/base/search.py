"""Search a base by text or by picture."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
from PIL.Image import Image

from relook.knowledge.base.store import Row, Store, matching, one_of
from relook.knowledge.facts import MAX_CODE_LENGTH, codes_in, key_pattern, plain_key
from relook.knowledge.results import Match, Passage
from relook.knowledge.titles import is_named_in, phrases_in, root_of, title_key
from relook.models.local.likeness import matcher
from relook.models.local.sentences import embed, relevance

COLUMNS = ("id", "place", "title", "text", "url")
CANDIDATES = 12
# The usual constant of reciprocal rank fusion.
RANK_OFFSET = 60
MAX_QUERY_LENGTH = 1000
MAX_ROWS_OF_A_NAME = 10_000

PICTURE_CANDIDATES = 40
# "It is none of these" competes with the entries at these log odds, so the best of a poor lot is not trusted.
LOG_ODDS_OF_NONE = -3.0
# How well wrong names fit depends on the picture. Among many names the third best shows it, and is to be beaten.
MANY_NAMES, MARGIN_OVER_THIRD = 20, 1.5
LEAST_LOG_ODDS_OF_NONE = -6.0
# Photos of one kind of thing mostly have a cosine of 0.76 to 0.86, and the nearest of other kinds 0.71 to 0.79.
SIMILAR, LOG_ODDS_A_COSINE = 0.79, 50.0
# A copy that was rescaled or compressed again stays above this; another photo of the same thing seldom reaches it.
IDENTICAL, LOG_ODDS_OF_IDENTICAL = 0.965, 5.0


def search_text(store: Store, query: str, limit: int, about: str | None) -> list[Passage]:
    """Full text and vectors each put candidates forward, and a cross-encoder orders them."""
    query = query.strip()[:MAX_QUERY_LENGTH]
    if not query or limit < 1:
        return []
    if about := (about or "").strip()[:MAX_QUERY_LENGTH]:
        found = _about(store, query, limit, about)
    else:
        keyed = _with_keys(store, codes_in(query), limit)
        ranked = _ranked(query, _candidates(store, query, max(limit, CANDIDATES)))
        found = [*keyed, *(row for row in ranked if _key(row) not in map(_key, keyed))][:limit]
    return _with_links(store, [_as_passage(store, row) for row in found])


def _as_passage(store: Store, row: Row) -> Passage:
    copy = store.picture_of(row["id"])
    shown = {name: row[name] for name in ("id", "title", "text", "url")}
    return Passage(**shown, fit=row.get("fit"), picture=copy if copy.is_file() else None)


def _about(store: Store, query: str, limit: int, name: str) -> list[Row]:
    """The entry or section of that name or key; or else the lines that name it. Never something unrelated."""
    named = store.passages.rows(one_of("key", [title_key(name)]), ["id", "place", "title"], MAX_ROWS_OF_A_NAME)
    named = [row for row in named if row["title"] == name] or named
    entries = [row["id"] for row in [row for row in named if not row["place"]] or _with_keys(store, [name], limit)]
    if entries or named:
        return _best_of(store, query, limit, one_of("id", entries) if entries else one_of("key", [title_key(name)]))
    if root := root_of(name):
        rooted = matching("key", f"^{root}[a-z]{{1,2}}$")
        if store.passages.count(f"{rooted} AND place = 0") == 1:
            return _best_of(store, query, limit, rooted)
    rows = store.passages.with_words(name, COLUMNS, max(limit, CANDIDATES))
    if titled := [row["title"] for row in rows if is_named_in(name, row["title"])]:
        return _best_of(store, query, limit, one_of("title", titled))
    lines = ((row, line) for row in rows for line in row["text"].splitlines() if is_named_in(name, line))
    return _ranked(query, [row | {"text": line} for row, line in islice(lines, CANDIDATES)])[:limit]


def _with_keys(store: Store, keys: Sequence[str], limit: int) -> list[Row]:
    keys = [key for key in keys if plain_key(key) and len(key) <= MAX_CODE_LENGTH]
    return store.passages.rows(matching("text", key_pattern(keys)), COLUMNS, limit) if keys else []


def _best_of(store: Store, query: str, limit: int, where: str) -> list[Row]:
    """The opening, which says what it is, and the passages that fit best, in the entry's order."""
    if len(rows := store.passages.rows(where, COLUMNS, CANDIDATES + 1)) <= min(limit, CANDIDATES):
        return sorted(rows, key=_key)
    best = _ranked(query, rows if len(rows) <= CANDIDATES else _candidates(store, query, max(limit, CANDIDATES), where))
    opening = [row for row in best if not row["place"]][:1] or store.passages.rows(f"{where} AND place = 0", COLUMNS, 1)
    return sorted([*opening, *(row for row in best if row not in opening)][:limit], key=_key)


def _candidates(store: Store, query: str, count: int, where: str | None = None) -> list[Row]:
    by_words = store.passages.with_words(query, COLUMNS, count, where)
    by_meaning = store.passages.nearest(embed([query])[0], COLUMNS, count, where)
    votes: Counter[tuple[str, int]] = Counter()
    for ranking in (by_words, by_meaning):
        votes.update({_key(row): 1 / (RANK_OFFSET + rank) for rank, row in enumerate(ranking)})
    rows = {_key(row): row for row in by_words + by_meaning}
    return [rows[key] for key, _ in votes.most_common(count)]


def _ranked(query: str, rows: Sequence[Row]) -> list[Row]:
    scores = relevance(query, [f"{row['title']}: {row['text']}" for row in rows])
    return sorted((row | {"fit": fit} for row, fit in zip(rows, scores, strict=True)), key=lambda row: -row["fit"])


def _key(row: Row) -> tuple[str, int]:
    return row["id"], row["place"]


def _with_links(store: Store, passages: Sequence[Passage]) -> list[Passage]:
    phrases = [phrases_in(passage.text) for passage in passages]
    every = {phrase for some in phrases for phrase in some}
    titles = {row["key"]: row["title"] for row in store.entries(["key", "title"], one_of("key", every))}
    return [
        replace(passage, links=tuple(titles[key] for key in some if key in titles and key != title_key(passage.title)))
        for passage, some in zip(passages, phrases, strict=True)
    ]


def match_picture(store: Store, picture: Image, limit: int) -> list[Match]:
    """Match it to the entries' pictures and to their names, and say how far each match can be trusted."""
    if not store.looks.count():
        return []
    vector = matcher().pictures([picture])[0]
    cosines: dict[str, dict[str, float]] = {"name": {}, "picture": {}}
    for kind, nearest in cosines.items():
        rows = store.looks.nearest(vector, ["id"], max(limit, PICTURE_CANDIDATES), one_of("kind", [kind]))
        nearest.update((row["id"], 1 - row["_distance"]) for row in reversed(rows))
    ids = {*cosines["name"], *cosines["picture"]}
    entries = list(store.entries([*COLUMNS, "kind"], one_of("id", ids)))
    # Entries with one title, such as a folder of photos and an article, are one thing, and do not compete.
    by_title = defaultdict(list)
    for entry in entries:
        by_title[entry["title"].casefold()].append(entry)
    things = [max(same, key=lambda entry: len(entry["text"])) for same in by_title.values()]
    none = _log_odds_of_none(sorted(cosines["name"].values(), reverse=True))
    odds = []
    for same in by_title.values():
        by_name, by_picture = (max(nearest.get(entry["id"], -1.0) for entry in same) for nearest in cosines.values())
        odds.append(_log_odds(none, by_name, by_picture))
    chances = np.exp(np.array(odds) - np.logaddexp.reduce([none, *odds]))
    matches = []
    for chance, entry in sorted(zip(chances, things, strict=True), key=lambda pair: -pair[0])[:limit]:
        passage = _as_passage(store, entry)
        matches.append(Match("product" if entry["kind"] == "product" else "entity", passage, float(chance)))
    for entry in sorted(entries, key=lambda entry: -cosines["picture"].get(entry["id"], 0.0))[:limit]:
        if (cosine := min(cosines["picture"].get(entry["id"], 0.0), 1.0)) >= SIMILAR:
            matches.append(Match("identical" if cosine >= IDENTICAL else "similar", _as_passage(store, entry), cosine))
    return matches


def _log_odds_of_none(name_cosines: list[float]) -> float:
    if len(name_cosines) < MANY_NAMES:
        return LOG_ODDS_OF_NONE
    above_third = matcher().log_odds(name_cosines[2]) + MARGIN_OVER_THIRD
    return min(max(above_third, LEAST_LOG_ODDS_OF_NONE), LOG_ODDS_OF_NONE)


def _log_odds(none: float, name_cosine: float, picture_cosine: float) -> float:
    """Either is enough: a name may say nothing of a thing's looks, and most entries have no picture."""
    by_picture = none + (picture_cosine - SIMILAR) * LOG_ODDS_A_COSINE
    by_picture += LOG_ODDS_OF_IDENTICAL if picture_cosine >= IDENTICAL else 0
    return float(np.logaddexp(matcher().log_odds(name_cosine), by_picture))
