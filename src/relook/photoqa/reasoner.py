"""The built-in reasoner: it turns a result into leads, and passages into an answer."""

import re
from dataclasses import dataclass

from relook.knowledge.results import Match, Passage
from relook.knowledge.titles import is_named_in, root_of, title_key
from relook.photoqa.case import Candidate, Case, Support
from relook.photoqa.fields import asked_words, left_over
from relook.photoqa.lookalikes import bears_its_brand, key_printed, large_print, objection
from relook.photoqa.question import PhotoQuestion, names_in
from relook.photoqa.vision import bare
from relook.seek.memory import Action, Finding, Memory, Result

MIN_CHANCE_OF_A_LEAD = 0.04
# A title that stands word for word in the picture or the question; and one that a small vision model put forward.
CHANCE_IF_NAMED, CHANCE_IF_GUESSED = 0.9, 0.6
CHANCE_IF_KEYED = 0.99

# A count can be seen. A phone number, a year or a price can only be read, or made up.
_PRINTED_NUMBER = re.compile(r"\d\W?\d\W?\d|[$€£¥]\s?\d")


@dataclass(frozen=True, slots=True)
class BuiltinReasoner:
    case: Case

    def judge(self, action: Action, result: Result, memory: Memory) -> Finding:
        if action.tool in ("decompose", "detect_objects", "select_object"):
            return Finding("informative")
        if action.tool == "focus":
            return self._from_table(result)
        if result.matches or action.tool == "image_search":
            return self._from_matches(result.matches)
        if action.tool in ("vqa", "caption", "ocr"):
            return self._from_looking(action, result, memory)
        if action.about and action.tool != "text_search":  # a user's tool, asked about the likeliest lead
            self.case.leads[0] = Candidate(action.about, self.case.leads[0].chance)
            return self._read_up(self.case.leads[0], list(result.passages))
        if action.about:
            lead = self.case.open_lead
            return self._read_up(lead, _about(action.about, result.passages)) if lead else Finding("uninformative")
        return self._from_clue(action, result, memory)

    def _from_table(self, result: Result) -> Finding:
        if not self.case.intent.for_table:
            return Finding(
                "final", result.text.removeprefix(f"{result.value}. "), result.value, confidence=result.confidence
            )
        names = (result.value or "").split(" || ")
        self.case.leads = [
            Candidate(name, max(result.confidence or 1, self.case.threshold) / len(names)) for name in names
        ]
        return Finding("informative", f"It is {' or '.join(names)}.")

    def _from_matches(self, matches: tuple[Match, ...]) -> Finding:
        named = {title_key(m.passage.title): m for m in reversed(matches) if m.kind in ("entity", "product")}
        likely = sorted((m for m in named.values() if m.score >= MIN_CHANCE_OF_A_LEAD), key=lambda m: -m.score)
        # A web service scores each name alone, so its scores can add up to more than a certainty.
        scale = max(1.0, sum(match.score for match in likely))
        floor = likely[0].score if likely and scale > 1 else 0.0
        chances = [max(match.score / scale, 0 if place else floor) for place, match in enumerate(likely)]
        self.case.leads = [
            Candidate(m.passage.title, chance, m.passage) for m, chance in zip(likely, chances, strict=True)
        ]
        self._weigh_label()
        if not self.case.open_lead:
            return Finding("uninformative", "No match is close enough.")
        return Finding("informative", f"It may be {' or '.join(lead.name for lead in self.case.leads[:3])}.")

    def _weigh_label(self) -> None:
        """What is printed on the thing confirms one of the matches, or rules some out."""
        case, kept = self.case, list[Candidate]()
        for lead in case.leads if case.printed else ():
            assert case.printed is not None
            if lead.entry and (key := key_printed(lead.entry, case.printed)):
                case.leads = [Candidate(lead.name, CHANCE_IF_KEYED, lead.entry, key)]
                return
            if lead.entry and (why := objection(lead.entry, case.printed, case.large_print)):
                case.objection = case.objection or f"This looks like {lead.name}, but {why}."
            else:
                kept.append(lead)
        if case.printed:
            branded = [lead for lead in kept if lead.entry and bears_its_brand(lead.entry, case.printed)]
            if len(branded) == 1:
                branded[0].chance, kept = max(branded[0].chance, CHANCE_IF_NAMED), branded
            case.leads = kept

    def _from_looking(self, action: Action, result: Result, memory: Memory) -> Finding:
        intent, said = self.case.intent, bare(" ".join((result.value or "").split()))
        if action.tool == "ocr":
            self.case.printed = result.value or ""
            self.case.large_print = large_print(self.case.printed.splitlines(), result.boxes, memory.frame)
            self._weigh_label()
        if not said:
            return Finding("uninformative")
        if action.tool == "ocr" and (claim := self.case.unconfirmed):
            return self._seen(claim, [said])
        if action == self.case.looking:
            printed = [event.result.value or "" for event in memory.taken("ocr")]
            return self._seen(said, [said] if action.tool == "ocr" else printed)
        if action.tool == "vqa" and intent.can_look_up:
            self.case.leads = [Candidate(said, CHANCE_IF_GUESSED)]
            return Finding("informative", f"The vision model takes it for {said}.")
        if (support := self.case.support) and support.chance >= self.case.threshold:  # the label settled it
            return _concluded("final", support)
        self.case.clues.append(result.value or said)
        return Finding("informative", self.case.objection)

    def _seen(self, said: str, printed: list[str]) -> Finding:
        """The vision model answers anything, so what it says is held back unless it is a thing that can be seen."""
        intent = self.case.intent
        if _PRINTED_NUMBER.search(said) and not any(_digits(said) in _digits(text) for text in printed):
            self.case.unconfirmed = said
            return Finding("uninformative", "No such number was found in the picture.")
        if intent.can_look_up and not (intent.is_plainly_visible or intent.wants_name):
            return Finding("uninformative", "The sources do not say, and the vision model may be guessing.", said)
        return Finding("final", "Seen in the picture by a small model; no source was used.", said)

    def _from_clue(self, action: Action, result: Result, memory: Memory) -> Finding:
        """A search with no subject: a title that the query names is the subject."""
        if action.tool != "text_search":  # a user's tool that looks, whose words say what this is
            if not result.value:
                return Finding("uninformative")
            self.case.clues.append(result.value)
            lead = Candidate(self.case.question.noun or "thing", CHANCE_IF_NAMED)
            self.case.leads = [lead]
            return self._read_up(lead, list(result.passages))
        keyed = {p.id: (p, key) for p in result.passages if (key := key_printed(p, action.input))}
        if len(keyed) == 1:
            ((entry, key),) = keyed.values()
            self.case.leads, self.case.objection = [Candidate(entry.title, CHANCE_IF_KEYED, key=key)], ""
            return Finding("informative", f"{key} is the code of {entry.title}.")
        if self.case.is_identified or self.case.objection:
            return Finding("uninformative", "No entry has such a code.")
        named = sorted((p.title for p in result.passages if self._names_a_subject(action.input, p.title)), key=len)
        # A question that names its subject needs no more.
        trusts_first = action.input not in self.case.clues
        title = named[-1] if named else result.passages[0].title if result.passages and trusts_first else None
        # The best passage for "How many are in stock?" is about any item at all.
        is_hinted = any(is_named_in(name, title or "") for name in names_in(action.input))
        needs_a_name = self.case.question.subject or self.case.intent.is_beside_table or not is_hinted
        if title is None or (not named and action.input == self.case.question.text and needs_a_name):
            return Finding("uninformative", "It names nothing that the sources know.")
        lead = next((lead for lead in self.case.leads if lead.name == title), Candidate(title, 0))
        lead.chance = max(lead.chance, CHANCE_IF_NAMED if named else CHANCE_IF_GUESSED)
        self.case.leads = [lead]
        if (support := self.case.support) and support.chance >= self.case.threshold:
            return _concluded("final", support)
        return Finding("informative", f"It names {title}.")

    def _names_a_subject(self, query: str, title: str) -> bool:
        """In "How many are in stock?", a page called "Stock" is what is asked for, not what it is asked of."""
        is_all_that_is_asked = query == self.case.question.text and not left_over(
            asked_words(PhotoQuestion(query)), title
        )
        return is_named_in(title, query) and (not is_all_that_is_asked or bool(names_in(query)))

    def _read_up(self, lead: Candidate, passages: list[Passage]) -> Finding:
        case, title = self.case, lead.to_read[0].about
        lead.take(case.question, passages)
        if case.intent.wants_name and len(lead.visited) == 1:
            lead.name_itself(passages)
        if case.intent.is_plainly_visible and lead.reading and not lead.reading.is_sure:
            lead.reading, lead.to_read = None, []
        support = case.support
        if support and support.chance >= case.threshold:
            return _concluded("final", support)
        if lead.to_read:
            return Finding("informative", f"It does not settle the question, but it names {lead.to_read[0].about}.")
        if lead.reading:
            return _concluded(
                "informative",
                Support(lead.reading.answer, (lead,)) if not support or lead not in support.leads else support,
            )
        return Finding("uninformative", f"Nothing about {title} answers the question.")


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def _about(title: str, passages: tuple[Passage, ...]) -> list[Passage]:
    """Those of the entry with that title, or else one that holds it ("Acme Ltd" for "Acme"), or else that name it."""
    titled = [passage for passage in passages if is_named_in(title, passage.title)]
    ids = {p.id for p in titled if title_key(p.title) == title_key(title)} or {p.id for p in titled[:1]}
    ids = ids or {p.id for p in passages if key_printed(p, title)}
    ids = ids or {p.id for p in passages if title_key(p.title).startswith(root_of(title) or "?")}
    return [p for p in passages if (p.id in ids if ids else is_named_in(title, p.text))]


def _concluded(verdict: str, support: Support) -> Finding:
    names = [lead.name for lead in support.leads]
    note = (
        f"Taking it for {names[0]}."
        if len(names) == 1
        else f"Whether it is {' or '.join(names)}, the answer is the same."
    )
    note = " ".join(dict.fromkeys([note, *(lead.reading.caveat for lead in support.leads if lead.reading)])).strip()
    evidence = [step for lead in support.leads if lead.reading for step in lead.reading.evidence]
    return Finding(
        "final" if verdict == "final" else "informative",
        note,
        support.answer,
        tuple(step.sentence for step in evidence),
        support.chance,
        tuple(step.passage for step in evidence),
    )
