"""Which panel of a figure a question names, and what it asks once that is settled."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from relook.document.elements import Chart, Figure
from relook.document.layout import Data, Layout
from relook.geometry import Box, Region
from relook.text.search import terms
from relook.text.words import ORDINALS, words_of

_PANEL = r"(?:sub-?plot|sub-?figure|plot|panel|chart|graph|figure)"
_TAG = re.compile(r"\(?(?P<tag>[A-Za-z]|\d\d?)[).:] *")
_SIDE = r"(?:top|upper|bottom|lower|left|right|middle|cent(?:re|er))(?:-?most|-hand)?"
_PLACE = rf"{_SIDE}(?:[- ]{_SIDE})?|{'|'.join(ORDINALS)}|last"
_PLACED = re.compile(rf"(?P<before>{_PLACE}) {_PANEL}|{_PANEL} (?:on|at|in) the (?P<after>{_PLACE})", re.I)
_ACROSS = re.compile(rf"\b(?:which|what|any|all|across|either|both)(?: of)?(?: the)? {_PANEL}s?\b", re.I)
_CHOICE = re.compile(r"(\w+) (?:or|and|than|vs\.?|versus) (?:the )?(\w+)", re.I)
_OPENING = (
    rf"(?:\b(?:in|on|for|of|from|according to|looking at) )?(?:\bthe )?(?:{_PANEL} (?:titled |called |of |for )?)?"
)


def named_panel(question: str, panels: Sequence[Region]) -> tuple[Region, str] | None:
    """Return the one panel that is named by title, letter or place, and the question without those words."""
    named = [(found, panel) for panel in panels for found in _mentions(question, panel)]
    # "Loss" within "Test loss" names nothing; nor does a title that is only what is measured, beside a plain naming.
    named = [
        (a, panel) for a, panel in named if not any(a[0] != b[0] and a[0].lower() in b[0].lower() for b, _ in named)
    ]
    named = [pair for pair in named if re.search(_PANEL, pair[0][0], re.I)] or named
    if len({panel for _, panel in named}) == 1:
        found, panel = named[0]
        return panel, _without(question, found) if re.search(rf"{_PANEL}|\)", found[0], re.I) else question
    if not named and (place := re.search(rf"{_OPENING}(?:{_PLACED.pattern})", question, re.I)):
        placed = _at(place["before"] or place["after"], panels)
        return (placed, _without(question, place)) if placed else None
    return None if named or _compares(question, panels) else _described(question, panels)


def _described(question: str, panels: Sequence[Region]) -> tuple[Region, str] | None:
    """Find a panel by the words that tell the titles apart: all of one title's, or some of only one title's."""
    titles = [set(words_of(_TAG.sub("", p.label, 1) if _TAG.match(p.label) else p.label)) for p in panels]
    asked, shared = set(words_of(question)), set.intersection(*titles) if titles else set()
    whole = [at for at, title in enumerate(titles) if title - shared and title - shared <= asked]
    wanted = set(terms(question))
    partly = [at for at, title in enumerate(titles) if wanted & set(terms(" ".join(title - shared)))]
    if len(whole) == 1:
        kept = (word for word in question.split() if not set(words_of(word)) <= titles[whole[0]] | {"and"})
        rest = " ".join(kept)
        # A title that only says what is measured is needed in the question.
        return panels[whole[0]], rest if any(map(str.isdigit, titles[whole[0]])) else question
    return (panels[partly[0]], question) if len(partly) == 1 else None


def across_panels(question: str, figure: Figure) -> Layout | None:
    """Join the panels' values into one table, if the question names several panels or asks which."""
    charts = [chart for chart in figure.charts if chart]
    named = sum(any(_mentions(question, panel)) for panel in figure.panels)
    if len(charts) < 2 or not (named > 1 or _compares(question, figure.panels)):
        return None
    if all(len(chart.data.columns) == 2 for chart in charts):
        return _as_series(charts, figure)
    names = list(dict.fromkeys(name for chart in charts for name in chart.data.columns[1:]))
    rows: list[tuple[str, ...]] = []
    marks = []
    for chart in charts:
        places = [2 + names.index(name) for name in chart.data.columns[1:]]
        marks += [replace(mark, row=mark.row + len(rows), column=places[mark.column - 1]) for mark in chart.marks]
        for label, *values in chart.data.rows:
            by_series = dict(zip(chart.data.columns[1:], values, strict=True))
            rows.append((chart.title, label, *(by_series.get(name, "") for name in names)))
    data = Data(("Panel", charts[0].axis_titles[0] or "Category", *names), tuple(rows), charts[0].axis_titles[1])
    return Layout(kind="table", confidence=figure.confidence, data=data, marks=tuple(marks))


