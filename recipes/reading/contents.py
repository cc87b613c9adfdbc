"""What the made-up tables say: real cells and sentences from public training data, and random figures."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

BULLETS = "••••●▪○-–*"


@dataclass(slots=True)
class SetCell:
    text: str
    row: int
    column: int
    rows: int = 1
    columns: int = 1
    indent: float = 0.0
    is_bold: bool = False
    is_section: bool = False


@dataclass(slots=True)
class Contents:
    kind: str
    width: int
    stubs: int = 1
    header_rows: int = 0
    entries: list[SetCell] = field(default_factory=list)
    totals: set[int] = field(default_factory=set)

    @property
    def height(self) -> int:
        return max((entry.row + entry.rows for entry in self.entries), default=0)

    def add_row(self, texts: list[str], indent: float = 0.0, is_bold: bool = False) -> None:
        row = self.height
        self.entries += [SetCell(t, row, at, indent=indent * (not at), is_bold=is_bold) for at, t in enumerate(texts)]


@dataclass(frozen=True, slots=True)
class Corpus:
    tables: list[list[list[str]]]
    items: list[str]
    """The labels of financial statements' rows."""
    sentences: list[str]

    @classmethod
    def load(cls, folder: Path) -> "Corpus":
        def records(name: str) -> list[dict]:  # type: ignore[type-arg]
            return [json.loads(line) for line in (folder / name).read_text(encoding="utf-8").splitlines()]

        tables = [[table["columns"], *table["rows"]] for table in records("wtq.jsonl") + records("tabfact.jsonl")]
        filings = records("tatqa.jsonl")
        items = {row[0].strip() for page in filings for row in page["grid"][2:] if 3 < len(row[0].strip()) < 110}
        prose = (p if isinstance(p, str) else p["text"] for page in filings for p in page["paragraphs"])
        sentences = [s for text in prose for s in re.split(r"(?<=\.) (?=[A-Z])", text) if 30 < len(s) < 300]
        return cls([table for table in tables if len(table) > 3 and len(table[0]) > 1], sorted(items), sentences)


