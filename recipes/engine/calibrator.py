"""Fit the calibrator on files that relook really reads: `python -m recipes.engine.calibrator DATA WORK`. It resumes."""

import pickle
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
import torch

from recipes.engine import everyday, public
from recipes.engine.drawing import picture_of
from recipes.engine.lessons import Lesson, table_from
from recipes.engine.printing import as_pdf
from recipes.engine.ranker import HELD_OUT
from recipes.engine.real import HELD_OUT_LISTS, Asked, asked_of_files
from recipes.tables.corpora import read_corpus
from recipes.tables.examples import Example, is_right
from recipes.tables.filings import agrees
from recipes.tables.generated import generate
from recipes.tables.generated.ablations import ablated
from recipes.tables.recipe import is_held_out
from relook.document.elements import Table, words_in
from relook.document.layout import Data
from relook.engine.calibrator import WEIGHTS_FILE
from relook.engine.formulas import load_formulas
from relook.engine.weighing import first_weighing
from relook.readers.source import open_document
from relook.retrieval.library import Library
from relook.tableqa.answers import SEPARATOR
from relook.tableqa.engine import load_engine
from relook.text.numbers import parse_quantity

# Questions on real files count for more, as there are few of them.
IMPORTANCE = defaultdict(lambda: 1.0, {"articles": 0.6, "real, without the answer": 3.0})
IMPORTANCE |= dict.fromkeys(HELD_OUT_LISTS, 3.0) | {f"{corpus}, before reading": 1.5 for corpus in HELD_OUT_LISTS}
NETWORKS, HIDDEN, STEPS, RIDGE, FOLDS = 6, 8, 250, 2.0, 4
# A value that was measured on a chart is right when it is this near.
TOLERANCE = 0.05
LINE_ITEMS = (
    "subscriptions, grants, rent, freight, donations, repairs, travel, insurance, commissions, utilities, legal fees, "
    "training, packaging, rebates, prepayments, deposits, tooling, warranties, postage, catering"
).split(", ")

Marked = tuple[str, int, bool, list[dict[str, float]], list[bool]]
"""A question's corpus, its file's number, whether it has an answer, and its candidates' traits and rightness."""


def questions(data: Path) -> Iterator[Asked]:
    chance = Random(0)
    for at, asked in enumerate(asked_of_files(data, held_out=True)):
        yield asked
        # With its answer taken out, what is left is often much like it. Written questions with no answer are easier.
        if asked.corpus == "real" and asked.answers and not asked.operands and at % 3 == 0:
            yield replace(asked, corpus="real, without the answer", hidden=asked.answers, answers=())
    for kind in everyday.kinds(held_out=True) * 4:
        yield from _printed(chance.sample(chosen := everyday.draw(kind, chance), min(len(chosen), 14)))
    # The kinds that were held out have few sums, dates and ticks, so the others lend theirs.
    for kind in everyday.kinds(held_out=False) * 2:
        if chosen := [lesson for lesson in everyday.draw(kind, chance) if "value" not in lesson.intents]:
            yield from _printed(chance.sample(chosen, min(len(chosen), 14 if "@tick" in "".join(kind) else 3)))
    for page in list(public.filings(data / "tatqa.jsonl"))[::HELD_OUT]:
        yield from _printed(page)
    for article in list(public.articles(data / "xquad.en.json"))[::HELD_OUT]:
        for _, chosen in groupby(sorted(article[:16], key=_key), key=_key):
            yield from _printed(list(chosen))
    for _ in range(35):
        yield from _on_a_statement(chance)
    real = [example for name in ("wtq", "tabfact") for example in read_corpus(data / f"{name}.jsonl")]
    held = [example for example in real if is_held_out(example) and _fits(example.data)]
    wtq, claims = ([example for example in held if example.source == name] for name in ("questions", "statements"))
    generated = [example for example in generate(real[:500], seed=11) if _fits(example.data)]
    yield from _drawn([*wtq[:450], *claims[:160], *list(ablated(wtq, load_engine()))[:60], *generated[:330]], chance)
    for _ in range(30):
        yield from _across_tables(chance)


def _key(lesson: Lesson) -> tuple[int, ...]:
    return tuple(map(id, lesson.elements))