def _as_series(charts: Sequence[Chart], figure: Figure) -> Layout:
    """Panels of one series each are the series of one chart."""
    labels = list(dict.fromkeys(row[0] for chart in charts for row in chart.data.rows))
    values = [{row[0]: row[1] for row in chart.data.rows} for chart in charts]
    marks = [
        replace(mark, row=labels.index(chart.data.rows[mark.row][0]), column=at)
        for at, chart in enumerate(charts, 1)
        for mark in chart.marks
    ]
    rows = tuple((label, *(value.get(label, "") for value in values)) for label in labels)
    data = Data(("", *(chart.title for chart in charts)), rows, axis_names=charts[0].axis_titles[:2])
    return Layout(kind="vbar", confidence=figure.confidence, data=data, marks=tuple(marks))


def _compares(question: str, panels: Sequence[Region]) -> bool:
    """Whether it asks "which plot", or offers a choice such as "military or civilian" between two titles."""
    titles = [set(terms(panel.label)) for panel in panels]
    offered = [set(terms(word)) for found in _CHOICE.findall(question) for word in found]
    named = {at for words in offered for at, title in enumerate(titles) if words and words <= title}
    return len(named) == 2 or bool(_ACROSS.search(question))


def with_titles_whole(question: str, panels: Sequence[Region]) -> str:
    """Replace each word of a choice by a panel's title, if just one title has that word."""

    def whole(word: re.Match[str]) -> str:
        wanted = set(terms(word[0]))
        titles = [panel.label for panel in panels if wanted and wanted <= set(terms(panel.label))]
        return titles[0] if len(titles) == 1 and titles[0].lower() not in question.lower() else word[0]

    return _CHOICE.sub(lambda found: re.sub(r"\w+", whole, found[0]), question)


def _mentions(question: str, panel: Region) -> Iterator[re.Match[str]]:
    tag = _TAG.match(panel.label)
    words = re.findall(r"\w+", panel.label[tag.end() if tag else 0 :])
    # A long word's last letter may be misread.
    title = r"\W+".join(rf"{re.escape(word)}\w?" if len(word) > 4 else re.escape(word) for word in words)
    names = [rf"(?:\(\w\w?\) )?[\"'“‘]?\b{title}\b[\"'”’]?"] if words and not panel.label.startswith("#") else []
    names += [rf"\({tag['tag']}\)", rf"{_PANEL} {tag['tag']}\b"] if tag else []
    for name in names:
        if found := re.search(rf"{_OPENING}{name}(?: {_PANEL}\b)?", question, re.I):
            yield found
            return


def _at(place: str, panels: Sequence[Region]) -> Region | None:
    place = place.lower()
    if place == "last" or place in ORDINALS[: len(panels)]:
        return panels[-1 if place == "last" else ORDINALS.index(place)]
    whole = Box.around(panel.box for panel in panels)

    def distance(panel: Region) -> float:
        x, y = (panel.box.cx - whole.x1) / whole.width, (panel.box.cy - whole.y1) / whole.height
        away = {"left": x, "right": 1 - x, "top|upper": y, "bottom|lower": 1 - y}
        away["middle|cent"] = abs(x - 0.5) + abs(y - 0.5)
        return sum(far for side, far in away.items() if re.search(side, place))

    ordered = sorted(panels, key=distance)
    return ordered[0] if len(ordered) == 1 or distance(ordered[1]) - distance(ordered[0]) > 0.1 else None


def _without(question: str, found: re.Match[str]) -> str:
    before, after = question[: found.start()].rstrip(" ,"), question[found.end() :].lstrip(" ,:")
    rest = f"{before} {after}".strip().replace(" ?", "?")
    return rest[:1].upper() + rest[1:]
