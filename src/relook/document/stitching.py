"""Join the pieces of a table that runs over pages."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from math import prod

from relook.document.elements import Element, Picture, Table, Text
from relook.document.page import Page
from relook.geometry import Region
from relook.text.numbers import parse_quantity

MAX_LOGO_SHARE = 0.02
# In letters. A remark or two may stand between the pieces of a table. More text than this ends it.
MAX_ASIDE_LENGTH = 300
# The most blank or unread pages in a row that a table is followed across.
MAX_PAGES_SKIPPED = 5

_CONTINUED = re.compile(r"\bcont(?:inued|inuation|'d|\.)|\bcarried forward|\bbrought forward", re.I)
_INTERIM = re.compile(r"sub|page|forward|so far|running", re.I)
_YEAR = re.compile(r"(?:19|20)\d\d")

PageAt = Callable[[int], Page]


def pieces_of(table: Table, page: PageAt, numbers: Collection[int]) -> tuple[list[Table], list[int]]:
    """Find all the pieces of the table that this is a piece of, and the unread pages that may hold more of it."""
    if page(table.page).is_typeset:
        return _typeset_pieces(table, page, numbers)
    pieces, gaps = [table], []
    for way, end, own_edge, other_edge in ((-1, 0, _first_table, _last_table), (1, -1, _last_table, _first_table)):
        while (piece := pieces[end]) is own_edge(page(piece.page)):
            skipped, beyond = _pages_beyond(piece.page, way, page, numbers)
            other = other_edge(beyond) if beyond else None
            before, after = (other, piece) if way < 0 else (piece, other)
            goes_on = before and after and _continues(before, after, page(before.page), page(after.page))
            if goes_on or not (_ends_in_a_total(piece) if way > 0 else _is_named(piece, page(piece.page))):
                gaps += [unread.number for unread in skipped if unread.is_incomplete]
            if not (goes_on and other):
                break
            pieces.insert(len(pieces) if way > 0 else 0, other)
    gaps += [piece.page for piece in pieces if page(piece.page).is_incomplete]
    return pieces, sorted(set(gaps))


def _typeset_pieces(table: Table, page: PageAt, numbers: Collection[int]) -> tuple[list[Table], list[int]]:
    def tables_on(number: int) -> list[Table]:
        return [e for e in page(number).elements if isinstance(e, Table)] if number in numbers else []

    pieces = [table]
    while pieces[0].is_continued and (before := tables_on(pieces[0].page - 1)):
        pieces.insert(0, before[-1])
    while pieces[-1] is page(pieces[-1].page).elements[-1] and (after := tables_on(pieces[-1].page + 1)):
        if not after[0].is_continued:
            break
        pieces.append(after[0])
    ends = [n for n in (pieces[0].page - 1, pieces[-1].page + 1) if n in numbers and not page(n).is_typeset]
    return pieces, sorted(n for n in (*ends, *(piece.page for piece in pieces)) if page(n).is_incomplete)


def _pages_beyond(number: int, way: int, page: PageAt, numbers: Collection[int]) -> tuple[list[Page], Page | None]:
    """Skip the pages in this direction that hold nothing of substance. Return them, and the page after them."""
    skipped: list[Page] = []
    while (number := number + way) in numbers and len(skipped) <= MAX_PAGES_SKIPPED:
        if not _are_asides(_content(page(number))):
            return skipped, page(number)
        skipped.append(page(number))
    return skipped, None


def _last_table(page: Page) -> Table | None:
    """The table that nothing of substance follows."""
    backwards = [e for e in reversed(_content(page)) if not (isinstance(e, Text) and e.role == "note")]
    table = next((element for element in backwards if isinstance(element, Table)), None)
    return table if table and _are_asides(backwards[: backwards.index(table)]) else None


def _first_table(page: Page) -> Table | None:
    """The table that nothing of substance comes before, other than its own title."""
    content = _content(page)
    if (table := next((element for element in content if isinstance(element, Table)), None)) is None:
        return None
    before = [e for e in content[: content.index(table)] if not (isinstance(e, Text) and e.text in table.title)]
    return table if _are_asides(before) and all(_is_a_sentence(e.text) for e in before if isinstance(e, Text)) else None


def _content(page: Page) -> list[Element]:
    def is_furniture(element: Element) -> bool:
        if isinstance(element, Text):
            return element.role == "running" or (len(element.text) < 40 and bool(_CONTINUED.search(element.text)))
        return isinstance(element, Picture) and element.box.area < MAX_LOGO_SHARE * page.width * page.height

    return [element for element in page.elements if not is_furniture(element)]


def _are_asides(elements: Sequence[Element]) -> bool:
    texts = [e.text for e in elements if isinstance(e, Text) and (e.role != "heading" or _is_a_sentence(e.text))]
    return len(texts) == len(elements) and sum(map(len, texts)) <= MAX_ASIDE_LENGTH


def _is_a_sentence(text: str) -> bool:
    return text.endswith((".", "!", "。"))


def _own_title(table: Table, page: Page) -> str:
    """Return the table's title without the running header, which may stand just over it."""
    title = table.title
    for element in page.elements:
        if isinstance(element, Text) and element.role == "running" and element.box.y1 < table.box.y1:
            title = f"{title} ".removeprefix(f"{element.text} ").strip()
    return title


