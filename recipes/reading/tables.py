"""Typeset a table in a random look."""

from dataclasses import dataclass
from itertools import accumulate
from random import Random

from recipes.reading.canvas import Font, Truth, TypesetCanvas, new_name
from recipes.reading.contents import BULLETS, Contents, SetCell
from relook.readers.structure.network import Role

BULLET_HANG = 0.8
_RULINGS = ("grid", "rows", "booktabs", "none", "header", "columns", "stripes", "tiles", "sums")
_LIKELIHOODS = {
    "listing": (6, 3, 2, 2, 1, 0.7, 3, 0.7, 0),
    "statistics": (5, 1.5, 6, 1, 1, 1.5, 1, 0.3, 0.2),
    "statement": (0.7, 1, 1.5, 1, 0.5, 0.2, 3, 0, 5),
    "receipt": (0, 0, 1, 4, 1, 0, 0, 0, 0),
    "descriptions": (7, 3, 2, 0.5, 0.4, 0.4, 0.7, 0.3, 0),
}


@dataclass(frozen=True, slots=True)
class TableLook:
    ruling: str
    gap: float
    padding: float
    aligns: list[str]
    header_aligns: list[str]
    header_level: float
    level: float
    """Where a cell's text lies in a taller row: 0 at the top, and 1 at the bottom."""
    hang: float
    """How far the later lines of a label are indented."""
    is_header_bold: bool

    @classmethod
    def any(cls, table: Contents, chance: Random) -> "TableLook":
        (ruling,) = chance.choices(_RULINGS, _LIKELIHOODS[table.kind])
        is_wordy, is_ruled = table.kind in ("listing", "descriptions"), ruling in ("grid", "rows", "tiles", "stripes")
        usual = chance.choice(["left", "left", "left", "centre"] if is_wordy else ["right", "right", "centre", "left"])
        usual = "right" if table.kind in ("statement", "receipt") and chance.random() < 0.8 else usual
        aligns = [chance.choice(["left"] * 7 + [usual])] * table.stubs + [usual] * (table.width - table.stubs)
        if is_wordy and chance.random() < 0.4:
            wordy = {e.column for e in table.entries if e.row and e.text[:1].isalpha()}
            aligns = [align if at in wordy else "right" for at, align in enumerate(aligns)]
        headers = chance.choice([aligns, aligns, ["centre"] * table.width, [aligns[0], *["centre"] * table.width]])
        headers = ["left"] * table.width if chance.random() < 0.1 else headers  # as a spreadsheet leaves them
        least = 0.35 if is_wordy and chance.random() < 0.8 else 0.0
        return cls(
            ruling,
            gap=chance.choice([0.4, 0.8] if ruling in ("grid", "columns") else [0.7, 1.2]) + chance.expovariate(1.2),
            padding=chance.choice([0, 0.1, 0.25, 0.4, 0.6, 0.9, 1.4]) + (0.1 if is_ruled else least),
            aligns=aligns,
            header_aligns=headers,
            header_level=chance.choice([0, 0.5, 1, 1]),
            level=chance.choice([0, 0, 0.5] if is_wordy else [0, 0.5, 1, 1]),
            hang=0 if is_wordy else chance.choice([0, 0, 0.5, 1]),
            is_header_bold=chance.random() < 0.65,
        )


