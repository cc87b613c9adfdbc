"""Text that a PDF does not show reaches neither its elements nor its search text, and text that it shows is kept."""

import numpy as np
import pytest
from PIL import Image

import relook
from relook.document.elements import words_in
from relook.files.loading import read_file
from relook.readers.formats.pdf import OpenPdf
from relook.readers.pdf import page, words
from relook.readers.source import open_document

from drawings.pdfs import Pdf, cells, written
from drawings.tables import COLUMNS, ROWS, draw_table


def text(letters, x=72, y=600, size=10):
    return f"BT /F1 {size} Tf 1 0 0 1 {x} {y} Tm ({letters}) Tj ET "


OPENING, SECRET = text("The fee is agreed", y=700), text("98765")
FORM = "/Type /XObject /Subtype /Form /BBox"
LAYER = {"catalog": "/OCProperties << /OCGs [5 0 R] /D << /OFF [5 0 R] >> >>"}
OFF = "<< /Type /OCG /Name (old) >>"
NOTE = (f"{FORM} [0 0 60 14]", text("98765", 2, 3))
DOTS = "".join(f"{n % 500} {n // 500} m {n % 500} {n // 500 + 1} l S " for n in range(30_100))


def annotated(entries):
    return f"/Annots [<< /Type /Annot /Rect [70 596 130 610] {entries} >>]"


def patterned(content, level, is_tiled=True):
    """A page with the pattern /P, which is one even grey."""
    tiles = "/PatternType 1 /PaintType 1 /TilingType 1 /BBox [0 0 8 8] /XStep 8 /YStep 8", f"{level} g -1 -1 10 10 re f"
    blend = f"/Function << /FunctionType 2 /Domain [0 1] /N 1 /C0 [{level}] /C1 [{level}] >>"
    shading = f"<< /PatternType 2 /Shading << /ShadingType 2 /ColorSpace /DeviceGray /Coords [0 0 842 0] {blend} >> >>"
    return written(OPENING + content, resources="/Pattern << /P 5 0 R >>", objects=[tiles if is_tiled else shading])


PAINT, POLYGON = "/Pattern cs /P scn", "/Vertices [70 596 130 596 130 610 70 610]"
HIDDEN = {
    "black on black tiles": patterned(f"q {PAINT} 60 590 90 30 re f Q {SECRET}", 0),
    "black on a black gradient": patterned(f"q {PAINT} 60 590 90 30 re f Q {SECRET}", 0, is_tiled=False),
    "painted with white tiles": patterned(f"{PAINT} {SECRET}", 1),
    "painted with a white gradient": patterned(f"{PAINT} {SECRET}", 1, is_tiled=False),
    "a black gradient on black": patterned(f"60 590 90 30 re f {PAINT} {SECRET}", 0, is_tiled=False),
    "a filled polygon": written(OPENING + SECRET, annotated(f"/Subtype /Polygon {POLYGON} /C [0] /IC [0]")),
    "a thick line": written(OPENING + SECRET, annotated("/Subtype /Line /L [70 603 130 603] /C [0] /BS << /W 14 >>")),
    "a thick polyline": written(
        OPENING + SECRET, annotated("/Subtype /PolyLine /Vertices [70 603 130 603] /C [1 0 0] /Border [0 0 14]")
    ),
    "a layer that is off": written(
        f"{OPENING} /OC /old BDC {SECRET} EMC", resources="/Properties << /old 5 0 R >>", objects=[OFF], **LAYER
    ),
    "a form in a layer that is off": written(
        f"{OPENING} /X Do",
        resources="/XObject << /X 6 0 R >>",
        objects=[OFF, (f"/OC 5 0 R {FORM} [0 0 842 842]", SECRET)],
        **LAYER,
    ),
    "a note in a layer that is off": written(
        OPENING, annotated("/Subtype /FreeText /OC 5 0 R /AP << /N 6 0 R >>"), objects=[OFF, NOTE], **LAYER
    ),
    "white on a panel that is off": written(
        f"{OPENING} /OC /old BDC 60 590 90 30 re f EMC 1 g {SECRET}",
        resources="/Properties << /old 5 0 R >>",
        objects=[OFF],
        **LAYER,
    ),
    "a clip": written(f"{OPENING} q 0 0 1 1 re W n {SECRET} Q"),
    "a form's box": written(
        f"{OPENING} /X Do", resources="/XObject << /X 5 0 R >>", objects=[(f"{FORM} [0 0 9 9]", SECRET)]
    ),
    "a note that is not for viewing": written(
        OPENING, annotated("/Subtype /FreeText /F 36 /AP << /N 5 0 R >>"), objects=[NOTE]
    ),
    "a black annotation": written(OPENING + SECRET, annotated("/Subtype /Square /C [0 0 0] /IC [0 0 0]")),
    "mode 7": written(f"{OPENING} q 7 Tr {SECRET} Q"),
    "a white outline": written(f"{OPENING} 1 G 1 Tr {SECRET}"),
    "no opacity": written(f"{OPENING} /G gs {SECRET}", resources="/ExtGState << /G << /ca 0 >> >>"),
    "a thick stroke": written(f"{OPENING} {SECRET} 16 w 60 603 m 140 603 l S"),
    "many thin strokes": written(OPENING + SECRET + "".join(f"60 {y} m 140 {y} l S " for y in range(595, 612))),
    "a box after many objects": written(f"{OPENING} {SECRET} {DOTS} 70 596 60 14 re f"),
    "black on a black picture": written(
        f"{OPENING} q 60 0 0 14 70 596 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 00> EI Q {SECRET}"
    ),
    "a size too small to see": written(OPENING * 2 + text("98765", size=0.4)),
}