def _fits(data: Data) -> bool:
    return len(data.rows) <= 25 and all(len("".join(row)) < 120 for row in data.rows)


def _printed(lessons: list[Lesson]) -> Iterator[Asked]:
    document = open_document(as_pdf(lessons[0].elements))
    return (
        Asked(lesson.corpus, document, lesson.question, (lesson.answer,) * bool(lesson.answer)) for lesson in lessons
    )


def _drawn(examples: Iterable[Example], chance: Random) -> Iterator[Asked]:
    for data, group in groupby(examples, key=lambda example: example.data):
        first, *others = group
        is_a_picture = first.kind != "table" or chance.random() < 0.3
        document = open_document(picture_of(first, chance) if is_a_picture else as_pdf([table_from(data)]))
        for one in (first, *others):
            corpus = "charts" if one.kind != "table" else one.source if one.is_real else "tables"
            yield Asked(corpus, document, one.question, (one.answer,) * bool(one.answer))


def _on_a_statement(chance: Random) -> Iterator[Asked]:
    """Measures that have a formula: as they are, of a part that is not given, and where they are printed too."""
    formulas, year = load_formulas(), chance.randint(2015, 2025)
    values = {key: [chance.randint(500, 90_000) for _ in range(3)] for key in formulas.items if chance.random() < 0.9}
    rows = [
        (chance.choice(formulas.items[key][:3]).capitalize(), *(f"{v:,}" for v in amounts))
        for key, amounts in values.items()
    ]
    *asked, stated = chance.sample([formula for formula in formulas.formulas.values() if formula.key not in values], 4)
    rows.append((stated.names[0].capitalize(), *(printed := [f"{chance.randint(11, 400) / 10}" for _ in range(3)])))
    header = ("", *(str(year - back) for back in range(3)))
    parts = (table_from(Data(header, tuple(rows[at : at + 12]), "Accounts")) for at in range(0, len(rows), 12))
    document = open_document(as_pdf(list(parts)))
    for formula in (*asked, stated):
        value = formulas.value(formula, lambda key, back: values[key][back] if key in values else None)
        answer = (
            printed[0] if formula is stated else value and f"{value * (100 if formula.unit == 'percent' else 1):.2f}"
        )
        part = chance.choice(["", "", "", "", "adjusted ", "European retail "])
        wording = chance.choice(["What was the {} in {}?", "{} {}", "calculate {} for FY{}", "What is the {}?"])
        yield Asked(
            "measures",
            document,
            wording.format(part + chance.choice(formula.names), year),
            (answer,) * bool(answer and not part),
        )
    for key in chance.sample(list(values)[:6], 2):
        part = chance.choice(["", "", "", "deferred ", "European retail "])
        question = f"What was {part}{chance.choice(formulas.items[key])} in {year - 1}?"
        yield Asked("measures", document, question, (str(values[key][1]),) * (not part))
    part, base = (list(values)[year % step] for step in (7, 11))
    if part != base:
        question = f"What is the ratio of {formulas.items[part][0]} to {formulas.items[base][0]} in {year}?"
        yield Asked("measures", document, question, (f"{values[part][0] / values[base][0]:.2f}",))
    formula, years = asked[0], (year - 1, year)
    both = [
        formulas.value(formula, lambda key, back, at=at: values[key][back + at] if key in values else None)
        for at in (1, 0)
    ]
    if both[0] and both[1] and formula.unit != "percent":
        wording, value = chance.choice(
            [
                ("change in", both[1] - both[0]),
                ("average", fmean(both)),
                ("percentage change in", 100 * (both[1] / both[0] - 1)),
            ]
        )
        yield Asked(
            "measures",
            document,
            f"What was the {wording} {formula.names[0]} from {years[0]} to {years[1]}?",
            (f"{value:.2f}",),
        )


