"""However a table is saved, it reads as the clean picture does."""

import io
import json
import subprocess
import sys

import numpy as np
import pillow_heif
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image, ImageOps
from reportlab.pdfgen.canvas import Canvas

import relook
from relook.document.layout import UNREADABLE
from relook.trace.report import as_png

from drawings.charts import draw_bars
from drawings.pdfs import Pdf
from drawings.tables import draw_table

COLUMNS, ROWS = (
    ["Harbour", "Ships", "Tonnes"],
    [["Marlow", "12", "340"], ["Quenby", "7", "95"], ["Ashford", "31", "608"]],
)
CLEAN = draw_table(COLUMNS, ROWS, size=20).image
pillow_heif.register_heif_opener()


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def on_nothing(colour):
    return Image.merge("RGBA", (*Image.new("RGB", CLEAN.size, colour).split(), ImageOps.invert(CLEAN.convert("L"))))


def turned_by_exif(kind):
    (exif := Image.Exif())[0x0112] = 6
    return saved(CLEAN.rotate(90, expand=True), kind, exif=exif.tobytes())


FILES = {
    **{kind: lambda kind=kind: saved(CLEAN, kind) for kind in ("JPEG", "WEBP", "GIF", "BMP", "TIFF", "HEIF", "AVIF")},
    "dark text on nothing": lambda: saved(on_nothing("black"), "PNG"),
    "light text on nothing": lambda: saved(on_nothing("white"), "PNG"),
    "palette": lambda: saved(CLEAN.quantize(16), "PNG"),
    "grey": lambda: saved(CLEAN.convert("L"), "PNG"),
    "1 bit": lambda: saved(
        CLEAN.convert("L").point(lambda level: 255 * (level > 170)).convert("1"), "TIFF", compression="group4"
    ),
    "16 bits": lambda: saved(Image.fromarray(np.asarray(CLEAN.convert("L"), np.uint16) * 257), "PNG"),
    "floating point": lambda: saved(Image.fromarray(np.asarray(CLEAN.convert("L"), np.float32) / 255), "TIFF"),
    "CMYK": lambda: saved(CLEAN.convert("CMYK"), "JPEG", quality=95),
    "EXIF in JPEG": lambda: turned_by_exif("JPEG"),
    "EXIF in HEIC": lambda: turned_by_exif("HEIF"),
    "scanned PDF": lambda: saved(CLEAN, "PDF", resolution=144, quality=95),
    "scanned PDF on its side": lambda: saved(CLEAN.rotate(90, expand=True), "PDF", resolution=144, quality=95),
}


@pytest.mark.parametrize("kind", FILES)
def test_each_kind_of_file_reads_whole_whatever_it_is_called(kind, tmp_path):
    path = tmp_path / "ведомость 表 1.txt"
    path.write_bytes(FILES[kind]())
    assert relook.read_layout(path).to_dict()["data"] == {"columns": COLUMNS, "rows": ROWS}


def test_a_picture_can_be_piped_in():
    command = [sys.executable, "-m", "relook", "layout", "-", "--json"]
    printed = subprocess.run(command, input=saved(CLEAN, "PNG"), capture_output=True).stdout
    assert json.loads(printed)["data"]["rows"] == ROWS


def test_the_page_with_the_table_is_found_though_others_speak_of_it():
    file = io.BytesIO()
    with PdfPages(file) as pdf:
        for number in range(1, 31):
            figure = Figure(figsize=(6, 4))
            figure.text(0.1, 0.92, f"Annual report of the port authority, section {number}")
            if number in (9, 23):
                axes = figure.subplots()
                axes.axis("off")
                rows, columns = (
                    (ROWS, COLUMNS)
                    if number == 23
                    else ([["Oak", "4", "1"], ["Elm", "9", "2"]], ["Tree", "Age", "Lot"])
                )
                axes.table(rows, colLabels=columns, loc="center").scale(1, 1.6)
            elif number == 2:
                figure.text(0.1, 0.5, "Ships that called at Quenby, and how many, are given further on.")
            pdf.savefig(figure)
    answer = relook.ask(file.getvalue(), "How many ships does Quenby have?")
    assert (answer.text, answer.page, answer.to_dict()["page"]) == ("7", 23, 23)
    assert relook.ask(file.getvalue(), "What is the age of Elm?", page=9).page == 9
    assert relook.ask(CLEAN, "How many ships does Quenby have?").page == 1


@pytest.mark.parametrize("kind", ["PDF", "TIFF"])
def test_the_page_is_found_among_scans_too(kind):
    other = draw_table(["Tree", "Age"], [["Oak", "40"], ["Elm", "90"], ["Yew", "300"]], size=20).image
    answer = relook.ask(
        saved(other, kind, save_all=True, append_images=[CLEAN.copy(), other.copy()], resolution=144),
        "How many ships does Quenby have?",
    )
    assert (answer.text, answer.page) == ("7", 2)


@pytest.mark.parametrize(
    "words",
    ["Город Население Площадь Москва Казань Самара Пермь Воронеж", "עיר אוכלוסייה שטח חיפה ירושלים אילת נתניה חולון"],
)
def test_a_script_that_ocr_lacks_is_reported_and_its_numbers_are_kept(words):
    words = words.split()
    picture = draw_table(
        words[:3], [[word, str(120 + 37 * n), str(9 + n)] for n, word in enumerate(words[3:])], size=17
    ).image
    layout = relook.read_layout(picture)
    assert "script" in layout.to_dict()["warning"]
    assert layout.data.rows == tuple((UNREADABLE, str(120 + 37 * n), str(9 + n)) for n in range(5))
    answer = relook.ask(picture, "Which city is the largest?")
    assert answer.status == "unanswered" and "script" in answer.reason


def test_a_chart_in_a_script_that_ocr_lacks_is_reported():
    chart = draw_bars(["Пермь", "Воронеж", "Люберцы", "Ярославль", "Душанбе"], {"": [12, 30, 22, 41, 17]})
    layout = relook.read_layout(chart.image)
    assert layout.warning and {row[0] for row in layout.data.rows} <= {UNREADABLE, ""}


def test_a_locked_damaged_or_unknown_file_in_a_folder_is_named_and_the_rest_are_asked(tmp_path):
    Pdf().table([["Port", "Ships"], ["Hull", "12"], ["Cork", "7"], ["Oslo", "31"]]).save(tmp_path / "ports.pdf")
    Canvas(str(tmp_path / "locked.pdf"), encrypt="secret").save()
    (tmp_path / "cut.png").write_bytes(as_png(Image.effect_noise((99, 99), 50))[:3000])
    (tmp_path / "notes.odt").write_text("Notes")
    answer = relook.ask(tmp_path, "How many ships has Cork?")
    assert answer.text == "7"
    assert all(name in " ".join(answer.warnings) for name in ("locked.pdf", "cut.png", "notes.odt"))


def test_a_page_of_a_few_typed_words_is_not_taken_for_a_photo():
    answer = relook.ask(Pdf().text("The ferry leaves at noon.").bytes(), "When does the ferry leave?")
    assert answer.strategy == "focus"
