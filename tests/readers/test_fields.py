import io

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFilter

import relook

from drawings.pdfs import Pdf
from drawings.tables import COLUMNS, ROWS, draw_table, font

RECEIPT = """\
     HARBOUR BOOKS LTD
    12 Quay Street, Hull
Receipt No: 40817
14/03/2025 16:42
Atlas of Rivers        24.00
Pocket diary            6.50
Gift wrap               1.48
Subtotal               31.98
VAT 20%                 6.40
Rounding                0.02
TOTAL                  38.40
Cash                   50.00
Change                 11.60
         Thank you"""


@pytest.fixture(scope="module")
def receipt():
    """Faded, wavy and grainy."""
    paper = Image.new("L", (520, 620), 240)
    ImageDraw.Draw(paper).multiline_text((40, 40), RECEIPT, 110, font("DejaVuSansMono", 24), spacing=14)
    pixels = np.array(paper.filter(ImageFilter.GaussianBlur(0.7)), float)
    pixels = np.stack([np.roll(pixels[:, x], round(4 * np.sin(x / 70))) for x in range(520)], axis=1)
    pixels += np.random.default_rng(0).normal(0, 5, pixels.shape) - 25 * np.sin(np.arange(620) / 90)[:, None] ** 2
    return relook.read(Image.fromarray(pixels.clip(0, 255).astype(np.uint8)))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How much was paid?", "38.40"),
        ("What did it all come to?", "38.40"),
        ("When did I buy this?", "14/03/2025"),
        ("Which shop is this from?", "HARBOUR BOOKS LTD"),
        ("How much tax was there?", "6.40"),
        ("How much was the pocket diary?", "6.50"),
        ("What is the receipt number?", "40817"),
        ("What was the cashier's name?", None),
    ],
)
def test_a_receipt_is_answered_however_its_labels_are_worded(receipt, question, expected):
    answer = relook.ask(receipt, question)
    assert (answer.text or (expected and answer.best_guess)) == expected


def test_a_forms_entries_are_fields():
    pdf = Pdf().text("Invoice no.:").text("A-1043", 160).text("Due date:", y=90).text("15 May 2026", 160, 90)
    fields = relook.read(pdf.text("Customer: Anna Peeters", 350).prose(y=140).bytes()).fields
    assert {field.label: field.text for field in fields} == {
        "Invoice no.": "A-1043",
        "Due date": "15 May 2026",
        "Customer": "Anna Peeters",
    }


@pytest.fixture(scope="module")
def dashboard():
    page = Image.new("RGB", (1300, 900), "#f1f3f6")
    pen = ImageDraw.Draw(page)
    for at, (label, value, change) in enumerate(
        [("Revenue", "$48.2K", "+12%"), ("Open orders", "316", "-4%"), ("Refund rate", "2.7%", "+0.3%")]
    ):
        pen.rectangle((20 + 425 * at, 20, 425 + 425 * at, 170), "white")
        for text, top, size in ((label, 36, 16), (value, 62, 44), (f"{change} vs last month", 126, 15)):
            pen.text((44 + 425 * at, top), text, "#202124", font("DejaVuSans", size))
    for at, title in enumerate(["Orders by region", "Visits by month"]):
        axes = (figure := Figure((6.2, 3.6), layout="constrained")).subplots()
        axes.plot(["Jan", "Feb", "Mar", "Apr"], [300, 520, 410, 700]) if at else axes.bar(
            ["North", "South", "East"], [40, 75, 20]
        )
        axes.set_title(title)
        figure.savefig(file := io.BytesIO(), dpi=100)
        page.paste(Image.open(file), (20 + 640 * at, 190))
    page.paste(draw_table(style="underlined", size=16).image, (20, 580))
    return relook.read(page)


