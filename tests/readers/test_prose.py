"""Headings, lists, code, links and paragraphs come out as what they are."""

from collections import Counter

import numpy as np
import pytest
from PIL import Image, ImageDraw
from reportlab.lib.utils import simpleSplit

import relook
from relook.document.elements import Chart, Field, Table, words_in

from drawings.pdfs import HEIGHT, PROSE, Pdf

LONG = (
    "The following matters were assessed: berths, cranes and the depth of the channel. In 2024 the board found that "
    "the northern quay needed repair, and it set aside 3,400 pounds for the work. "
)
CODE = ["def fee(tonnes):", "    if tonnes > 100:", "        return tonnes * 2", "    return 50"]


@pytest.fixture(scope="module")
def manual():
    pdf = Pdf().text("Harbour handbook", size=20, bold=True).text("1 Arrivals", y=110, size=14, bold=True).prose(y=130)
    pdf.text("1.1 Fees", y=200, size=11, bold=True).prose(y=216)
    for number, item in enumerate(["Berths are paid by the day", "Cranes are paid by the hour", "Water is free"]):
        pdf.text("•", 80 + 18 * (number == 1), 280 + 14 * number).text(item, 92 + 18 * (number == 1), 280 + 14 * number)
    pdf.text("The fee is worked out as the tariff says.", y=340)
    pdf.canvas.linkURL("https://example.com/tariff", (190, HEIGHT - 343, 216, HEIGHT - 331))
    pdf.canvas.setFont("Courier", 9)
    for number, line in enumerate(CODE):
        pdf.canvas.drawString(90, HEIGHT - 365 - 11 * number, line)
    return relook.read(pdf.text("2 Departures", y=440, size=14, bold=True).prose(y=460).bytes()).to_markdown()


def test_headings_have_their_levels(manual):
    headings = [line for line in manual.splitlines() if line.startswith("#")]
    assert headings == ["# Harbour handbook", "## 1 Arrivals", "### 1.1 Fees", "## 2 Departures"]


def test_a_list_keeps_its_items_and_their_depth(manual):
    assert "- Berths are paid by the day\n\n    - Cranes are paid by the hour\n\n- Water is free" in manual


def test_code_keeps_its_lines_and_indents(manual):
    assert "\n".join(["```", *CODE, "```"]) in manual


def test_a_link_keeps_its_address(manual):
    assert "[the tariff](https://example.com/tariff)" in manual


def test_a_bookmark_makes_its_text_a_heading_of_its_level():
    pdf = Pdf().text("Arrivals").prose(y=100).text("Night fees", y=180).prose(y=208)
    for level, title in enumerate(["Arrivals", "Night fees", "Not printed"]):
        pdf.canvas.bookmarkPage(title)
        pdf.canvas.addOutlineEntry(title, title, level)
    markdown = relook.read(pdf.bytes()).to_markdown()
    assert [line for line in markdown.splitlines() if line.startswith("#")] == ["# Arrivals", "## Night fees"]
    assert "Not printed" not in markdown


def test_a_paragraph_is_whole_across_columns_and_pages():
    text, pdf = (LONG * 6).strip(), Pdf()
    lines = simpleSplit(text, "Helvetica", 10, 215)
    for part, x in ((lines[:7], 72), (lines[7:14], 310), (lines[14:], 72)):
        if part == lines[14:]:
            pdf.turn()
        for number, line in enumerate(part):
            pdf.text(line, x, 120 + 13 * number)
    document = relook.read(pdf.bytes())
    assert text in document.to_markdown()
    assert ([element.page for element in document.elements], document.fields) == ([1, 2], [])


def test_a_word_that_a_line_breaks_is_mended_but_a_compound_keeps_its_hyphen():
    lines = [
        "The office is state-owned, and it keeps a record of every ship that calls at the har-",
        "bour. The cranes and the northern quay, which were repaired in spring, are state-",
        "owned too.",
    ]
    pdf = Pdf()
    for number, line in enumerate(lines):
        pdf.text(line, y=120 + 13 * number)
    (paragraph,) = relook.read(pdf.bytes()).elements
    assert "at the harbour. The" in paragraph.text and paragraph.text.endswith("are state-owned too.")


def test_struck_out_words_are_shown_but_are_not_the_value():
    pdf = Pdf().table([["Item", "Stock", "Price"], ["Ginger", "580", "14.46"], ["Fennel", "838", "23.62"]], step=120)
    pdf.text("20.46", 330, 137).canvas.line(330, HEIGHT - 134, 355, HEIGHT - 134)
    document = relook.read(pdf.bytes())
    assert document.tables[0].cell_at(0, 2).value == 14.46
    assert "| ~~20.46~~ 14.46 |" in document.to_markdown()


def test_every_shown_word_is_in_exactly_one_element(examples):
    def letters(texts):
        return Counter(letter for text in texts for letter in text if letter.isalnum())

    document = relook.read(examples / "report.pdf")
    for page in (page for page in document.pages if not any(isinstance(e, Chart) for e in page.elements)):
        cells = [cell.text for e in page.elements if isinstance(e, Table) for cell in e.cells]
        others = [e for e in page.elements if not isinstance(e, Table) and not (isinstance(e, Field) and e.is_repeat)]
        assert letters([*cells, *map(words_in, others)]) == letters([page.printed.text])


def test_a_slides_decoration_gives_no_text():
    backdrop, chance = Image.new("RGB", (1190, 1684), "#f4efe6"), np.random.default_rng(0)
    pen = ImageDraw.Draw(backdrop)
    for x in range(20, 1170, 26):
        for y in (*range(20, 200, 26), *range(1480, 1660, 26)):
            pen.regular_polygon(
                (x, y, 9), int(chance.integers(3, 7)), int(chance.integers(90)), outline="navy", width=2
            )
    document = relook.read(Pdf().picture(backdrop, 0, 0).text("Thank you!", 200, 420, 36).bytes())
    assert list(filter(None, map(words_in, document.elements))) == ["Thank you!"]


def test_a_table_is_named_by_its_heading_and_not_by_what_stands_over_that():
    rows = [["Port", "Ships", "Tonnes"], ["Hull", "12", "4,100"], ["Cork", "7", "2,350"]]
    near = Pdf().text("Table of Contents", y=50, size=8).text("Cargo landed", y=92, size=13, bold=True).table(rows)
    far = Pdf().text("Cargo landed", size=13, bold=True).prose(PROSE * 3, y=95).table(rows, y=200)
    assert [relook.read(pdf.bytes()).tables[0].title for pdf in (near, far)] == ["Cargo landed"] * 2
