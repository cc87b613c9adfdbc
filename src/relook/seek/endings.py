"""How a run ends: with an answer whose quotes were checked, or with what was tried."""

from collections import Counter

from relook.knowledge.results import Passage
from relook.knowledge.titles import is_named_in
from relook.seek.memory import Memory
from relook.seek.quotes import check_quotes, quote_holding
from relook.trace.answer import Ending

FROM_MEMORY = "This comes from the model's memory alone: no source that was consulted says so."


def answered(memory: Memory) -> Ending:
    result, finding = memory.events[-1].result, memory.events[-1].finding
    claims = [e.finding for e in memory.events if e.finding.verdict == "informative" and not e.finding.answer]
    retrieved = _likeliest_read_first(memory)
    quotes, dropped = check_quotes(finding.quotes, retrieved)
    if not quotes and (held := quote_holding(finding.answer or "", [p for p in retrieved if p in result.passages])):
        quotes = [held]
    if quotes:  # what led to the answer comes before it
        earlier, _ = check_quotes([quote for claim in claims for quote in claim.quotes], retrieved)
        quotes = list(dict.fromkeys(earlier + quotes))
    basis = "sources" if quotes else result.basis
    notes = [finding.note, FROM_MEMORY if basis == "memory" else ""]
    if dropped:
        notes.append(
            f"{dropped} quote{' was' if dropped == 1 else 's were'} dropped, as not word for word in a source."
        )
    return Ending(
        answer=finding.answer,
        explanation=" ".join(filter(None, notes)),
        confidence=finding.confidence,
        sources=tuple(quotes),
        basis=basis,
    )


def _likeliest_read_first(memory: Memory) -> list[Passage]:
    """Several entries may share a line, such as "Supplier: Acme". A quote belongs to the one that the run is about."""
    last = memory.events[-1]
    latest = [last.finding.note, last.action.about or "", last.action.input]
    said = [*latest, *(event.finding.note for event in reversed(memory.events[:-1])), memory.question]
    matched = {match.passage.id: match.score for event in memory.events for match in event.result.matches[::-1]}

    def rank(passage: Passage) -> tuple[object, ...]:
        named = [len(passage.title) * is_named_in(passage.title, text) for text in said]
        return passage in last.finding.cited, named, matched.get(passage.id, 0.0)

    newest_first = dict.fromkeys(passage for event in reversed(memory.events) for passage in event.result.passages)
    return sorted(newest_first, key=rank, reverse=True)


def unanswered(memory: Memory, why: str) -> Ending:
    ran = [event for event in memory.events if event.finding.verdict != "refused"]
    counts = Counter(event.action.tool for event in ran)
    tried = ", ".join(tool if count == 1 else f"{tool} ({count} times)" for tool, count in counts.items())
    failures = dict.fromkeys(event.result.text for event in ran if event.result.failed)
    guesses = [event.finding for event in ran if event.finding.answer]
    guess = max(guesses, key=lambda finding: finding.confidence or 0, default=None)
    return Ending(
        reason=" ".join([why.strip() or "No evidence was found.", *([f"Tried: {tried}."] if tried else []), *failures]),
        best_guess=guess.answer if guess else None,
        confidence=guess.confidence if guess else None,
    )
