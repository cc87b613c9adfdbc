import csv
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import openpyxl
import pytest
from batch.echoes import Echo, lines
from PIL import Image
from typer.testing import CliRunner

from relook import InputError
from relook.answering.options import Options
from relook.batch import worker
from relook.batch.export import write_csv
from relook.batch.limits import Limits
from relook.batch.questions import read_questions
from relook.batch.run import run_batch
from relook.cli import app
from relook.document.page import Page
from relook.readers.source import FileReader
from relook.seek.files import shipped

from drawings.pdfs import Pdf
from drawings.tables import draw_table
from models.stand_ins import reply
from scripted import Scripted

LINES = [
    {"id": "a", "image": "t.png", "question": "Say #1."},
    {"id": "b", "image": "later.png", "question": "Say #2."},
    {"id": 0, "image": "t.png", "question": "Say #3."},
]


@pytest.fixture
def folder(tmp_path):
    Image.new("RGB", (20, 10), "white").save(tmp_path / "t.png")
    (tmp_path / "q.jsonl").write_text("".join(json.dumps(line) + "\n" for line in LINES) + "{broken\n")
    return tmp_path


def run(folder, questions="q.jsonl", out="r.jsonl", strategy="plain", model=None, for_each=None, **limits):
    options = Options(strategy=strategy, model=model or Echo())
    run_batch(read_questions(folder / questions, for_each), folder / out, options, Limits(**limits))
    return lines(folder / out)


def test_a_bad_row_is_an_error_line_and_the_rest_go_on(folder):
    assert [(result["id"], result["status"], result["answer"]) for result in run(folder)] == [
        ("a", "answered", "1"),
        ("b", "error", None),
        (0, "answered", "3"),
        ("row-4", "error", None),
    ]
    assert {path.name for path in folder.iterdir()} == {"q.jsonl", "r.jsonl", "t.png"}


def test_a_rerun_keeps_finished_lines_retries_errors_and_drops_a_cut_off_line(folder):
    first, model = run(folder), Echo()
    with (folder / "r.jsonl").open("a") as file:
        file.write('{"id": "b", "vers')
    (folder / "t.png").rename(folder / "later.png")
    second = run(folder, model=model)
    assert (second[0], second[2], model.asked) == (first[0], first[2], [2])
    assert [result["answer"] for result in second] == ["1", "2", "3", None]


def test_lines_that_name_no_picture_resume_and_those_no_longer_asked_are_kept(folder):
    settings = {"model": "echo", "strategy": "plain", "faithful": False, "max_turns": 5}
    earlier = [
        {"id": id, "version": 1, "question": "Say #1.", "answer": "old", "status": "answered", "settings": settings}
        for id in ("gone", "a")
    ]
    (folder / "r.jsonl").write_text("\n".join(map(json.dumps, earlier)))
    assert [result["answer"] for result in run(folder)] == ["old", None, "3", None, "old"]


def test_results_of_other_settings_and_other_files_are_left_alone(folder):
    run(folder)
    (folder / "moved.jsonl").write_text(json.dumps(LINES[0] | {"image": "other.png"}))
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(InputError, match="was made with"):
        run(folder, strategy="focus")
    with pytest.raises(InputError, match="another question under the id 'a'"):
        run(folder, "moved.jsonl")
    for other in ("q.jsonl", "t.png"):
        with pytest.raises(InputError, match="not a file of relook's results"):
            run(folder, out=other)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_second_run_into_the_same_file_is_refused(folder):
    refusals = []

    def start_another(_):
        with pytest.raises(InputError, match="Another run") as refusal:
            run(folder)
        refusals.append(refusal)

    assert (len(run(folder, model=Echo(before=start_another))), len(refusals)) == (4, 2)


