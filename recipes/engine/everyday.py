"""Draw documents from the model-written kinds in `documents/`, each with its questions.

A kind starts with `# Title|Another title`. `|` parts alternatives, `;` parts questions, and `@date` is a made-up value:

    h @type ; question                        a line at the top, with no label
    f Label = @type ; question                a field
    p A sentence with [a slot] ; question     `;;` starts the questions on the next slot
    t Title ; Key column                      a table
    r Row=what people call it ; ...           its rows
    c Column = @type ; question on {}         a column, or with `y @type`, one for each {year}
    g Group = option|option ; question        radio buttons, or with `b Label`, a check box
    o operation Label, Label ; question       arithmetic on two fields
"""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path
from random import Random

from recipes.engine.lessons import NOWHERE, Lesson, Source, table_from
from recipes.engine.values import Values
from relook.document.elements import Element, Field, Text
from relook.document.layout import Data
from relook.text.words import CARDINALS

FOLDER = Path(__file__).parent / "documents"
WORDINGS = tomllib.loads((FOLDER / "operations.toml").read_text(encoding="utf-8"))
LEFT_OUT = 0.2
# The ranker never sees one kind in so many. The calibrator is fitted on those.
HELD_OUT = 5
_INTENTS = {
    "sum": "total",
    "difference": "gap",
    "mean": "average",
    "higher": "highest",
    "lower": "lowest",
    "growth": "percentage change",
    "series": "each",
    "highest": "highest of all",
    "lowest": "lowest of all",
    "total": "total of all",
    "rows": "count of all",
}
_OPENINGS = ["can you tell me ", "hey, ", "I need to know ", "quick one: ", "remind me ", "please find ", "so "]


def kinds(*, held_out: bool) -> list[list[str]]:
    texts = [path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("*.txt"))]
    blocks = [block.strip().splitlines() for text in texts for block in text.split("\n# ")]
    return [block for at, block in enumerate(blocks) if (at % HELD_OUT == HELD_OUT - 1) == held_out]


def draw(kind: list[str], chance: Random) -> list[Lesson]:
    page = _Page(chance, Values(chance))
    title = Text(box=NOWHERE, text=chance.choice(kind[0].lstrip("# ").split("|")), role="heading")
    for line in [*kind[1:], "t ;"]:
        page.add(line)
    page.end_pairs()
    page.elements.insert(chance.choice([0, min(1, len(page.elements))]), title)
    return [
        replace(lesson, elements=tuple(page.elements), question=_as_typed(lesson.question, chance))
        for lesson in page.lessons
    ]


def _as_typed(question: str, chance: Random) -> str:
    if chance.random() < 0.15 and (words := re.findall(r"[a-z]{5,}", question)):
        word = chance.choice(words)
        at = chance.randrange(1, len(word) - 1)
        slip = chance.choice([word[at + 1 :], word[at + 1] + word[at] + word[at + 2 :]])
        question = question.replace(word, word[:at] + slip)
    if chance.random() < 0.3:
        question = question.replace("what's", "what is").replace("who's", "who is").replace("when's", "when is")
    return (chance.choice(_OPENINGS) * (chance.random() < 0.06) + question + "?" * (chance.random() < 0.8)).strip()


def _computed(intent: str, a: float, b: float) -> str:
    results = {"total": a + b, "gap": abs(a - b), "average": (a + b) / 2, "ratio": a / b, "share": 100 * a / b}
    results |= {"percentage change": 100 * (a - b) / b, "change": a - b, "days": abs(a - b), "hours": abs(a - b)}
    return f"{results[intent]:.2f}"


