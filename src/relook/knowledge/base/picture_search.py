"""Match a picture to the entries' pictures and to their names, and say how far each match can be trusted."""

from collections import defaultdict

import numpy as np
from PIL.Image import Image

from relook.knowledge.base.store import Store, one_of
from relook.knowledge.base.text_search import COLUMNS, as_passage
from relook.knowledge.results import Match
from relook.models.local.likeness import matcher

CANDIDATES = 40
# "It is none of these" competes with the entries at these log odds, so the best of a poor lot is not trusted.
LOG_ODDS_OF_NONE = -3.0
# How well wrong names fit depends on the picture. Among many names the third best shows it, and is to be beaten.
MANY_NAMES, MARGIN_OVER_THIRD = 20, 1.5
LEAST_LOG_ODDS_OF_NONE = -6.0
# Photos of one kind of thing mostly have a cosine of 0.76 to 0.86, and the nearest of other kinds 0.71 to 0.79.
SIMILAR, LOG_ODDS_A_COSINE = 0.79, 50.0
# A copy that was rescaled or compressed again stays above this; another photo of the same thing seldom reaches it.
IDENTICAL, LOG_ODDS_OF_IDENTICAL = 0.965, 5.0


def match_picture(store: Store, picture: Image, limit: int) -> list[Match]:
    if not len(store.looks):
        return []
    vector = matcher().pictures([picture])[0]
    cosines: dict[str, dict[str, float]] = {"name": {}, "picture": {}}
    for kind, nearest in cosines.items():
        for row in reversed(store.looks.nearest(vector, ["id"], max(limit, CANDIDATES), one_of("kind", [kind]))):
            nearest[row["id"]] = 1 - row["_distance"]
    ids = {*cosines["name"], *cosines["picture"]}
    entries = store.passages.rows(f"place = 0 AND {one_of('id', ids)}", [*COLUMNS, "kind"])
    # Entries with one title, such as a folder of photos and an article, are one thing, and do not compete.
    by_title = defaultdict(list)
    for entry in entries:
        by_title[entry["title"].casefold()].append(entry)
    things = [max(same, key=lambda entry: len(entry["text"])) for same in by_title.values()]
    none = _log_odds_of_none(sorted(cosines["name"].values(), reverse=True))
    odds = [
        _log_odds(none, *(max(nearest.get(entry["id"], -1.0) for entry in same) for nearest in cosines.values()))
        for same in by_title.values()
    ]
    chances = np.exp(np.array(odds) - np.logaddexp.reduce([none, *odds]))
    matches = [
        Match(
            kind="product" if entry["kind"] == "product" else "entity",
            passage=as_passage(store, entry),
            score=float(chance),
        )
        for chance, entry in sorted(zip(chances, things, strict=True), key=lambda pair: -pair[0])[:limit]
    ]
    alike = sorted(((cosines["picture"].get(entry["id"], 0.0), entry) for entry in entries), key=lambda pair: -pair[0])
    return matches + [
        Match(
            kind="identical" if cosine >= IDENTICAL else "similar",
            passage=as_passage(store, entry),
            score=min(cosine, 1.0),
        )
        for cosine, entry in alike[:limit]
        if cosine >= SIMILAR
    ]


def _log_odds_of_none(name_cosines: list[float]) -> float:
    if len(name_cosines) < MANY_NAMES:
        return LOG_ODDS_OF_NONE
    above_third = matcher().log_odds(name_cosines[2]) + MARGIN_OVER_THIRD
    return min(max(above_third, LEAST_LOG_ODDS_OF_NONE), LOG_ODDS_OF_NONE)


def _log_odds(none: float, name_cosine: float, picture_cosine: float) -> float:
    """Either is enough: a name may say nothing of a thing's looks, and most entries have no picture."""
    by_picture = none + (picture_cosine - SIMILAR) * LOG_ODDS_A_COSINE
    by_picture += LOG_ODDS_OF_IDENTICAL * (picture_cosine >= IDENTICAL)
    return float(np.logaddexp(matcher().log_odds(name_cosine), by_picture))