def _is_named(table: Table, page: Page) -> bool:
    """It has a title that does not say that it is continued."""
    return bool(title := _own_title(table, page)) and not _CONTINUED.search(title)


def _ends_in_a_total(table: Table) -> bool:
    return table.row_roles[-1:] == ("total",) and not _INTERIM.search(" ".join(table.data.rows[-1]))


def _continues(before: Table, after: Table, earlier: Page, page: Page) -> bool:
    """`before` is the last table of the earlier page, and `after` the first of `page`."""
    if before.width != after.width:
        return False
    says_so = any(isinstance(e, Text) and e.box.y1 < after.box.y1 and _CONTINUED.search(e.text) for e in page.elements)
    says_so |= bool(_CONTINUED.search(after.title))
    if not says_so and _is_named(after, page) and _own_title(after, page) != _own_title(before, earlier):
        return False
    labels = [[row[0] for row in table.data.rows] for table in (before, after)]
    if labels[0] == labels[1] and len(set(labels[0])) > 1:  # the same items again, for another month or branch
        return False
    if after.header_rows and not _is_headed_by_data(after):
        # A total in the middle of a long table closes one group of rows, and the other groups have theirs too.
        if _ends_in_a_total(before) and before.row_roles.count("total") == 1 and not says_so:
            return False
        return before.data.columns == after.data.columns or (says_so and not before.header_rows)
    return _are_aligned(before, after) and _numeric_columns(before) == _numeric_columns(after)


def _are_aligned(one: Table, other: Table) -> bool:
    """Facing pages have different margins, so columns are measured from each table's own edge."""
    pairs = zip(one.parts[0].columns, other.parts[0].columns, strict=True)
    shift = one.box.x1 - other.box.x1
    return all(a.box.x_overlap(b.box.moved(shift, 0)) > 0.5 * min(a.box.width, b.box.width) for a, b in pairs)


def _numeric_columns(table: Table) -> list[bool]:
    columns = ([cell for cell in column if cell] for column in zip(*table.data.rows, strict=True))
    return [2 * sum(any(map(str.isdigit, cell[:3])) for cell in cells) > len(cells) for cells in columns]


def _is_headed_by_data(table: Table) -> bool:
    """Alone on its page, a piece's first row can pass for a header."""
    over = [name for name, is_numeric in zip(table.data.columns, _numeric_columns(table), strict=False) if is_numeric]
    is_number = (parse_quantity(name) is not None and not _YEAR.fullmatch(name) for name in over)
    return table.header_rows == 1 and bool(over) and all(is_number)


def joined(pieces: Sequence[Table], gaps: Sequence[int], page: Page) -> Table:
    """`page` is that of the first piece."""
    first, *rest = pieces
    cells, parts = list(first.cells), list(first.parts)
    for piece in rest:
        (part,), start = piece.parts, sum(len(part.rows) for part in parts)
        keeps_header = _is_headed_by_data(piece) and piece.data.columns != first.data.columns
        if keeps_header:
            top = piece.box._replace(y2=part.rows[0].box.y1) if part.rows else piece.box
            part = replace(part, rows=(Region("", top), *part.rows))
        cells += [replace(c, row=c.row + start + keeps_header) for c in piece.cells if keeps_header or c.row >= 0]
        parts.append(part)
    return replace(
        first,
        title=_own_title(first, page) or (first.title if rest else ""),  # a long table's title may be on each page
        gaps=tuple(gaps),
        cells=tuple(cells),
        parts=tuple(parts),
        notes=tuple(dict.fromkeys(note for piece in pieces for note in piece.notes)),
        confidence=prod(piece.confidence for piece in pieces),
        score=min(piece.score for piece in pieces),
    )
