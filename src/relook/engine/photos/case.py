"""What the planner and the reasoner share: the things that the subject may be, and what was read about each."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from relook.engine.photos.intent import Intent
from relook.engine.photos.lookalikes import is_merchandise
from relook.engine.photos.question import PhotoQuestion
from relook.engine.photos.reading import CHANCE_OF_A_FIELD, Excerpt, Extraction, read
from relook.engine.photos.visits import Visit, find_bridge, links_from
from relook.knowledge.facts import facts_in
from relook.knowledge.results import Passage
from relook.knowledge.titles import is_named_in, title_key
from relook.seek.memory import Action
from relook.text.sentences import sentence_around

MIN_CONFIDENCE = 0.5
# A first candidate this likely is worth reading up on for a best guess, even if it cannot make an answer.
MIN_CHANCE_FOR_A_GUESS = 0.15
# People ask what fits the thing that they see: of a flag with a dragon, what the dragon is called.
ODDS_IF_TELLING = 3.0
MAX_LINKS_FOLLOWED = 3
MAX_LENGTH_TO_FOLLOW_LINKS = 1400


@dataclass(slots=True)
class SubjectCandidate:
    """One thing that the subject may be."""

    name: str
    chance: float
    entry: Passage | None = None
    """The start of its entry, if a picture matched that."""
    key: str | None = None
    """Tells it from entries of the same name."""
    to_read: list[Visit] = field(init=False)
    """The subject's own entry comes first."""
    visited: list[str] = field(default_factory=list)
    reading: Extraction | None = None

    def __post_init__(self) -> None:
        self.to_read = [Visit(self.key or self.name)]

    def take(self, question: PhotoQuestion, passages: Sequence[Passage]) -> None:
        """Read what was found about the next entry. Unless that settles it, go on to what the passages name."""
        visit = self.to_read.pop(0)
        self.visited.append(title_key(visit.about))
        if visit.onward:
            if reading := read(visit.onward, passages[0].title if passages else visit.about, passages):
                self.reading = replace(reading, evidence=(*visit.way, *reading.evidence))
        elif not visit.way and (bridge := find_bridge(question, self.name, passages)):
            self._cross(bridge, read(question, self.name, passages))
        else:
            self._follow_links(question, visit, passages)

    def _cross(self, bridge: Visit, direct: Extraction | None) -> None:
        """Go on to the next entry. An answer in the subject's own entry is kept if it is in prose near the link."""
        if direct and not direct.is_about(bridge.about):
            sentence = direct.evidence[-1].sentence
            is_own = any(fact.value == direct.answer for fact in facts_in(sentence))
            is_beside_it = is_named_in(bridge.about, sentence) or direct.evidence[-1].passage == bridge.way[0].passage
            self.reading = direct if is_beside_it and not is_own else None
        self.to_read = [bridge]

    def _follow_links(self, question: PhotoQuestion, visit: Visit, passages: Sequence[Passage]) -> None:
        reading, earlier = read(question, self.name, passages, visit.way), self.reading
        # What the reader took for the answer may be only the way to it, as the city is to the country.
        is_the_answer_so_far = bool(visit.way and earlier and earlier.is_about(visit.about))
        if reading and (not earlier or reading.replaces(earlier, is_a_bridge=is_the_answer_so_far)):
            self.reading = reading
        known = [*self.visited, *(title_key(other.about) for other in self.to_read)]
        # In a long entry, most names are merely mentioned.
        is_final = (reading and reading.is_labelled) or sum(len(p.text) for p in passages) > MAX_LENGTH_TO_FOLLOW_LINKS
        links = [] if is_final else links_from(passages, question.about(self.name), reading, known)
        if reading:
            is_settled = reading.is_labelled or (reading.is_complete and not any(reading.is_about(t) for t, _ in links))
        else:
            is_settled = is_the_answer_so_far and bool(passages)
        if is_settled or len(self.visited) > MAX_LINKS_FOLLOWED:
            self.to_read.clear()
        else:
            self.to_read += [Visit(title, (*visit.way, evidence)) for title, evidence in links]

    def name_itself(self, passages: Sequence[Passage]) -> None:
        """Asked which it is, the answer is its name, unless the text gives another name for just that."""
        reading = self.reading
        if not reading or not reading.is_labelled or reading.answer[0].islower() or reading.answer in self.name:
            opening = [Excerpt(p, sentence_around(p.text, 0, 1) or p.title) for p in passages[:1]]
            self.reading = Extraction(self.name, CHANCE_OF_A_FIELD, tuple(opening), is_labelled=True)
        self.to_read.clear()


