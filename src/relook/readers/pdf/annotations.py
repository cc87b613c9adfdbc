"""What is laid over a PDF page: notes, stamps, form fields and links."""

import ctypes
import re
import textwrap
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from relook.readers.pdf.paths import Corners

_UNPRINTED = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
_WORDED = (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_WATERMARK, raw.FPDF_ANNOT_WIDGET)
_TICKABLE = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_NORMAL = raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL
_SQUARE = re.compile(r"(?P<style>.*)\s(?:\S+ ){4}re\s(?P<painting>.*)", re.DOTALL)
# Of a typed note that does not say how it looks: its size in points, and Helvetica's mean letter and line in ems.
NOTE_SIZE, LETTER_WIDTH, LINE_PITCH = 10.0, 0.5, 1.15


class Link(NamedTuple):
    corners: Corners
    """In the page's points."""
    address: str


class Button(NamedTuple):
    """A check box or a radio button."""

    corners: Corners
    is_ticked: bool


def has_printed_annotations(page: Any) -> bool:
    return any(raw.FPDFAnnot_GetSubtype(annotation) not in _UNPRINTED for annotation in _annotations(page))


def links_of(page: Any) -> list[Link]:
    links = []
    for annotation in _annotations(page):
        if (link := raw.FPDFAnnot_GetLink(annotation)) and (action := raw.FPDFLink_GetAction(link)):
            address = ctypes.create_string_buffer(2048)
            if 1 < raw.FPDFAction_GetURIPath(page.pdf, action, address, len(address)) <= len(address):
                links.append(Link(_corners(annotation), address.value.decode(errors="replace")))
    return links


def buttons_of(page: Any) -> list[Button]:
    if not (form := page.pdf.formenv):
        return []
    shown = (each for each in _annotations(page) if not raw.FPDFAnnot_GetFlags(each) & _UNSEEN)
    boxes = (each for each in shown if raw.FPDFAnnot_GetFormFieldType(form, each) in _TICKABLE)
    return [Button(_corners(box), _text(raw.FPDFAnnot_GetStringValue, box, b"AS") not in ("", "Off")) for box in boxes]


def print_annotations(page: Any, number: int) -> None:
    """Make the annotations that a viewer shows into objects of this open page. The document is spoilt for reuse.

    PDFium's flattening drops the size and the fonts that a page inherits. So the flattened page is opened a second
    time, and only the annotations are taken from it.
    """
    _give_appearances(page)
    notes: list[Any] = []
    for annotation in _annotations(page):
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        # PDFium cannot say if an annotation's layer is on. So its words stay out, and what it covers stays covered.
        is_in_a_layer = kind in _WORDED and raw.FPDFAnnot_HasKey(annotation, b"OC")
        if is_in_a_layer or raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
            continue
        raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_PRINT)
        if kind == raw.FPDF_ANNOT_FREETEXT and not raw.FPDFAnnot_HasKey(annotation, b"AP"):
            notes += _typed(page, annotation)
    raw.FPDFPage_SetMediaBox(page, *(area := page.get_bbox()))
    raw.FPDFPage_SetCropBox(page, *area)
    if raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS:
        with closing(page.pdf[number - 1]) as flat:
            last = raw.FPDFPage_GetObject(flat, raw.FPDFPage_CountObjects(flat) - 1)
            if raw.FPDFPageObj_GetType(last) == raw.FPDF_PAGEOBJ_FORM and raw.FPDFPage_RemoveObject(flat, last):
                raw.FPDFPage_InsertObject(page, last)
    for line in notes:
        raw.FPDFPage_InsertObject(page, line)


def _give_appearances(page: Any) -> None:
    """Give an appearance to each shape that has none, as a viewer does.

    PDFium makes one when it draws a square, but not a line or a polygon. So each of those is drawn as a square, which
    gets its colours and its width, and then its own path takes the place of the rectangle.
    """
    paths = {}
    for place, annotation in enumerate(_annotations(page)):
        if not raw.FPDFAnnot_HasKey(annotation, b"AP") and (points := _points(annotation)):
            paths[place] = points, raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_POLYGON
            raw.FPDFAnnot_SetStringValue(annotation, b"Subtype", _wide("Square"))
    page.render(scale=8 / max(*page.get_size(), 1), may_draw_forms=False).close()
    for place, annotation in enumerate(_annotations(page)):
        if place in paths and (square := _SQUARE.fullmatch(_text(raw.FPDFAnnot_GetAP, annotation, _NORMAL))):
            (start, *rest), is_closed = paths[place]
            path = f"{start.x:f} {start.y:f} m " + "".join(f"{point.x:f} {point.y:f} l " for point in rest)
            painting = f"h {square['painting']}" if is_closed else "S"
            raw.FPDFAnnot_SetAP(annotation, _NORMAL, _wide(f"{square['style']} {path}{painting}"))


def _points(annotation: Any) -> list[Any]:
    """Return the ends of a line, or the corners of a polygon or a polyline. Other annotations have none."""
    if raw.FPDFAnnot_GetLine(annotation, start := raw.FS_POINTF(), end := raw.FS_POINTF()):
        return [start, end]
    corners = (raw.FS_POINTF * raw.FPDFAnnot_GetVertices(annotation, None, 0))()
    raw.FPDFAnnot_GetVertices(annotation, corners, len(corners))
    return list(corners)


def _typed(page: Any, note: Any) -> Iterator[Any]:
    """Yield a text object for each line of a typed note that has no stored appearance."""
    left, _, right, top = _corners(note)
    found = re.search(r"(\d+\.?\d*)\s+Tf", _text(raw.FPDFAnnot_GetStringValue, note, b"DA"))
    size = (float(found[1]) if found else 0) or NOTE_SIZE
    width = max(1, int((right - left) / (LETTER_WIDTH * size)))
    typed = _text(raw.FPDFAnnot_GetStringValue, note, b"Contents").splitlines()
    lines = (line for paragraph in typed for line in textwrap.wrap(paragraph, width, break_long_words=False))
    for place, line in enumerate(lines):
        thing = raw.FPDFPageObj_NewTextObj(page.pdf, b"Helvetica", size)
        raw.FPDFText_SetText(thing, _wide(line))
        raw.FPDFPageObj_Transform(thing, 1, 0, 0, 1, left + 2, top - LINE_PITCH * size * (place + 1))
        yield thing


def _annotations(page: Any) -> Iterator[Any]:
    for place in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, place):
            try:
                yield annotation
            finally:
                raw.FPDFPage_CloseAnnot(annotation)


def _corners(annotation: Any) -> Corners:
    raw.FPDFAnnot_GetRect(annotation, area := raw.FS_RECTF())
    (left, right), (bottom, top) = sorted((area.left, area.right)), sorted((area.bottom, area.top))
    return left, bottom, right, top


def _text(get: Callable[..., int], annotation: Any, key: bytes | int) -> str:
    text = ctypes.create_string_buffer(length := get(annotation, key, None, 0))
    get(annotation, key, ctypes.cast(text, ctypes.POINTER(raw.FPDF_WCHAR)), length)
    return text.raw[:-2].decode("utf-16-le", "replace")


def _wide(text: str) -> Any:
    return ctypes.cast(ctypes.create_string_buffer(f"{text}\0".encode("utf-16-le")), raw.FPDF_WIDESTRING)