@pytest.mark.parametrize(("delimiter", "encoding"), [(",", "utf-8"), (";", "utf-8-sig"), ("\t", "utf-16")])
def test_csv_is_read_as_spreadsheets_save_it(folder, delimiter, encoding):
    text = f'My list\r\nImage{delimiter}Question\r\n.\\t.png{delimiter}"Well, Say #7."\r\n{delimiter}\r\n'
    (folder / "q.csv").write_bytes(text.encode(encoding))
    assert [(result["id"], result["answer"]) for result in run(folder, "q.csv")] == [(1, "7")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("picture,query\nt.png,Why?", "'image' and 'question'"), (2 * (json.dumps(LINES[0]) + "\n"), "'a' twice")],
)
def test_an_unusable_file_names_its_cause_before_any_call(folder, text, cause):
    (folder / "bad").write_text(text)
    with pytest.raises(InputError, match=cause):
        run(folder, "bad", model=(model := Echo()))
    assert model.asked == []


def test_one_question_is_asked_of_every_picture_in_a_folder(folder):
    for name in ("in/b.PNG", "in/deep/a.jpg", "in/.hidden.png"):
        (folder / name).parent.mkdir(exist_ok=True)
        Image.new("RGB", (20, 10)).save(folder / name)
    (folder / "in/notes.txt").write_text("not a picture")
    results = run(folder, "in", for_each="Say #5.")
    assert [(result["id"], result["answer"]) for result in results] == [("b.PNG", "5"), ("deep/a.jpg", "5")]
    with pytest.raises(InputError, match="--question"):
        run(folder, "in")


def test_a_row_can_name_a_page(folder):
    Image.new("RGB", (20, 10)).save(folder / "two.tiff", save_all=True, append_images=[Image.new("RGB", (30, 10))])
    (folder / "q.csv").write_text("image,question,page\ntwo.tiff,Why?,2\ntwo.tiff,Why?,last\n")
    results = run(folder, "q.csv", model=(model := Scripted("Because")))
    assert (model.pictures(0)[0].size, results[1]["status"]) == ((30, 10), "error")


def test_questions_that_name_no_page_each_get_their_own_and_a_rerun_accepts_them(folder):
    trees = draw_table(["Tree", "Age"], [["Oak", "40"], ["Elm", "90"], ["Yew", "300"]], size=20).image
    ports = draw_table(["Port", "Ships"], [["Hull", "12"], ["Cork", "7"], ["Oslo", "31"]], size=20).image
    trees.save(folder / "two.tiff", save_all=True, append_images=[ports])
    (folder / "q.csv").write_text("image,question\ntwo.tiff,How many ships has Cork?\ntwo.tiff,What age is the elm?\n")
    for _ in range(2):
        results = run(folder, "q.csv", model="builtin")
        assert [(result["page"], result["answer"]) for result in results] == [(2, "7"), (1, "90")]


def test_each_picture_is_loaded_and_read_once_however_its_questions_are_spread(numbered, tmp_path, monkeypatch):
    loaded, read, read_file, pages = [], [], worker.read_file, FileReader.pages
    monkeypatch.setattr(worker, "read_file", lambda source: loaded.append(source) or read_file(source))
    monkeypatch.setattr(FileReader, "pages", lambda self, numbers: read.extend(numbers) or pages(self, numbers))
    results = run(tmp_path, numbered(30), strategy="focus", concurrency=10)
    assert (len(loaded), len(read)) == (3, 3)
    assert [result["answer"] for result in results] == list(map(str, range(30)))