@pytest.mark.parametrize("way", HIDDEN)
def test_hidden_text_is_neither_read_nor_searched(way):
    document = relook.read(HIDDEN[way])
    assert document.texts([1])[0].text == "The fee is agreed"
    assert list(filter(None, map(words_in, document.elements))) == ["The fee is agreed"]


def test_the_search_text_of_a_page_that_was_not_read_leaves_out_hidden_text():
    assert open_document(HIDDEN["a black annotation"]).texts([1])[0].text == "The fee is agreed"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"/Span << /ActualText (98765) >> BDC {text('62000')} EMC", "62000"),
        (f"/Span << /ActualText (Yes) >> BDC {text('No')} EMC", "No"),
        (f"q 0 0 1 1 re W n {SECRET} Q {text('62000')}", "62000"),
        (f"{text('62000')} 1 g 60 590 90 30 re f 0 g {text('62000')}", "62000"),
        (f"q 60 590 47 30 re W n {text('Harbour office')} Q", "Harbour"),
        (f"q 60 590 29 30 re W n {SECRET} Q", "987"),
        (f"0.85 g {text('Pale, but there')}", "Pale, but there"),
    ],
)
def test_only_the_printed_letters_are_read(content, expected):
    assert [element.text for element in relook.read(written(content)).elements] == [expected]


@pytest.mark.parametrize(
    "data",
    [
        patterned(f"q {PAINT} 60 590 90 30 re f Q {SECRET}", 0.9),
        patterned(f"q {PAINT} 60 590 90 30 re f Q 1 g {SECRET}", 0, is_tiled=False),
        patterned(f"{PAINT} {SECRET}", 0),
        written(OPENING + SECRET, annotated(f"/Subtype /Polygon {POLYGON} /C [1 0 0] /IC []")),
        written(OPENING + SECRET, annotated(f"/Subtype /Polygon {POLYGON} /C [1 0 0] /IC [1 1 0] /CA 0.3")),
        written(OPENING + SECRET, annotated(f"/Subtype /Polygon {POLYGON} /C [0] /IC [0] /F 2")),
        written(OPENING + SECRET, annotated("/Subtype /Line /L [70 596 130 596] /C [1 0 0]")),
    ],
    ids=["pale tiles", "a dark gradient", "dark tiles", "an outline", "a tint", "a hidden polygon", "an underline"],
)
def test_text_that_shows_by_a_pattern_or_a_shape_is_kept(data):
    assert relook.read(data).texts([1])[0].text == "The fee is agreed\n98765"


def test_a_black_annotation_is_in_the_pages_picture():
    assert relook.read(HIDDEN["a black annotation"]).picture(1).getpixel((250, 478)) == (0, 0, 0)


def test_a_note_does_not_cost_a_page_what_it_inherits():
    data = written(OPENING + text("Far corner", 760, 820), annotated("/Subtype /Text /Contents (ok)"), inherits=True)
    assert {"The fee is agreed", "Far corner"} <= set(map(words_in, relook.read(data).elements))


def test_a_typed_note_with_no_appearance_is_read():
    data = written(OPENING, annotated("/Subtype /FreeText /Contents (414.54) /DA (/Helv 10 Tf 0 g)"))
    assert [element.text for element in relook.read(data).elements] == ["The fee is agreed", "414.54"]


def test_a_page_in_large_units_is_read():
    data = written(text("The fee is agreed", 7, 70, 1), "/UserUnit 10").replace(b"842 842", b" 84  84")
    (element,) = relook.read(data).elements
    assert (element.text, element.box.height > 12) == ("The fee is agreed", True)


def test_a_stamp_does_not_hide_the_scan_under_it():
    paper = Image.new("RGB", (1190, 1684), "white")
    paper.paste(draw_table(size=24).image, (140, 240))
    stamp = "Downloaded from the harbour library on 3 May 2025 by a member. For personal use only, and not for sale."
    (table,) = relook.read(Pdf().picture(paper, 0, 0).text(stamp, 30, 830, 8).bytes()).tables
    assert cells(table) == [COLUMNS, *ROWS]


def test_a_slide_with_few_words_is_not_a_scan():
    shades = np.random.default_rng(0).integers(120, 255, (40, 30, 3), np.uint8)
    backdrop = Image.fromarray(shades).resize((1190, 1684), Image.Resampling.BICUBIC)
    data = Pdf().text("Agenda", size=30).turn().picture(backdrop, 0, 0).text("Thank you", size=30).bytes()
    texts = open_document(data).texts([1, 2])
    assert [(page.text, page.is_scan) for page in texts] == [("Agenda", False), ("Thank you", False)]


def test_a_dynamic_form_says_that_it_was_not_read():
    form = "/NeedsRendering true /AcroForm << /Fields [] /XFA 5 0 R >>"
    document = relook.read(written(text("Please wait..."), catalog=form, objects=[("", "<xdp/>")]))
    assert "dynamic XFA form" in document.to_markdown()


def test_a_page_with_too_much_text_says_so(monkeypatch):
    monkeypatch.setattr(words, "MAX_LETTERS", 50)
    with OpenPdf(read_file(Pdf().prose().bytes())).sheet(1) as opened:
        assert "the rest were not read" in page.read_pdf_page(opened, 1, {}, only_tables=False).warning
