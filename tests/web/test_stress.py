"""A file that is slow to read costs the server only that request, and only while its client waits."""

import gc
import io
import weakref
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from relook.document.document import Document
from relook.readers import workers

from drawings.pdfs import Pdf

PORTS = [["Port", "Ships"], ["Hull", "12"], ["Cork", "7"], ["Oslo", "31"]]
QUESTION = {"question": "How many ships has Cork?"}


@pytest.fixture(scope="module")
def tangle():
    """One page of forms within forms, which come to a billion lines."""
    return Pdf().tangle().bytes()


@pytest.fixture
def reading(monkeypatch):
    """The worker processes that are on a page just now, each with its file's name."""
    busy, run = {}, workers._Worker.run

    def watched(worker, file, task, cancelled):
        if task[0] == "page":
            busy[worker] = file.name
        try:
            return run(worker, file, task, cancelled)
        finally:
            busy.pop(worker, None)

    monkeypatch.setattr(workers._Worker, "run", watched)
    return busy


@pytest.mark.parametrize("route", ["/api/ask", "/api/read", "/api/layout"])
def test_a_slow_page_holds_up_no_other_request_and_hanging_up_stops_it(serve, tangle, reading, until, route):
    client, small = serve(workers=2), Pdf().table(PORTS).bytes()
    request = client.build_request("POST", route, files={"image": ("slow.pdf", tangle)}, data=QUESTION)
    with closing(HTTPConnection(request.url.host, request.url.port)) as slow:
        slow.request("POST", route, request.read(), dict(request.headers))
        until(lambda: "slow.pdf" in reading.values())
        (reader,) = reading
        reply = client.post(route, files={"image": small}, data=QUESTION, timeout=30)
        assert "Cork" in reply.text and reader in reading
    until(lambda: client.get("/api/health").json()["jobs"] == 0)
    until(lambda: not reader.is_alive)


def test_a_small_question_does_not_wait_behind_long_reads(serve, reading, until):
    pdf = Pdf().tangle()
    for _ in range(11):
        pdf.turn().canvas.doForm("form8")
    client = serve(workers=1)
    request = client.build_request("POST", "/api/read", files={"image": ("long.pdf", pdf.bytes())})
    with ExitStack() as connections:
        for _ in range(2):
            slow = connections.enter_context(closing(HTTPConnection(request.url.host, request.url.port)))
            slow.request("POST", "/api/read", request.read(), dict(request.headers))
        until(lambda: reading and client.get("/api/health").json()["jobs"] == 2)
        reply = client.post("/api/ask", files={"image": Pdf().table(PORTS).bytes()}, data=QUESTION, timeout=40)
        assert reply.json()["answer"] == "7" and "long.pdf" in reading.values()
    until(lambda: client.get("/api/health").json()["jobs"] == 0)


def test_a_hundred_huge_blank_pages_are_passed_over_without_being_drawn(serve):
    pdf = Pdf().table(PORTS).turn()
    pdf.canvas.setPageSize((4400, 4400))
    for _ in range(99):
        pdf.turn()
    reply = serve().post("/api/read", files={"image": pdf.bytes()}, timeout=30).json()
    assert (len(reply["pages"]), [element["kind"] for element in reply["elements"]]) == (100, ["table"])


def test_a_photo_of_24_megapixels_beside_a_table_does_not_cost_the_answer(serve):
    pdf = Pdf().table(PORTS).turn()
    pdf.canvas.setPageSize((6000, 4000))
    Image.new("L", (6000, 4000), 200).save(photo := io.BytesIO(), "JPEG")
    pdf.canvas.drawImage(ImageReader(photo), 0, 0, 6000, 4000)
    answer = serve().post("/api/ask", files={"image": pdf.bytes()}, data=QUESTION).json()
    assert (answer["answer"], answer["page"], answer.get("warnings")) == ("7", 1, None)


def test_no_document_outlives_its_request(serve, until, monkeypatch):
    client, opened, init = serve(), [], Document.__init__

    def noted(document, *arguments):
        opened.append(weakref.ref(document))
        init(document, *arguments)

    monkeypatch.setattr(Document, "__init__", noted)
    for route in ("/api/ask", "/api/read", "/api/layout"):
        assert "Cork" in client.post(route, files={"image": Pdf().table(PORTS).bytes()}, data=QUESTION).text
    until(lambda: client.get("/api/health").json()["jobs"] == 0)
    gc.collect()
    assert [document() for document in opened] == [None] * 3


def test_hanging_up_stops_an_export(serve, reading, until):
    client, pdf = serve(), Pdf().table(PORTS).turn().tangle().bytes()
    id = client.post("/app/documents", files={"image": ("slow.pdf", pdf)}).json()["id"]
    request = client.build_request("GET", f"/app/documents/{id}/export.xlsx")
    with closing(HTTPConnection(request.url.host, request.url.port)) as slow:
        slow.request("GET", request.url.path, headers=dict(request.headers))
        until(lambda: reading)
    until(lambda: not reading and client.get("/api/health").json()["jobs"] == 0)
