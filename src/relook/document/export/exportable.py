"""What an export asks of a document. `Document` has all of it, and calls the exports to save itself."""

from typing import Any, Protocol

from PIL.Image import Image

from relook.document.elements import Element, Field
from relook.document.page import Page


class Exportable(Protocol):
    name: str
    page_count: int

    @property
    def pages(self) -> list[Page]: ...

    @property
    def elements(self) -> list[Element]: ...

    @property
    def fields(self) -> list[Field]: ...

    @property
    def warnings(self) -> list[str]: ...

    def page(self, number: int) -> Page: ...

    def picture(self, number: int) -> Image: ...

    def to_dict(self) -> dict[str, Any]: ...
