"""ReFocus's fifteen edit functions, under its names: three effects on five kinds of region.

Each takes a picture, the labels to focus on, and every label's box, and returns a new picture.
`relook.ask` runs the loop that gives them to a model.
"""

from typing import Annotated

from PIL.Image import Image
from pydantic import GetPydanticSchema

from relook.focus.edits import Effect, draw, highlight, mask
from relook.focus.targets import BoundingBoxes, Labels, UnknownLabelError, as_regions, bounding_boxes, choose
from relook.readers.source import draw_page

__all__ = [
    "UnknownLabelError",
    "bounding_boxes",
    "focus_on_columns_with_draw",
    "focus_on_columns_with_highlight",
    "focus_on_columns_with_mask",
    "focus_on_rows_with_draw",
    "focus_on_rows_with_highlight",
    "focus_on_rows_with_mask",
    "focus_on_subplots_with_draw",
    "focus_on_subplots_with_highlight",
    "focus_on_subplots_with_mask",
    "focus_on_x_values_with_draw",
    "focus_on_x_values_with_highlight",
    "focus_on_x_values_with_mask",
    "focus_on_y_values_with_draw",
    "focus_on_y_values_with_highlight",
    "focus_on_y_values_with_mask",
]

# To a framework that builds a tool's schema from its types, a picture is a path or a URL.
PictureArgument = Annotated[Image | str, GetPydanticSchema(lambda _, schema_of: schema_of(str))]


def _edit(effect: Effect, image: PictureArgument, labels: Labels, boxes: BoundingBoxes) -> Image:
    picture = draw_page(image)
    regions = as_regions(boxes, picture.size)
    return effect(picture, choose(labels, regions), regions)


def focus_on_columns_with_highlight(
    image: PictureArgument, columns_to_focus_on: Labels, all_columns_bounding_boxes: BoundingBoxes
) -> Image:
    """Tint these columns light red."""
    return _edit(highlight, image, columns_to_focus_on, all_columns_bounding_boxes)


def focus_on_columns_with_mask(
    image: PictureArgument, columns_to_focus_on: Labels, all_columns_bounding_boxes: BoundingBoxes
) -> Image:
    """Blank out every column but these."""
    return _edit(mask, image, columns_to_focus_on, all_columns_bounding_boxes)


def focus_on_columns_with_draw(
    image: PictureArgument, columns_to_focus_on: Labels, all_columns_bounding_boxes: BoundingBoxes
) -> Image:
    """Draw a red box around each of these columns."""
    return _edit(draw, image, columns_to_focus_on, all_columns_bounding_boxes)


def focus_on_rows_with_highlight(
    image: PictureArgument, rows_to_focus_on: Labels, all_rows_bounding_boxes: BoundingBoxes
) -> Image:
    """Tint these rows light red."""
    return _edit(highlight, image, rows_to_focus_on, all_rows_bounding_boxes)


def focus_on_rows_with_mask(
    image: PictureArgument, rows_to_focus_on: Labels, all_rows_bounding_boxes: BoundingBoxes
) -> Image:
    """Blank out every row but these. The header is not a row, so it stays."""
    return _edit(mask, image, rows_to_focus_on, all_rows_bounding_boxes)


def focus_on_rows_with_draw(
    image: PictureArgument, rows_to_focus_on: Labels, all_rows_bounding_boxes: BoundingBoxes
) -> Image:
    """Draw a red box around each of these rows."""
    return _edit(draw, image, rows_to_focus_on, all_rows_bounding_boxes)


def focus_on_x_values_with_highlight(
    image: PictureArgument, x_values_to_focus_on: Labels, all_x_values_bounding_boxes: BoundingBoxes
) -> Image:
    """Tint the bars at these x values light red."""
    return _edit(highlight, image, x_values_to_focus_on, all_x_values_bounding_boxes)


def focus_on_x_values_with_mask(
    image: PictureArgument, x_values_to_focus_on: Labels, all_x_values_bounding_boxes: BoundingBoxes
) -> Image:
    """Blank out the vertical bars at every x value but these."""
    return _edit(mask, image, x_values_to_focus_on, all_x_values_bounding_boxes)


def focus_on_x_values_with_draw(
    image: PictureArgument, x_values_to_focus_on: Labels, all_x_values_bounding_boxes: BoundingBoxes
) -> Image:
    """Draw a red box around the bars at these x values."""
    return _edit(draw, image, x_values_to_focus_on, all_x_values_bounding_boxes)


def focus_on_y_values_with_highlight(
    image: PictureArgument, y_values_to_focus_on: Labels, all_y_values_bounding_boxes: BoundingBoxes
) -> Image:
    """Tint the bars at these y values light red."""
    return _edit(highlight, image, y_values_to_focus_on, all_y_values_bounding_boxes)


def focus_on_y_values_with_mask(
    image: PictureArgument, y_values_to_focus_on: Labels, all_y_values_bounding_boxes: BoundingBoxes
) -> Image:
    """Blank out the horizontal bars at every y value but these."""
    return _edit(mask, image, y_values_to_focus_on, all_y_values_bounding_boxes)


def focus_on_y_values_with_draw(
    image: PictureArgument, y_values_to_focus_on: Labels, all_y_values_bounding_boxes: BoundingBoxes
) -> Image:
    """Draw a red box around the bars at these y values."""
    return _edit(draw, image, y_values_to_focus_on, all_y_values_bounding_boxes)


def focus_on_subplots_with_highlight(
    image: PictureArgument, subplots_to_focus_on: Labels, all_subplots_bounding_boxes: BoundingBoxes
) -> Image:
    """Tint these subplots light red."""
    return _edit(highlight, image, subplots_to_focus_on, all_subplots_bounding_boxes)


def focus_on_subplots_with_mask(
    image: PictureArgument, subplots_to_focus_on: Labels, all_subplots_bounding_boxes: BoundingBoxes
) -> Image:
    """Blank out every subplot but these."""
    return _edit(mask, image, subplots_to_focus_on, all_subplots_bounding_boxes)


def focus_on_subplots_with_draw(
    image: PictureArgument, subplots_to_focus_on: Labels, all_subplots_bounding_boxes: BoundingBoxes
) -> Image:
    """Draw a red box around each of these subplots."""
    return _edit(draw, image, subplots_to_focus_on, all_subplots_bounding_boxes)
