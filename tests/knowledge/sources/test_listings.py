import json
from datetime import datetime

import openpyxl
import pytest

from relook.files import records
from relook.knowledge.sources import KnowledgeEntry

ROWS = [{"id": "r1", "title": "Robin", "text": "A bird."}, {"id": 0, "title": "Wren", "text": "Small."}]

pytestmark = pytest.mark.filterwarnings("ignore:.*Windows-1252")


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def test_jsonl_gives_entities_with_pictures_relative_to_the_file(write, read):
    picture = write("kb/img/a.jpg")
    path = write("kb/e.jsonl", lines({**ROWS[0], "images": ["img\\a.jpg"], "url": "https://example.org/r"}))
    expected = KnowledgeEntry(
        id="r1",
        title="Robin",
        text="A bird.",
        url="https://example.org/r",
        pictures=(picture,),
        kind="entity",
        origin=str(path),
    )
    assert read(path) == ([expected], [])


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        "\n".join(json.dumps(row, indent=2) for row in ROWS),
        lines(*ROWS).replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        lines(*ROWS).encode("utf-16"),
    ],
)
def test_json_is_read_however_it_is_laid_out(write, read, content):
    entries, skipped = read(write("e.json", content))
    assert ([(entry.id, entry.title) for entry in entries], skipped) == ([("r1", "Robin"), ("0", "Wren")], [])


def test_a_bad_line_is_named_and_the_rest_go_on(write, read):
    content = "{broken\n" + lines(ROWS[0], {"url": "x"}, ROWS[0], [1], {"text": "Only \ud800 text.", "size": 3})
    entries, skipped = read(path := write("e.jsonl", content))
    assert [(entry.title, entry.text) for entry in entries] == [
        ("Robin", "A bird."),
        ("Only ? text.", "Only ? text.\nSize: 3."),
    ]
    assert [item.where for item in skipped] == [f"{path}, line {number}" for number in (1, 3, 4, 5)]
    assert "'r1' is used earlier" in skipped[2].reason


def test_an_entry_outlives_its_unusable_pictures(write, read):
    write("fake.jpg", "not a picture")
    names = ["gone.jpg", "fake.jpg", "https://example.org/a.jpg", "x" * 5000, "a\0b"]
    entries, skipped = read(write("e.jsonl", lines({"title": "Robin", "images": names})))
    assert [(entry.title, entry.pictures) for entry in entries] == [("Robin", ())]
    causes = ["does not exist", "is not a picture", "is not downloaded", "does not exist", "does not exist"]
    assert all(cause in item.reason for cause, item in zip(causes, skipped, strict=True))


def test_made_ids_survive_a_new_line_and_differ_between_files(write, read):
    before = [entry.id for entry in read(write("a.jsonl", lines({"title": "Robin"}, {"title": "Robin"})))[0]]
    after = read(write("a.jsonl", lines({"title": "Wren"}, {"title": "Robin"}, {"title": "Robin"})))[0]
    assert [entry.id for entry in after[1:]] == before
    catalogues = [read(write(name, "sku,name\n1,Mug\n1,Cup\n"))[0] for name in ("a.csv", "b.csv")]
    assert len({*before, *(entry.id for entries in catalogues for entry in entries)}) == 6


@pytest.mark.parametrize(
    ("above", "delimiter", "encoding"),
    [
        ("", ",", "utf-8"),
        ("sep=;\r\n", ";", "cp1252"),
        ("Our range, spring\r\n\r\n", ";", "utf-8-sig"),
        ("", "\t", "utf-16"),
    ],
)
def test_a_catalogue_is_read_as_spreadsheets_save_it(write, read, above, delimiter, encoding):
    pictures = (write("a.jpg"), write("b.png"))
    rows = [
        ["SKU", "Product Name", "Price", "Image URL", "Link", "Description", "in_stock"],
        ["M1", "Café mug", "12.50", '"a.jpg, b.png"', "https://example.org/m", '"<p>Blue, with a ""lid"".</p>"', ""],
        [""] * 7,
    ]
    content = above + "".join(delimiter.join(row) + "\r\n" for row in rows)
    (entry,), skipped = read(write("shop.csv", content.encode(encoding)))
    assert (entry.kind, entry.title, entry.url) == ("product", "Café mug", "https://example.org/m")
    assert (entry.text, entry.pictures, skipped) == ('Blue, with a "lid".\nSKU: M1.\nPrice: 12.50.', pictures, [])


def test_a_table_of_other_things_gives_entities_named_by_the_first_column(write, read):
    (entry,), _ = read(write("bridges.tsv", "Bridge\tOpened\nTower Bridge\t1894\n"))
    assert (entry.kind, entry.title, entry.text) == ("entity", "Tower Bridge", "Opened: 1894.")


def test_rows_that_would_be_misread_are_reported(write, read):
    content = 'name,price\nMug,12,50\nCup,4\n"Jug,5\nPot,6\n"Pan, small",7\n"Two\nlines" ,8\n12" dish,9\n"Lid,1'
    entries, skipped = read(write("shop.csv", content))
    assert [entry.title for entry in entries] == ["Cup", "Pot", "Pan, small", "Two lines", '12" dish']
    causes = {"line 2": "more cells", "line 4": "quote is left open", "line 10": "quote is left open"}
    for (place, cause), item in zip(causes.items(), skipped, strict=True):
        assert item.where.endswith(place) and cause in item.reason


