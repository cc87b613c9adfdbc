import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from relook.document.corrections import Correction, correction_at
from relook.geometry import Box
from relook.readers.source import open_document
from relook.web.history import History

from drawings.pdfs import Pdf, cells

PORTS = [["Port", "Ships", "Tonnes"], ["Hull", "12", "4,100"], ["Cork", "7", "2,350"], ["Oslo", "31", "9,800"]]


def test_two_servers_on_one_folder_keep_every_correction_and_see_each_others(tmp_path):
    servers = [History(tmp_path), History(tmp_path)]
    id = servers[0].add("ports.pdf", Pdf().table(PORTS).bytes()).id
    page, correction = correction_at(servers[0].shown(id, 0).tables[0], 1, 1, "70")
    servers[1].correct(id, 0, page, correction)
    assert cells(servers[0].shown(id, 0).tables[0])[2] == ["Cork", "70", "2,350"]
    with ThreadPoolExecutor(8) as threads:
        for row in range(120):
            threads.submit(servers[row % 2].correct, id, 0, 2, Correction(row, 0, "x", place=Box(0, row, 9, row + 1)))
    assert len(servers[1].file_set(id).files[0].corrections[2]) == 120


def test_a_correction_stays_on_its_cell_when_the_rows_are_counted_differently():
    table = open_document(Pdf().table(PORTS).bytes()).tables[0]
    page, correction = correction_at(table, 1, 1, "70")
    longer = Pdf().table([PORTS[0], ["Bari", "7", "900"], *PORTS[1:]], y=103).bytes()
    rows = cells(open_document(longer, corrections={page: [correction]}).tables[0])
    assert [row[:2] for row in rows[1:]] == [["Bari", "7"], ["Hull", "12"], ["Cork", "70"], ["Oslo", "31"]]


@pytest.mark.parametrize("release", ["v1", "v2"])
def test_an_old_correction_gets_the_text_and_the_box_of_its_cell(release, tmp_path):
    history = History(shutil.copytree(Path(__file__).parents[1] / "release" / release / "history", tmp_path / "h"))
    table = history.open(history.file_sets()[0].id).tables[0]
    stored = json.loads(next(tmp_path.rglob("document.json")).read_text())
    (correction,) = (Correction(*each) for each in stored["files"][0]["corrections"]["1"])
    assert (stored["version"], correction.text, correction.was) == (2, "70", "7")
    assert Box(*correction.place) == table.cell_at(1, 1).box
    assert cells(history.open(stored["id"]).tables[0])[2] == ["Quenby", "70"]


def test_what_lies_outside_a_drawn_box_stays_on_the_page():
    rows = [*PORTS, ["Bari", "2", "900"], ["Nice", "5", "1,500"]]
    drawn, rest = open_document(Pdf().table(rows).bytes(), regions={1: [Box(130, 210, 640, 352)]}).tables
    assert (cells(drawn), cells(rest)) == (PORTS, [rows[0], *rows[4:]])


def test_a_correction_of_a_row_that_does_not_exist_is_refused(serve):
    client, files = serve(), {"image": ("ports.pdf", Pdf().table(PORTS).bytes())}
    for corrections, cause in (('{"1": [[9, 1, "1"]]}', "a row 9"), ('{"4": [[0, 1, "1"]]}', "no page 4")):
        reply = client.post("/api/read", files=files, data={"corrections": corrections})
        assert reply.status_code == 400 and cause in reply.text
    assert "a.pdf is empty" in client.post("/app/documents", files={"image": ("a.pdf", b"")}).text


def test_a_study_move_that_is_sent_twice_counts_once_and_a_failed_save_can_be_tried_again(serve, teams, tmp_path):
    client = serve()
    asked = {"document": client.post("/app/documents", files=teams).json()["id"], "question": "Who won?"}
    turn = client.post("/app/study", json=asked).json()
    url, move = f"/app/study/{turn['session']}", {"tool": "ocr", "turn": turn["turn"]}
    read, again = (client.post(url, json=move).json() for _ in range(2))
    assert read == again and "9" in read["result"].splitlines()
    (in_the_way := tmp_path / "data" / "recordings").touch()
    turn = client.post(url, json={"verdict": "final", "answer": "Ardenne", "turn": read["turn"]}).json()
    assert "Cannot save" in turn["problem"]
    in_the_way.unlink()
    assert client.post(url, json={"turn": turn["turn"]}).json()["answer"] == "Ardenne"
    assert [each["answer"] for each in client.get("/app/study").json()["recordings"]] == ["Ardenne"]


def test_what_this_install_cannot_run_is_not_offered(serve, teams, monkeypatch):
    for module in ("web.service", "answering.study"):
        monkeypatch.setattr(f"relook.{module}.has_local", lambda: False)
    client = serve()
    assert client.get("/api/choices").json()["strategies"] == ["auto", "focus", "plain"]
    asked = {"document": client.post("/app/documents", files=teams).json()["id"], "question": "Who won?"}
    tools = {tool["name"] for tool in client.post("/app/study", json=asked).json()["tools"]}
    assert "ocr" in tools and not tools & {"caption", "vqa", "detect_objects"}
