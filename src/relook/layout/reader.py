"""Pixels to `Layout`: bring the text to a workable size, run the shared stages, and try each kind of picture."""

import math
from dataclasses import replace

import cv2
import numpy as np
from PIL.Image import Image

from relook.geometry import Box
from relook.layout.bars import read_bars
from relook.layout.ink import Pixels, find_ink, measure_text_height
from relook.layout.panels import read_panels
from relook.layout.result import Layout, with_boxes
from relook.layout.rules import find_rules
from relook.layout.tables import read_table
from relook.layout.words import find_marks

# Smaller print runs together, and larger only costs time.
MIN_TEXT_HEIGHT, MAX_TEXT_HEIGHT = 7, 32
MAX_WORKING_PIXELS = 30_000_000
MIN_SIDE = 24
# Tables and charts are mostly even fills; photographs are not.
MIN_PAPER_SHARE = 0.15


def read_picture(picture: Image) -> Layout:
    if min(picture.size) < MIN_SIDE:
        return Layout(kind="other")
    pixels = np.asarray(picture)
    text_height = measure_text_height(pixels)
    zoom = 2 if text_height < MIN_TEXT_HEIGHT else min(1, MAX_TEXT_HEIGHT / text_height)
    zoom = min(zoom, math.sqrt(MAX_WORKING_PIXELS / (picture.width * picture.height)))
    if zoom != 1:
        pixels = cv2.resize(
            pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_AREA
        )
    frame = Box(0, 0, *picture.size)
    layout = with_boxes(_read(pixels, text_height * zoom), lambda box: box.scaled(1 / zoom).clip(frame))
    return replace(layout, text_height=text_height)


def _read(pixels: Pixels, text_height: float) -> Layout:
    ink = find_ink(pixels, text_height)
    if ink.is_paper.mean() < MIN_PAPER_SHARE:
        return Layout(kind="other")
    rules = find_rules(ink)
    marks = find_marks(ink, rules)
    # In this order, since a figure may hold bar charts, and a bar chart's labels may line up like a table.
    return read_panels(ink, marks) or read_bars(ink, rules) or read_table(ink, rules, marks) or Layout(kind="other")
