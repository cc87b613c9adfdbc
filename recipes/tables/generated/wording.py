"""Put a question to a scene: draw what it names, choose a wording that fits, and work out its answer."""

import re
from functools import cache
from random import Random

from recipes.tables.examples import Example
from recipes.tables.generated.scene import QuestionScene, chosen, listed, written
from recipes.tables.generated.solvers import SOLVERS, Case, UnfitError, Verdict
from relook.text.numbers import format_number
from relook.text.words import CARDINALS, ORDINALS

# How much more often than the rest these kinds are asked. People mostly look values up.
WEIGHTS = {
    "value": 30,
    "extreme_label": 12,
    "nothing": 5,
    "missing": 5,
    "difference": 4,
    "extreme_value": 3,
    "group_sum": 4,
}
WEIGHTS |= dict.fromkeys(["label_of_value", "nth_label", "total", "ratio", "pair_sum", "count_over"], 2)
WEIGHTS |= dict.fromkeys(["series", "best_group", "is_beyond", "spread", "growth", "grew_most", "count"], 2)
WEIGHTS |= dict.fromkeys(["graded_label", "implied_value", "implied_sum", "leader", "kindred_extreme"], 6)
WEIGHTS |= dict.fromkeys(["series_gap", "series_ratio", "series_ahead", "series_value", "graded_there"], 8)
WEIGHTS |= dict.fromkeys(["first_beyond", "first_ahead", "overall_change", "overall_growth", "earliest", "latest"], 5)
WEIGHTS |= dict.fromkeys(["is_over_half", "row_total", "best_overall", "grew_fastest", "labels_ahead"], 5)
WEIGHTS |= dict.fromkeys(["percent_of", "other_at_extreme", "group_at_extreme", "extreme_value"], 4)
WEIGHTS |= {"products_sum": 2, "worth_sum": 30, "worth": 15, "worth_label": 10}
WEIGHTS |= dict.fromkeys(
    ["runner_up", "mean", "steepest", "graded_top", "graded_group", "across_extremes", "group_extreme_label"], 3
)
# With no series named, only these have one meaning.
EVERY_MARK = frozenset(
    "extreme_label extreme_value nth_value top_sum total mean median spread extremes_sum extremes_ratio sum_over "
    "is_median_over is_spread_over label_of_value mode".split()
)
# Of a row of a table whose columns are periods, the engine can work out only these.
ACROSS = frozenset(
    "value extreme_label total mean difference change movement growth ratio pair_sum triple_sum pair_mean "
    "better_of_two is_beyond which_way did_move moved_which_way is_over missing did_move_at step_change "
    "row_total".split()
)
# Of the totals of a chart's stacks, and of its series over all categories.
STACKED = frozenset("value extreme_label extreme_value count_over labels_over latest first_over is_over".split())
ENTIRE = frozenset("series_total series_mean series_end".split())
# Each slot's words for a question that looks upward, then for one that looks downward.
DIRECTED = {
    "most": (
        "highest|highest|most|most|largest|biggest|greatest|maximum|top|max",
        "lowest|lowest|least|fewest|smallest|minimum|min",
    ),
    "more": ("more|higher|greater|larger|bigger", "less|lower|smaller|fewer"),
    "over": ("over|above|more than|greater than|higher than|exceeding|>", "under|below|less than|lower than|<"),
    "top": ("top", "bottom"),
    "best": ("best|strongest", "worst|weakest"),
    "rise": ("increase|increase|rise|grow|jump|gain", "decrease|drop|fall|decline"),
    "rose": ("grew|increased|improved|rose|gained", "declined|dropped|fell|decreased|shrank"),
    "latest": ("latest|most recent|newest", "earliest|oldest"),
    "lastly": ("last|most recently", "first|earliest"),
    "above": ("over|above|ahead of", "under|below|short of"),
    "up": ("up", "down"),
    "after": ("after", "before"),
    "pass": ("exceed|go above|rise above|climb past|cross|pass|top", "drop below|fall below|go under|dip below"),
}
LOWER_CASE = 0.3
OPPOSITES = {"down": "up", "least": "most", "less": "more", "fall": "rise"}
_SLOT, _PHRASE = re.compile(r"\{(\w+)\}"), re.compile(r"<(\w+)>")


def ask(scene: QuestionScene, chance: Random) -> Example:
    views = {"across": ACROSS, "every": EVERY_MARK, "stacked": STACKED, "entire": ENTIRE}
    allowed = next((kinds for view, kinds in views.items() if view in scene.slots), SOLVERS.keys() - ENTIRE)
    kinds = [kind for kind in SOLVERS if kind in allowed]
    weights = [WEIGHTS.get(kind, 1) for kind in kinds]
    while True:
        case, kind = _draw_case(scene, chance), chance.choices(kinds, weights)[0]
        drafts = (chosen(wording, chance) for wording in chance.choices(_wordings(kind), k=4))
        fitting = next((draft for draft in drafts if set(_SLOT.findall(draft)) <= case.slots.keys()), None)
        if fitting is None:
            continue
        try:
            answer = SOLVERS[kind](case)
        except (UnfitError, IndexError, ZeroDivisionError, ValueError):
            continue
        question = chosen(_SLOT.sub(lambda slot: case.slots[slot[1]], fitting), chance)  # noqa: B023
        question = " ".join(question.split()) + "?" * (chance.random() < 0.85)
        question = question.lower() if chance.random() < LOWER_CASE else question
        operands = answer.operands if isinstance(answer, Verdict) else ()
        source = "unanswerable" if answer is None else "tables" if scene.kind == "table" else "charts"
        return Example(source, scene.data, question, _printed(answer), scene.kind, scene.series, operands)


