"""Typeset the example report, whose company and figures are made up: python examples/write_report.py"""

from pathlib import Path
from random import Random

from reportlab.graphics.charts.barcharts import VerticalBarChart
from reportlab.graphics.shapes import Drawing
from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

NAVY, BLUE, PALE = HexColor("#1f3a5f"), HexColor("#3b7dd8"), HexColor("#eef2f7")
BODY = ParagraphStyle("body", fontName="Helvetica", fontSize=10.5, leading=15, spaceAfter=9)
TITLE = ParagraphStyle("title", BODY, fontName="Helvetica-Bold", fontSize=24, leading=30, textColor=NAVY)
HEADING = ParagraphStyle("heading", TITLE, fontSize=14, leading=18, spaceBefore=16)
CAPTION = ParagraphStyle("caption", BODY, fontName="Helvetica-Bold", spaceBefore=14, spaceAfter=6)
NOTE = ParagraphStyle("note", BODY, fontSize=8.5, spaceBefore=6)

INCOME = [
    ["", "2025", "2024", "2023"],
    ["Revenues", "$ 48,210", "$ 43,100", "$ 39,870"],
    ["Cost of sales", "(29,640)", "(27,020)", "(25,510)"],
    ["Gross profit", "18,570", "16,080", "14,360"],
    ["Operating expenses:", "", "", ""],
    ["    Selling and marketing", "6,120", "5,740", "5,910"],
    ["    Research and development", "2,480", "2,150", "2,020"],
    ["    General and administrative", "3,910", "3,860", "6,240"],
    ["Total operating expenses", "12,510", "11,750", "14,170"],
    ["Operating income", "6,060", "4,330", "190"],
    ["Interest expense", "(310)", "(365)", "(427)"],
    ["Income tax", "(1,380)", "(950)", "—"],
    ["Net income", "$ 4,370", "$ 3,015", "$ (237)"],
]
PRODUCTS = [
    ["Product", "Units sold", "Average price", "Share of orders"],
    ["City bikes", "21,400", "$740", "46%"],
    ["Cargo bikes", "5,150", "$3,120", "11%"],
    ["Electric bikes", "7,900", "$1,860", "17%"],
    ["Children's bikes", "12,100", "$135", "26%"],
]
TOWNS = [
    f"{start}{end}"
    for start in ("Alder", "Brook", "Cran", "Dun", "Elm", "Fair", "Glen", "Hazel", "Kings", "Marl", "Oak", "Wex")
    for end in ("by", "ford", "mouth", "wick")
]


def table(rows: list[list[str]], widths: list[int], texts: int = 1, totals: tuple[int, ...] = ()) -> Table:
    style = [
        ("FONT", (0, 0), (-1, -1), "Helvetica", 10),
        ("FONT", (0, 0), (-1, 0), "Helvetica-Bold", 10),
        ("ALIGN", (texts, 0), (-1, -1), "RIGHT"),
        ("LINEBELOW", (0, 0), (-1, 0), 0.8, NAVY),
        ("ROWBACKGROUNDS", (0, 1), (-1, -1), [None, PALE]),
    ]
    for row in totals:
        style += [("FONT", (0, row), (-1, row), "Helvetica-Bold", 10), ("LINEABOVE", (1, row), (-1, row), 0.5, NAVY)]
    return Table(rows, widths, style=style, repeatRows=1, hAlign="LEFT")


def chart() -> Drawing:
    bars = VerticalBarChart()
    bars.x, bars.y, bars.width, bars.height = 40, 25, 380, 170
    bars.data, bars.categoryAxis.categoryNames = [[8900, 14200, 13650, 9800]], ["Q1", "Q2", "Q3", "Q4"]
    bars.valueAxis.valueMin, bars.valueAxis.valueMax, bars.valueAxis.valueStep = 0, 16000, 4000
    bars.bars[0].fillColor, bars.bars.strokeColor = BLUE, None
    bars.barLabelFormat, bars.barLabels.nudge = "%d", 8
    for labels in (bars.barLabels, bars.valueAxis.labels, bars.categoryAxis.labels):
        labels.fontName = "Helvetica"
    return Drawing(440, 210, bars)


def furnish(canvas, document) -> None:
    canvas.setFont("Helvetica", 8.5)
    canvas.drawString(78, 800, "Larkspur Cycles · Annual report 2025")
    canvas.drawRightString(517, 40, str(document.page))


def story() -> list:
    chance = Random(0)
    shops = [
        [town, chance.choice(["North", "South", "East", "West"]), *map(str, (chance.randint(1998, 2025), staff))]
        for town in TOWNS
        for staff in [chance.randint(3, 14)]
    ]
    return [
        Paragraph("Larkspur Cycles", TITLE),
        Paragraph("The year in brief", HEADING),
        Paragraph(
            "Demand for cargo and electric bikes kept growing in 2025, and we met it from a second assembly line, "
            "which opened in March. The new line cost $2.4 million and shortened the wait for a cargo bike from nine "
            "weeks to four.",
            BODY,
        ),
        Paragraph(
            "Spring and summer remain our busy seasons. The board proposes a dividend of $0.35 per share, to be paid "
            "on 15 May 2026.",
            BODY,
        ),
        Paragraph("Figure 1. Bikes delivered in each quarter", CAPTION),
        chart(),
        PageBreak(),
        Paragraph("Results", HEADING),
        Paragraph("Higher volumes and steady overheads lifted the result for the second year in a row.", BODY),
        Paragraph("Table 1. Statements of income (in thousands of dollars)", CAPTION),
        table(INCOME, [200, 80, 80, 80], totals=(3, 8, 12)),
        Paragraph("Note: the figures for 2023 include the cost of closing the old warehouse.", NOTE),
        Paragraph("Table 2. Products in 2025", CAPTION),
        table(PRODUCTS, [170, 90, 90, 90]),
        PageBreak(),
        Paragraph("Our shops", HEADING),
        Paragraph("Table 3. Shops at the end of the year", CAPTION),
        table([["Shop", "Region", "Opened", "Staff"], *shops], [160, 120, 80, 80], texts=2),
    ]


if __name__ == "__main__":
    report = SimpleDocTemplate(str(Path(__file__).with_name("report.pdf")), pagesize=A4, invariant=True)
    report.title, report.author = "Larkspur Cycles: annual report 2025", ""
    report.build(story(), onFirstPage=furnish, onLaterPages=furnish)
