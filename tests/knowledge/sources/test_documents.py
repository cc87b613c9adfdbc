import sys

import pypdfium2
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.cbook import get_sample_data
from matplotlib.figure import Figure
from PIL import Image
from reportlab import platypus

from relook.knowledge.sources import documents, read_entries
from relook.readers.source import draw_page

PAGE = """<html><head><meta charset="windows-1251"><title>Site</title><style>p {}</style></head><body>
<header>Shop</header><nav>Home</nav><h1>Мост</h1>
<script>alert(1)</script><p>It is <a class="reference internal">red</a>,
and 10<sup>3</sup> m long.<sup class="reference">[1]</sup></p><!-- note --><p hidden>Secret</p>
<ul><li>One</li><li>Two</li></ul><footer>Legal</footer></body></html>"""


def test_html_keeps_only_what_a_reader_came_for(write, read):
    (entry,), _ = read(path := write("page.html", PAGE.encode("cp1251")))
    assert (entry.title, entry.kind, entry.url) == ("Мост", "document", path.as_uri())
    assert entry.text == "Мост\n\nIt is red, and 10^3 m long.\n\nOne\nTwo"


@pytest.mark.parametrize(
    ("rows", "text"),
    [
        ("<tr><th colspan=2>Facts<tr><th>Opened<td>1937<tr><th>By<td>A<br>B", "Facts\nOpened: 1937.\nBy: A, B."),
        (
            "<tr><th rowspan=2>Team<th colspan=2>Goals<tr><th>For<th>Against"
            "<tr><td rowspan=2>Ajax<td>3<td>3<tr><td>1<td>",
            "Team: Ajax; Goals For: 3; Goals Against: 3.\nTeam: Ajax; Goals For: 1.",
        ),
        ("<tr><td>a<td>3<td>3", "a | 3 | 3"),
        (f"<tr><td>Menu<td><p>{'x' * 700}</p><p>End.</p>", f"Menu\n{'x' * 700}\nEnd."),
    ],
)
def test_each_table_row_can_be_read_alone(write, read, rows, text):
    assert read(write("t.html", f"<table>{rows}</table>"))[0][0].text == text


@pytest.mark.parametrize(
    ("name", "content", "title", "text"),
    [
        (
            "a.md",
            "# Mugs\n\nSee [this\none](x).\n\n|A|B|\n|-|-|\n|1|2|",
            "Mugs",
            "Mugs\n\nSee this one.\n\nA: 1; B: 2.",
        ),
        ("a.md", '---\ntitle: "Cups"\n---\nText.', "Cups", "Text."),
        ("care_guide.txt", "Café.\r\n\r\nTwo.".encode("utf-16"), "care guide", "Café.\n\nTwo."),
        pytest.param("old.html", "<div><font>" * 200 + "Deep.", "old", "Deep.", id="unclosed-tags"),
        ("a.htm", "<title>Jugs</title><p>Text.", "Jugs", "Text."),
    ],
)
def test_the_title_comes_from_the_heading_or_the_file_name(write, read, name, content, title, text):
    assert [(entry.title, entry.text) for entry in read(write(name, content))[0]] == [(title, text)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.html", "", "no text"),
        ("a.txt", b"PK\3\4\0\0", "not a text file"),
        ("a.txt", "x" * 200, "over the limit"),
        ("a.pdf", "%PDF-1.4 cut off", "damaged"),
    ],
)
def test_an_unreadable_document_is_skipped_with_its_cause(write, read, monkeypatch, name, content, cause):
    monkeypatch.setattr(documents, "MAX_DOCUMENT_BYTES", 100)
    entries, (skipped,) = read(write(name, content))
    assert not entries and cause in skipped.reason


def test_a_pdf_gives_an_entry_a_page_and_can_be_drawn_meanwhile(tmp_path):
    with PdfPages(path := tmp_path / "bridge guide.pdf") as pdf:
        for words in ("It opened in 1937.", "", "It is red."):
            figure = Figure((3, 1))
            figure.text(0.1, 0.5, words)
            pdf.savefig(figure)
    stream = read_entries(path)
    first = next(stream)
    assert draw_page(path).size == (432, 144)
    blank, third = stream
    assert (first.title, first.text) == ("bridge guide, page 1", "It opened in 1937.")
    assert (third.url, blank.where) == (f"{path.as_uri()}#page=3", f"{path}, page 2")


