"""Business tables: a list of records, or a measure across periods; with money, percentages and rows of totals."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import permutations
from random import Random
from typing import Any

from recipes.tables.generated.scene import (
    Borrowed,
    QuestionScene,
    draw_periods,
    draw_values,
    graded,
    items,
    listed,
    plural,
    short,
    some,
    written,
)
from relook.document.layout import Data

DATE_FORMATS = ("%Y-%m-%d", "%m/%d/%Y", "%d %b %Y", "%b %d, %Y")
Subject = dict[str, Any]


def draw_table(chance: Random, borrowed: Borrowed) -> QuestionScene:
    subject = chance.choice(written("subjects")["tables"])
    count, noun = chance.randint(4, 14), chance.choice(items(subject["nouns"]))
    slots = {"picture": "table", "istable": "", "place": chance.choice(listed("countries"))}
    if subject["labels"] == "periods":
        noun, labels, spoken = draw_periods(chance, count)
    elif subject["labels"] == "codes":
        start, prefix = chance.randint(100, 9000), chance.choice(["", "#", "INV-", "A"])
        labels = [f"{prefix}{start + place}" for place in range(count)]
        spoken = [chance.choice([label, f"{noun} {label}"]) for label in labels]
    else:
        source = (
            chance.choice(borrowed.labels) if borrowed.labels and chance.random() < 0.3 else listed(subject["labels"])
        )
        labels = some(chance, source, count)
        spoken = [short(label, chance) for label in labels]
    slots |= {"n": noun, "ns": plural(noun), "isperiod" if subject["labels"] == "periods" else "isnamed": ""}
    header = "Name" if subject["labels"] == "people" and chance.random() < 0.5 else noun.title()
    scene = QuestionScene(
        data=Data((header,), tuple((label,) for label in labels)), labels=labels, spoken=spoken, values=(), slots=slots
    )
    measures = [
        written("subjects")["measures"][name] for name in some(chance, items(subject["measures"]), chance.randint(1, 5))
    ]
    if subject["labels"] not in ("periods", "codes") and chance.random() < 0.27:
        return _across_periods(scene, chance, measures[0])
    if subject["labels"] not in ("periods", "codes") and chance.random() < 0.2:
        codes = [f"{noun[0].upper()}-{number}" for number in chance.sample(range(10, 999), len(labels))]
        rows = tuple(zip(codes, labels, strict=True))
        scene = replace(scene, data=Data((chance.choice(["ID", "Code", "SKU", "Ref"]), header), rows))
    if chance.random() < 0.15:
        measures[0] = {"headers": borrowed.phrase(chance).title(), "size": 500}
    return _records(_with_dates(_with_groups(scene, chance, subject), chance, subject), chance, measures)


def _beside(data: Data, header: str, cells: Sequence[str]) -> Data:
    return Data((*data.columns, header), tuple((*row, cell) for row, cell in zip(data.rows, cells, strict=True)))


def _with_groups(scene: QuestionScene, chance: Random, subject: Subject) -> QuestionScene:
    for group in some(chance, items(subject["groups"]), chance.choice([0, 1, 1, 1, 2])):
        noun, source = group.split(": ")
        cells = chance.choices(some(chance, listed(source), chance.randint(2, 4)), k=len(scene.labels))
        slots = scene.slots | {"gn": noun, "gns": plural(noun)}
        scene = replace(scene, data=_beside(scene.data, noun.title(), cells), groups=cells, slots=slots)
    return scene


def _with_dates(scene: QuestionScene, chance: Random, subject: Subject) -> QuestionScene:
    if "dated" not in subject or chance.random() < 0.3:
        return scene
    header, verb = chance.choice(items(subject["dated"])).split(": ")
    start, shape = date(chance.randint(2015, 2025), chance.randint(1, 8), 1), chance.choice(DATE_FORMATS)
    dates = [start + timedelta(days) for days in chance.sample(range(110), len(scene.labels))]
    dates = sorted(dates) if chance.random() < 0.5 else dates
    cells = [day.strftime(shape) for day in dates]
    slots = scene.slots | {"dn": header, "dated": verb, "hasdates": ""}
    return replace(scene, data=_beside(scene.data, header, cells), dates=dates, date_cells=cells, slots=slots)


def _format(chance: Random, measure: Subject) -> tuple[int, Callable[[float], str]]:
    decimals = (
        1 if measure.get("percent") or measure.get("decimals") else chance.choice([0, 0, 2]) * ("money" in measure)
    )
    sign = chance.choice(["", "$", "$", "€", "£"]) if "money" in measure else ""
    shape = f"{sign}{{:{chance.choice([',', ',', ''])}.{decimals}f}}{'%' * ('percent' in measure)}"
    return decimals, shape.format


def _called(chance: Random, measure: Subject, header: str) -> str:
    bare_header = header.partition(" (")[0].removesuffix(" %").lower()
    is_otherwise = "called" in measure and chance.random() < (0.85 if len(bare_header) <= 4 else 0.25)
    return chance.choice(items(measure["called"])) if is_otherwise else bare_header


def _with_totals(data: Data, chance: Random, totals: Sequence[str]) -> Data:
    if chance.random() < 0.7:
        return data
    return Data(data.columns, (*data.rows, ("Total", *[""] * (len(data.columns) - len(totals) - 1), *totals)))


def _records(scene: QuestionScene, chance: Random, measures: Sequence[Subject]) -> QuestionScene:
    data, grid, names, totals = scene.data, [], [], []
    heading = f"{chance.choice(listed('headings'))} " * (len(measures) > 1 and chance.random() < 0.12)
    for measure in measures:
        header, (decimals, show) = chance.choice(items(measure["headers"])), _format(chance, measure)
        values = draw_values(chance, len(scene.labels), measure["size"], decimals)
        data = _beside(data, heading + header, list(map(show, values)))
        grid.append(values)
        names.append(_called(chance, measure, header))
        totals.append("" if "each" in measure else show(sum(values)))
    focus, second, *_ = *chance.sample(range(len(measures)), len(measures)), 0
    measure, rest = measures[focus], [*measures[:focus], *measures[focus + 1 :]]
    slots = scene.slots | {"m": names[focus]} | ({"m2": names[second]} if rest else {})
    for name in ("verb", "how", "held"):
        its_words = set(measure.get(name, "").split("|")).difference(
            *(other.get(name, "").split("|") for other in rest), {""}
        )
        slots |= {name: f"({'|'.join(sorted(its_words))})"} if its_words else {}
    if "bound" in measures[second] and [other for other in rest if other["size"] == measure["size"]] == [
        measures[second]
    ]:
        slots["ispair"] = ""
    is_priced = any("each" in one and "money" in one and "held" in other for one, other in permutations(measures, 2))
    if is_priced and len(measures) == 2:
        slots["isstocked" if any("stock" in other.get("called", "") for other in measures) else "issold"] = ""
    if "money" in measure and not any("money" in other for other in rest):
        slots["ismoney"] = ""
    if "graded" in measure and not any(measure["graded"][:7] == other.get("graded", "")[:7] for other in rest):
        slots |= graded(measure)
    if "lower" in measure:
        slots["islowergood"] = ""
    if "each" not in measure:
        slots["isadditive"] = ""
    return replace(scene, data=_with_totals(data, chance, totals), values=grid[focus], others=grid[second], slots=slots)


def _across_periods(scene: QuestionScene, chance: Random, measure: Subject) -> QuestionScene:
    noun, headers, said = draw_periods(chance, chance.randint(2, 6))
    whole, (decimals, show) = chance.choice(items(measure["headers"])).partition(" (")[0], _format(chance, measure)
    grid = [draw_values(chance, len(scene.labels), measure["size"], decimals) for _ in headers]
    data, suffix = scene.data, chance.choice(["", "", "", f" {whole}"])
    for header, values in zip(headers, grid, strict=True):
        data = _beside(data, header + suffix, list(map(show, values)))
    sums, totals = [sum(row) for row in zip(*grid, strict=True)], [show(sum(values)) for values in grid]
    if chance.random() < 0.25:
        name = chance.choice(["Total", "Total", "Total", "Sum", "All", "Overall"])
        data, totals = _beside(data, name, list(map(show, sums))), [*totals, show(sum(sums))]
    data = _with_totals(data, chance, totals)
    if chance.random() < 0.1:  # the periods are compared by their totals
        slots = {
            "picture": "table",
            "n": noun,
            "ns": plural(noun),
            "m": f"total( {whole}|)",
            "isperiod": "",
            "across": "",
        }
        return QuestionScene(
            data=data, labels=[h + suffix for h in headers], spoken=said, values=list(map(sum, grid)), slots=slots
        )
    if chance.random() < 0.45:  # one row is the subject, and its periods are the things compared
        row = chance.randrange(len(scene.labels))
        called = f"({whole} (for|of|in) {scene.spoken[row]}|{scene.spoken[row]} {whole}|{scene.spoken[row]})"
        slots = {"picture": "table", "n": noun, "ns": plural(noun), "m": called, "isperiod": "", "across": ""}
        slots["subject"] = scene.spoken[row]
        return QuestionScene(
            data=data,
            labels=[h + suffix for h in headers],
            spoken=said,
            values=[values[row] for values in grid],
            slots=slots,
        )
    first, last = sorted(chance.sample(range(len(headers)), 2))
    slots = scene.slots | {"from": said[first], "to": said[last], "whole": whole, "periods": plural(noun)}
    slots |= {"m": f"({said[last]} {whole}|{whole} in {said[last]}|{said[last]} (figure|value))"}
    slots |= {"m2": f"({said[first]} {whole}|{said[first]})"}
    slots |= {"verbed": f"({measure['verb']})"} if "verb" in measure else {}
    if said[0].isdigit():
        slots["unheaded"] = str(
            chance.choice([int(said[0]) - chance.randint(1, 4), int(said[-1]) + chance.randint(1, 4)])
        )
    if (first, last) == (0, len(headers) - 1):
        slots["isfirsttolast"] = ""
    return replace(scene, data=data, values=grid[last], others=grid[first], sums=sums, slots=slots)
