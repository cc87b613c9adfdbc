"""ReFocus: the edit functions, for use on their own. `relook.ask` runs the loop that gives them to a model."""

from relook.focus.labels import UnknownLabelError
from relook.focus.targets import bounding_boxes
from relook.focus.tools import (
    focus_on_columns_with_draw,
    focus_on_columns_with_highlight,
    focus_on_columns_with_mask,
    focus_on_rows_with_draw,
    focus_on_rows_with_highlight,
    focus_on_rows_with_mask,
    focus_on_subplots_with_draw,
    focus_on_subplots_with_highlight,
    focus_on_subplots_with_mask,
    focus_on_x_values_with_draw,
    focus_on_x_values_with_highlight,
    focus_on_x_values_with_mask,
    focus_on_y_values_with_draw,
    focus_on_y_values_with_highlight,
    focus_on_y_values_with_mask,
)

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
