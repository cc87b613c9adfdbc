import io

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

import relook
from relook.focus import bounding_boxes, focus_on_rows_with_highlight, focus_on_rows_with_mask
from relook.readers.pictures.straighten import straightened

from drawings.charts import random_lines, random_pie
from drawings.photos import on_a_desk, rotated, roughened
from drawings.tables import COLUMNS, ROWS, draw_table, font

FAULTS = {
    "skewed": lambda page: rotated(page, 2.5),
    "very skewed": lambda page: rotated(page, -11),
    "quarter turn": lambda page: rotated(page, 90),
    "upside down": lambda page: rotated(page, 180),
    "three quarters": lambda page: rotated(page, 270),
    "turned and skewed": lambda page: roughened(rotated(page, 93)),
    "unevenly lit": roughened,
    "phone photo": lambda page: roughened(on_a_desk(page)),
}


def holders(regions, dot):
    return [at for at, r in enumerate(regions) if cv2.pointPolygonTest(np.int32(r.outline), dot[:2], False) >= 0]


@pytest.mark.parametrize("style", ["grid", "borderless"])
@pytest.mark.parametrize("fault", FAULTS)
def test_cells_are_read_and_regions_land_on_the_users_picture(fault, style):
    drawing = FAULTS[fault](draw_table(style=style, size=20, margin=50))
    layout = relook.read_layout(drawing.image)
    assert (list(layout.data.columns), [list(row) for row in layout.data.rows]) == (COLUMNS, ROWS)
    for (row, column), dot in drawing.boxes.items():
        assert holders(layout.columns, dot) == [column]
        assert holders(layout.rows, dot) == [row] * (row >= 0)


@pytest.mark.parametrize("zoom", [2.5, 6])
@pytest.mark.parametrize("fault", [lambda page: page, FAULTS["phone photo"]])
def test_very_large_soft_letters_are_read(fault, zoom):
    drawing = fault(draw_table(style="borderless", size=20, margin=50))
    layout = relook.read_layout(ImageOps.scale(drawing.image, zoom))
    assert (list(layout.data.columns), [list(row) for row in layout.data.rows]) == (COLUMNS, ROWS)
    for (_, column), (x, *_) in drawing.boxes.items():
        assert layout.columns[column].box.x1 < zoom * x < layout.columns[column].box.x2


def test_small_print_under_a_very_large_heading_keeps_its_pixels():
    slide = Image.new("RGB", (1920, 1080), "white")
    ImageDraw.Draw(slide).text((80, 60), "Results Of The Season", "black", font("DejaVuSans", 130))
    slide.paste(draw_table(size=14).image, (700, 600))
    assert [list(row) for row in relook.read_layout(slide).data.rows] == ROWS


def test_the_corners_that_straightening_adds_are_lit_like_the_paper_beside_them():
    page = np.asarray(rotated(draw_table(style="borderless", size=20, margin=80), 6).image)
    level, _ = straightened((page * np.linspace(0.5, 1, page.shape[1])[:, None]).astype(np.uint8))
    assert level.shape != page.shape
    assert level[:, 0].max() < 145 and level[:, -1].min() > 235


def test_marks_follow_a_skewed_row_and_spare_its_neighbours():
    drawing = rotated(draw_table(size=20, margin=50), 9)
    boxes = bounding_boxes(relook.read_layout(drawing.image), "rows")
    before = np.asarray(drawing.image)
    tinted = np.asarray(focus_on_rows_with_highlight(drawing.image, ["Lotte Claes"], boxes))
    masked = np.asarray(focus_on_rows_with_mask(drawing.image, ["Lotte Claes"], boxes))
    for (row, _), dot in drawing.boxes.items():
        patch = dot.grown(5, 5).slices
        assert (tinted[patch] != before[patch]).any() == (row == 2)
        assert (masked[patch] == (before[patch] if row in (-1, 2) else 255)).all()


@pytest.mark.parametrize("drawing", [random_pie(5), random_lines(4)], ids=["pie", "lines"])
def test_the_slants_of_a_level_chart_are_not_taken_for_skew(drawing):
    pixels = np.asarray(drawing.image)
    assert straightened(pixels)[0].shape == pixels.shape


@pytest.mark.parametrize("top", range(60, 360, 60))
def test_a_thin_strip_is_not_stretched_to_the_horizon(top):
    strip = np.asarray(random_lines(4).image.rotate(-7, fillcolor="white").resize((1100, 420)))[top : top + 60]
    assert max(straightened(strip)[0].shape) < 3 * 1100


def test_a_photo_saved_as_a_huge_page_is_drawn_at_its_own_resolution():
    image = draw_table().image
    image.save(file := io.BytesIO(), "PDF", resolution=10)
    assert abs(relook.read(file.getvalue()).pages[0].width - image.width) <= 1