def set_table(table: Contents, room: float, font: Font, chance: Random, *, is_stretched: bool = False) -> TypesetCanvas:
    look, canvas, block = TableLook.any(table, chance), TypesetCanvas(), new_name()
    widths, insets = _widths(table, look, room, font, chance, is_stretched)
    xs = [0.0, *accumulate(width + look.gap for width in widths)]

    def lines_in(entry: SetCell) -> list[str]:
        width = xs[entry.column + entry.columns] - xs[entry.column] - look.gap - entry.indent
        runs_on = entry.is_section and look.ruling not in ("grid", "columns", "tiles")
        width = xs[-1] if runs_on else width - look.hang * (not entry.column)
        return font.wrap(entry.text, width - BULLET_HANG * _is_a_list(entry))

    wrapped = [(entry, lines_in(entry)) for entry in table.entries]
    heights = [font.pitch + look.padding] * table.height
    for entry, lines in sorted(wrapped, key=lambda pair: pair[0].rows):
        lack = len(lines) * font.pitch + look.padding - sum(heights[entry.row : entry.row + entry.rows])
        heights[entry.row + entry.rows - 1] += max(lack, 0)
    blanks = _blanks_above(table, look, font, chance)
    ys = [0.0, *accumulate(map(sum, zip(heights, blanks, strict=True)))]
    apart, has_leaders = chance.random() < 0.8, chance.random() < 0.06 and table.kind != "listing"
    spans_left, group_level = chance.random() < 0.15, chance.choice([0, 0, 0.5])
    for entry, lines in wrapped:
        is_header, last = entry.row < table.header_rows, entry.column + entry.columns - 1
        rows = entry.row, entry.row + entry.rows - 1
        truth = Truth(Role.HEADER if is_header else Role.BODY, block, new_name(), rows, (entry.column, last))
        cell_font = font.scaled(is_bold=entry.is_bold or (is_header and look.is_header_bold))
        level = look.header_level if is_header else group_level if entry.rows > 1 else look.level
        top = ys[entry.row] + blanks[entry.row] + look.padding / 2
        top += level * (ys[rows[1] + 1] - look.padding / 2 - top - len(lines) * font.pitch)
        align = (look.header_aligns if is_header else look.aligns)[entry.column]
        align = ("left" if spans_left else "centre") if entry.columns > 1 else "left" if entry.is_section else align
        left = xs[entry.column] + look.gap / 2 + entry.indent
        right = xs[last + 1] - look.gap / 2 - (0 if is_header else insets[last])
        for number, line in enumerate(lines):
            if line.startswith("$ ") and apart and align == "right":
                canvas.line("$", left, top, cell_font, truth)
                line = line[2:]
            x = left + (right - left - cell_font.width(line)) * {"left": 0, "centre": 0.5, "right": 1}[align]
            x += look.hang * bool(number and not entry.column and not is_header)
            x += BULLET_HANG * (align == "left" and _is_a_list(entry) and line[0] not in BULLETS)
            canvas.line(line, x, top, cell_font, truth)
            top += font.pitch
            end, under = x + cell_font.width(line), top - font.pitch / 2 + 0.4 * font.size
            if has_leaders and not (entry.column or is_header or entry.is_section) and number == len(lines) - 1:
                canvas.across.append((under, end + 0.4, max(right, end + 0.4)))
            elif chance.random() < (0.02 if table.kind == "listing" else 0.002):
                canvas.across.append((under + 0.1, x, end))
    _rule(canvas, table, look, xs, ys, chance)
    canvas.height = ys[-1]
    return canvas


def _is_a_list(entry: SetCell) -> bool:
    return entry.text[:1] in set(BULLETS) and entry.text[1:2] == " " and entry.text[2:3].isalpha()


def _widths(
    table: Contents, look: TableLook, room: float, font: Font, chance: Random, is_stretched: bool
) -> tuple[list[float], list[float]]:
    """Of each column, and how far its figures stand in from its right edge."""
    least, most = [1.0] * table.width, [1.0] * table.width
    header_width = chance.choice([3, 6, 10, 30])
    for entry in (entry for entry in table.entries if entry.columns == 1 and entry.text.strip()):
        at, is_header = entry.column, entry.row < table.header_rows
        extra = entry.indent + look.hang * (not at)
        whole = max(map(font.width, entry.text.split("\n"))) + extra
        is_figure = at >= table.stubs and not is_header and table.kind in ("statistics", "statement")
        least[at] = max(least[at], whole if is_figure else max(map(font.width, entry.text.split())) + extra)
        most[at] = max(most[at], least[at], min(whole, header_width if is_header else 45))
    room = room * chance.choice([1, 1, 1, 0.8]) - look.gap * table.width
    if sum(most) > room:
        share = max(room - sum(least), 0.15 * (sum(most) - sum(least))) / max(sum(most) - sum(least), 1e-6)
        return [a + (b - a) * min(share, 1) for a, b in zip(least, most, strict=True)], [0.0] * table.width
    spare = (room - sum(most)) * (is_stretched or chance.choice([0, 0, 0.3, 1, 1]))
    weights = chance.choice([most, [1.0] * table.width, [3.0 * table.width, *[1.0] * (table.width - 1)]])
    extras, inset = [spare * weight / sum(weights) for weight in weights], chance.choice([0, 0, 0.4])
    insets = [inset * extra * (align == "right") for extra, align in zip(extras, look.aligns, strict=True)]
    return [width + extra for width, extra in zip(most, extras, strict=True)], insets


