"""What an edit works on, and how the model's code gets to other pages."""

from dataclasses import dataclass
from typing import Protocol

from PIL.Image import Image

from relook.document.layout import Layout
from relook.focus.targets import Target, targets_in
from relook.geometry import Region
from relook.runtime.lazy import lazy

# The page of a picture that shows several.
NO_PAGE = -1


@dataclass(frozen=True, eq=False)
class Scene:
    """A page, with the layout of one of its elements."""

    picture: Image
    layout: Layout
    file: str | None = None
    page: int | None = None

    @lazy
    def targets(self) -> dict[Target, list[Region]]:
        return targets_in(self.layout)


class Shelf(Protocol):
    """Each takes the name of a page or of an element, or raises `InputError`."""

    def search(self, words: str) -> str: ...

    def find(self, words: str) -> str: ...

    def read(self, name: object, start: int = 0) -> str: ...

    def thumbnails(self, name: object) -> Scene: ...

    def scene(self, name: object) -> Scene: ...

    def layout(self, name: object) -> tuple[Layout, list[str]]:
        """Return its layout, with what is doubtful about it."""

    def locate(self, scene: Scene, words: str) -> Region:
        """An element of the scene's page, by its name or by some of its words."""
