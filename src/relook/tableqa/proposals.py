"""The two ways to an answer, a program over records and an operation on a statement's entries, side by side."""

import re
from dataclasses import dataclass, replace

from relook.document.layout import Data
from relook.models.loglinear import Traits, Weights, log_odds
from relook.tableqa.answers import SEPARATOR, key_of
from relook.tableqa.columns import members, union
from relook.tableqa.cues import GENERAL_WORDS, cues_in, opposites_in
from relook.tableqa.engine import Engine, Solution
from relook.tableqa.explanation import Explanation
from relook.tableqa.language import Op, nodes_of
from relook.tableqa.outcome import Outcome
from relook.tableqa.phrases import taking
from relook.tableqa.statements.candidates import Candidate, choose
from relook.tableqa.statements.entries import Statement, statement_of
from relook.tableqa.statements.reading import Reading
from relook.tableqa.table import QueryTable
from relook.text.words import FILLER, stems_of

_IN_UNITS = frozenset(
    [Op.VALUE, Op.SUM, Op.MEAN, Op.MEDIAN, Op.RANGE, Op.DIFFERENCE, Op.CHANGE, Op.PLUS, Op.MIDPOINT, Op.CELLS]
)
# These ask for several answers, which a program that gives one number cannot be.
_EACH = re.compile(r"\brespective(?:ly)?\b", re.I)
_WANTS_WORDS = re.compile(
    r"^(?:why|who|where|(?:when|how) (?:is|are|was|were|does|do))\b|\b(?:reasons?|caused?|led to|includes?|"
    r"represents?|means?)\b",
    re.I,
)
_ARITHMETIC = frozenset(["ratio", "mean", "change", "percent"])
# A word is known to the table when it is this near to a header.
MIN_KNOWN_COSINE = 0.5


@dataclass(frozen=True, slots=True)
class Proposal:
    outcome: Outcome
    """With its own ranker's confidence."""
    traits: Traits
    """What the chance that it is right is worked out from."""
    solution: Solution | None = None


def propose(question: str, data: Data, table: QueryTable, engine: Engine, weights: Weights) -> list[Proposal]:
    solution, statement = engine.solve(question, table), statement_of(data)
    reading = Reading(question, statement) if statement else None
    choice, chance = choose(reading, weights) if reading and reading.question.may_be_query else (None, 0.0)
    if choice and solution and isinstance(solution.program.value, float) and _EACH.search(question):
        solution = None
    found = [_of_program(solution, table)] if solution else []
    shape = _shape(table, statement)
    if choice and reading and choice.operation.is_special and shape != "list":
        return [_beside(_of_entries(choice, chance, reading), [], "statement")]
    if choice and reading and not opposites_in(reading.question.words):
        found.insert(0, _of_entries(choice, chance, reading))
    for proposal in found:
        proposal.traits.update(_against_labels(proposal, found, reading, shape) if reading else {})
        if _WANTS_WORDS.search(question):
            proposal.traits["words are wanted"] = proposal.outcome.is_amount
    # The entries of a chart know nothing of colours and places, so they can only second a program.
    # Where the two agree on a list of records, the program explains it better, since it marks only the rows it picks.
    agree = len(found) == 2 and len({key_of(proposal.outcome.answer or "") for proposal in found}) == 1
    is_seconded = table.is_chart or (agree and shape != "statement")
    offered = [proposal for proposal in found if proposal.solution or not is_seconded]
    return [_beside(proposal, [other for other in found if other is not proposal], shape) for proposal in offered]


def _against_labels(this: Proposal, every: list[Proposal], reading: Reading, shape: str) -> Traits:
    """Measure what the cells' labels leave out of the question, and which arithmetic is asked for and not done."""

    def named(proposal: Proposal) -> float:
        cells = set(proposal.outcome.cells)
        return reading.weight_of(reading.words_of(*(e for e in reading.statement.entries if e.cell in cells)))

    left = [word for at, word in enumerate(reading.question.words) if not reading.known >> at & 1]
    is_read = this.outcome.is_amount and this.outcome.exact is None
    undone = {f"only reads, and is asked for a {cue}": 1.0 for cue in cues_in(left) & _ARITHMETIC if is_read}
    return undone | {f"names less than the other in a {shape}": min(2, max(map(named, every)) - named(this))}


def _shape(table: QueryTable, statement: Statement | None) -> str:
    if table.is_chart:
        return "chart"
    if not statement:
        return "list"
    entries = statement.entries
    is_dense = sum(entry.value is not None for entry in entries) >= 0.8 * len(entries)
    is_dated = any(entry.column.years for entry in entries)
    is_renamed = any(entry.column.text != table.columns[entry.column.place].name for entry in entries[:9])
    is_headless = not table.columns[0].name or is_renamed
    return "list" if not is_dense else "statement" if is_dated or statement.sections or is_headless else "matrix"