@dataclass(frozen=True, slots=True)
class Support:
    """An answer, and the candidates that agree on it."""

    answer: str
    candidates: tuple[SubjectCandidate, ...]
    is_telling: bool = False
    """A rival's entry has no answer, so the question itself says which thing this is."""

    @property
    def chance(self) -> float:
        is_it = min(sum(candidate.chance for candidate in self.candidates), 1.0)
        if self.is_telling:
            is_it /= is_it + (1 - is_it) / ODDS_IF_TELLING
        return is_it * max(candidate.reading.chance for candidate in self.candidates if candidate.reading)


@dataclass(slots=True)
class PhotoCase:
    asked: PhotoQuestion
    intent: Intent
    threshold: float
    candidates: list[SubjectCandidate] = field(default_factory=list)
    """Rivals, likeliest first."""
    clues: list[str] = field(default_factory=list)
    """Text that may name the subject."""
    printed: str | None = None
    """What OCR found, once it has run."""
    large_print: str = ""
    objection: str = ""
    """Why the printed text rules the likeliest match out."""
    looking: Action | None = None
    """The action that the planner took for the answer itself, not for a clue."""
    unconfirmed: str | None = None
    """What the vision model said, while the number in it has not been found in the picture."""
    unasked: set[str] = field(default_factory=set)
    """The user's own tools that have not yet been asked about the subject."""

    @property
    def is_identified(self) -> bool:
        return bool(self.candidates) and self.candidates[0].chance >= max(self.threshold, MIN_CONFIDENCE)

    @property
    def may_be_a_look_alike(self) -> bool:
        """Products of different makes look the same, so their labels must be read."""
        entry = self.candidates[0].entry if self.candidates else None
        return self.printed is None and entry is not None and is_merchandise(entry)

    @property
    def question(self) -> PhotoQuestion:
        return self.intent.for_table[0] if self.intent.for_table else self.asked

    @property
    def support(self) -> Support | None:
        """The support for the likeliest answer. Two look-alikes that agree make it surer than either is."""
        by_answer: dict[str, list[SubjectCandidate]] = {}
        answers: dict[str, str] = {}
        for candidate in self.candidates:
            if candidate.reading and not candidate.to_read:
                by_answer.setdefault(key := title_key(candidate.reading.answer), []).append(candidate)
                answers.setdefault(key, candidate.reading.answer)
        is_a_rival_silent = any(one.visited and not (one.to_read or one.reading) for one in self.candidates)
        is_telling = len(by_answer) == 1 and self._has_a_sure_first and is_a_rival_silent
        supports = [Support(answers[key], tuple(candidates), is_telling) for key, candidates in by_answer.items()]
        return max(supports, key=lambda support: support.chance, default=None)

    @property
    def open_candidate(self) -> SubjectCandidate | None:
        """The next candidate to read up on, if that could still lead to an answer."""
        unfinished = [candidate for candidate in self.candidates if candidate.to_read]
        if not unfinished:
            return None
        within_reach = sum(candidate.chance for candidate in unfinished) + (self.support.chance if self.support else 0)
        is_for_a_guess = unfinished[0] is self.candidates[0] and unfinished[0].chance >= MIN_CHANCE_FOR_A_GUESS
        is_for_contrast = self._has_a_sure_first and any(second is unfinished[0] for second in self.candidates[1:2])
        return unfinished[0] if within_reach >= self.threshold or is_for_a_guess or is_for_contrast else None

    @property
    def _has_a_sure_first(self) -> bool:
        """Whether the likeliest candidate's prose answers. A field does not count, since any row has a price."""
        reading = self.candidates[0].reading if self.candidates else None
        return bool(reading and reading.is_sure and not reading.is_labelled)
