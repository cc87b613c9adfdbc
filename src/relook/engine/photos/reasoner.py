"""The built-in reasoner: it turns a result into candidates, and passages into an answer."""

import re
from dataclasses import dataclass

from relook.engine.photos.case import PhotoCase, SubjectCandidate, Support
from relook.engine.photos.fields import asked_words, left_over
from relook.engine.photos.lookalikes import bears_its_brand, key_printed, large_print, mismatch
from relook.engine.photos.question import PhotoQuestion, names_in
from relook.engine.photos.vision import bare
from relook.knowledge.results import Match, Passage
from relook.knowledge.titles import is_named_in, root_of, title_key
from relook.seek.memory import Action, Judgement, Memory, ToolResult, Verdict

MIN_CHANCE_OF_A_CANDIDATE = 0.04
# A title that stands word for word in the picture or the question; and one that a small vision model put forward.
CHANCE_IF_NAMED, CHANCE_IF_GUESSED = 0.9, 0.6
CHANCE_IF_KEYED = 0.99

# A count can be seen. A phone number, a year or a price can only be read, or made up.
_PRINTED_NUMBER = re.compile(r"\d\W?\d\W?\d|[$€£¥]\s?\d")


@dataclass(frozen=True, slots=True)
class BuiltinReasoner:
    case: PhotoCase

    def judge(self, action: Action, result: ToolResult, memory: Memory) -> Judgement:
        if action.tool in ("decompose", "detect_objects", "select_object"):
            return Judgement("informative")
        if action.tool == "focus":
            return self._from_table(result)
        if result.matches or action.tool == "image_search":
            return self._from_matches(result.matches)
        if action.tool in ("vqa", "caption", "ocr"):
            return self._from_looking(action, result, memory)
        if action.about and action.tool != "text_search":  # a user's tool, asked about the likeliest candidate
            return self._from_users_tool(action, result)
        if action.about:
            if candidate := self.case.open_candidate:
                return self._read_up(candidate, _about(action.about, result.passages))
            return Judgement("uninformative")
        return self._from_clue(action, result, memory)

    def _from_users_tool(self, action: Action, result: ToolResult) -> Judgement:
        """What was read before stands if the tool has no answer."""
        case, earlier = self.case, self.case.candidates[0]
        case.unasked.discard(action.tool)
        case.candidates[0] = candidate = SubjectCandidate(earlier.name, earlier.chance)
        judgement = self._read_up(candidate, list(result.passages))
        if candidate.reading or not earlier.reading:
            return judgement
        case.candidates[0] = earlier
        return self._final() or judgement

    def _from_table(self, result: ToolResult) -> Judgement:
        if not self.case.intent.for_table:
            working = result.text.removeprefix(f"{result.value}. ")
            return Judgement("final", working, result.value, confidence=result.confidence)
        names, chance = (result.value or "").split(" || "), max(result.confidence or 1, self.case.threshold)
        self.case.candidates = [SubjectCandidate(name, chance / len(names)) for name in names]
        return Judgement("informative", f"It is {' or '.join(names)}.")

    def _from_matches(self, matches: tuple[Match, ...]) -> Judgement:
        named = {title_key(m.passage.title): m for m in reversed(matches) if m.kind in ("entity", "product")}
        likely = sorted((m for m in named.values() if m.score >= MIN_CHANCE_OF_A_CANDIDATE), key=lambda m: -m.score)
        # A web service scores each name alone, so its scores can add up to more than a certainty.
        scale = max(1.0, sum(match.score for match in likely))
        chances = {match.passage: match.score if match is likely[0] else match.score / scale for match in likely}
        self.case.candidates = [SubjectCandidate(entry.title, chance, entry) for entry, chance in chances.items()]
        self._weigh_label()
        if not self.case.open_candidate:
            return Judgement("uninformative", "No match is close enough.")
        return Judgement("informative", f"It may be {' or '.join(one.name for one in self.case.candidates[:3])}.")

    def _weigh_label(self) -> None:
        """What is printed on the thing confirms one of the matches, or rules some out."""
        case, kept = self.case, list[SubjectCandidate]()
        if not case.printed:
            return
        for candidate in case.candidates:
            if candidate.entry and (key := key_printed(candidate.entry, case.printed)):
                case.candidates = [SubjectCandidate(candidate.name, CHANCE_IF_KEYED, candidate.entry, key)]
                return
            if candidate.entry and (why := mismatch(candidate.entry, case.printed, case.large_print)):
                case.objection = case.objection or f"This looks like {candidate.name}, but {why}."
            else:
                kept.append(candidate)
        branded = [one for one in kept if one.entry and bears_its_brand(one.entry, case.printed)]
        if len(branded) == 1:
            branded[0].chance, kept = max(branded[0].chance, CHANCE_IF_NAMED), branded
        case.candidates = kept

    def _from_looking(self, action: Action, result: ToolResult, memory: Memory) -> Judgement:
        intent, said = self.case.intent, bare(" ".join((result.value or "").split()))
        if action.tool == "ocr":
            self.case.printed = result.value or ""
            self.case.large_print = large_print(self.case.printed.splitlines(), result.boxes, memory.frame)
            self._weigh_label()
        if not said:
            return Judgement("uninformative")
        if action.tool == "ocr" and (claim := self.case.unconfirmed):
            return self._seen(claim, [said])
        if action == self.case.looking:
            printed = [event.result.value or "" for event in memory.taken("ocr")]
            return self._seen(said, [said] if action.tool == "ocr" else printed)
        if action.tool == "vqa" and intent.can_look_up:
            self.case.candidates = [SubjectCandidate(said, CHANCE_IF_GUESSED)]
            return Judgement("informative", f"The vision model takes it for {said}.")
        self.case.clues.append(result.value or said)
        return self._final() or Judgement("informative", self.case.objection)

    def _seen(self, said: str, printed: list[str]) -> Judgement:
        """The vision model answers anything, so what it says is held back unless it is a thing that can be seen."""
        intent = self.case.intent
        if _PRINTED_NUMBER.search(said) and not any(_digits(said) in _digits(text) for text in printed):
            self.case.unconfirmed = said
            return Judgement("uninformative", "No such number was found in the picture.")
        if intent.can_look_up and not (intent.is_plainly_visible or intent.wants_name):
            return Judgement("uninformative", "The sources do not say, and the vision model may be guessing.", said)
        return Judgement("final", "Seen in the picture by a small model; no source was used.", said)

    def _from_clue(self, action: Action, result: ToolResult, memory: Memory) -> Judgement:
        """A search with no subject: a title that the query names is the subject."""
        if action.tool != "text_search":  # a user's tool that looks, whose words say what this is
            if not result.value:
                return Judgement("uninformative")
            self.case.clues.append(result.value)
            candidate = SubjectCandidate(self.case.question.noun or "thing", CHANCE_IF_NAMED)
            self.case.candidates = [candidate]
            return self._read_up(candidate, list(result.passages))
        keyed = {p.id: (p, key) for p in result.passages if (key := key_printed(p, action.input))}
        if len(keyed) == 1:
            ((entry, key),) = keyed.values()
            self.case.candidates, self.case.objection = [SubjectCandidate(entry.title, CHANCE_IF_KEYED, key=key)], ""
            return Judgement("informative", f"{key} is the code of {entry.title}.")
        if self.case.is_identified or self.case.objection:
            return Judgement("uninformative", "No entry has such a code.")
        named = sorted((p.title for p in result.passages if self._names_a_subject(action.input, p.title)), key=len)
        # A question that names its subject needs no more.
        trusts_first = action.input not in self.case.clues
        title = named[-1] if named else result.passages[0].title if result.passages and trusts_first else None
        # The best passage for "How many are in stock?" is about any item at all.
        is_hinted = any(is_named_in(name, title or "") for name in names_in(action.input))
        needs_a_name = self.case.question.subject or self.case.intent.is_beside_table or not is_hinted
        if title is None or (not named and action.input == self.case.question.text and needs_a_name):
            return Judgement("uninformative", "It names nothing that the sources know.")
        candidate = next((known for known in self.case.candidates if known.name == title), SubjectCandidate(title, 0))
        candidate.chance = max(candidate.chance, CHANCE_IF_NAMED if named else CHANCE_IF_GUESSED)
        self.case.candidates = [candidate]
        return self._final() or Judgement("informative", f"It names {title}.")

    def _final(self) -> Judgement | None:
        """An answer whose text leaves out a part of the question waits until the user's tools have been asked."""
        if not (support := self.case.support) or support.chance < self.case.threshold:
            return None
        is_complete = any(candidate.reading and candidate.reading.is_complete for candidate in support.candidates)
        must_wait = self.case.unasked and self.case.is_identified and not is_complete
        return None if must_wait else _concluded("final", support)

    def _names_a_subject(self, query: str, title: str) -> bool:
        """In "How many are in stock?", a page called "Stock" is what is asked for, not what it is asked of."""
        rest = left_over(asked_words(PhotoQuestion(query)), title)
        is_all_that_is_asked = query == self.case.question.text and not rest
        return is_named_in(title, query) and (not is_all_that_is_asked or bool(names_in(query)))

    def _read_up(self, candidate: SubjectCandidate, passages: list[Passage]) -> Judgement:
        case, title = self.case, candidate.to_read[0].about
        candidate.take(case.question, passages)
        if case.intent.wants_name and len(candidate.visited) == 1:
            candidate.name_itself(passages)
        if case.intent.is_plainly_visible and candidate.reading and not candidate.reading.is_sure:
            candidate.reading, candidate.to_read = None, []
        if final := self._final():
            return final
        if candidate.to_read:
            onward = candidate.to_read[0].about
            return Judgement("informative", f"It does not settle the question, but it names {onward}.")
        if not candidate.reading:
            return Judgement("uninformative", f"Nothing about {title} answers the question.")
        best, alone = case.support, Support(candidate.reading.answer, (candidate,))
        return _concluded("informative", best if best and candidate in best.candidates else alone)


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def _about(title: str, passages: tuple[Passage, ...]) -> list[Passage]:
    """Keep the passages of the entry with that title or a longer one ("Acme Ltd" for "Acme"), or that name it."""
    titled = [passage for passage in passages if is_named_in(title, passage.title)]
    ids = {p.id for p in titled if title_key(p.title) == title_key(title)} or {p.id for p in titled[:1]}
    ids = ids or {p.id for p in passages if key_printed(p, title)}
    ids = ids or {p.id for p in passages if title_key(p.title).startswith(root_of(title) or "?")}
    return [p for p in passages if (p.id in ids if ids else is_named_in(title, p.text))]


def _concluded(verdict: Verdict, support: Support) -> Judgement:
    names = " or ".join(candidate.name for candidate in support.candidates)
    note = f"Whether it is {names}, the answer is the same." if support.candidates[1:] else f"Taking it for {names}."
    evidence = [step for candidate in support.candidates if candidate.reading for step in candidate.reading.evidence]
    quotes, passages = tuple(step.sentence for step in evidence), tuple(step.passage for step in evidence)
    return Judgement(verdict, note, support.answer, quotes, support.chance, passages)