@dataclass(frozen=True, slots=True)
class Writer:
    corpus: Corpus
    chance: Random

    def odds(self, probability: float) -> bool:
        return self.chance.random() < probability

    def prose(self, sentences: int = 1) -> str:
        return " ".join(self.chance.choices(self.corpus.sentences, k=sentences))

    def phrase(self, most: int) -> str:
        words = [word for word in self.prose().split() if word.isalpha()] or ["Other"]
        start = self.chance.randrange(max(1, len(words) - most))
        words = words[start : start + self.chance.randint(1, most)]
        while len(words) > 1 and len(words[-1]) < 4:
            words.pop()
        text = " ".join(words)
        return text.title() if self.odds(0.25) else text.capitalize()

    def figures(self) -> Callable[[], str]:
        """A maker of one column's figures."""
        chance, digits, places = self.chance, self.chance.choice([1, 2, 2, 2, 3, 3, 4, 5, 6, 7]), 0
        places = chance.choice([0, 0, 1, 1, 2, 3]) if digits < 5 else 0
        marks = str.maketrans(",.", chance.choice([",."] * 7 + [" ,", " .", ".,"]))
        compound = ["{} ({})", "{} ± {}", "({}–{})", "{}-{}", "{} ({}, {})", "{}/{}", "{} ({}%)", "({})", "{} to {}"]
        form = chance.choice(compound if self.odds(0.2) and digits < 4 else ["{}"] * 8 + ["{}%", "{}%", "${}"])
        blanks, blank = (
            chance.choice([0, 0, 0, 0.05, 0.2, 0.6]),
            chance.choice(["", "", "—", "–", "-", "†", "NA", "n/a"]),
        )
        negatives, stars, spread = chance.choice([0, 0, 0.3]), chance.choice([0, 0, 0, 0.3]), chance.choice([0.3, 1, 3])

        def figure() -> str:
            if self.odds(blanks):
                return blank
            sizes = (10 ** (digits - chance.random() * spread) for _ in range(form.count("{}")))
            text = form.format(*(f"{size:,.{places}f}".translate(marks) for size in sizes))
            return "-" * self.odds(negatives) + text + chance.choice(["*", "**", "***", " *", " a"]) * self.odds(stars)

        return figure

    def labels(self) -> Callable[[], str]:
        """A maker of the labels of rows."""
        chance, year = self.chance, self.chance.randint(1960, 2015)
        names = [name for row in chance.choice(self.corpus.tables)[1:] for name in row[1:2] if name]
        years, numbers, most = iter(range(year, 2300)), iter(range(1, 999)), chance.choice([1, 2, 4, 8, 14])
        makers: list[Callable[[], str]] = [
            lambda: self.phrase(most),
            lambda: self.phrase(most),
            lambda: self.phrase(3) + chance.choice(["", " (%)", " (years)", ", n (%)"]),
            lambda: chance.choice(self.corpus.items),
            lambda: chance.choice(names or ["Other"])[:40],
            lambda: chance.choice(names or ["Other"])[:40],
            lambda: str(next(years)),
            lambda: f"{(first := next(years))}–{(first + 1) % 100:02}",
            lambda: f"{(first := 5 * next(numbers))}-{first + 4}",
            lambda: self.phrase(most).lower(),
        ]
        return chance.choice(makers)

    def table(self, room: float) -> Contents:
        """`room` is the width to be had, in ems."""
        kinds = [self._listing, self._statistics, self._statement, self._descriptions]
        return self.chance.choices(kinds, [3, 5, 2, 1.5])[0](room)

    def _rows(self) -> int:
        return 45 if self.odds(0.02) else self.chance.choice([1, 2, 3, 3, 4, 5, 6, 7, 8, 10, 12, 16, 24])

    def _listing(self, room: float) -> Contents:
        header, *rows = self.chance.choice(self.corpus.tables)
        kept = sorted(self.chance.sample(range(len(header)), min(len(header), max(2, int(room / 6)))))
        start = self.chance.randrange(max(1, len(rows) - 8))
        table, has_header = Contents("listing", len(kept)), self.odds(0.88)
        table.header_rows = int(has_header)
        is_lower = header[0].islower() and self.odds(0.7)
        for row in [header] * has_header + rows[start : start + max(self._rows(), 3 - has_header)]:
            texts = [(row[at] if at < len(row) else "")[:150] for at in kept]
            table.add_row([text.title() if is_lower else text for text in texts])
        if self.odds(0.2):
            self._merge_repeats(table)
        elif self.odds(0.12):
            sparse, share = self.chance.randrange(1, table.width), self.chance.choice([0, 0.1, 0.3])
            for entry in (entry for entry in table.entries if entry.column == sparse and entry.row):
                entry.text *= self.odds(share)
        return table

    def _merge_repeats(self, table: Contents) -> None:
        """In some columns a cell stands for several rows."""
        above: dict[int, SetCell] = {}
        spanned = {self.chance.choice([0, 0, self.chance.randrange(table.width)]) for _ in range(table.width // 2)}
        repeats = {row for row in range(table.height) if self.odds(0.5)} if self.odds(0.6) else set()
        for entry in list(table.entries):
            last = above.get(entry.column)
            is_repeat = last and (last.text == entry.text or entry.row in repeats) and not entry.is_section
            if last and is_repeat and last.row and entry.column in spanned and last.row + last.rows == entry.row:
                last.rows += 1
                table.entries.remove(entry)
            else:
                above[entry.column] = entry

    def _header(self, table: Contents, leaves: list[str], group: int, heading: Callable[[], str]) -> None:
        """`group` columns stand under each heading of the tier above."""
        chance, count = self.chance, len(leaves)
        tiers: list[list[tuple[int, int]]] = []
        if count > 1 and self.odds(0.3 if group == 1 else 0.15):
            skipped = chance.randrange(count - 1) * self.odds(0.35) if group == 1 else 0
            tiers.append([(skipped, count - skipped - (count - skipped > 2 and group == 1 and self.odds(0.2)))])
        if group > 1:
            tiers.append([(first, min(group, count - first)) for first in range(count % group, count, group)])
        table.header_rows = len(tiers) + 1
        free = [0] * count
        for row, tier in enumerate(tiers):
            for first, span in tier:
                table.entries.append(SetCell(heading(), row, table.stubs + first, columns=span))
                free[first : first + span] = [row + 1] * span
        for at, (text, top) in enumerate(zip(leaves, free, strict=True)):
            table.entries.append(SetCell(text, top, table.stubs + at, rows=table.header_rows - top))
        for at in range(table.stubs):
            table.entries.append(SetCell(self.phrase(3) * self.odds(0.7), 0, at, rows=table.header_rows))

    def _statistics(self, room: float) -> Contents:
        chance, stubs = self.chance, 1 + (room > 25 and self.odds(0.15))
        count = chance.randint(1, max(2, min(13, int((room - 9) / 4))))
        table, group = Contents("statistics", stubs + count, stubs), chance.choice([1, 1, 1, 2, 2, 3, 4])
        group, most, year = group if count > group else 1, chance.choice([1, 2, 4, 7]), chance.randint(1990, 2020)
        unit = chance.choice(["", "", "", "", " (%)", "\n(n = 120)", "\n(in thousands)"])
        words = [self.phrase(most) + unit * self.odds(0.8) for _ in range(count)]
        short = chance.choices(["N", "%", "No.", "Mean", "SD", "(95% CI)", "p", "OR", "Total", "2010", "Rate"], k=count)
        series = [[str(year + at) for at in range(count)], [chance.choice(["{}", "({})"]).format(1)] * count]
        leaves = chance.choices([words, short, *series], [6, 2, 1.5, 0.4])[0]
        makers = [self.figures() for _ in range(group if group > 1 else chance.choice([1, 2, count]))]
        # Such as a test's result, which is given once for each section.
        sparse = count - 1 if count > 2 and self.odds(0.15) else None
        if self.odds(0.08):
            marks = chance.choice([["x", ""], ["Yes", "No"], ["✓", "✗"], ["X", "", "", ""], ["High", "Low", "Medium"]])
            makers = [lambda: chance.choice(marks)]
        if self.odds(0.94):
            heading = (lambda: str(chance.randint(1990, 2024))) if self.odds(0.15) else lambda: self.phrase(5)
            self._header(table, [leaves[at % group if group > 1 else at] for at in range(count)], group, heading)
        label, rows = self.labels(), max(self._rows(), 1 if table.header_rows else 4)
        sections, indent = chance.choice([0, 0, 0.12, 0.3]) * (rows > 3), chance.choice([0, 0.6, 1, 1.5])
        is_bold, has_errors, is_spanning, owner = self.odds(0.5), self.odds(0.05), self.odds(0.25), None
        for number in range(rows):
            if sections and stubs == 1 and self.odds(sections if number else 0.8):
                span = table.width if is_spanning else 1
                table.entries.append(SetCell(self.phrase(5), table.height, 0, 1, span, 0, is_bold, is_section=True))
                if sparse and not is_spanning:
                    table.entries[-1].is_section = False
                    table.entries.append(SetCell(f"{chance.random():.3f}", table.height - 1, count))
            row = table.height
            texts = [label(), *(makers[at % len(makers)]() * (at != sparse or self.odds(0.15)) for at in range(count))]
            if stubs == 2 and owner and self.odds(0.65):
                owner.rows += 1
            elif stubs == 2:
                table.entries.append(owner := SetCell(self.phrase(4), row, 0))
            for at, text in enumerate(texts):
                table.entries.append(SetCell(text, row, at + stubs - 1, indent=indent * bool(sections and not at)))
            if has_errors and stubs == 1:
                table.add_row(["", *(f"({chance.random():.3f})" for _ in range(count))])
        if self.odds(0.3):
            table.totals.add(table.height)
            table.add_row(["Total", *[""] * (stubs - 1), *(makers[0]() for _ in range(count))], is_bold=is_bold)
        return table

    def _statement(self, room: float) -> Contents:
        chance = self.chance
        count = chance.randint(1, max(2, min(6, int((room - 14) / 6))))
        table, year = Contents("statement", count + 1), chance.randint(2000, 2025)
        form = chance.choice(["{}", "{}", "{}", "December 31,\n{}", "FY{}", "{}\n$'000", "June 30, {}"])
        leaves = [form.format(year - at) if at < 3 and self.odds(0.95) else self.phrase(3) for at in range(count)]
        headings = ["Year Ended December 31,", "Fiscal Year", "As of June 30,", "Three Months Ended", "Change"]
        if self.odds(0.93):
            self._header(table, leaves, 2 if count > 3 and self.odds(0.4) else 1, lambda: chance.choice(headings))
        if table.header_rows and self.odds(0.2):
            units = chance.choice(["(in thousands)", "(In millions, except per share data)"])
            table.entries.append(SetCell(units, table.height, 1, columns=count))
            table.header_rows += 1
        digits, dollars, indent, is_first = chance.randint(2, 7), chance.choice([0, 0.1, 0.1, 1]), 0.0, True
        for _ in range(max(self._rows(), 2)):
            if self.odds(0.15):
                text = self.phrase(5) + ":" * self.odds(0.7)
                table.entries.append(SetCell(text, table.height, 0, is_bold=self.odds(0.4), is_section=True))
                indent = chance.choice([0, 0.8, 1.5])
            is_total = not is_first and self.odds(0.18)
            has_sign = dollars and (is_first or is_total or self.odds(dollars))
            figures = [f"{10 ** (digits - 2 * chance.random()):,.0f}" for _ in range(count)]
            figures = ["—" if self.odds(0.07) else f"({f})" if self.odds(0.15) else f for f in figures]
            table.totals |= {table.height} if is_total else set()
            label = (
                f"Total {self.phrase(3).lower()}" * self.odds(0.85) if is_total else chance.choice(self.corpus.items)
            )
            table.add_row([label, *(f"$ {f}" if has_sign else f for f in figures)], indent + is_total * bool(indent))
            is_first = False
        return table

    def _descriptions(self, room: float) -> Contents:
        chance, width = self.chance, self.chance.randint(2, max(2, min(5, int(room / 11))))
        table, bullet = Contents("descriptions", width, header_rows=1), chance.choice(BULLETS)
        table.add_row([self.phrase(4) for _ in range(width)])
        makers: list[Callable[[], str]] = [
            lambda: self.phrase(4),
            lambda: self.phrase(12),
            lambda: self.prose()[:200],
            lambda: "\n".join(f"{bullet} {self.phrase(9)}" for _ in range(chance.randint(1, 4))),
            lambda: "\n".join(self.phrase(3) for _ in range(chance.randint(1, 3))),
            self.figures(),
        ]
        columns = [self.labels(), *chance.choices(makers, [2, 3, 3, 1, 0.7, 1], k=width - 1)]
        for _ in range(chance.randint(2, 8)):
            if self.odds(0.05):
                table.entries.append(SetCell(self.phrase(5), table.height, 0, 1, width, is_bold=True, is_section=True))
            table.add_row([make() * self.odds(0.96) for make in columns])
        if self.odds(0.15):
            self._merge_repeats(table)
        return table
