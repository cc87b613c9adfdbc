"""A number or a date as a spreadsheet's format code shows it: 2.75 in `0.##`, or 15 in `0"%"`."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from operator import eq, ge, gt, le, lt, ne

from relook.text.words import MONTHS

_SECTION = re.compile(r'(?:"[^"]*"?|\\.|\[[^\]]*\]?|[^;])*')
_LITERAL = r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|[_*].'
_NUMBER_TOKEN = re.compile(rf"{_LITERAL}|\[[^\]]*\]|(?P<general>(?i:general)|@)|(?P<plain>[Ee][-+]|.)", re.S)
_DATE_TOKEN = re.compile(rf"{_LITERAL}|(?P<code>(?i:\[[hms]+\]|y+|m+|d+|h+|s+|am/pm))|\[[^\]]*\]|\.0+|(?P<plain>.)")
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {"<=": le, ">=": ge, "<>": ne, "<": lt, ">": gt, "=": eq}
_FRACTION = re.compile(r"([#0] +)?[?#0]+/(\d+|[?#]+)")
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_EXACT = Context(prec=400)


def formatted(value: object, code: str = "General") -> str:
    """A whole date in digits is given as 2024-05-01, since the order of its digits depends on the computer."""
    sections = _sections(code)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, date | time | timedelta):
        return _moment(value, sections[0])
    if not isinstance(value, int | float):
        return "" if value is None or sections[3:] == [""] else str(value).strip()
    if not Decimal(value).is_finite():
        return str(value)
    section, is_signed = _section_for(value, sections)
    text = " ".join(_number(Decimal(f"{abs(value):.15g}"), section).split())
    return f"-{text}" if is_signed and value < 0 and re.search("[1-9]", text) else text


def _sections(code: str) -> list[str]:
    sections, start = [], 0
    while start <= len(code) and (found := _SECTION.match(code, start)):
        sections.append(found[0])
        start = found.end() + 1
    return sections


def _section_for(value: float, sections: list[str]) -> tuple[str, bool]:
    """Return the section, and whether a minus sign must be added. A section for negative numbers brings its own."""
    if any(map(_CONDITION.search, sections)):
        for section in sections:
            found = _CONDITION.search(section)
            if not found or _COMPARISONS[found[1]](value, float(found[2])):
                return section, "-" not in _CONDITION.sub("", section) and "(" not in section
        return "General", True
    place = 1 if value < 0 else 2 if value == 0 else 0
    if place >= len(sections) or sections[place] == "@":
        return sections[0], True
    # A loss that only its colour shows needs a sign in plain text.
    return sections[place], place == 1 and not re.search(r"[-−–(▼↓]|CR|DR", re.sub(r"\[.*?\]|_.", "", sections[place]))


def _literal(token: re.Match[str]) -> str:
    return token["quoted"] or token["escaped"] or token["currency"] or token["plain"] or ""


def _number(size: Decimal, section: str) -> str:
    tokens = list(_NUMBER_TOKEN.finditer(section))
    codes, shown = [token["plain"] or "" for token in tokens], list(map(_literal, tokens))
    if general := [at for at, token in enumerate(tokens) if token["general"]]:
        shown[general[0]] = f"{size:f}" if abs(size.adjusted()) < 21 else f"{size:E}"
        return "".join(shown)
    if not (places := [at for at, code in enumerate(codes) if code in ("0", "#", "?")]):
        return "".join(shown)
    if fraction := _FRACTION.search("".join(code or " " for code in codes)):
        return _fraction(size, fraction[2], is_mixed=bool(fraction[1]))
    size *= 100 ** codes.count("%")
    end = next((at for at, code in enumerate(codes) if code.upper() in ("E+", "E-")), len(codes))
    point = codes.index(".") if "." in codes[: min(end, places[-1] + 2)] else end
    whole, decimals = [at for at in places if at < point], [at for at in places if point < at < end]
    commas = [at for at, code in enumerate(codes) if code == "," and at > places[0]]
    is_grouped = any(whole and at < whole[-1] for at in commas)
    size /= 1000 ** sum(not whole or at > whole[-1] for at in commas)  # a comma after the digits shows thousands
    for at in (*commas, *places):
        shown[at] = ""
    if end < len(codes):
        power = Context(len(decimals) + 1, ROUND_HALF_UP).plus(size).adjusted() if size else 0
        size, shown[end] = size.scaleb(-power), f"E{power:+0{sum(at > end for at in places) + 1}d}"
    before, _, after = f"{size.quantize(Decimal(10) ** -len(decimals), ROUND_HALF_UP, _EXACT):f}".partition(".")
    before = before.lstrip("0").zfill(sum(codes[at] == "0" for at in whole))
    if point < end:
        after = after.rstrip("0").ljust(sum(codes[at] == "0" for at in decimals), "0")
        shown[point] = f".{after}" if after else ""
    if is_grouped and before:
        before = f"{int(before):,}"
    # Digits fill their places from the right, so that a code such as 000-0000 keeps its dash among them.
    for at in reversed(whole[1:] if not is_grouped else []):
        before, shown[at] = before[:-1], before[-1:]
    shown[whole[0] if whole else point] = before + shown[whole[0] if whole else point]
    return "".join(shown)


def _fraction(size: Decimal, denominator: str, *, is_mixed: bool) -> str:
    whole = int(size) if is_mixed else 0
    rest = Fraction(size - whole)
    nearest = rest.limit_denominator(10 ** len(denominator) - 1)
    below = int(denominator) if denominator.isdigit() else nearest.denominator
    above = round(rest * below)
    return f"{whole or ''} {above}/{below}" if above else str(whole)


def _moment(value: date | time | timedelta, section: str) -> str:
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        ending = f":{seconds:02}" if "s" in section.lower() else ""
        return f"{'-' if value.days < 0 else ''}{minutes // 60}:{minutes % 60:02}{ending}"
    if isinstance(value, time):
        moment = datetime.combine(date.min, value)
    else:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    moment = (moment + timedelta(seconds=0.5)).replace(microsecond=0)
    tokens = list(_DATE_TOKEN.finditer(section))
    codes = {at: token["code"].lower().strip("[]") for at, token in enumerate(tokens) if token["code"]}
    letters = [code[0] for code in codes.values()]
    if not codes or ({"y", "d"} <= {*letters} and not any(code.startswith("mmm") for code in codes.values())):
        if isinstance(value, time):
            return moment.time().isoformat()
        return moment.isoformat(" ") if moment.time() != time() and {*letters} != {*"ymd"} else str(moment.date())
    hour = (moment.hour % 12 or 12) if "a" in letters else moment.hour
    shown, numbers = list(map(_literal, tokens)), {"m": moment.month, "d": moment.day, "h": hour, "s": moment.second}
    for order, (at, code) in enumerate(codes.items()):
        is_minute = letters[max(order - 1, 0)] == "h" or letters[order + 1 : order + 2] == ["s"]
        if code == "am/pm":
            shown[at] = "PM" if moment.hour >= 12 else "AM"
        elif code[0] in "md" and len(code) > 2:
            name = MONTHS[moment.month - 1].title() if code[0] == "m" else _WEEKDAYS[moment.weekday()]
            shown[at] = name[:3] if len(code) == 3 else name
        elif code[0] == "y":
            shown[at] = str(moment.year)[-2 if len(code) < 3 else 0 :]
        else:
            number = moment.minute if code[0] == "m" and is_minute else numbers[code[0]]
            shown[at] = str(number).zfill(min(len(code), 2))
    return "".join(shown).strip()
