"""The working memory: every action, what came of it and from where, and the way to the present state."""

from dataclasses import dataclass, field
from typing import Literal

from PIL.Image import Image

from relook.geometry import Box, Region
from relook.knowledge.results import Match, Passage
from relook.shapes import Basis
from relook.trace.answer import Step

START = "start"
GO_BACK, GIVE_UP = "go_back", "give_up"

Verdict = Literal["informative", "uninformative", "final", "refused"]


@dataclass(frozen=True, slots=True)
class Action:
    tool: str
    """A tool's name, `GO_BACK` or `GIVE_UP`."""
    input: str = ""
    about: str | None = None
    """For a search, the name of the thing that the query concerns."""
    thought: str = ""


@dataclass(frozen=True, slots=True)
class Object(Region):
    is_inset: bool = False
    """One of several pictures that were pasted together, not a thing within a picture."""


@dataclass(frozen=True, slots=True)
class ToolResult:
    text: str
    failed: bool = False
    basis: Basis = "memory"
    """What an answer rests on if it is taken from this result, and quotes nothing."""
    value: str | None = None
    """The bare answer, from a tool that was asked a question."""
    confidence: float | None = None
    passages: tuple[Passage, ...] = ()
    matches: tuple[Match, ...] = ()
    objects: tuple[Object, ...] = ()
    chosen: Region | None = None
    """What later tools are to look at."""
    boxes: tuple[Box, ...] = ()
    image: Image | None = field(default=None, repr=False)
    is_comparison: bool = False
    """The image has the best match's own picture on its right."""
    steps: tuple[Step, ...] = ()
    """Those of a loop that ran within the tool."""

    @property
    def last_image(self) -> Image | None:
        return self.image or next((step.image for step in reversed(self.steps) if step.image), None)


@dataclass(frozen=True, slots=True)
class Judgement:
    verdict: Verdict
    note: str = ""
    answer: str | None = None
    """Short of the final verdict, it is a guess."""
    quotes: tuple[str, ...] = ()
    """As the reasoner gives them, unchecked."""
    confidence: float | None = None
    cited: tuple[Passage, ...] = ()
    """Where the quotes are said to stand, if the reasoner says."""


@dataclass(frozen=True, slots=True)
class Position:
    state: str
    region: Region | None = None
    """The object that was chosen on the way here."""


@dataclass(frozen=True, slots=True)
class Event:
    place: Position
    action: Action
    result: ToolResult
    finding: Judgement


@dataclass(slots=True)
class Memory:
    question: str
    picture: Image = field(repr=False)
    events: list[Event] = field(default_factory=list)
    path: list[Position] = field(default_factory=lambda: [Position(START)])

    @property
    def place(self) -> Position:
        return self.path[-1]

    @property
    def frame(self) -> Box:
        """The part of the picture that the tools look at."""
        return self.place.region.box if self.place.region else Box(0, 0, *self.picture.size)

    @property
    def view(self) -> Image:
        return self.picture.crop(self.frame) if self.place.region else self.picture

    @property
    def objects(self) -> tuple[Object, ...]:
        """The objects of the last detection."""
        return next((event.result.objects for event in reversed(self.events) if event.result.objects), ())

    @property
    def best_match(self) -> Passage | None:
        """The best match of the last search by picture."""
        matches = next((event.result.matches for event in reversed(self.events) if event.result.matches), ())
        return next((match.passage for match in matches if match.kind in ("entity", "product")), None)

    def taken(self, tool: str) -> list[Event]:
        return [event for event in self.events if event.action.tool == tool and event.finding.verdict != "refused"]

    def add(self, action: Action, result: ToolResult, finding: Judgement) -> Event:
        self.events.append(Event(self.place, action, result, finding))
        return self.events[-1]

    def advance(self, state: str, chosen: Region | None) -> None:
        place = Position(state, chosen or self.place.region)
        if place != self.place:
            self.path.append(place)

    def go_back(self) -> None:
        self.path.pop()