@dataclass
class _Page:
    chance: Random
    values: Values
    elements: list[Element] = field(default_factory=list)
    lessons: list[Lesson] = field(default_factory=list)
    fields: dict[str, tuple[Source, float | None]] = field(default_factory=dict)
    pairs: list[tuple[str, str, str, float | None, list[str]]] = field(default_factory=list)
    table: list[str] = field(default_factory=list)

    def one(self, options: str) -> str:
        return self.chance.choice(options.split("|")).strip()

    def ask(self, questions: list[str], answer: str | None, *sources: Source, intent: str = "value") -> None:
        self.lessons += [
            Lesson("everyday", question, (), answer, (intent,), sources) for question in questions if question
        ]

    def add(self, line: str) -> None:
        head, *questions = (part.strip() for part in re.split(r"(?:^| );(?!;)(?: |$)", line[2:]))
        is_there = self.chance.random() > LEFT_OUT
        if line[:1] in "tfpgbo" and self.table:
            self.end_table()
        if line[:1] != "f" or self.chance.random() < 0.15:
            self.end_pairs()
        match line[:1]:
            case "t" | "r" | "c" | "y":
                self.table.append(line)
            case "h":
                self.elements.append(top := Text(box=NOWHERE, text=self.values.of(head)[0]))
                self.ask(questions, top.text, Source(top, top.text))
            case "p":
                self.sentence(line[2:], is_there)
            case "f" | "g" | "b" if not is_there:
                self.ask(questions, None)
            case "f":
                labels, spec = head.split(" = ")
                self.pairs.append((labels.split("|")[0], self.one(labels), *self.values.of(spec), questions))
            case "g" | "b":
                self.ticks(head, questions)
            case "o":
                name, labels = head.split(" ", 1)
                (a, first), (b, second) = (
                    self.fields.get(label, (None, None)) for label in re.split(r", (?=[A-Z\d])", labels)
                )
                if a and b and first and second:
                    intent = "change" if name == "difference" else _INTENTS.get(name, name)
                    self.ask(questions, _computed(intent, first, second), a, b, intent=intent)

    def end_pairs(self) -> None:
        """Readers give labelled values as fields, as tables that run down or across, or as lines of text."""
        pairs, self.pairs, form = self.pairs, [], self.chance.random()
        rows = tuple((label, text) for _, label, text, _, _ in pairs)
        if form < 0.1 and len(pairs) > 3:
            halves = zip_longest(rows[::2], rows[1::2], fillvalue=("", ""))
            table = table_from(Data(("",) * 4, tuple((*left, *right) for left, right in halves)))
            sources = [Source(table, cell=(at // 2, 1 + 2 * (at % 2))) for at in range(len(rows))]
        elif form < 0.17 and 1 < len(pairs) < 7:
            table = table_from(Data(*(columns := list(zip(*rows, strict=True)))[:1], (columns[1],)))
            sources = [Source(table, cell=(0, at)) for at in range(len(rows))]
        elif form > 0.9:
            sources = [Source(Text(box=NOWHERE, text=text), text) for _, text in rows]
            for (label, _), source in zip(rows, sources, strict=True):
                self.elements += [Text(box=NOWHERE, text=label), source.element]
        elif form < 0.35 and len(pairs) > 2:
            has_header = self.chance.random() < 0.4
            table = table_from(Data(rows[0], rows[1:]) if has_header else Data(("", ""), rows))
            sources = [Source(table, cell=(row - has_header, 1)) for row in range(len(rows))]
        elif form < 0.46:
            sources = [Source(Text(box=NOWHERE, text=f"{label}{self.one(':|')} {text}"), text) for label, text in rows]
        elif form < 0.54:
            block = Text(box=NOWHERE, text=" ".join(f"{label}: {text}" for label, text in rows))
            sources = [Source(block, text) for _, text in rows]
        else:
            sources = [Source(Field(box=NOWHERE, label=label, text=text)) for label, text in rows]
        self.elements += {id(source.element): source.element for source in sources if form <= 0.9}.values()
        for (name, label, text, value, questions), source in zip(pairs, sources, strict=True):
            self.fields[name] = source, value
            plain = [self.one(f"what is the {label}|{label}|what's the {name}")] * (self.chance.random() < 0.4)
            self.ask([*questions, *plain], text, source)

    def sentence(self, line: str, is_there: bool) -> None:
        text, _, asked = line.partition(" ; ")
        slots = [self.values.of(spec)[0] for spec in re.findall(r"\[(.*?)\]", text)]
        filled = iter(slots)
        said = Text(box=NOWHERE, text=re.sub(r"\[.*?\]", lambda _: next(filled), text))
        self.elements += [said] * is_there
        for slot, questions in zip(slots, asked.split(";;"), strict=False):
            for question in map(str.strip, questions.split(" ; ")):
                intent = "sentence" if question.startswith("why") else "value"
                self.ask([question], slot if is_there else None, *[Source(said, slot)] * is_there, intent=intent)

    def ticks(self, head: str, questions: list[str]) -> None:
        group, _, options = head.partition(" = ")
        group, chosen = self.one(group), self.one(options or "Yes|No")
        boxes = [(option, option == chosen) for option in options.split("|")] if options else [(group, chosen == "Yes")]
        fields = [
            Field(box=NOWHERE, label=label, text="☐☑"[state], is_ticked=state, group=group * bool(options))
            for label, state in boxes
        ]
        self.elements += fields
        self.ask(questions, chosen, Source(next(field for field in fields if field.is_ticked or not options)))

    def end_table(self) -> None:
        (head, listed, *lines), self.table, chance = self.table, [], self.chance
        title, key = map(self.one, head[2:].split(";"))
        rows = [item.strip().split("=") for item in listed[2:].split(" ; ")]
        chance.shuffle(rows)
        absent, rows = rows[0], rows[1 : chance.randint(4, 9)]
        columns, year = [], chance.randint(2012, 2026)
        for line in lines:
            spec, *questions = line[2:].split(" ; ")
            if line[0] == "y":
                years = [str(year - back) for back in range(chance.randint(2, 4))]
                columns += [(year, spec, [asked.replace("{year}", year) for asked in questions]) for year in years]
                for asked in questions:
                    missing = asked.replace("{year}", str(year + chance.choice([1, 2, -5])))
                    self.ask([missing.format(self.one(chance.choice(rows)[-1]))], None)
            elif chance.random() > LEFT_OUT / 2 or not columns:
                columns.append((self.one(spec.split(" = ")[0]), spec.split(" = ")[1], questions))
            else:
                self.ask([chance.choice(questions).format(self.one(rows[0][-1]))], None)
        cells = [[self.values.of(spec) for _, spec, _ in columns] for _ in rows]
        body = tuple((row[0], *(text for text, _ in texts)) for row, texts in zip(rows, cells, strict=True))
        table = table_from(Data((key, *(name for name, _, _ in columns)), body, title))
        self.elements.append(table)
        names = [self.one("|".join(row)) for row in rows]
        for at, (name, spec, questions) in enumerate(columns):
            for asked in questions:
                for row in chance.sample(range(len(rows)), 2):
                    answer = {"✓": "Yes", "✗": "No"}.get(cells[row][at][0], cells[row][at][0])
                    self.ask([asked.format(names[row])], answer, Source(table, cell=(row, at + 1)))
            self.ask([chance.choice(questions).format(self.one(absent[-1]))], None)
            column = _Column(
                self, name, [Source(table, texts[0], (row, at + 1)) for row, texts in enumerate(body)], names
            )
            if spec == "@tick":
                column.ticks(
                    [[text == "✓" for text, _ in texts] for texts in cells], [column[0] for column in columns], at
                )
            elif spec in ("@money", "@number", "@count", "@decimal", "@big"):
                column.numbers([texts[at][1] or 0 for texts in cells], is_year=name.isdigit())
            if spec == "@money" and all(column[1] != spec for column in columns[at + 1 :]):
                column.prices([texts[at][1] or 0 for texts in cells])
            if name.isdigit() and int(name) == year:
                for row in range(len(rows)):
                    column.years(row, [value or 0 for _, value in cells[row][at : at + len(years)]], cells[row][at:])


@dataclass
class _Column:
    page: _Page
    name: str
    cells: list[Source]
    """Each has its row's label as its text."""
    names: list[str]

    def ask(self, name: str, answer: str, *sources: Source, wordings: list[str] | None = None, **words: object) -> None:
        question = self.page.chance.choice(wordings or WORDINGS[name]).format(**{"m": self.name.lower(), **words})
        self.page.ask([question], answer or None, *sources, intent=_INTENTS.get(name, name.replace("_", " ")))

    def numbers(self, values: list[float], *, is_year: bool) -> None:
        chance, labels = self.page.chance, [cell.text for cell in self.cells]
        for name in chance.sample(
            ["sum", "sum", "difference", "difference", "mean", "ratio", "share", "higher", "lower"], 2
        ):
            a, b = chance.sample(range(len(values)), 2)
            best = labels[a if (values[a] > values[b]) == (name == "higher") else b]
            answer = best if name.endswith("er") else _computed(_INTENTS.get(name, name), values[a], values[b])
            self.ask(name, answer, self.cells[a], self.cells[b], a=self.names[a], b=self.names[b])
        if not is_year:
            answers = {"highest": labels[values.index(max(values))], "lowest": labels[values.index(min(values))]}
            answers |= {"total": f"{sum(values):.2f}", "rows": str(len(values))}
            name, count = chance.choice([*answers, "times"]), chance.randint(2, 12)
            if name == "times":
                self.ask(name, f"{count * values[0]:.2f}", self.cells[0], a=self.names[0], n=count)
            else:
                self.ask(name, answers[name], *self.cells)

    def prices(self, values: list[float]) -> None:
        chance, labels = self.page.chance, [cell.text for cell in self.cells]
        for name in ("sum", "difference", *chance.sample(list(WORDINGS["prices"]), 3)):
            (a, b), count = chance.sample(range(len(values)), 2), chance.randint(2, 9)
            answer, sources = str(len(values)), self.cells
            if name in ("sum", "difference"):
                answer, sources = _computed(_INTENTS[name], values[a], values[b]), [self.cells[a], self.cells[b]]
            elif name in ("higher", "lower"):
                answer, sources = (
                    labels[a if (values[a] > values[b]) == (name == "higher") else b],
                    [self.cells[a], self.cells[b]],
                )
            elif name == "times":
                answer, sources = f"{count * values[a]:.2f}", [self.cells[a]]
            elif name != "rows":
                answer = labels[values.index((max if name == "highest" else min)(values))]
            said = chance.choice([count, CARDINALS[count]])
            self.ask(
                name, answer, *sources, wordings=WORDINGS["prices"][name], a=self.names[a], b=self.names[b], n=said
            )

    def years(self, row: int, values: list[float], printed: list[tuple[str, float | None]]) -> None:
        name, wordings = self.page.chance.choice(list(WORDINGS["years"].items()))
        back, first = self.page.chance.randrange(1, len(values)), self.cells[row]
        assert first.cell
        steps = range(back, -1, -1) if name == "series" else (0, back)
        sources = [first._replace(cell=(row, first.cell[1] + step)) for step in steps]
        if name == "series":
            answer = " || ".join(printed[step][0] for step in steps)
        else:
            answer = _computed(_INTENTS.get(name, name), values[0], values[back])
        self.ask(name, answer, *sources, wordings=wordings, m=self.names[row], a=self.name, b=int(self.name) - back)

    def ticks(self, grid: list[list[bool]], columns: list[str], at: int) -> None:
        for name, state in (("ticked", True), ("unticked", False)):
            found = [cell.text for cell, row in zip(self.cells, grid, strict=True) if row[at] == state]
            if found:
                self.ask(name, " || ".join(found), *self.cells)
            self.ask(f"count_{name}", str(len(found)), *self.cells)
        if found := [cell.text for cell, row in zip(self.cells, grid, strict=True) if at and row[at] and row[at - 1]]:
            others = [cell._replace(cell=(row, at)) for row, cell in enumerate(self.cells)]
            self.ask("both_ticked", " || ".join(found), *self.cells, *others, b=columns[at - 1].lower())


def lessons(count: int, seed: int, *, held_out: bool = False) -> Iterator[Lesson]:
    """No wording of a plain lookup comes again before all have come."""
    chance, made = Random(seed), 0
    while made < count:
        drawn = [lesson for kind in kinds(held_out=held_out) for _ in range(3) for lesson in draw(kind, chance)]
        chance.shuffle(drawn)
        drawn = list(
            {
                lesson.question.rstrip("?") if "value" in lesson.intents else id(lesson): lesson for lesson in drawn
            }.values()
        )
        yield from drawn[: count - made]
        made += len(drawn)