def test_a_word_file_gives_an_entry_a_page(tmp_path):
    import docx

    (written := docx.Document()).add_paragraph("It opened in 1937.")
    written.save(path := tmp_path / "bridge.docx")
    assert [(entry.title, entry.text) for entry in read_entries(path)] == [("bridge, page 1", "It opened in 1937.")]


def test_a_pdf_with_nothing_to_read_is_skipped(write, read):
    entries, (skipped,) = read(write("scan.pdf"))
    assert not entries and "no text" in skipped.reason


def test_a_zim_file_gives_its_articles_and_no_redirects(tmp_path, write, read):
    writer = pytest.importorskip("libzim.writer")

    def item(path, content, mimetype="text/html"):
        methods = {
            "get_path": lambda _: path,
            "get_title": lambda _: path.replace("_", " "),
            "get_mimetype": lambda _: mimetype,
            "get_contentprovider": lambda _: writer.StringProvider(content),
            "get_hints": lambda _: {},
        }
        return type("Page", (writer.Item,), methods)()

    article = """<h1>Tower Bridge</h1><table class="infobox"><tr><th>Opened</th><td>1894</td></tr></table>
    <p>A bridge.</p><div class="navbox">Other bridges</div><div class="zim-footer">Licence</div>"""
    with writer.Creator(path := tmp_path / "wiki.zim") as creator:
        creator.add_metadata("Source", "en.wikipedia.org")
        creator.add_item(item("Tower_Bridge", article))
        creator.add_item(item("Towers", '<meta http-equiv="refresh" content="0;URL=Tower_Bridge#Towers"><p>Towers'))
        creator.add_item(item("style.css", "p {}", "text/css"))
        creator.add_redirection("The_Bridge", "The Bridge", "Tower_Bridge", {})
    (entry,), skipped = read(path)
    assert (entry.title, entry.kind, entry.text) == ("Tower Bridge", "entity", "Opened: 1894.\n\nA bridge.")
    assert (entry.url, skipped) == ("https://en.wikipedia.org/wiki/Tower_Bridge", [])
    assert "damaged" in read(write("cut.zim", path.read_bytes()[:200]))[1][0].reason


def test_a_zim_file_without_libzim_says_what_to_install(write, read, monkeypatch):
    monkeypatch.setitem(sys.modules, "libzim.reader", None)
    assert "pip install libzim" in read(write("wiki.zim", "ZIM"))[1][0].reason


@pytest.mark.parametrize("is_scanned", [False, True])
def test_each_row_of_a_pdf_catalogue_is_an_entry_with_its_picture(tmp_path, read, is_scanned):
    Image.open(get_sample_data("grace_hopper.jpg")).save(photo := tmp_path / "photo.jpg")
    rows = [["SKU", "Name", "Price", "Photo"], ["PS-310", "Poster", "19.50", platypus.Image(photo, 60, 70)]]
    rows += [["MG-101", "Mug", "4.00", ""], ["JG-207", "Jug", "9.25", ""], ["Total", "", "32.75", ""]]
    numbers = [["Region", "2023", "2024"], ["North", "31", "34"], ["South", "17", "18"], ["West", "12", "15"]]
    style = [("GRID", (0, 0), (-1, -1), 0.5, "black"), ("VALIGN", (0, 0), (-1, -1), "MIDDLE")]
    tables = [platypus.Table(cells, 100, style=style) for cells in (rows, numbers)]
    platypus.SimpleDocTemplate(str(path := tmp_path / "range.pdf")).build([tables[0], platypus.PageBreak(), tables[1]])
    if is_scanned:
        first, second = (page.render(2.5).to_pil() for page in pypdfium2.PdfDocument(path.read_bytes()))
        first.save(path, resolution=180, append_images=[second], save_all=True, quality=95)
    (poster, mug, jug, report), skipped = read(path)
    assert (poster.title, poster.text, poster.kind) == ("Poster", "SKU: PS-310.\nPrice: 19.50.", "product")
    assert ([len(entry.pictures) for entry in (poster, mug, jug)], skipped) == ([1, 0, 0], [])
    assert "Region: South; 2023: 17; 2024: 18." in report.text.splitlines()