@pytest.mark.parametrize(
    ("content", "titles"),
    [
        ("Term,Meaning,Kind\nAPI,an interface,word\nSKU,product,code\nVAT,a tax,word\n", ["API", "SKU", "VAT"]),
        ("Artikel;Preis, netto;Preis, brutto\nTasse;1,50;1,79\nKrug;4,00;4,76\n", ["Tasse", "Krug"]),
        ("Exported,2024-05-01\nName,Price\nMug,3\n", ["Mug"]),
        ("Shop,Corner\n\nName,Price\nMug,3\n", ["Mug"]),
        ("Country,2023,2024\nPeru,31,34\nChad,17,18\n", ["Peru", "Chad"]),
        ("Bird,Call\nRobin,tic\nBird,Call\nWren,churr\n", ["Robin", "Wren"]),
        ("name,price\nPiña,£3\nCrème brûlée,€4\n".encode("cp1252"), ["Piña", "Crème brûlée"]),
    ],
)
def test_the_header_and_the_delimiter_are_found(write, read, content, titles):
    entries, skipped = read(write("a.csv", content))
    assert ([entry.title for entry in entries], skipped) == (titles, [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be"])
def test_a_file_that_is_longer_than_its_sample_is_decoded_whole(write, read, monkeypatch, encoding):
    for size in range(20, 60):
        monkeypatch.setattr(records, "BYTES_SAMPLED", size)
        entries, _ = read(write("a.csv", ("name,price\nMug,1\nCup,2\n" + "Café,3\n" * 9).encode(encoding)))
        assert [entry.title for entry in entries] == ["Mug", "Cup", *["Café"] * 9]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "no entries"),
        ("a.xlsx", "PK", "is damaged"),
        ("a.csv", "Mug,3.50\nCup,12\n", "has no header"),
        ("a.csv", "A-1,Mug\nB-22,Cup\n", "has no header"),
        ("a.csv", "Robin,bird\nWren,bird\nTit,bird\n", "has no header"),
        ("a.csv", "name,price\n", "no entries"),
        ("a.json", '[\n{"title": "A"}\n{', "at line 3"),
        ("a.json", json.dumps(ROWS * 9, indent=1), "Save it as JSONL"),
        ("a.jsonl", "x" * 300, "has a line of over"),
    ],
)
def test_an_unusable_file_is_skipped_once_with_its_cause(write, read, monkeypatch, name, content, cause):
    monkeypatch.setattr(records, "MAX_WHOLE_JSON_BYTES", 500)
    monkeypatch.setattr(records, "MAX_LINE_CHARACTERS", 200)
    entries, (skipped,) = read(write(name, content))
    assert not entries and cause in skipped.reason


def test_a_code_page_that_cannot_be_told_from_another_is_named_in_a_warning(write, read):
    with pytest.warns(UserWarning, match=r"shop\.csv is not UTF-8, so it is read as Windows-1252.*save it again"):
        read(write("shop.csv", "name,price\nPříbor,3\n".encode("cp1250")))


@pytest.mark.parametrize("last", ["Total,,,16.50", ",TOTAL:,,16.50", "Grand total,,,"])
def test_a_total_is_no_entry_but_a_product_of_that_name_is(write, read, last):
    entries, skipped = read(write("a.csv", f"SKU,Name,Brand,Price\n1,Mug,Acme,4\n,Total,Elf,12.50\n{last}\n"))
    assert ([entry.title for entry in entries], skipped) == (["Mug", "Total"], [])


def test_a_workbook_gives_each_sheets_rows_as_they_show_with_the_pictures_on_them(tmp_path, write, read):
    book = openpyxl.Workbook()
    stock, firms, old = book.active, book.create_sheet("Firms"), book.create_sheet("Old")
    rows = [["Stock list"], [], ["SKU", "Name", "Price", "VAT", "Barcode", "Due"]]
    rows += [[7, "Mug", 4.5, 0.2, 4006381333931, datetime(2024, 5, 1)], [8, "Jug", 12], ["Total", None, 16.5]]
    for row in rows:
        stock.append(row)
    for place, style in {"A4": "0000", "C4": "[$£-809]#,##0.00", "D4": "0%", "XFD900000": "0.00"}.items():
        stock[place].number_format = style
    stock.add_image(openpyxl.drawing.image.Image(picture := write("jug.png")), "G5")
    for sheet in (firms, old):
        sheet.append(["Name", "Phone"])
        sheet.append([f"{sheet.title} Ltd", "020 7946 0000"])
    old.sheet_state = "hidden"
    book.save(tmp_path / "stock.xlsx")
    (mug, jug, firm), skipped = read(tmp_path / "stock.xlsx")
    assert mug.text == "SKU: 0007.\nPrice: £4.50.\nVAT: 20%.\nBarcode: 4006381333931.\nDue: 2024-05-01."
    assert (mug.pictures, jug.pictures, skipped) == ((), (picture.read_bytes(),), [])
    assert (jug.kind, firm.title, firm.text) == ("product", "Firms Ltd", "Phone: 020 7946 0000.")


def test_another_code_page_is_read_when_it_is_named(write, read, monkeypatch):
    monkeypatch.setenv("RELOOK_ENCODING", "windows-1250")
    entries, _ = read(write("shop.csv", "name,price\nPříbor,3\nŁyżka,4\n".encode("cp1250")))
    assert [entry.title for entry in entries] == ["Příbor", "Łyżka"]


def test_a_first_row_that_may_be_data_is_named_and_a_json_number_stays_as_written(write, read):
    with pytest.warns(UserWarning, match=r"first row \(Robin, tic\) is taken as the header"):
        read(write("a.csv", "Robin,tic\nWren,churr\nTit,teacher\n"))
    (entry,), _ = read(write("a.jsonl", '{"title": "Python", "version": 3.10}\n'))
    assert entry.text == "Version: 3.10."
