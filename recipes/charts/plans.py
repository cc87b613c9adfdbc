"""Random charts, described apart from the program that draws them."""

from dataclasses import dataclass, field
from random import Random

import numpy as np

from relook.readers.charts.roles.network import Role, Shape

WORDS = """Retail Online Export Services Licences North South East West Central Europe Asia Africa Canada Mexico Brazil
Norway Poland Kenya Japan India Chile Marketing Finance Legal Support Research Design Email Search Social Video Direct
Rent Travel Energy Water Steel Paper Coffee Wheat Men Women Urban Rural Agree Oppose Other Baseline Ours Dense Sparse
Adam Greedy Control Laptop Monitor Printer Storage Network Compute Mobile Desktop Tablet Open Closed Pending Paid
Manufacturing Transportation Entertainment Pharmaceuticals IT HR US UK EMEA""".split()
MEASURES = """revenue sales share price growth rate count score accuracy loss latency throughput cost users orders speed
population income volume memory time length frequency value total average number annual monthly net""".split()
FILLERS = "of the by in per and for from to with over since among".split()
UNITS = ("(%)", "(ms)", "($M)", "(GB)", "in millions", "in U.S. dollars", "(tokens/s)", "(kg)")
MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
FONTS = ("DejaVu Sans", "Liberation Sans", "Liberation Sans", "Liberation Serif", "Nimbus Sans", "URW Gothic", "P052")
PALETTES = tuple(
    [f"#{colour}" for colour in palette.split()]
    for palette in (
        "1f77b4 ff7f0e 2ca02c d62728 9467bd 8c564b e377c2 7f7f7f",
        "4472c4 ed7d31 a5a5a5 ffc000 5b9bd5 70ad47 264478 9e480e",
        "636efa ef553b 00cc96 ab63fa ffa15a 19d3f3 ff6692 b6e880",
        "5470c6 91cc75 fac858 ee6666 73c0de 3ba272 fc8452 9a60b4",
        "118dff 12239e e66c37 6b007b e044a7 744ec2 d9b300 d64550",
        "08519c 3182bd 6baed6 9ecae1 c6dbef 08306b 41ab5d 005a32",
        "4e79a7 f28e2b e15759 76b7b2 59a14f edc948 b07aa1 ff9da7",
        "8dd3c7 fdb462 bebada fb8072 80b1d3 b3de69 fccde5 bc80bd",
        "14304f 2a9d8f b0b0b0 e9c46a e76f51 6d597a 457b9d 9b2226",
        "404040 808080 b8b8b8 a03020 205080 608040 c09030 604070",
    )
)
KINDS = {
    **{"bars": 34, "lines": 14, "curves": 10, "areas": 5, "combo": 7, "histogram": 3, "scatter": 6, "boxes": 2},
    **{"pie": 9, "heat": 3, "funnel": 2, "treemap": 3, "radar": 3, "dots": 2},
}
SHAPES = {
    "pie": Shape.PIE,
    "heat": Shape.HEAT,
    "funnel": Shape.FUNNEL,
    "treemap": Shape.TREEMAP,
    "radar": Shape.RADAR,
}


@dataclass
class Plan:
    kind: str
    categories: list[str]
    series: dict[str, list[float]]
    printed: dict[str, list[str]]
    """The label of each value, or nothing if the values are not printed."""
    xs: list[float]
    """For a kind whose places are numbers."""
    is_level: bool
    is_stacked: bool
    has_axis: bool
    has_second_axis: bool
    has_grid: bool
    legend: str
    """Its side, `inside`, `direct` for names by the marks, or nothing."""
    title: str
    x_title: str
    y_title: str
    right_title: str
    prefix: str
    suffix: str
    rotation: int
    width: int
    height: int
    font: str
    size: int
    paper: str
    colours: list[str]
    inks: dict[str, str] = field(default_factory=dict)
    dice: list[float] = field(default_factory=list)
    """For the choices that only one program has."""

    @property
    def shape(self) -> Shape:
        return SHAPES.get(self.kind, Shape.LEVEL if self.is_level else Shape.UPRIGHT)


def tagged(colour: str, role: Role, panel: int = 0) -> str:
    """Nearly the same colour, with a text's role and panel in its lowest bits. Any program then labels its own text."""
    code, channels = role + 16 * panel, bytes.fromhex(colour[1:])
    return "#" + bytes(level & ~7 | code >> shift & 7 for level, shift in zip(channels, (6, 3, 0), strict=True)).hex()