def _across_tables(chance: Random) -> Iterator[Asked]:
    """Arithmetic on rows of two tables, and a series whose years are in two tables. Some lack a row or a year."""
    *items, absent = chance.sample(LINE_ITEMS, 9)
    year = chance.randint(2015, 2025)
    values = {(item, year - back): chance.randint(200, 9000) for item in items for back in range(4)}

    def table(names: list[str], last: int) -> Table:
        rows = tuple((name.capitalize(), f"{values[name, last]:,}", f"{values[name, last - 1]:,}") for name in names)
        return table_from(Data(("", str(last), str(last - 1)), rows, chance.choice(["Accounts", "Summary", "Notes"])))

    document = open_document(as_pdf([table(items[:4], year), table(items[4:], year), table(items[:4], year - 2)]))
    one, other = chance.choice(items[:4]), chance.choice(items[4:])
    a, b = values[one, year], values[other, year]
    series = SEPARATOR.join(f"{values[one, year - back]:,}" for back in (3, 2, 1, 0))
    wordings = {
        f"{a / b:.2f}": ["ratio of {one} to {other} for {year}", "What is {one} divided by {other} in {year}?"],
        str(a + b): ["What is the sum of {one} and {other} in {year}?", "{year} {one} plus {other}"],
        series: ["List {one} for every year from {first} to {year}", "What were {one} in each of {first}-{year}?"],
    }
    for answer, ways in wordings.items():
        has_an_answer = chance.random() < 0.8
        names = {"other": other, "first": year - 3} if has_an_answer else {"other": absent, "first": year - 5}
        question = chance.choice(ways).format(one=one, year=year, **names)
        yield Asked("across tables", document, question, (answer,) * has_an_answer)


def is_answer(got: str, asked: Asked) -> bool:
    bare = re.sub(r"^(?:USD|Rs\.|₹) ?| ?(?:USD|EUR|€)$", "", got)
    numbers = [parse_quantity(text) for text in (bare, *asked.answers[:1])]
    is_measured = asked.is_measured or (asked.corpus == "charts" and not re.fullmatch(r"\d{4}", got))
    is_near = is_measured and len(numbers) == 2 and None not in numbers
    is_near = is_near and abs(numbers[0] - numbers[1]) <= TOLERANCE * abs(numbers[1])
    # A list may be quoted as its sentence prints it.
    quoted = SEPARATOR.join(re.split(r",? and |, ", got)) if SEPARATOR in "".join(asked.answers) else got
    texts = (got, bare, quoted)
    return is_near or any(is_right(text, want) or agrees(text, want) for text in texts for want in asked.answers)


def marked(data: Path, work: Path) -> list[Marked]:
    """Each question as it is first weighed, and again with the reader's opinion."""
    saved = work / "marked.pickle"
    found: list[list[Marked]] = pickle.loads(saved.read_bytes()) if saved.exists() else []
    files, last = 0, None
    for at, asked in enumerate(questions(data)):
        files, last = files + (asked.document is not last), asked.document
        if at < len(found):
            continue
        library = Library([asked.document])
        hits = library.find(asked.question).hits
        kept = [hit for hit in hits if not any(text in words_in(hit.element) for text in asked.hidden)]
        is_usable = not asked.hidden or (len(kept) < len(hits) and asked.hidden[0] not in ("Yes", "No"))
        first = first_weighing(asked.question, library, kept) if is_usable else None
        weighings = [first, *([read] if (read := first.with_reading()).opinion else [])] if first else []
        found.append(
            [
                (
                    asked.corpus + ", before reading" * (weighing is not weighings[-1]),
                    files,
                    bool(asked.answers),
                    [pool.traits for pool in weighing.pools],
                    [is_answer(pool.lead.answer, asked) for pool in weighing.pools],
                )
                for weighing in weighings
            ]
        )
        if at % 100 == 0:
            saved.write_bytes(pickle.dumps(found))
    saved.write_bytes(pickle.dumps(found))
    return [marks for each in found for marks in each]


