"""Floors under the accuracy of reading tables and charts. Raise one when its score rises."""

import importlib.util
import io
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest
from reportlab.pdfgen.canvas import Canvas

import relook
from recipes.charts.confidence import right_share
from recipes.charts.programs import pyplot
from recipes.reading.contents import Corpus
from recipes.reading.pages import random_page
from relook.readers.structure.network import Role

from drawings.pdfs import PROSE
from drawings.tables import WORDS, random_table

SHARED = Path(__file__).parents[3] / "shared"
UNSEEN = 2 * 10**9
POINTS = 9  # in an em


def corpus():
    chance = Random(0)
    tables = [[drawing.columns, *drawing.rows] for drawing in map(random_table, range(12))]
    items = [" ".join(chance.sample(WORDS, chance.randint(1, 4))).capitalize() for _ in range(200)]
    return Corpus(tables, items, [f"{sentence}." for sentence in PROSE.strip(". ").split(". ")])


def as_pdf(page):
    file, height = io.BytesIO(), (page.height + 8) * POINTS
    pdf = Canvas(file, ((page.width + 8) * POINTS, height))
    pdf.translate(4 * POINTS, height - 4 * POINTS)
    for word in page.words:
        text, font = pdf.beginText(word.x1 * POINTS, -word.baseline * POINTS), "Helvetica" + "-Bold" * word.is_bold
        text.setFont(font, word.size * POINTS)
        text.setHorizScale(100 * (word.x2 - word.x1) / (pdf.stringWidth(word.text, font, word.size) or 1))
        text.textOut(word.text)
        pdf.drawText(text)
    pdf.setLineWidth(0.5)
    pdf.lines([(a * POINTS, -y * POINTS, b * POINTS, -y * POINTS) for y, a, b in page.across])
    pdf.lines([(x * POINTS, -a * POINTS, x * POINTS, -b * POINTS) for x, a, b in page.down])
    pdf.save()
    return file.getvalue()


def neighbours(cells):
    """Of (row, column, text): each cell with the next in its row, and with the next in its column."""
    pairs = Counter()
    for way in (0, 1):
        ordered = sorted((c[way], c[1 - way], "".join(filter(str.isalnum, c[2]))) for c in cells)
        pairs.update((way, a[2], b[2]) for a, b in pairwise(c for c in ordered if c[2]) if a[0] == b[0])
    return pairs


def true_pairs(page):
    tables = defaultdict(lambda: defaultdict(str))
    for word in (word for word in page.words if word.truth.role in (Role.HEADER, Role.BODY)):
        tables[word.truth.block][word.truth.rows[0], word.truth.columns[0]] += word.text
    return sum((neighbours([(*at, text) for at, text in cells.items()]) for cells in tables.values()), Counter())


def score(files, truths):
    marks = []
    for file, wanted in zip(files, truths, strict=True):
        tables = relook.read(file).tables
        found = sum((neighbours([(c.row, c.column, c.text) for c in table.cells]) for table in tables), Counter())
        marks.append(2 * (found & wanted).total() / (found.total() + wanted.total()) if found or wanted else 1)
    return 100 * sum(marks) / len(marks)


def load_scorer():
    spec = importlib.util.spec_from_file_location("score", SHARED / "score.py")
    spec.loader.exec_module(scorer := importlib.util.module_from_spec(spec))
    return scorer


def test_generated_pdf_pages():
    words = corpus()
    pages = [random_page(words, seed) for seed in range(UNSEEN, UNSEEN + 60)]
    assert score(map(as_pdf, pages), map(true_pairs, pages)) >= 98.5


def test_generated_pictures():
    drawings = [random_table(seed) for seed in range(UNSEEN, UNSEEN + 12)]
    grids = [enumerate([drawing.columns, *drawing.rows]) for drawing in drawings]
    truths = [neighbours([(y, x, text) for y, row in grid for x, text in enumerate(row)]) for grid in grids]
    assert score((drawing.image for drawing in drawings), truths) >= 98.5


@pytest.mark.filterwarnings("ignore::UserWarning")  # matplotlib cannot lay out every random chart
def test_generated_charts():
    drawings = [drawing for drawing in pyplot.draw_all(range(UNSEEN, UNSEEN + 24)) if len(drawing.plans) == 1]
    shares = [
        max((right_share(chart, drawing.plans[0]) for chart in relook.read(drawing.png).charts), default=0)
        for drawing in drawings
    ]
    assert 100 * sum(shares) / len(shares) >= 78


@pytest.mark.skipif(not (SHARED / "data/dev").is_dir(), reason="the real suites are not beside this checkout")
@pytest.mark.parametrize(("suite", "step", "floor"), [("pdf_pages", 3, 98), ("real_tables", 12, 95)])
def test_a_sample_of_real_pages(suite, step, floor):
    folder, scorer = SHARED / "data/dev" / suite, load_scorer()
    truths = scorer.read_lines(folder / "layouts.jsonl")[::step]
    results = [relook.read(folder / truth["image"]).to_dict() for truth in truths]
    assert scorer.score_tables(folder, results, truths)["pairs"] >= floor


@pytest.mark.skipif(not (SHARED / "data/dev").is_dir(), reason="the real suites are not beside this checkout")
@pytest.mark.parametrize(("suite", "floor"), [("statements", 98), ("pages", 92)])
def test_the_markdown_of_real_pages(suite, floor):
    folder, scorer = SHARED / "data/dev" / suite, load_scorer()
    truths = [truth for truth in scorer.read_lines(folder / "checks.jsonl") if "scan" not in truth["tags"]][::2]
    results = [{"file": t["image"], "markdown": relook.read(folder / t["image"]).to_markdown()} for t in truths]
    assert scorer.score_pages(folder, results, truths)["checks"] >= floor
