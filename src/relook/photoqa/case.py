"""What the planner and the reasoner share: the things that the subject may be, and what was read about each."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from relook.knowledge.results import Passage
from relook.knowledge.sentences import sentence_around
from relook.knowledge.titles import title_key
from relook.photoqa.intent import Intent
from relook.photoqa.links import links_from
from relook.photoqa.question import Question
from relook.photoqa.reading import Evidence, Reading, read
from relook.seek.memory import Action

MIN_CONFIDENCE = 0.5
# A first lead this likely is worth reading up on for a best guess, even if it cannot make an answer.
MIN_CHANCE_FOR_A_GUESS = 0.15
MAX_LINKS_FOLLOWED = 3


@dataclass(slots=True)
class Lead:
    """One thing that the subject may be."""

    name: str
    chance: float
    to_read: list[tuple[str, tuple[Evidence, ...]]] = field(init=False)
    """Titles, each with the way from the subject to it. The subject's own comes first."""
    visited: list[str] = field(default_factory=list)
    reading: Reading | None = None

    def __post_init__(self) -> None:
        self.to_read = [(self.name, ())]

    def take(self, question: Question, passages: Sequence[Passage]) -> None:
        """Read what was found about the next title. Unless that settles it, go on to what the passages name."""
        title, way = self.to_read.pop(0)
        self.visited.append(title_key(title))
        reading, earlier = read(question, self.name, passages, way), self.reading
        # What the reader took for the answer may be only the way to it, as the city is to the country.
        is_the_answer_so_far = bool(way and earlier and earlier.is_about(title))
        if reading and (not earlier or reading.replaces(earlier, is_a_bridge=is_the_answer_so_far)):
            self.reading = reading
        known = [*self.visited, *(title_key(title) for title, _ in self.to_read)]
        links = (
            [] if reading and reading.is_labelled else links_from(passages, question.about(self.name), reading, known)
        )
        if reading:
            is_settled = reading.is_labelled or (
                reading.is_complete and not any(reading.is_about(link) for link, _ in links)
            )
        else:
            is_settled = is_the_answer_so_far and bool(passages)
        if is_settled or len(self.visited) > MAX_LINKS_FOLLOWED:
            self.to_read.clear()
            return
        self.to_read += [(title, (*way, evidence)) for title, evidence in links]

    def name_itself(self, passages: Sequence[Passage]) -> None:
        """Asked which it is, the answer is its name, unless the text gives another name for just that."""
        reading = self.reading
        if not (reading and reading.is_labelled and reading.answer[0].isupper() and reading.answer not in self.name):
            opening = [Evidence(p, sentence_around(p.text, 0, 1) or p.title) for p in passages[:1]]
            self.reading = Reading(self.name, 0, tuple(opening))
        self.to_read.clear()


@dataclass(frozen=True, slots=True)
class Support:
    """An answer, and the leads that agree on it."""

    answer: str
    leads: tuple[Lead, ...]

    @property
    def chance(self) -> float:
        return min(sum(lead.chance for lead in self.leads), 1.0)


@dataclass(slots=True)
class Case:
    asked: Question
    intent: Intent
    threshold: float
    leads: list[Lead] = field(default_factory=list)
    """Rivals, likeliest first."""
    clues: list[str] = field(default_factory=list)
    """Text that may name the subject."""
    looking: Action | None = None
    """The action that the planner took for the answer itself, not for a clue."""
    unconfirmed: str | None = None
    """What the vision model said, while the number in it has not been found in the picture."""

    @property
    def is_identified(self) -> bool:
        return bool(self.leads) and self.leads[0].chance >= max(self.threshold, MIN_CONFIDENCE)

    @property
    def question(self) -> Question:
        return self.intent.for_table[0] if self.intent.for_table else self.asked

    @property
    def support(self) -> Support | None:
        """Of the likeliest answer. Two look-alikes that give one answer make it surer than either is."""
        by_answer: dict[str, list[Lead]] = {}
        answers: dict[str, str] = {}
        for lead in self.leads:
            if lead.reading and not lead.to_read:
                by_answer.setdefault(key := title_key(lead.reading.answer), []).append(lead)
                answers.setdefault(key, lead.reading.answer)
        supports = [Support(answers[key], tuple(leads)) for key, leads in by_answer.items()]
        return max(supports, key=lambda support: support.chance, default=None)

    @property
    def open_lead(self) -> Lead | None:
        """The next to read up on, while that could still make an answer."""
        unfinished = [lead for lead in self.leads if lead.to_read]
        if not unfinished:
            return None
        within_reach = sum(lead.chance for lead in unfinished) + (self.support.chance if self.support else 0)
        is_for_a_guess = unfinished[0] is self.leads[0] and unfinished[0].chance >= MIN_CHANCE_FOR_A_GUESS
        return unfinished[0] if within_reach >= self.threshold or is_for_a_guess else None
