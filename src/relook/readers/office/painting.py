"""Draw a typeset page, so that evidence in an Office file can be shown."""

from contextlib import suppress

import cv2
import numpy as np
from PIL import Image, ImageColor

from relook.document.elements import Chart, Field, Picture, Table, Text
from relook.errors import InputError
from relook.files import raster
from relook.geometry import Box
from relook.readers.office.blocks import SourcePicture
from relook.readers.office.fonts import draw_line, width_of
from relook.readers.office.typesetting import BODY, BOLD, PADDING, TypesetPage, cell_lines, field_lines, style_of
from relook.text.numbers import parse_quantity

RULE, SHADE = (190, 195, 202), (238, 240, 244)


def paint(page: TypesetPage, height: int) -> np.ndarray:
    pixels = np.full((height, page.width, 3), 255, np.uint8)
    for element in page.elements:
        match element:
            case Text():
                _text(pixels, element)
            case Field():
                for row, line in enumerate(field_lines(element)):
                    draw_line(pixels, line, element.box.moved(0, row * BODY.line_height), BODY)
            case Table():
                for cell in element.cells:
                    _cell(pixels, cell.text, cell.box, is_header=cell.row < 0)
                _frame(pixels, element.box)
            case Chart():
                _chart(pixels, element)
            case Picture():
                pixels[element.box.slices] = SHADE
                if element.box in page.pictures and (image := shown_picture(page.pictures[element.box])):
                    pixels[element.box.slices] = np.asarray(image.resize((element.box.width, element.box.height)))
    return pixels


def shown_picture(picture: SourcePicture) -> Image.Image | None:
    """Return the picture without what was cropped off it. None if it is damaged."""
    with suppress(InputError, ValueError):
        image, (left, top, right, bottom) = raster.decode(picture.data, "The picture", 1), picture.crop
        width, height = image.size
        image = image.crop((left * width, top * height, (1 - right) * width, (1 - bottom) * height))
        return image if image.width and image.height else None
    return None


def _text(pixels: np.ndarray, text: Text) -> None:
    if text.role == "item" and text.text[:1].isalpha():
        cv2.circle(pixels, (text.box.x1 - 14, text.box.y1 + 13), 3, (0, 0, 0), cv2.FILLED, cv2.LINE_AA)
    for (start, box), stop in zip(text.lines, [*(at for at, _ in text.lines[1:]), None], strict=True):
        draw_line(pixels, text.text[start:stop].rstrip(), box, style_of(text))


def _frame(pixels: np.ndarray, box: Box) -> None:
    cv2.rectangle(pixels, box[:2], box[2:], RULE)


def _cell(pixels: np.ndarray, text: str, box: Box, *, is_header: bool = False) -> None:
    style, inside = BOLD if is_header else BODY, box.grown(-PADDING, -PADDING // 2)
    if is_header:
        pixels[box.slices] = SHADE
    _frame(pixels, box)
    lines = cell_lines(text, box.width, is_header=is_header)
    for row, line in enumerate(lines[: max(box.height // style.line_height, 1)]):
        left = inside.x1 if parse_quantity(text) is None else max(inside.x2 - width_of(line, style), inside.x1)
        top = inside.y1 + row * style.line_height
        draw_line(pixels, line, Box(left, top, inside.x2, top + style.line_height), style)


def _chart(pixels: np.ndarray, chart: Chart) -> None:
    draw_line(pixels, chart.title, chart.box._replace(y2=chart.box.y1 + BOLD.line_height), BOLD)
    sizes = {mark: abs(parse_quantity(chart.data.rows[mark.row][mark.column]) or 0) for mark in chart.marks}
    largest, edges = max(sizes.values()) or 1, {mark.column: mark.box for mark in chart.marks}
    edges[0] = chart.box._replace(x2=min(box.x1 for box in edges.values()))
    for column, box in edges.items():
        header = box._replace(y1=chart.box.y1 + BOLD.line_height, y2=chart.categories[0].box.y1)
        _cell(pixels, chart.data.columns[column], header, is_header=True)
    for category in chart.categories:
        _cell(pixels, category.label, category.box._replace(x2=edges[0].x2))
    for mark, size in sizes.items():
        bar = mark.box._replace(x2=mark.box.x1 + round(mark.box.width * size / largest)).grown(0, -4)
        pixels[bar.slices] = ImageColor.getrgb(chart.series[mark.column - 1].colour)
        _cell(pixels, chart.data.rows[mark.row][mark.column], mark.box)