def _blanks_above(table: Contents, look: TableLook, font: Font, chance: Random) -> list[float]:
    blanks = [0.0] * table.height
    if look.ruling in ("grid", "tiles", "rows"):
        return blanks
    blank, every = chance.choice([0, 0.3, 0.6, 1]) * font.pitch, chance.choice([0] * 6 + [3, 5])
    starts = {entry.row for entry in table.entries if entry.is_section or entry.rows > 1} | {
        r + 1 for r in table.totals
    }
    for row in range(max(table.header_rows, 1), table.height):
        if row in starts or (every and (row - table.header_rows) % every == 0):
            blanks[row] = blank
    for row in range(1, min(table.header_rows + 1, table.height)):
        blanks[row] += chance.choice([0, 0.2, 0.5])
    return blanks


def _rule(
    canvas: TypesetCanvas, table: Contents, look: TableLook, xs: list[float], ys: list[float], chance: Random
) -> None:
    ruling, head, trim = look.ruling, table.header_rows, look.gap / 2 * chance.choice([0.3, 1])
    whole = {0: chance.random() < 0.8, head: chance.random() < 0.95, table.height: chance.random() < 0.85}
    has_sides, underlines, by_column = chance.random() < 0.85, chance.random() < 0.8, chance.random() < 0.12
    rules_sections, is_patchy = chance.random() < 0.25, chance.random() < 0.08
    for entry in table.entries:
        x1, x2 = xs[entry.column], xs[entry.column + entry.columns]
        y1, y2 = ys[entry.row], ys[entry.row + entry.rows]
        is_header = entry.row < head
        if is_patchy and chance.random() < 0.1:
            continue
        if ruling == "tiles":
            canvas.frame(x1 + 0.12, y1 + 0.12, x2 - 0.12, y2 - 0.12)
        elif ruling in ("grid", "rows") or (ruling == "columns" and is_header):
            canvas.across += [(y, x1, x2) for y in (y1, y2) if y or whole[0]]
        elif is_header and entry.columns > 1 and underlines and ruling != "none" and entry.text[:1] != "(":
            canvas.across.append((y2, x1 + trim, x2 - trim))
        elif table.kind == "statement" and ruling in ("sums", "stripes") and entry.column and entry.columns == 1:
            edges = [y2] if is_header else [y1, y2] if entry.row in table.totals else []
            canvas.across += [(y, x1 + trim, x2 - trim) for y in edges]
        elif entry.row + entry.rows == head and by_column:
            canvas.across.append((y2, x1 + trim, x2 - trim))
        elif ruling in ("booktabs", "columns") and rules_sections and not (is_header or entry.column):
            canvas.across += [(y1, 0, xs[-1])] * (entry.is_section or entry.rows > 1 or entry.row in table.totals)
        if ruling in ("grid", "columns"):
            canvas.down += [(x, y1, y2) for x in (x1, x2) if has_sides or 0 < x < xs[-1]]
    if ruling in ("grid", "columns"):  # a section's row has no cells after its label
        for row in (entry.row for entry in table.entries if entry.is_section and entry.columns == 1):
            canvas.down += [(x, ys[row], ys[row + 1]) for x in xs[1:]]
            canvas.across += [(ys[row], 0, xs[-1])] * (ruling == "grid")
    if ruling in ("booktabs", "columns", "header"):
        wanted = [head] if ruling == "header" else [row for row, is_drawn in whole.items() if is_drawn]
        canvas.across += [(ys[row], 0, xs[-1]) for row in wanted if row != head or not by_column]
    if ruling == "stripes":
        for row in range(head + chance.randrange(2), table.height, 2):
            canvas.frame(0, ys[row], xs[-1], ys[row + 1])
    if head and ruling != "sums" and chance.random() < (0.6 if ruling == "stripes" else 0.12):
        canvas.frame(0, 0, xs[-1], ys[head])
    if ruling != "sums" and chance.random() < 0.12:
        canvas.frame(0, 0, xs[-1], ys[-1])
    if ruling == "booktabs" and chance.random() < 0.1:
        canvas.down.append((chance.choice(xs[1:-1]), 0, ys[-1]))
