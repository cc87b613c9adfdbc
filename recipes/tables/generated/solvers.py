"""The true answer to each kind of generated question, worked out with none of the engine's code."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import fmean, median
from typing import TypeVar

from recipes.tables.generated.scene import QuestionScene
from relook.tableqa.colours import colour_name

T = TypeVar("T")


class UnfitError(Exception):
    """This question has no one answer in this scene: a tie, or nothing to list."""


@dataclass(frozen=True, slots=True)
class Verdict:
    holds: bool
    operands: tuple[float, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Case:
    """A scene, with everything that was drawn for one question about it."""

    scene: QuestionScene
    rows: Sequence[int]
    """Those named `a`, `b` and `c`."""
    sign: int
    """1 when the question's direction is up, -1 when it is down."""
    k: int
    t: float
    u: float
    claimed: float
    maybe: int
    group: str
    rival_group: str
    day: date | None
    slots: dict[str, str]

    @property
    def values(self) -> Sequence[float]:
        return self.scene.values

    def at(self, *places: int) -> list[float]:
        return [self.values[self.rows[place]] for place in places]

    @property
    def products(self) -> list[float]:
        return [value * other for value, other in zip(self.values, self.scene.others, strict=True)]

    @property
    def span(self) -> Sequence[float]:
        return self.values[min(self.rows[:2]) : max(self.rows[:2]) + 1]

    @property
    def ordered(self) -> list[float]:
        return sorted(self.values, reverse=self.sign > 0)

    def best(self, scores: Sequence[float], place: int = 0, sign: int = 0) -> int:
        ranked = sorted(scores, reverse=(sign or self.sign) > 0)
        if len(set(ranked[: place + 2])) < place + 2:
            raise UnfitError
        return scores.index(ranked[place])

    def best_label(self, scores: Sequence[float], place: int = 0, sign: int = 0) -> str:
        return self.scene.labels[self.best(scores, place, sign)]

    def beyond(self, bounds: float | Sequence[float]) -> list[int]:
        each = bounds if isinstance(bounds, Sequence) else [bounds] * len(self.values)
        return [
            row for row, (v, bound) in enumerate(zip(self.values, each, strict=True)) if self.sign * (v - bound) > 0
        ]

    def named(self, rows: Iterable[int]) -> str:
        return " || ".join(_some([self.scene.labels[row] for row in rows]))

    def of(self, rows: Iterable[int]) -> list[float]:
        return _some([self.values[row] for row in rows])

    def members(self, group: str = "") -> list[int]:
        return _some([row for row, members in enumerate(self.scene.groups) if members == (group or self.group)])

    def best_group(self, score: Callable[[list[float]], float], groups: Sequence[str] = ()) -> str:
        groups = groups or self.scene.groups
        names = list(dict.fromkeys(groups))
        return names[
            self.best([score(self.of(r for r, members in enumerate(groups) if members == name)) for name in names])
        ]

    @property
    def in_month(self) -> list[int]:
        return [row for row, day in enumerate(self.scene.dates) if self.day and day.month == self.day.month]

    @property
    def in_quarter(self) -> list[int]:
        quarter = self.day and (self.day.month + 2) // 3
        return [row for row, day in enumerate(self.scene.dates) if (day.month + 2) // 3 == quarter]

    @property
    def moves(self) -> list[int]:
        return [row for row in self.beyond([0, *self.values[:-1]]) if row]

    @property
    def rise(self) -> float:
        """At `a`, since the period before."""
        return self.at(0)[0] - _some(list(self.values[: self.rows[0]]))[-1]

    @property
    def pairs(self) -> list[tuple[float, float]]:
        return list(zip(self.values, self.scene.others, strict=True))

    def compared(self, one: float, other: float) -> Verdict:
        return Verdict(self.sign * (one - other) > 0, (one, other))

    def over(self, value: float) -> Verdict:
        return Verdict(self.sign * (value - self.t) > 0, (value,))

    @property
    def steepest(self) -> str:
        rises = [after - before for before, after in zip(self.values, self.values[1:], strict=False)]
        return self.scene.labels[self.best(rises) + 1]

    @property
    def mode(self) -> float:
        (value, times), (_, next_times) = Counter(self.values).most_common(2)
        if times == next_times:
            raise UnfitError
        return value

    @property
    def end(self) -> int:
        return -1 if self.sign > 0 else 0


def _some(found: list[T]) -> list[T]:
    if not found:
        raise UnfitError
    return found


SOLVERS: dict[str, Callable[[Case], str | float | Verdict | None]] = {
    "value": lambda c: c.at(0)[0],
    "label_of_value": lambda c: c.named(row for row, value in enumerate(c.values) if value == c.at(0)[0]),
    "extreme_label": lambda c: c.best_label(c.values),
    "extreme_value": lambda c: c.ordered[0],
    "nth_label": lambda c: c.best_label(c.values, c.k - 1),
    "nth_value": lambda c: c.values[c.best(c.values, c.k - 1)],
    "top_labels": lambda c: c.named(c.best(c.values, place) for place in range(c.k)),
    "top_sum": lambda c: sum(c.ordered[: c.k]),
    "top_mean": lambda c: fmean(c.ordered[: c.k]),
    "total": lambda c: sum(c.values),
    "mean": lambda c: fmean(c.values),
    "median": lambda c: median(c.values),
    "spread": lambda c: max(c.values) - min(c.values),
    "top_gap": lambda c: abs(c.ordered[0] - c.ordered[1]),
    "extremes_sum": lambda c: max(c.values) + min(c.values),
    "extremes_mean": lambda c: (max(c.values) + min(c.values)) / 2,
    "extremes_ratio": lambda c: c.ordered[0] / c.ordered[-1],
    "median_gap": lambda c: abs(c.ordered[0] - median(c.values)),
    "difference": lambda c: max(c.at(0, 1)) - min(c.at(0, 1)),
    "change": lambda c: c.span[-1] - c.span[0],
    "movement": lambda c: abs(c.span[-1] - c.span[0]),
    "growth": lambda c: 100 * (c.span[-1] / c.span[0] - 1),
    "ratio": lambda c: c.at(0)[0] / c.at(1)[0],
    "pair_sum": lambda c: sum(c.at(0, 1)),
    "triple_sum": lambda c: sum(c.at(0, 1, 2)),
    "pair_mean": lambda c: fmean(c.at(0, 1)),
    "triple_mean": lambda c: fmean(c.at(0, 1, 2)),
    "product": lambda c: c.at(0)[0] * c.at(1)[0],
    "sum_less_third": lambda c: abs(sum(c.at(0, 1)) - c.at(2)[0]),
    "span_sum": lambda c: sum(c.span),
    "span_mean": lambda c: fmean(c.span),
    "span_extreme": lambda c: c.sign * max(c.sign * value for value in c.span),
    "share": lambda c: 100 * c.at(0)[0] / sum(c.values),
    "better_of_two": lambda c: c.scene.labels[c.rows[c.best(c.at(0, 1))]],
    "is_beyond": lambda c: c.compared(*c.at(0, 1)),
    "which_way": lambda c: c.slots["more" if c.best(c.at(0, 1)) == 0 else "less"],
    "did_move": lambda c: Verdict(c.sign * (c.span[-1] - c.span[0]) > 0, (c.span[0], c.span[-1])),
    "moved_which_way": lambda c: c.slots["rise" if c.best([c.span[-1], c.span[0]]) == 0 else "fall"],
    "is_over": lambda c: c.over(c.at(0)[0]),
    "is_value": lambda c: Verdict(c.claimed == c.at(0)[0], ()),
    "is_extreme": lambda c: Verdict(c.best(c.values) == c.maybe, ()),
    "is_mean_over": lambda c: c.over(fmean(c.values)),
    "is_median_over": lambda c: c.over(median(c.values)),
    "is_extreme_over": lambda c: c.over(max(c.values)),
    "is_spread_over": lambda c: c.over(max(c.values) - min(c.values)),
    "is_sum_beyond": lambda c: c.compared(sum(c.at(0, 1)), c.at(2)[0]),
    "are_smallest_beyond": lambda c: c.compared(sum(sorted(c.values)[: c.k]), max(c.values)),
    "is_mean_beyond_median": lambda c: c.compared(fmean(c.values), median(c.values)),
    "count": lambda c: len(c.values),
    "count_over": lambda c: len(c.beyond(c.t)),
    "count_between": lambda c: sum(c.t <= value <= c.u for value in c.values),
    "count_equal": lambda c: c.values.count(c.at(0)[0]),
    "count_at_least": lambda c: sum(value >= c.at(0)[0] for value in c.values),
    "labels_over": lambda c: c.named(c.beyond(c.t)),
    "sum_over": lambda c: sum(c.of(c.beyond(c.t))),
    "count_over_mean": lambda c: len(c.beyond(fmean(c.values))),
    "labels_over_mean": lambda c: c.named(c.beyond(fmean(c.values))),
    "count_beyond": lambda c: len(c.beyond(c.at(0)[0])),
    "steepest": lambda c: c.steepest,
    "first_over": lambda c: c.named([row for row, value in enumerate(c.values) if value > c.t][:1]),
    "latest": lambda c: c.values[-1],
    "end_value": lambda c: c.values[c.end],
    "end_label": lambda c: c.scene.labels[c.end],
    "ends_sum": lambda c: c.values[0] + c.values[-1],
    "ends_gap": lambda c: abs(c.values[0] - c.values[-1]),
    "last_sum": lambda c: sum(c.values[-c.k :]),
    "last_mean": lambda c: fmean(c.values[-c.k :]),
    "middle_value": lambda c: c.of([len(c.values) // 2] * (len(c.values) % 2))[0],
    "mode": lambda c: c.mode,
    "series": lambda c: c.slots["series"],
    "colour": lambda c: next(colour_name(one.colour) for one in c.scene.series if one.name == c.slots["series"]),
    "series_count": lambda c: len(c.scene.series),
    "pair_gap_label": lambda c: c.best_label([round(abs(a - b), 6) for a, b in c.pairs]),
    "count_ahead": lambda c: len(c.beyond(c.scene.others)),
    "labels_ahead": lambda c: c.named(c.beyond(c.scene.others)),
    "pair_ratio_label": lambda c: c.best_label([a / b for a, b in c.pairs]),
    "pair_ratio": lambda c: c.at(0)[0] / c.scene.others[c.rows[0]],
    "pair_gap": lambda c: abs(c.at(0)[0] - c.scene.others[c.rows[0]]),
    "totals_gap": lambda c: abs(sum(c.values) - sum(c.scene.others)),
    "other_at_extreme": lambda c: c.scene.others[c.best(c.values)],
    "grew_most": lambda c: c.best_label([a - b for a, b in c.pairs]),
    "grew_fastest": lambda c: c.best_label([a / b for a, b in c.pairs], sign=1),
    "labels_moved": lambda c: c.named(c.beyond(c.scene.others)),
    "count_moved": lambda c: len(c.beyond(c.scene.others)),
    "best_overall": lambda c: c.best_label(c.scene.sums),
    "group_of": lambda c: c.scene.groups[c.rows[0]],
    "is_in_group": lambda c: Verdict(c.rows[0] in c.members(), ()),
    "group_members": lambda c: c.named(c.members()),
    "group_count": lambda c: len(c.members()),
    "outside_count": lambda c: len(c.values) - len(c.members()),
    "group_count_over": lambda c: len({*c.members()} & {*c.beyond(c.t)}),
    "group_count_share": lambda c: 100 * len(c.members()) / len(c.values),
    "distinct_groups": lambda c: len(set(c.scene.groups)),
    "group_sum": lambda c: sum(c.of(c.members())),
    "outside_sum": lambda c: sum(c.values) - sum(c.of(c.members())),
    "groups_sum": lambda c: sum(c.of(c.members() + c.members(c.rival_group))),
    "group_mean": lambda c: fmean(c.of(c.members())),
    "group_share": lambda c: 100 * sum(c.of(c.members())) / sum(c.values),
    "group_extreme_label": lambda c: c.scene.labels[c.members()[c.best(c.of(c.members()))]],
    "group_extreme_value": lambda c: c.of(c.members())[c.best(c.of(c.members()))],
    "group_difference": lambda c: abs(sum(c.of(c.members())) - sum(c.of(c.members(c.rival_group)))),
    "best_group": lambda c: c.best_group(sum),
    "best_group_mean": lambda c: c.best_group(fmean),
    "commonest_group": lambda c: c.best_group(len),
    "group_at_extreme": lambda c: c.scene.groups[c.best(c.values)],
    "date_of": lambda c: c.scene.date_cells[c.rows[0]],
    "by_date": lambda c: c.best_label([day.toordinal() for day in c.scene.dates]),
    "month_sum": lambda c: sum(c.of(c.in_month)),
    "month_count": lambda c: len(c.in_month),
    "count_after": lambda c: sum(c.sign * (day - c.day).days > 0 for day in c.scene.dates if c.day),
    "best_month": lambda c: c.best_group(sum, [f"{day:%B}" for day in c.scene.dates]),
    "quarter_sum": lambda c: sum(c.of(c.in_quarter)),
    "percent_of": lambda c: 100 * c.at(0)[0] / c.at(1)[0],
    "pair_product": lambda c: c.at(0)[0] * c.scene.others[c.rows[0]],
    "products_sum": lambda c: sum(c.products),
    "worth_sum": lambda c: sum(c.products),
    "worth": lambda c: c.products[c.rows[0]],
    "worth_label": lambda c: c.scene.labels[c.best(c.products)],
    "pair_total": lambda c: c.at(0)[0] + c.scene.others[c.rows[0]],
    "across_extremes": lambda c: abs(c.ordered[0] - sorted(c.scene.others, reverse=c.sign < 0)[0]),
    "both_extremes": lambda c: c.ordered[0] + sorted(c.scene.others, reverse=c.sign > 0)[0],
    "span_spread": lambda c: max(c.span) - min(c.span),
    "count_steps": lambda c: len(c.moves),
    "labels_steps": lambda c: c.named(c.moves),
    "did_move_at": lambda c: Verdict(c.rise * c.sign > 0, ()),
    "step_change": lambda c: c.rise,
    "went_which_way": lambda c: c.slots["up" if c.best([c.span[-1], c.span[0]]) == 0 else "down"],
    "any_over": lambda c: Verdict(bool(c.beyond(c.t)), ()),
    "all_over": lambda c: Verdict(len(c.beyond(c.t)) == len(c.values), ()),
    "any_in_group": lambda c: Verdict(bool(c.members()), ()),
    "rest_sum": lambda c: sum(c.values) - c.at(0)[0],
    "outside_members": lambda c: c.named(row for row in range(len(c.values)) if row not in c.members()),
    "series_ratio": lambda c: c.at(0)[0] / c.scene.others[c.rows[0]],
    "series_ahead": lambda c: c.compared(c.at(0)[0], c.scene.others[c.rows[0]]),
    "series_end": lambda c: c.best_label(c.scene.others),
    "first_beyond": lambda c: c.named(c.beyond(c.t)[:1]),
    "first_ahead": lambda c: c.named(c.beyond(c.scene.others)[:1]),
    "overall_change": lambda c: c.values[-1] - c.values[0],
    "overall_growth": lambda c: 100 * (c.values[-1] / c.values[0] - 1),
    "earliest": lambda c: c.values[0],
    "placed_value": lambda c: c.values[c.k - 1],
    "runner_up": lambda c: c.named([c.best(c.values, 1, 1)] * (c.best(c.values, 0, 1) == c.maybe)),
    "is_over_half": lambda c: Verdict(c.at(0)[0] > 50, (c.at(0)[0],)),
    "nothing": lambda c: None,
}
# These are worded with the measure left unsaid, or in some other way that needs lessons of its own.
SOLVERS |= {
    kind: SOLVERS[like]
    for kind, like in {
        "graded_label": "extreme_label",
        "leader": "extreme_label",
        "graded_top": "top_labels",
        "graded_group": "best_group",
        "implied_value": "value",
        "implied_sum": "group_sum",
        "kindred_sum": "group_sum",
        "kindred_count": "group_count",
        "kindred_extreme": "group_extreme_label",
        "missing": "nothing",
        "series_value": "value",
        "series_gap": "pair_gap",
        "series_total": "extreme_label",
        "series_mean": "extreme_label",
        "graded_there": "extreme_label",
        "row_total": "total",
    }.items()
}