def _tensors(lessons: list[Marked], names: list[str]) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Each candidate's traits; and for each question, its candidates' rows and which are right, with "none" first."""
    inputs = torch.tensor(
        [[float(traits.get(name, 0)) for name in names] for *_, pools, _ in lessons for traits in pools]
    )
    width, start = 1 + max(len(pools) for *_, pools, _ in lessons), 2
    rows, right = torch.ones(len(lessons), width, dtype=torch.long), torch.zeros(len(lessons), width, dtype=torch.bool)
    for at, (*_, rights) in enumerate(lessons):
        rows[at, : len(rights) + 1] = torch.tensor([0, *range(start, start := start + len(rights))])
        right[at, : len(rights) + 1] = torch.tensor([not any(rights), *rights])
    return inputs, rows, right


def _spread(scores: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
    ends = torch.tensor([0.0, -1e4]).expand(*scores.shape[:-1], 2)
    return torch.cat([ends, scores], -1)[..., rows].log_softmax(-1)


def fit(lessons: list[Marked]) -> dict[str, np.ndarray]:
    """Several small networks, whose mean is stored as one."""
    uses = Counter(
        name for *_, pools, _ in lessons for name in {name for traits in pools for name in traits if traits[name]}
    )
    names = sorted(name for name, count in uses.items() if count >= 5)
    (inputs, rows, right), importance = (
        _tensors(lessons, names),
        torch.tensor([IMPORTANCE[lesson[0]] for lesson in lessons]),
    )
    torch.manual_seed(0)
    sizes = {
        "hidden": (len(names), HIDDEN),
        "biases": (1, HIDDEN),
        "output": (HIDDEN, 1),
        "linear": (len(names), 1),
        "bias": (1, 1),
    }
    parameters = {name: (0.1 * torch.randn(NETWORKS, *size)).requires_grad_() for name, size in sizes.items()}
    optimizer = torch.optim.Adam(parameters.values(), 0.03)
    for step in range(STEPS):
        optimizer.param_groups[0]["lr"] = 0.03 * min(1, 2 * (1 - step / STEPS))
        scores = (
            (inputs @ parameters["hidden"] + parameters["biases"]).tanh() @ parameters["output"]
            + inputs @ parameters["linear"]
            + parameters["bias"]
        )
        losses = -_spread(scores[..., 0], rows).masked_fill(~right, -1e4).logsumexp(-1)
        sizes = (
            parameters["linear"].square().sum()
            + parameters["output"].square().sum()
            + 6 * parameters["hidden"].square().sum()
        )
        optimizer.zero_grad()
        ((losses * importance).sum() + RIDGE * sizes).backward()
        optimizer.step()
    done = {name: value.detach().numpy() for name, value in parameters.items()}
    joined = {
        "hidden": np.hstack(done["hidden"]),
        "biases": done["biases"].ravel(),
        "output": done["output"].ravel() / NETWORKS,
    }
    return joined | {"linear": done["linear"].mean(0)[:, 0], "bias": done["bias"].mean(), "names": np.array(names)}


def report(lessons: list[Marked]) -> Iterator[str]:
    """On files that the fit has not seen."""
    marks = defaultdict(list)
    for fold in range(FOLDS):
        fitted, held = (
            fit([one for one in lessons if one[1] % FOLDS != fold]),
            [one for one in lessons if one[1] % FOLDS == fold],
        )
        inputs, rows, right = _tensors(held, fitted["names"].tolist())
        scores = (
            np.tanh(inputs.numpy() @ fitted["hidden"] + fitted["biases"]) @ fitted["output"]
            + inputs.numpy() @ fitted["linear"]
        )
        chances, best = _spread(torch.tensor(scores + fitted["bias"]), rows).exp()[:, 1:].max(1)
        for at, (corpus, _, has_answer, _, rights) in enumerate(held):
            marks[corpus].append((has_answer, any(rights), bool(right[at, best[at] + 1]), float(chances[at])))
    for corpus, results in marks.items():
        proposed, found = (fmean([one[at] for one in results if one[0]] or [0]) for at in (1, 2))
        given, sure = ([one[2] for one in results if one[3] >= floor] for floor in (0.5, 0.8))
        shares = (
            f"{len(each) / len(results):.0%} {name}, {fmean(each or [0]):.0%} right"
            for name, each in (("given", given), ("sure", sure))
        )
        yield f"{corpus} ({len(results)}): {proposed:.0%} proposed, {found:.0%} found; {'; '.join(shares)}"


if __name__ == "__main__":
    lessons = [lesson for lesson in marked(*map(Path, sys.argv[1:])) if lesson[3]]
    np.savez_compressed(WEIGHTS_FILE, **fit(lessons))
    print(*report(lessons), sep="\n")
