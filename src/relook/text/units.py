"""Units of measure, so that `900 g` is less than `2 kg`."""

import re
from typing import NamedTuple

from relook.text.numbers import MULTIPLES


class Unit(NamedTuple):
    dimension: str
    size: float
    """In the dimension's own base unit."""


_SIZES = {
    "mass": {
        "µg mcg": 1e-6, "mg": 1e-3, "g gram": 1, "kg kilo kilogram": 1e3, "t tonne": 1e6, "kt": 1e9,
        "oz ounce": 28.349523125, "lb pound": 453.59237,
    },
    "length": {
        "nm": 1e-9, "µm": 1e-6, "mm": 1e-3, "cm": 1e-2, "m metre meter": 1, "km kilometre kilometer": 1e3,
        "in inch inches": 0.0254, "ft foot feet": 0.3048, "yd yard": 0.9144, "mi mile": 1609.344,
    },
    "area": {"cm²": 1e-4, "m² sqm": 1, "ha hectare": 1e4, "km²": 1e6, "acre": 4046.8564224, "ft² sqft": 0.09290304},
    "volume": {"ml": 1e-3, "cl": 1e-2, "dl": 0.1, "l litre liter": 1, "hl": 100, "m³": 1e3},
    "time": {
        "ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s sec second": 1, "min minute": 60, "h hr hour": 3600, "d day": 86_400,
        "wk week": 604_800, "mo month": 2_629_800, "yr year": 31_557_600,
    },
    "data": {
        "byte": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12, "kib": 2**10, "mib": 2**20, "gib": 2**30, "tib": 2**40,
    },
    "data rate": {"kbps kbit/s": 1e3, "mbps mbit/s": 1e6, "gbps gbit/s": 1e9},
    "power": {"w watt": 1, "kw": 1e3, "mw": 1e6, "gw": 1e9},
    "energy": {"wh": 1, "kwh": 1e3, "mwh": 1e6, "gwh": 1e9, "twh": 1e12},
    "frequency": {"hz": 1, "khz": 1e3, "mhz": 1e6, "ghz": 1e9},
    "speed": {"km/h kph": 1, "mph": 1.609344, "m/s": 3.6},
}  # fmt: skip
_UNITS = {
    name: Unit(dimension, size)
    for dimension, sizes in _SIZES.items()
    for names, size in sizes.items()
    for name in names.split()
}
# Only the case tells a milliwatt from a megawatt, or a bit from a byte.
_CASED = {
    "mW": Unit("power", 1e-3), "mWh": Unit("energy", 1e-3), "mHz": Unit("frequency", 1e-3),
    "Kb": Unit("data", 1e3 / 8), "Mb": Unit("data", 1e6 / 8), "Gb": Unit("data", 1e9 / 8), "Tb": Unit("data", 1e12 / 8),
    "KBps": Unit("data rate", 8e3), "MBps": Unit("data rate", 8e6), "GBps": Unit("data rate", 8e9),
}  # fmt: skip
SCALE_NAMES = {1e3: "thousand", 1e6: "million", 1e9: "billion", 1e12: "trillion"}
_SCALE = re.compile(
    r"(?P<thousand>thousands?\b|(?<![\d,.])['’]?000'?s?\b|[$€£] ?k\b)|"
    r"(?P<million>millions?\b|(?:[$€£]|\b(?:usd|eur|gbp|rmb)) ?['’]?m[mn]?\b)|(?P<billion>billions?\b|[$€£] ?bn?\b)",
    re.I,
)


def unit_named(name: str) -> Unit | None:
    lower = name.lower().replace("μ", "µ")
    return _CASED.get(name) or _UNITS.get(lower) or _UNITS.get(lower.removesuffix("s"))


def scale_name(scale: float) -> str:
    """Return the word for a scale that `scale_in` gives, such as `thousands`."""
    return f"{SCALE_NAMES[scale]}s"


def scale_in(text: str) -> float | None:
    """Return what a heading such as `in thousands`, `$'000` or `€m` multiplies its numbers by."""
    found = _SCALE.search(text)
    return MULTIPLES[found.lastgroup] if found and found.lastgroup else None