def test_a_dashboard_gives_its_tiles_each_chart_and_its_table(dashboard):
    assert [(f.label, f.text, f.change) for f in dashboard.fields][1] == ("Open orders", "316", "-4% vs last month")
    assert [(chart.title, chart.chart) for chart in dashboard.charts] == [
        ("Orders by region", "vbar"),
        ("Visits by month", "line"),
    ]
    assert [[list(table.data.columns), *map(list, table.data.rows)] for table in dashboard.tables] == [[COLUMNS, *ROWS]]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many open orders are there?", "316"),
        ("How did revenue change?", "+12%"),
        ("Which region has the most orders?", "South"),
        ("Which month had the most visits?", "Apr"),
        ("How many points has Marco Rossi?", "980"),
    ],
)
def test_each_part_of_a_dashboard_can_be_asked_about(dashboard, question, expected):
    assert relook.ask(dashboard, question).text.removesuffix(" vs last month") == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many pens were bought?", "3"),
        ("What is the unit price of the pens?", "$4.50"),
        ("How much is one pen?", "$4.50"),
        ("What does each notebook cost?", "$4.50"),
        ("How much were the pens?", "$13.50"),
    ],
)
def test_a_bills_line_has_a_quantity_a_unit_price_and_an_amount(question, expected):
    lines = [
        ["2 Notebooks", "$9.00"],
        ["3 Pens", "$13.50"],
        ["1 Ruler", "$1.20"],
        ["Tax", "$2.37"],
        ["Total", "$26.07"],
    ]
    pdf = Pdf().text("HARBOUR BOOKS LTD", bold=True).table(lines, has_header=False, step=120)
    assert relook.ask(pdf.bytes(), question, min_confidence=0).text == expected


def test_a_figure_keeps_a_title_that_stands_far_off():
    """Under a gauge's arc, or in the other corner of a card."""
    screen = Image.new("RGB", (900, 420), "white")
    pen = ImageDraw.Draw(screen)
    for x, title, figure in ((150, "Disk load", "68%"), (450, "Memory load", "41%"), (750, "Network load", "7%")):
        pen.text((x, 30), title, "black", font("DejaVuSans", 14), anchor="mm")
        pen.arc((x - 75, 70, x + 75, 220), 180, 360, "seagreen", 14)
        pen.text((x, 150), figure, "black", font("DejaVuSans", 26), anchor="mm")
    pen.text((30, 270), "Liabilities", "black", font("DejaVuSans", 15))
    pen.text((430, 310), "$3,555", "black", font("DejaVuSans", 26))
    pen.text((30, 390), "Updated every ten minutes", "grey", font("DejaVuSans", 14))
    fields = {field.label: field.text for field in relook.read(screen).fields}
    assert fields == {"Disk load": "68%", "Memory load": "41%", "Network load": "7%", "Liabilities": "$3,555"}


def test_a_field_is_its_whole_label_and_its_whole_value():
    pdf = Pdf().text("Tél : 01 23 45 67 89").text("Printed: 06/17/16 13:54", y=88).text("Bill to:", 350, bold=True)
    pdf.text("Anna Peeters", 350, 86).text("12 Quay Street", 350, 99).prose(y=160)
    assert {field.label: field.text for field in relook.read(pdf.bytes()).fields} == {
        "Tél": "01 23 45 67 89",
        "Printed": "06/17/16 13:54",
        "Bill to": "Anna Peeters 12 Quay Street",
    }


def test_a_bills_subtotal_tax_and_total_each_have_their_own_amount():
    sums = {"Subtotal": "145.00", "Tax": "9.06", "Total": "154.06"}
    rows = [["Item", "Qty", "Price", "Amount"], ["Cables", "1", "100.00", "100.00"], ["Pedals", "3", "15.00", "45.00"]]
    pdf = Pdf().table(rows, step=110)
    for number, (label, amount) in enumerate(sums.items()):
        pdf.text(label, 358, 175 + 14 * number, right=True).text(amount, 468, 175 + 14 * number, right=True)
    document = relook.read(pdf.bytes())
    pairs = [tuple(filter(None, row)) for row in document.tables[0].data.rows]
    assert set(sums.items()) <= {*pairs, *((field.label, field.text) for field in document.fields)}