def _beside(proposal: Proposal, others: list[Proposal], shape: str) -> Proposal:
    way = "program" if proposal.solution else "entries"
    odds = log_odds(proposal.outcome.confidence)
    traits = proposal.traits | {"constant": 1.0, "odds": odds, shape: 1.0, f"odds in a {shape}": odds}
    for other in others:
        agrees = key_of(other.outcome.answer or "") == key_of(proposal.outcome.answer or "")
        traits[f"other {'agrees' if agrees else 'differs'} in a {shape}"] = 1.0
        traits[f"other {'agrees' if agrees else 'differs'} in a {shape}, surely"] = other.outcome.confidence
    if proposal.solution and isinstance(proposal.solution.program.value, bool):
        way = "verdict"
    return replace(proposal, traits={f"{way}: {name}": value for name, value in traits.items()})


def _of_program(solution: Solution, table: QueryTable) -> Proposal:
    told, program, scope = Explanation(solution.program, table), solution.program, solution.scope
    step, stems = program.step, scope.question.stems
    linked = program.words | union(mention.words for mention in scope.mentions)
    named = linked | union(heading.words for heading in scope.headings.values())
    content = [at for at, word in enumerate(stems) if word not in FILLER and word not in table.title_words]
    likenesses = [heading.likeness.astype(float) for heading in scope.headings.values()]
    unnamed = [at for at in content if not named >> at & 1]
    unknown = [at for at in unnamed if all(like[at, 1] < MIN_KNOWN_COSINE for like in likenesses)]
    strange = [at for at in unknown if stems[at] not in GENERAL_WORDS and not cues_in([scope.question.words[at]])]
    steps = [node.step for node in nodes_of(program)]
    columns = (one.measure.column if one.measure else one.column for one in steps if one.measure or one.op is Op.CELLS)
    read = [column for column in columns if column and column.measures and column.kind not in ("year", "date")]
    unused = [mention for mention in scope.mentions if mention.share > 0.9 and not mention.words & program.words]
    source = step.column or (program.inputs[0].step.column if program.inputs else None)
    is_amount = bool(step.op in _IN_UNITS and source and source.kind in ("bare", "money", "unit", "percent"))
    outcome = Outcome(
        answer=solution.answer,
        confidence=solution.confidence,
        working=told.working(),
        selection=told.selection(),
        rows=tuple(told.rows()),
        columns=tuple(told.columns()),
        cells=tuple(told.cells()),
        exact=program.value if isinstance(program.value, float) else None,
        is_amount=is_amount,
        explained=frozenset(stems[at] for at in members(named)),
    )
    is_plain = bool(program.words and read) and not (strange or unused) and all(scope.headings[c].words for c in read)
    reads_unnamed = any(not scope.headings[column].words for column in read if column.name)
    is_partial = any(mention.share < 0.9 and mention.words & program.words for mention in scope.mentions[:1])
    used = program.words | named & ~linked
    traits: Traits = {
        f"gives {step.op}": 1.0,
        "unknown words": min(len(unknown), 5),
        "unknown share": len(unknown) / max(len(content), 1),
        "leaves a named cell out": bool(unused),
        "leaves a number out": any(not stated.words & used for stated in scope.question.stated),
        "an unknown word is like some cells": max((like[at, 2] for like in likenesses for at in strange), default=0.0),
        "names its rows and its measure, and no word is unknown": is_plain,
        f"the same, and gives {step.op}": is_plain,
        "strange words": min(len(strange), 3),
        "has a strange name": any(scope.question.words[at] in scope.question.names for at in strange),
        "reads a measure that is not named": reads_unnamed,
        "reads it, and a word is strange": reads_unnamed and bool(strange),
        "names no cell, and a word is strange": bool(strange) and not program.words,
        "matches only a part of a cell": is_partial,
        "gives several": SEPARATOR in solution.answer,
        "gives nothing": solution.answer in ("0", "False", "No"),
        "steps": len(program.trail) / 5,
    }
    return Proposal(outcome, traits, solution)


def _of_entries(candidate: Candidate, chance: float, reading: Reading) -> Proposal:
    entries, value = candidate.selection.entries, candidate.result.value
    cells = [entry.cell for entry in entries]
    is_cells = isinstance(value, tuple) and set(value) <= {entry.text for entry in entries}
    cue = candidate.operation.cue
    cued = [word for found in cue.finditer(reading.text) for word in stems_of(found[0])] if cue else []
    outcome = Outcome(
        answer=candidate.answer,
        confidence=chance,
        working=candidate.result.told([f"{entry.name} is {entry.text}" for entry in entries], candidate.answer),
        selection=taking(entry.row.name for entry in entries),
        rows=tuple(sorted({row for row, _ in cells})),
        columns=tuple(sorted({column for _, column in cells})),
        cells=tuple(dict.fromkeys([*cells, *((row, 0) for row, _ in cells)])),
        exact=None if isinstance(value, tuple) else value,
        is_amount=is_cells or (not isinstance(value, tuple) and candidate.operation.unit in ("same", "difference")),
        explained=frozenset([*cued, *(reading.question.stems[at] for at in members(reading.known))]),
    )
    traits: Traits = {name: candidate.traits.get(name, 0.0) for name in ("known words left", "other words left")}
    return Proposal(outcome, traits)