def tag_of(colour: tuple[int, ...]) -> tuple[Role, int]:
    panel, role = divmod(sum((level & 7) << shift for level, shift in zip(colour, (6, 3, 0), strict=False)), 16)
    return Role(role) if role < len(Role) else Role.NOTE, panel


def phrase(chance: Random, least: int, most: int) -> str:
    pools = [MEASURES, *(chance.choice([MEASURES, FILLERS, WORDS]) for _ in range(chance.randint(least, most) - 1))]
    text = " ".join(map(chance.choice, pools))
    text += chance.choice(["", "", "", f" {chance.choice(UNITS)}", f", {chance.randint(1990, 2024)}"][: 2 + most // 2])
    return chance.choice([text.capitalize()] * 4 + [text.title(), text.upper(), text])


def names(chance: Random, count: int) -> list[str]:
    style, first = chance.choice(["word"] * 5 + ["long", "long", "code", "code", "year"]), chance.randint(1995, 2020)
    if style == "year":
        return [str(first + at) for at in range(count)]
    ends = {"word": [""], "long": ["", *(f" {word}" for word in MEASURES), " and other services"]}
    endings = ends.get(style, ["-7B", "-v2", " 3.5", "_01", " (2021)", "-XL", " 2"])
    return [word + chance.choice(endings) for word in chance.sample(WORDS, count)]


def categories_of(chance: Random, count: int, *, are_ordered: bool) -> list[str]:
    year, start, step = chance.randint(1980, 2015), chance.randint(0, 11), chance.choice([1, 1, 2, 5, 10])
    steps = range(start, start + count)
    ordered = [
        *[[str(year + at) for at in steps]] * 3,
        [MONTHS[at % 12] + f" {year + at // 12}" * (count > 12 or start > 6) for at in steps],
        [f"Q{at % 4 + 1} {year + at // 4}" for at in steps],
        [f"{year + at}/{(year + at + 1) % 100:02}" for at in steps],
        [f"{year + at // 12}-{at % 12 + 1:02}" for at in steps],
        [f"{at // 2:02}:{at % 2 * 30:02}" for at in steps],
        [str(step * (at + 1)) for at in range(count)],
        [str(2 ** (at + start // 2)) if count < 10 else str(at + 1) for at in range(count)],
        [f"{10 * at}-{10 * at + 9}" for at in range(count)],
    ]
    return chance.choice(ordered) if chance.random() < (0.9 if are_ordered else 0.35) else names(chance, count)


def _values(chance: Random, count: int, kind: str) -> list[float]:
    numbers = np.random.default_rng(chance.getrandbits(32))
    steps = np.linspace(0, 1, count)
    if kind == "histogram":
        values = 100 * np.exp(-(((steps - chance.random()) / 0.3) ** 2)) + numbers.uniform(1, 12, count)
    elif kind == "curves" and chance.random() < 0.5:
        trend = np.exp(-steps * chance.uniform(2, 12))
        values = chance.uniform(5, 30) + chance.uniform(30, 70) * chance.choice([trend, 1 - trend])
        values += numbers.normal(0, chance.choice([0, 0.3, 1]), count)
    elif kind in ("lines", "curves", "areas") or chance.random() < 0.3:
        values = np.abs(chance.uniform(15, 80) + numbers.normal(0, 30 / count**0.5, count).cumsum()) + 3
    else:
        values = numbers.uniform(4, 100, count) if chance.random() < 0.75 else numbers.exponential(25, count) + 1
    return values.tolist()


def random_plan(chance: Random, kinds: tuple[str, ...] = tuple(KINDS), size: tuple[int, int] | None = None) -> Plan:
    def may(share: float) -> bool:
        return chance.random() < share

    kind = chance.choices(kinds, [KINDS[kind] for kind in kinds])[0]
    width, height = size or chance.choice([(chance.randint(300, 480), chance.randint(200, 330)), _large(chance)])
    is_level = kind in ("bars", "dots", "boxes") and may(0.42)
    is_whole, is_numbered = kind in ("pie", "funnel", "treemap"), kind in ("curves", "histogram", "scatter")
    many = 1 if is_whole or kind in ("histogram", "boxes") else chance.choice([1, 1, 1, 2, 2, 3, 4, 5])
    many = {"combo": min(many + 1, 3), "heat": many + 2, "radar": min(many, 3)}.get(kind, many)
    is_stacked = many > 1 and (kind == "areas" or (kind == "bars" and may(0.4)))
    room = (height if is_level else width) / (18 if is_stacked or kind != "bars" else 6 + 12 * many)
    count = chance.randint(2 if kind == "bars" else 4, max(4, int(min(room, chance.choice([5, 8, 12, 24])))))
    count = {"curves": 61, "histogram": 2 * count + 4, "scatter": chance.choice([count, 40])}.get(kind, count)
    count = min(count, 8) if kind in SHAPES else count
    unit = chance.choice([0.01, 0.1, 1, 1, 1, 1, 10, 40, 1000, 25000])
    prefix, suffix = chance.choice([("", "")] * 5 + [("$", ""), ("", "%" if unit <= 1 else ""), ("", "M"), ("", "K")])
    decimals = {0.01: 2, 0.1: 1, 1: chance.choice([0, 0, 1, 2])}.get(unit, 0)
    has_second_axis, shift = kind == "combo" and may(0.75), 35 * (kind in ("bars", "lines") and may(0.1))
    series = {}
    for at, name in enumerate(names(chance, many)):
        factor = unit * (chance.choice([0.3, 0.5, 4]) if has_second_axis and at == many - 1 else 1)
        values = [
            round((value - shift * (not is_stacked)) * factor, decimals) for value in _values(chance, count, kind)
        ]
        series[name] = sorted(values, reverse=True) if many == 1 and (is_whole or (is_level and may(0.6))) else values
    is_printed = not is_numbered and kind not in ("boxes", "radar") and may(0.75 if is_whole else 0.5)
    is_printed &= is_level or count * (many if kind == "bars" and not is_stacked else 1) * 24 < width
    first, step = chance.choice([(0, 1), (0, 10), (0, 0.05), (0, 500), (chance.randint(1940, 1965), 1), (100, 5)])
    xs = [first + step * (chance.uniform(0, 60) if kind == "scatter" else at) for at in range(count)]
    categories = categories_of(chance, count, are_ordered=kind in ("lines", "areas", "combo"))
    categories = names(chance, count) if is_whole or kind in ("scatter", "radar") else categories
    is_crowded = not is_level and not is_numbered and max(map(len, categories)) * count * 8 > 0.85 * width
    is_dark, comma = may(0.17), chance.choice([",", ",", "", " "])
    plan = Plan(
        kind=kind,
        categories=[f"{x:g}" for x in xs] if kind in ("curves", "histogram") else categories,
        series=series,
        printed={
            name: [prefix + f"{value:,.{decimals}f}".replace(",", comma) + suffix for value in values]
            for name, values in series.items()
            if is_printed
        },
        xs=xs if is_numbered else [],
        is_level=is_level,
        is_stacked=is_stacked,
        has_axis=not is_printed or may(0.6),
        has_second_axis=has_second_axis,
        has_grid=may(0.65),
        legend=chance.choice(["top", "top", "bottom", "bottom", "right", "right", "inside", "direct"])
        if (may(0.93) if many > 1 else may(0.5 if is_whole else 0.15)) and kind != "heat"
        else "",
        title=phrase(chance, 1, max(2, width // 80)) * may(0.65),
        x_title=phrase(chance, 1, 3) * may(0.6 if is_numbered else 0.3),
        y_title=phrase(chance, 1, 3) * may(0.45),
        right_title=phrase(chance, 1, 3) * may(0.5),
        prefix=prefix,
        suffix=suffix,
        rotation=chance.choice([30, 45, 45, 60, 90, -45]) if is_crowded or (not is_level and may(0.04)) else 0,
        width=width,
        height=height,
        font=chance.choice(FONTS),
        size=chance.randint(10, 13 if width < 500 else 16),
        paper=chance.choice(["#111217", "#1e2a3a", "#000000"] if is_dark else ["#ffffff"] * 6 + ["#f5f5f5", "#fff8ec"]),
        colours=_colours(chance, is_dark),
        dice=[chance.random() for _ in range(12)],
    )
    greys = ["#e0e0e0", "#b0b0b0", "#f8f8f8"] if is_dark else ["#000000", "#303030", "#606060", "#707880"]
    usual = chance.choice(greys)
    plan.inks = {role.name: tagged(chance.choice(greys) if may(0.3) else usual, role) for role in Role}
    return plan


def _large(chance: Random) -> tuple[int, int]:
    return chance.randint(500, 900), chance.randint(280, 560)


def _colours(chance: Random, is_dark: bool) -> list[str]:
    palette = chance.choice(PALETTES[:4] + PALETTES[6:8] if is_dark else PALETTES)
    return chance.sample(palette, len(palette)) if chance.random() < 0.3 else palette
