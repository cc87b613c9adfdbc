"""One chart of a picture, before its marks are read: its text by role, the room that it has, and its legend."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from relook.geometry import Box
from relook.readers.charts.legend import Key, match_keys
from relook.readers.charts.roles import Lettering
from relook.readers.charts.roles.network import Role
from relook.readers.charts.scene import ChartScene
from relook.readers.pictures.detection import TextLine
from relook.readers.pictures.ink import Pixels, commonest_colour
from relook.readers.pictures.sightings import CAPITAL_SHARE

LABELS = Role.X_LABEL, Role.Y_LABEL, Role.RIGHT_LABEL
TITLES = Role.TITLE, Role.X_TITLE, Role.Y_TITLE, Role.RIGHT_TITLE
# Shorter text may be a marker that was read as letters.
MIN_LETTERS_OF_A_NEIGHBOUR = 4
MAX_SPARE_KEYS = 12


@dataclass(frozen=True, eq=False)
class Plot:
    scene: ChartScene
    lettering: Lettering
    keys: tuple[Key, ...]
    every_key: Callable[[], list[Key]]
    """It gives the keys of the whole picture, and any other text that has a sample before it."""
    neighbours: Sequence[Lettering] = ()
    """The text of the picture's other charts."""
    body: Box | None = None
    """Its drawing, if the picture has several apart."""

    def keys_for(self, paints: Sequence[Pixels], backdrop: Pixels) -> dict[int, Key]:
        """Map each paint's index to its key. The plot's own legend comes first, then coloured words and samples.

        Panels may share a legend. One colour alone may match by chance, so another's key must have company.
        """
        found = match_keys(paints, self.keys, backdrop)
        if len(paints) < 2 or len(found) == len(paints):
            return found
        is_among_marks = self.core.holds_centre_of
        others = (k for k in self.every_key() if k not in self.keys and (k.has_sample or is_among_marks(k.box)))
        farthest_first = sorted(others, key=lambda key: -gap_between(key.box, self.core))
        spare = {key.name: key for key in farthest_first if all(key.name != known.name for known in self.keys)}
        left = [at for at in range(len(paints)) if at not in found]
        more = match_keys([paints[at] for at in left], list(spare.values())[::-1][:MAX_SPARE_KEYS], backdrop)
        return found | {left[at]: key for at, key in more.items() if len(found) + len(more) > 1}

    @cached_property
    def core(self) -> Box:
        return core_of(self.lettering)

    @cached_property
    def room(self) -> Box:
        """The room reaches out from its labels until it meets a title, another chart or other text."""
        room, core = self.scene.ink.frame, self.core
        kept = core.grown(*[-round(0.3 * self.line_height)] * 2).clip(room)
        loose = [text.box for text in self.loose_texts if len(text.text) >= MIN_LETTERS_OF_A_NEIGHBOUR]
        others = [box for each in self.neighbours for box in (core_of(each), *(t.box for t in each.of(*TITLES)))]
        walls = [*(label.box for label in self.lettering.of(Role.TITLE)), *others, *loose]
        for wall in sorted(walls, key=lambda wall: gap_between(wall, core)):
            cuts = {"x1": wall.x2, "y1": wall.y2, "x2": wall.x1, "y2": wall.y1}
            parts = (room._replace(**{side: edge}) for side, edge in cuts.items() if room.clip(wall).area)
            fitting = (part for part in parts if kept.clip(part) == kept)
            room = max(fitting, key=lambda part: part.area, default=room)
        return room

    @cached_property
    def loose_texts(self) -> list[TextLine]:
        """The picture's lines that belong to no chart."""
        charted = {line for lettering in (self.lettering, *self.neighbours) for line in lettering.lines()}
        return [text for text in self.scene.texts if text not in charted]

    @cached_property
    def line_height(self) -> float:
        """It is measured on the lines that lie on bare paper, and have the chart's usual size."""
        lines = self.lettering.lines(*LABELS) or self.lettering.lines(Role.LEGEND) or self.lettering.lines()
        return float(np.median([line.height for line in lines]))

    @property
    def text_height(self) -> float:
        return CAPITAL_SHARE * self.line_height

    @cached_property
    def paper(self) -> Pixels:
        pixels = self.scene.ink.pixels
        room = pixels[self.room.grown(-2, -2).slices]
        lines = self.lettering.lines(*LABELS) or self.lettering.lines(Role.TITLE)
        parts = [pixels[line.box.slices] for line in lines] or [room[:1], room[-1:], room[:, :1], room[:, -1:]]
        return commonest_colour(np.concatenate([pixels[0, :1], *(part.reshape(-1, 3) for part in parts)]))


def core_of(lettering: Lettering) -> Box:
    """The box of the text that stands at the marks, or else of all the text."""
    labels = lettering.of(*LABELS, Role.VALUE, Role.NAME) or lettering.of(Role.LEGEND) or lettering.labels
    return Box.around(label.box for label in labels)


def gap_between(one: Box, other: Box) -> int:
    return max(-one.x_overlap(other), -one.y_overlap(other), 0)
