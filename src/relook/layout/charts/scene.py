"""What every chart reader starts from."""

from dataclasses import dataclass
from functools import cached_property

from relook.layout.charts.lettering import read_lettering
from relook.layout.detection import Text
from relook.layout.ink import Ink
from relook.layout.rules import Rules
from relook.layout.words import Marks


@dataclass(frozen=True)
class Scene:
    ink: Ink
    rules: Rules
    marks: Marks

    @cached_property
    def texts(self) -> list[Text]:
        """Slow, so a reader asks only once the shapes look like its kind; and then all share it."""
        return read_lettering(self.ink, self.marks)
