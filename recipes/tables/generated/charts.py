"""Charts as the layout reader gives them: labels, values and colours, and sometimes titles."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from recipes.tables.generated.scene import (
    Borrowed,
    QuestionScene,
    chosen,
    draw_periods,
    draw_steps,
    draw_values,
    graded,
    listed,
    plural,
    short,
    some,
    written,
)
from relook.document.layout import Data, Series
from relook.tableqa.colours import colour_aliases, colour_name
from relook.text.numbers import format_number

PALETTE = "#2876dd #0f283e #bababa #a60b0b #87bc24 #ebb523 #7b3fa0 #e8772e #8fc7ee #2c8465 #e77fb0 #7a4a1e".split()
MARKS = {"vbar": "bar|bar|bar|column", "hbar": "bar", "line": "line|point|data point", "pie": "segment|slice|section"}
NOUNS = {
    "countries": "country", "cities": "city", "companies": "company", "products": "product", "people": "person",
    "opinions": "response", "cohorts": "group", "regions": "region", "channels": "channel", "ages": "age group",
    "models": "model", "methods": "method", "categories": "category", "stages": "stage",
}  # fmt: skip


def draw_chart(chance: Random, borrowed: Borrowed) -> QuestionScene:
    kind = chance.choice(["vbar"] * 4 + ["hbar"] * 3 + ["line"] * 2 + ["pie"])
    is_timed = kind == "line" or chance.random() < {"vbar": 0.6, "hbar": 0.1, "pie": 0}[kind]
    count = chance.randint(3, 7 if kind == "pie" else 14)
    is_numbered = is_timed and chance.random() < 0.3
    draw_axis = draw_steps if is_numbered else draw_periods
    noun, labels, spoken = draw_axis(chance, count) if is_timed else _names(chance, borrowed, count)
    width = 1 if kind == "pie" else chance.choice([1, 1, 1, 2, 2, 3, 4])
    series_noun, names, said = (
        _names(chance, borrowed, width) if is_timed or chance.random() < 0.8 else draw_periods(chance, width)
    )
    if width == 1 and chance.random() < 0.85:
        names = ["Value"]
    size, decimals = chance.choice([(5, 2), (30, 0), (30, 0), (40, 1), (400, 1), (700, 2), (30000, 0)])
    grid = [draw_values(chance, len(labels), size, decimals) for _ in names]
    unit = "%" if size < 50 and chance.random() < 0.5 else ""
    rows = [(label, *(format_number(values[row]) + unit for values in grid)) for row, label in enumerate(labels)]
    if width == 1 and not is_timed and kind != "pie" and chance.random() < 0.6:
        grid[0].sort(reverse=True)
        rows = [(label, format_number(value) + unit) for label, value in zip(labels, grid[0], strict=True)]
    painted = labels if kind == "pie" else names
    series = tuple(map(Series, painted, chance.sample(PALETTE, len(painted))))
    mark, focus = f"({MARKS[kind]})", chance.randrange(len(names))
    shown = chance.choice(series) if kind == "pie" else series[focus]
    slots = _title(chance, borrowed, is_timed) | {"picture": "(chart|graph)", "ischart": "", "mark": mark}
    slots |= {
        "n": noun if is_timed else f"({noun}|{noun}|category)",
        "ns": plural(noun),
        "isperiod" if is_timed else "isnamed": "",
    }
    slots |= {name: "" for name, holds in (("isnumbered", is_numbered), ("ispercent", unit)) if holds}
    slots |= graded({"graded": chance.choice(written("subjects")["words"]["graded"])}) if chance.random() < 0.5 else {}
    axes = noun * (is_numbered or chance.random() < 0.25), slots["quantity"] * (chance.random() < 0.45)
    title = " ".join([*(slots[part] for part in ("topic", "things", "when") if chance.random() < 0.35), *axes])
    unused = chance.choice([paint for paint in PALETTE if paint not in (plotted.colour for plotted in series)])
    if colour_name(unused).split()[-1] not in " ".join(colour_aliases([plotted.colour for plotted in series])):
        slots["unpainted"] = colour_name(unused)
    if shown.name != "Value":
        slots |= {"series": shown.name, "colour": colour_name(shown.colour)}
    scene = QuestionScene(
        data=Data(("", *names), tuple(rows), title.strip(), axis_names=axes),
        kind=kind,
        series=series,
        labels=labels,
        spoken=spoken,
        values=grid[focus],
        slots=slots,
    )
    if width == 1:
        paint = "" if kind == "pie" or chance.random() < 0.85 else colour_name(shown.colour) + " "
        wordings = {
            "m": f"(value|percentage|share|{slots['quantity']}|{slots['quantity']}|{slots['topic']}|{slots['topic']})",
            "isonly": "",
            "bar": paint + mark,
            "bars": f"{paint}({mark}s|{mark}s|values)",
        }
        return replace(scene, slots=slots | wordings)
    view = chance.random()
    if view < 0.2:
        return _one_category(scene, chance, series_noun, said, grid)
    if view < 0.28:
        return _every_mark(scene, chance, series_noun, grid)
    if view < 0.38:
        return _stacks(scene, grid)
    if view < 0.45:
        return _whole_series(scene, series_noun, said, grid)
    return _one_series(scene, chance, said, grid, focus)


def _one_series(
    scene: QuestionScene, chance: Random, names: Sequence[str], grid: Sequence[list[float]], focus: int
) -> QuestionScene:
    name, slots = names[focus], scene.slots
    called = chance.choice([name, slots["colour"]])
    topic = f"({slots['topic']} (of|for|in|among) {name}|{name} {slots['topic']})"
    slots = slots | {
        "m": f"({name}|{name}|{name} (value|share)|{name} {slots['quantity']}|{topic})",
        "sa": name,
        "topic": topic,
        "things": f"({name} {slots['things']}|{slots['things']} (of|in) {name})",
    }
    slots |= {"bar": f"{called} {slots['mark']}", "bars": f"{called} {slots['mark']}s"}
    slots |= {"place": name, "when": f" (for|among|in) {name}{slots['when']}"}
    rival = chance.choice([at for at in range(len(names)) if at != focus])
    other = names[rival] if called == name else colour_name(scene.series[rival].colour)
    if len(names) > 2:
        return replace(scene, others=grid[rival], slots=slots | {"sb": names[rival]})
    return replace(
        scene,
        others=grid[rival],
        slots=slots | {"m2": names[rival], "sb": names[rival], "hastwo": "", "bar2": f"{other} {slots['mark']}"},
    )


def _stacks(scene: QuestionScene, grid: Sequence[list[float]]) -> QuestionScene:
    """The series of each category are added up."""
    kept = {name: scene.slots[name] for name in ("picture", "n", "ns", "isperiod", "isnamed") if name in scene.slots}
    slots = kept | {"m": f"(total|total|combined|overall) ({scene.slots['quantity']}|value)", "stacked": ""}
    return replace(scene, values=[round(sum(column), 6) for column in zip(*grid, strict=True)], slots=slots)


def _whole_series(scene: QuestionScene, noun: str, names: Sequence[str], grid: Sequence[list[float]]) -> QuestionScene:
    """The series are compared over all categories."""
    slots = {"picture": "(chart|graph)", "n": f"({noun}|{noun}|series|one)", "ns": plural(noun), "entire": ""}
    slots |= {"m": f"({scene.slots['quantity']}|value)", "periods": plural(scene.slots["n"].strip("()").split("|")[0])}
    slots |= {"isordered": ""} if "isperiod" in scene.slots else {}
    totals, ends = [round(sum(values), 6) for values in grid], [values[-1] for values in grid]
    return replace(scene, labels=scene.data.columns[1:], spoken=names, values=totals, others=ends, slots=slots)


def _every_mark(scene: QuestionScene, chance: Random, noun: str, grid: Sequence[list[float]]) -> QuestionScene:
    """No series is named, and a mark is known by its category or by its series."""
    mark, by_series = scene.slots["mark"], chance.random() < 0.4
    marks = [(name, label) for name in scene.data.columns[1:] for label in scene.labels]
    slots = {"picture": "(chart|graph)", "bar": mark, "bars": f"{mark}s", "n": noun if by_series else scene.slots["n"]}
    slots |= {"m": f"(value|{scene.slots['topic']})", "every": ""}
    labels = [mark[not by_series] for mark in marks]
    return replace(
        scene, labels=labels, spoken=labels, values=[value for values in grid for value in values], slots=slots
    )


def _one_category(
    scene: QuestionScene, chance: Random, noun: str, names: Sequence[str], grid: Sequence[list[float]]
) -> QuestionScene:
    """The series are the things compared."""
    row, mark = chance.randrange(len(scene.labels)), scene.slots["mark"]
    where = f"({'at|at|for|after' if 'isnumbered' in scene.slots else 'in|in|for|on'}) {scene.spoken[row]}"
    slots = {
        "picture": "(chart|graph)",
        "n": f"({noun}|category|group)",
        "ns": plural(noun),
        "isonly": f" {where}",
        "isnamed": "",
    }
    slots |= {
        "m": f"(value|share|{scene.slots['quantity']}|{scene.slots['topic']}) {where}",
        "where": where,
        "bar": f"{mark} {where}",
        "bars": f"{mark}s {where}",
    }
    slots |= {name: choices for name, choices in scene.slots.items() if name.startswith("adje")}
    return replace(
        scene, labels=scene.data.columns[1:], spoken=names, values=[values[row] for values in grid], slots=slots
    )


def _names(chance: Random, borrowed: Borrowed, count: int) -> tuple[str, list[str], list[str]]:
    if borrowed.labels and chance.random() < 0.45:
        noun, labels = chance.choice(listed("thing")), some(chance, chance.choice(borrowed.labels), count)
    else:
        source, noun = chance.choice(list(NOUNS.items()))
        labels = some(chance, listed(source), count)
    return (
        noun,
        labels,
        [
            chance.choice(label.split()) if _is_shortened(label, labels, chance) else short(label, chance)
            for label in labels
        ],
    )


def _is_shortened(label: str, labels: Sequence[str], chance: Random) -> bool:
    """People name a long label by one of its words."""
    others = " ".join(other for other in labels if other != label).lower()
    return chance.random() < 0.15 and all(len(word) > 3 and word not in others for word in label.lower().split())


def _title(chance: Random, borrowed: Borrowed, is_timed: bool) -> dict[str, str]:
    """What a title would say: words that a question has and the cells do not."""

    def one(name: str, share: float = 1.0) -> str:
        return chance.choice(listed(name)) if chance.random() < share else borrowed.phrase(chance)

    place = one(chance.choice(["countries", "companies", "cities", "teams"]))
    quantity = one("quantities", 0.75)
    topic = f"(||{one('qualifiers')}) {quantity}"
    topic += f"(|| of {one('things', 0.4)}| (from|for|in|per|due to) {borrowed.phrase(chance)})"
    topic += f"(| in {place}| of {place}| worldwide)" * is_timed + f"(|||||| {one('asides')})"
    year = chance.randint(2005, 2024)
    when = "" if is_timed else f"(|| in {year}| in {year}| in {place} in {year}| as of (March|June 8,|October) {year})"
    things = f"(||{borrowed.phrase(chance)}) {one('things', 0.6)}(|||||| {one('asides')})"
    happened = f"({one('happened')}|were {borrowed.phrase(chance)} (in|by|to) {borrowed.phrase(chance)})"
    slots = {"topic": topic, "place": place, "when": when, "things": things, "happened": happened}
    slots = {name: chosen(text, chance) for name, text in slots.items()}
    return slots | {"quantity": quantity, "thing": one("thing", 0.6), "quality": one("qualities")}