def test_text_stays_text_in_the_csv(folder):
    answers = {
        "=1+1": "'=1+1",
        "@SUM(A1)": "'@SUM(A1)",
        "-3.5": "-3.5",
        "007": "'007",
        "3-1": "'3-1",
        'é, "x"': 'é, "x"',
    }
    (folder / "q.csv").write_text("image,question\n" + "t.png,+cmd\n" * len(answers))
    run(folder, "q.csv", model=Scripted(*(f"FINAL ANSWER: {answer}" for answer in answers)), concurrency=1)
    write_csv(folder / "r.jsonl", folder / "r.csv")
    with (folder / "r.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["answer"] for row in rows] == list(answers.values())
    assert (rows[0]["question"], rows[0]["image"], rows[0]["cost"]) == ("'+cmd", "t.png", "0.001")


@pytest.fixture
def site(folder):
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("later", ["jan", "feb"])
def test_an_answer_about_another_picture_of_the_same_name_is_never_kept(tmp_path, later):
    for month in ("jan", "feb"):
        (tmp_path / month).mkdir()
    Image.new("RGB", (20, 10), "white").save(tmp_path / "jan/sales.png")
    first = run(tmp_path, "jan", for_each="Say #1.")
    Image.new("RGB", (20, 10), "red").save(tmp_path / later / "sales.png")
    with pytest.raises(InputError, match=r"another file named sales\.png"):
        run(tmp_path, later, for_each="Say #1.")
    assert lines(tmp_path / "r.jsonl") == first


def test_a_folder_that_was_moved_resumes_but_one_that_lacks_the_picture_does_not(folder):
    first = run(folder)
    (folder / "moved").mkdir()
    (folder / "q.jsonl").rename(folder / "moved/q.jsonl")
    with pytest.raises(InputError, match=r"another file named t\.png"):
        run(folder, "moved/q.jsonl")
    (folder / "t.png").rename(folder / "moved/t.png")
    assert (run(folder, "moved/q.jsonl", model=(model := Echo()))[0], model.asked) == (first[0], [])


def test_results_are_refused_once_the_graph_has_changed(folder):
    graph = json.loads(shipped("graph.json").read_text())
    options = Options(strategy="plain", model=Echo(), graph=folder / "graph.json")
    (folder / "graph.json").write_text(json.dumps(graph))
    for _ in range(2):
        run_batch(read_questions(folder / "q.jsonl"), folder / "r.jsonl", options)
    (folder / "graph.json").write_text(json.dumps(graph | {"states": {"start": ["ocr"]}}))
    with pytest.raises(InputError, match="change to the graph"):
        run_batch(read_questions(folder / "q.jsonl"), folder / "r.jsonl", options)


def test_results_are_refused_once_the_weights_have_changed(folder):
    (weights := folder / "tuned").mkdir()
    (weights / "config.json").write_text("{}")
    (weights / "model.safetensors").write_bytes(b"first")
    model = Echo()
    model.name = f"local:{weights}"
    assert run(folder, model=model)[0] == run(folder, model=model)[0]
    (weights / "model.safetensors").write_bytes(b"later")
    with pytest.raises(InputError, match="change to the weights"):
        run(folder, model=model)


def test_a_signed_url_is_fetched_at_its_page_and_its_secret_is_not_stored(folder, site):
    Image.new("RGB", (20, 10)).save(folder / "r.tiff", save_all=True, append_images=[Image.new("RGB", (30, 10))])
    (folder / "notes").write_text("not a picture")
    urls = [f"{site}/{name}?sig=SECRET" for name in ("r.tiff", "gone.pdf", "notes")]
    urls.append(urls[1].replace("//", "//me:SECRET@"))
    (folder / "q.csv").write_text("image,question,page\n" + "".join(f"{url},Why?,2\n" for url in urls))
    results = run(folder, "q.csv", model=(model := Scripted("Because")))
    assert (model.pictures(0)[0].size, results[0]["image"]) == ((30, 10), f"{site}/r.tiff")
    assert [result["status"] for result in results] == ["answered", "error", "error", "error"]
    assert "SECRET" not in (folder / "r.jsonl").read_text()
    (folder / "q.csv").write_text(f"image,question,page\n{site}/r.tiff?sig=RENEWED,Why?,2\n")
    assert run(folder, "q.csv", model=Scripted())[0] == results[0]


@pytest.mark.parametrize("name", ["questions.jsonl", "t.png", "r.jsonl"])
def test_the_csv_replaces_only_an_earlier_csv(folder, name, monkeypatch):
    monkeypatch.chdir(folder)
    (folder / "questions.jsonl").write_text(json.dumps(LINES[0]))
    command = ["batch", ".", "--out", "r.jsonl", "--csv"]
    assert [CliRunner().invoke(app, [*command, "r.csv"]).exit_code for _ in range(2)] == [0, 0]
    before = (folder / name).read_bytes()
    assert "would overwrite" in str(CliRunner().invoke(app, [*command, name]).exception)
    assert (folder / name).read_bytes() == before


def test_an_open_quote_costs_only_its_own_row(folder):
    (folder / "q.csv").write_text('By,Jane\nimage,question\nt.png,"Say #1.\nt.png,"Well, Say #2."\n')
    first, second = run(folder, "q.csv")
    assert "Line 3: A quote is left open" in first["error"] and second["answer"] == "2"


def test_questions_are_read_from_the_sheet_of_a_workbook_that_holds_them(folder):
    book = openpyxl.Workbook()
    book.active.append(["Asked by Jane"])
    book.save(folder / "notes.xlsx")
    sheet = book.create_sheet("Questions")
    for row in (["My list"], [], ["ID", "Image", "Question", "Page"], [7, "a.pdf", "Why?", 2], [8, "t.png", "How?"]):
        sheet.append(row)
    book.save(folder / "q.xlsx")
    assert [(q.id, q.text, q.page) for q in read_questions(folder / "q.xlsx")] == [
        ("7", "Why?", 2),
        ("8", "How?", None),
    ]
    with pytest.raises(InputError, match=r"No sheet of .* has the columns"):
        list(read_questions(folder / "notes.xlsx"))


def test_a_cell_that_pandas_left_empty_is_not_given(folder):
    (folder / "q.jsonl").write_text('{"id": NaN, "image": "a.pdf", "question": "Why?", "page": NaN}')
    assert [(q.id, q.page, q.fault) for q in read_questions(folder / "q.jsonl")] == [(1, None, None)]


def test_the_csv_gives_the_page_of_an_answer_and_its_check(folder, examples):
    row = {"image": str(examples / "report.pdf"), "question": "What were revenues in 2024?"}
    (folder / "q.jsonl").write_text(json.dumps(row))
    run(folder, strategy="focus", model=Scripted("FINAL ANSWER: $ 43,100"))
    write_csv(folder / "r.jsonl", folder / "r.csv")
    (written,) = csv.DictReader((folder / "r.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (written["page"], written["check"]) == ("2", "confirmed")


def test_a_rerun_asks_again_where_a_page_could_not_be_read(tmp_path, monkeypatch):
    def without_page_2(reader, numbers):
        return (Page(number=2, warning="It was lost.") if p.number == 2 else p for p in pages(reader, numbers))

    rows = [["Port", "Ships"], ["Hull", "12"], ["Cork", "7"], ["Oslo", "31"]]
    Pdf().prose().turn().table(rows).save(tmp_path / "ports.pdf")
    asked, pages = {"model": "builtin", "strategy": "auto", "for_each": "How many ships has Cork?"}, FileReader.pages
    with monkeypatch.context() as patch:
        patch.setattr(FileReader, "pages", without_page_2)
        assert run(tmp_path, "", ".r.jsonl", **asked)[0]["unread_pages"] == [2]
    assert [result["answer"] for result in run(tmp_path, "", ".r.jsonl", **asked)] == ["7"]


def test_a_rerun_against_another_server_is_refused(folder, server, monkeypatch):
    server.replies = [reply("openai", "FINAL ANSWER: 1")] * 2
    assert run(folder, model="openai:m")[0]["answer"] == "1"
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/other/v1")
    with pytest.raises(InputError, match="change to the model's address"):
        run(folder, model="openai:m")
