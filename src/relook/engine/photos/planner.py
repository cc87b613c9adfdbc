"""The built-in planner: it knows what it wants next, and finds its way there through any graph."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from relook.engine.photos.case import PhotoCase
from relook.engine.photos.choosing import choose_object, kinds_to_detect
from relook.engine.photos.question import names_in
from relook.knowledge.facts import codes_in
from relook.seek.graph import TransitionGraph
from relook.seek.memory import GIVE_UP, GO_BACK, Action, Memory
from relook.seek.offers import Offer, offer_of
from relook.seek.tools.tool import STANDARD_TOOLS, Tool

# These are harmless, so they serve to reach a state that allows the action that is wanted.
STEPPING_STONES = ("decompose", "detect_objects", "caption")
MAX_QUERY_LENGTH = 300


@dataclass(frozen=True, slots=True)
class BuiltinPlanner:
    case: PhotoCase
    graph: TransitionGraph
    tools: Mapping[str, Tool]

    def __post_init__(self) -> None:
        self.case.unasked = set(self._custom(looks=False))

    def plan(self, offers: Sequence[Offer], memory: Memory) -> Action:
        offered = {offer.tool.name for offer in offers}
        for wish in self._wishes(memory):
            if wish.tool == GO_BACK:
                return wish
            if wish.tool not in self.tools or offer_of(self.tools[wish.tool], memory).repeats(wish):
                continue
            if wish.tool in offered:
                return wish
            # Going back past the choice of an object would lose it.
            looks = self.tools[wish.tool].looks
            behind = [place for place in memory.path[:-1] if place.region == memory.place.region or not looks]
            if any(wish.tool in self.graph.allowed(place.state) for place in behind):
                return Action(GO_BACK, thought=f"An earlier state allows {wish.tool}.")
            stones = [name for name in STEPPING_STONES if name in self.tools and not memory.taken(name)]
            if stone := self.graph.first_step(memory.place.state, wish.tool, stones):
                return Action(stone, thought=f"The graph leads to {wish.tool} this way.")
        return Action(GIVE_UP, thought=self._why_not(memory))

    def _wishes(self, memory: Memory) -> Iterator[Action]:
        """Yield every action that is worth taking, the most wanted first, even if it has been taken."""
        intent, question = self.case.intent, self.case.question
        if intent.is_beside_table:
            yield Action("decompose", thought="The table does not seem to say.")
            yield from self._reading_up()
            yield Action("text_search", question.text, thought="The question may name its subject itself.")
        if "focus" in self.tools and not (intent.for_table or intent.is_about_a_panel):
            yield Action("focus", question.text, thought="The picture's own table or chart may settle it.")
        if intent.can_look_up and not (intent.is_plainly_visible and intent.looking_tool != "vqa"):
            yield Action("decompose", thought="First find out what the question is about, and then look that up.")
            yield from self._checking_label()
            yield from self._reading_up()
            yield from self._identifying(memory)
        if intent.is_about_a_panel and not (intent.for_table or self.case.candidates):
            yield Action("focus", question.text, thought="The figure itself may settle it.")
        if intent.looking_tool and not intent.for_table and not (intent.wants_name and self.case.candidates):
            yield from self._narrowing(memory) if question.where else ()
            asked = question.about(f"the {question.noun}") if memory.place.region and question.noun else question.text
            for tool in dict.fromkeys([intent.looking_tool, "vqa"]):
                given = asked if tool == "vqa" else ""
                self.case.looking = Action(tool, given, thought="This can be seen in the picture.")
                yield self.case.looking
            if self.case.unconfirmed:
                yield Action("ocr", thought="A number that was seen must be printed in the picture.")

    def _checking_label(self) -> Iterator[Action]:
        if self.case.may_be_a_look_alike:
            yield Action("ocr", thought="Its label may show that it is another make.")
        printed = self.case.printed or ""
        if codes_in(printed) and not any(candidate.key for candidate in self.case.candidates):
            yield Action("text_search", printed[:MAX_QUERY_LENGTH], thought="See whether that is a known code.")

    def _reading_up(self) -> Iterator[Action]:
        if candidate := self.case.open_candidate:
            visit = candidate.to_read[0]
            thought = f"Read up on {candidate.name}."
            if visit.way:
                thought = f"The answer may lie with {visit.about}, which {visit.way[-1].passage.title} names."
            query = visit.onward.about(visit.about) if visit.onward else self.case.question.for_prose(candidate.name)
            yield Action("text_search", query, visit.about, thought)
        if self.case.is_identified:
            name = self.case.candidates[0].name
            yield from (Action(tool, name, name, f"Ask {tool} about {name}.") for tool in self._custom(looks=False))

    def _identifying(self, memory: Memory) -> Iterator[Action]:
        question = self.case.question
        if self.case.intent.for_table:
            yield Action("focus", self.case.intent.for_table[1], thought="The table or chart says which it is.")
            return
        if not question.is_pointing:
            yield Action("text_search", question.text, thought="The question may name its subject itself.")
        if self.case.is_identified or self.case.objection:
            return
        if question.subject or not names_in(question.text):
            yield from self._narrowing(memory) if question.is_described and not memory.taken("image_search") else ()
            yield Action("image_search", thought="Find out what this is.")
            for tool in self._custom(looks=True):
                yield Action(tool, question.text if self.tools[tool].takes else "", thought=f"Ask {tool} what this is.")
        is_one_thing = not (question.where or question.landmark or any(each.is_inset for each in memory.objects))
        if question.is_described and is_one_thing and memory.place.region and not self.case.candidates:
            yield Action(GO_BACK, thought="That may be only a part of the thing.")
        if self.case.intent.is_plainly_visible:
            return
        if "text_search" in self.tools:
            yield Action("ocr", thought="Its name may be printed on it.")
            if "image_search" not in self.tools and not self.case.intent.wants_name:
                naming = f"What is the name of this {question.noun}?".replace(" ?", "?")
                yield Action("vqa", naming, thought="Find out what this is.")
        for clue in reversed(self.case.clues):
            yield Action("text_search", clue[:MAX_QUERY_LENGTH], thought="See whether that names anything known.")
        if "image_search" in self.tools and not question.is_described:  # it may be a small part of the picture
            yield from self._narrowing(memory) if question.noun else ()

    def _narrowing(self, memory: Memory) -> Iterator[Action]:
        question = self.case.question
        yield Action("detect_objects", kinds_to_detect(question), thought=f"Find {question.subject}.")
        if not memory.taken("select_object") and (choice := choose_object(question, memory.objects, memory.picture)):
            yield Action("select_object", choice, thought=f"This is {question.subject}.")

    def _custom(self, *, looks: bool) -> list[str]:
        return [name for name, tool in self.tools.items() if name not in STANDARD_TOOLS and tool.looks == looks]

    def _why_not(self, memory: Memory) -> str:
        case = self.case
        if not case.intent.can_look_up:
            if memory.events:
                return "The picture did not give the answer. Try a larger model, with --model."
            return "No answer could be read from the picture. Give a source to search, with --kb DIR or --web."
        if case.is_identified:
            return f"This seems to be {case.candidates[0].name}, but the sources do not say."
        if case.objection:
            return case.objection
        if case.candidates:
            rivals = ", ".join(f"{candidate.name} ({candidate.chance:.0%})" for candidate in case.candidates[:3])
            return f"Nothing in the sources matches the picture well enough. The nearest: {rivals}."
        return "Nothing in the sources matches the picture."
