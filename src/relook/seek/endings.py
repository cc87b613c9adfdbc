"""How a run ends: with an answer whose quotes were checked, or with what was tried."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from relook.knowledge.results import Passage
from relook.knowledge.titles import is_named_in
from relook.seek.memory import Judgement, Memory
from relook.text.sentences import sentence_around
from relook.trace.answer import Ending, Quote

FROM_MEMORY = "This comes from the model's memory alone: no source that was consulted says so."


def answered(memory: Memory) -> Ending:
    result, finding = memory.events[-1].result, memory.events[-1].finding
    claims = [e.finding for e in memory.events if e.finding.verdict == "informative" and not e.finding.answer]
    retrieved = _likeliest_read_first(memory)
    quotes, dropped = _check_quotes(finding.quotes, retrieved)
    if not quotes and (held := quote_holding(finding.answer or "", [p for p in retrieved if p in result.passages])):
        quotes = [held]
    if quotes:  # what led to the answer comes before it
        earlier, _ = _check_quotes([quote for claim in claims for quote in claim.quotes], retrieved)
        quotes = list(dict.fromkeys(earlier + quotes))
    basis = "sources" if quotes else result.basis
    notes = [finding.note, FROM_MEMORY if basis == "memory" else ""]
    if dropped:
        subject = "1 quote was" if dropped == 1 else f"{dropped} quotes were"
        notes.append(f"{subject} dropped, as not word for word in a source.")
    said, sources = " ".join(filter(None, notes)), tuple(quotes)
    return Ending(answer=finding.answer, explanation=said, confidence=finding.confidence, sources=sources, basis=basis)


def _likeliest_read_first(memory: Memory) -> list[Passage]:
    """Several entries may share a line, such as "Supplier: Acme". A quote belongs to the one that the run is about."""
    last = memory.events[-1]
    latest = [last.finding.note, last.action.about or "", last.action.input]
    said = [*latest, *(event.finding.note for event in reversed(memory.events[:-1])), memory.question]
    matched = {match.passage.id: match.score for event in memory.events for match in event.result.matches[::-1]}

    def rank(passage: Passage) -> tuple[object, ...]:
        named = [len(passage.title) if is_named_in(passage.title, text) else 0 for text in said]
        return passage in last.finding.cited, named, matched.get(passage.id, 0.0)

    newest_first = dict.fromkeys(passage for event in reversed(memory.events) for passage in event.result.passages)
    return sorted(newest_first, key=rank, reverse=True)


def unanswered(memory: Memory, why: str) -> Ending:
    ran = [event for event in memory.events if event.finding.verdict != "refused"]
    counts = Counter(event.action.tool for event in ran)
    tried = ", ".join(tool if count == 1 else f"{tool} ({count} times)" for tool, count in counts.items())
    failures = dict.fromkeys(event.result.text for event in ran if event.result.failed)
    guesses = [event.finding for event in ran if event.finding.answer]
    guess = max(guesses, key=lambda finding: finding.confidence or 0, default=Judgement("uninformative"))
    reason = " ".join([why.strip() or "No evidence was found.", *([f"Tried: {tried}."] if tried else []), *failures])
    return Ending(reason=reason, best_guess=guess.answer, confidence=guess.confidence)


def _check_quotes(claimed: Iterable[str], passages: Sequence[Passage]) -> tuple[list[Quote], int]:
    """Return the quotes that stand, in their source's own spacing, and the number that do not."""
    found = [next(filter(None, (_standing_in(text, passage) for passage in passages)), None) for text in claimed]
    return list(dict.fromkeys(filter(None, found))), found.count(None)


def quote_holding(answer: str, passages: Sequence[Passage]) -> Quote | None:
    """The first sentence that holds the answer itself."""
    for passage in passages if answer.casefold() not in ("yes", "no", "true", "false") else ():
        if place := _find(answer, passage.text):
            return _quote(passage, sentence_around(passage.text, *place.span()))
    return None


def _standing_in(text: str, passage: Passage) -> Quote | None:
    if place := _find(text, passage.text) or (text == passage.title and _find(text, passage.title)):
        return _quote(passage, place[0])
    return None


def _find(text: str, within: str) -> re.Match[str] | None:
    """Whole words and whole numbers only: "built in 188" does not stand in "built in 1886"."""
    if not any(map(str.isalnum, text)):
        return None
    words = r"\s+".join(map(re.escape, text.split()))
    opening = r"(?<![0-9A-Za-zÀ-ɏ])(?<!\d[.,](?=\d))" if text.strip()[0].isalnum() else ""
    closing = r"(?![0-9A-Za-zÀ-ɏ])(?!(?<=\d)[.,]\d)" if text.strip()[-1].isalnum() else ""
    return re.search(opening + words + closing, within)


def _quote(passage: Passage, text: str) -> Quote:
    return Quote(id=passage.id, title=passage.title, url=passage.url, quote=text)
