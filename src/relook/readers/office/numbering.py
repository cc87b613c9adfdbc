"""The numbers that Word puts before list items and clauses. The file holds only the rule for counting them."""

import re

from relook.readers.office.package import Node, attribute, find, find_all, integer

_ROMAN = dict(m=1000, cm=900, d=500, cd=400, c=100, xc=90, l=50, xl=40, x=10, ix=9, v=5, iv=4, i=1)  # noqa: C408


class Numbering:
    def __init__(self, root: Node | None) -> None:
        self._rules = {attribute(rule, "abstractNumId"): rule for rule in find_all(root, "abstractNum")}
        self._lists = {attribute(each, "numId"): each for each in find_all(root, "num")}
        self._counts: dict[str | None, dict[int, int]] = {}
        self._begun: set[str | None] = set()

    def next(self, id: str | None, depth: int) -> str | None:
        """Count one more item, and return its mark. It is empty for a bullet, and None if there is no such list."""
        rule = attribute(find(self._lists.get(id), "abstractNumId"))
        levels = {integer(level, "ilvl"): level for level in find_all(self._rules.get(rule), "lvl")}
        if depth not in levels:
            return None
        counts = self._counts.setdefault(rule, {})
        if id not in self._begun:  # lists that share a rule go on counting, unless they say where to start
            self._begun.add(id)
            for change in find_all(self._lists[id], "lvlOverride"):
                if (start := find(change, "startOverride")) is not None:
                    counts[integer(change, "ilvl")] = integer(start) - 1
        counts[depth] = counts.get(depth, integer(find(levels[depth], "start"), default=1) - 1) + 1
        for deeper in [level for level in counts if level > depth]:
            del counts[deeper]
        if attribute(find(levels[depth], "numFmt")) == "bullet":
            return ""

        def number(found: re.Match[str]) -> str:
            level = levels.get(at := int(found[1]) - 1)
            return _written(counts.get(at, 1), attribute(find(level, "numFmt")) or "")

        return re.sub(r"%(\d)", number, attribute(find(levels[depth], "lvlText")) or "")


def _written(number: int, form: str) -> str:
    if form == "none":
        return ""
    if not form.endswith(("Letter", "Roman")) or not 0 < number < 4000:
        return str(number)
    text = ""
    if form.endswith("Letter"):
        text = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    else:
        for letters, size in _ROMAN.items():
            times, number = divmod(number, size)
            text += letters * times
    return text.upper() if form.startswith("upper") else text
