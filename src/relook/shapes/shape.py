"""What all shapes share."""

from operator import not_
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, Field

T = TypeVar("T")

Omissible = Annotated[T, Field(default=None, exclude_if=not_)]
"""The field is left out when it is empty."""
Box = Annotated[tuple[int, int, int, int], Field(description="[x1, y1, x2, y2] in pixels of the page.")]
Rounded = Annotated[float, AfterValidator(lambda number: round(number, 2))]
Number = Annotated[int | float, AfterValidator(lambda number: int(number) if float(number).is_integer() else number)]


class Shape(BaseModel, from_attributes=True, defer_build=True):
    @classmethod
    def of(cls, source: object, **given: object) -> dict[str, Any]:
        """Return the JSON of an object. Each field that is not given is its attribute of the same name."""
        taken = {name: getattr(source, name) for name in cls.model_fields.keys() - given if hasattr(source, name)}
        return cls.model_validate(taken | given).model_dump(mode="json")