def _printed(answer: str | float | Verdict | None) -> str | None:
    if isinstance(answer, Verdict):
        return str(answer.holds)
    return format_number(answer) if isinstance(answer, float | int) else answer


@cache
def _wordings(kind: str) -> list[str]:
    phrases = written("wordings")["phrases"]
    return [_PHRASE.sub(lambda name: phrases[name[1]], wording) for wording in written("wordings")["questions"][kind]]


def _draw_case(scene: QuestionScene, chance: Random) -> Case:
    values, is_up = scene.values, chance.random() < 0.62
    rows = chance.sample(range(len(values)), min(3, len(values)))
    k = chance.choice([2, 2, 2, 3, 3, 4, 5])
    t, u = sorted(float(f"{chance.uniform(min(values), max(values) * 1.1):.{chance.choice([1, 2])}g}") for _ in "tu")
    t = chance.choice([t, u])
    claimed = chance.choice([values[rows[0]], values[rows[-1]]])
    maybe = chance.choice([rows[0], values.index(max(values) if is_up else min(values))])
    groups = chance.sample(sorted(set(scene.groups)), min(2, len(set(scene.groups))))
    day = chance.choice(scene.dates) if scene.dates else None

    slots = scene.slots | _directed(scene, chance, is_up) | _labelled(scene, chance, rows, maybe, is_up)
    slots |= {"v": _spoken(values[rows[0]], chance), "t": _spoken(t, chance), "claimed": _spoken(claimed, chance)}
    slots |= zip("gh", groups, strict=False)
    if groups and (adjective := written("subjects")["adjectives"].get(groups[0])):
        slots["gish"] = adjective
    if scene.others:
        slots["isahead" if values[rows[0]] > scene.others[rows[0]] else "isbehind"] = ""
    if u > t:
        slots["u"] = _spoken(u, chance)
    if k == 2:
        slots["issecond"] = ""
    if k < len(values):
        slots |= {
            "k": f"({k}|{CARDINALS[k]})",
            "nth": f"({ORDINALS[k - 1]}|{ORDINALS[k - 1]}|{k}{ORDINALS[k - 1][-2:]})",
        }
    if day:
        slots |= {
            "month": f"{day:%B}",
            "quarter": f"Q{(day.month + 2) // 3}",
            "day": f"({day:%B} {day.day}|{day.day} {day:%B %Y}|{day:%Y-%m-%d})",
        }
    group, rival_group, *_ = *groups, "", ""
    return Case(
        scene=scene, rows=rows, sign=1 if is_up else -1, k=k, t=t, u=u, claimed=claimed, maybe=maybe, group=group,
        rival_group=rival_group, day=day, slots=slots,
    )  # fmt: skip


def _directed(scene: QuestionScene, chance: Random, is_up: bool) -> dict[str, str]:
    slots = {name: chance.choice(words[not is_up].split("|")) for name, words in DIRECTED.items()}
    slots |= {name: chance.choice(DIRECTED[other][is_up].split("|")) for name, other in OPPOSITES.items()}
    for name in ("adjest", "adjer"):
        if wordings := scene.slots.get(f"{name} {'up' if is_up else 'down'}"):
            slots[name] = wordings
    if scene.kind.endswith("bar") and chance.random() < 0.2:
        slots["most"] = "(tallest|longest)" if is_up else "shortest"
    if "islowergood" in scene.slots:
        slots["best"] = "(worst|weakest)" if is_up else "best"
    if slots["most"] in ("most", "least"):
        slots["issimple"] = ""
    ends = ("bottom", "topmost") if scene.kind == "hbar" else ("rightmost", "leftmost")
    slots["end"] = f"({ends[not is_up]}|{'last' if is_up else 'first'})"
    return slots | {"isup" if is_up else "isdown": ""}


def _labelled(scene: QuestionScene, chance: Random, rows: list[int], maybe: int, is_up: bool) -> dict[str, str]:
    spoken, values = scene.spoken, scene.values
    low, high = (spoken[row] for row in sorted(rows[:2], key=values.__getitem__))
    slots = dict(zip("abc", (spoken[row] for row in rows), strict=False))
    slots |= {"low": low, "high": high, "ahead": high if is_up else low, "behind": low if is_up else high}
    slots |= {"maybe": spoken[maybe], "unlisted": chance.choice(listed("unlisted"))}
    absent = chance.choice(listed(chance.choice(["people", "countries", "companies", "products", "cities"])))
    if "isperiod" in scene.slots:
        early, late = sorted(rows[:2])
        moved = DIRECTED["rise"][values[late] < values[early]]
        slots |= {"period": slots["a"], "early": spoken[early], "late": spoken[late], "moved": f"({moved})"}
        slots |= {"isrising": ""} if values[late] > values[early] else {}
        absent = str(chance.randint(1985, 2030)) if spoken[0].isdigit() else spoken[0]
    printed = str(scene.data) + " ".join(spoken)
    if not any(word in printed for word in absent.split()):
        slots["absent"] = absent
    return slots


def _spoken(value: float, chance: Random) -> str:
    if value >= 1000 and value % 1 == 0:
        return chance.choice(
            [f"{value:.0f}", f"{value:,.0f}", f"{value / 1000:g}k" if value % 100 == 0 else f"{value:,.0f}"]
        )
    return format_number(value)
