import base64
import io
import json
import os
import re
import select
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import lxml.html
import openai
import pytest
from PIL import Image

import relook
from relook.errors import ModelError
from relook.models import Completion
from relook.web import guard

from drawings.pdfs import Pdf
from scripted import Scripted

QUESTION = {"question": "Who has the most wins?"}


def events(lines):
    for line in lines:
        if line.startswith("event: "):
            yield line[7:], json.loads(next(lines)[6:])


def message(text, data):
    url = data if isinstance(data, str) else f"data:image/png;base64,{base64.b64encode(data).decode()}"
    return {
        "role": "user",
        "content": [{"type": "text", "text": text}, {"type": "image_url", "image_url": {"url": url}}],
    }


def official(client):
    return openai.OpenAI(base_url=str(client.base_url.join("/v1")), api_key="unused", max_retries=0)


def test_the_routes_give_what_python_does_and_are_described(serve, teams, examples, monkeypatch):
    client = serve()
    monkeypatch.chdir(examples)
    expected = relook.ask("teams.png", **QUESTION).to_dict()
    assert client.post("/api/ask", files=teams, data=QUESTION).json() | {"seconds": 0} == expected | {"seconds": 0}
    assert client.post("/api/layout", files=teams).json() == relook.read_layout(examples / "teams.png").to_dict()
    assert {"/api/ask", "/api/layout", "/api/health", "/v1/models"} <= client.get("/openapi.json").json()[
        "paths"
    ].keys()
    docs = client.get("/docs").text
    assert "POST /api/ask" in docs and "best_guess" in docs and not re.search(r'(?:src|href)="\w*:?//', docs)


def test_a_step_arrives_before_the_run_ends_and_leaving_cancels_it(serve, teams, held, until):
    client = serve(held)
    with client.stream("POST", "/api/ask", files=teams, data=QUESTION | {"stream": True, "pictures": True}) as reply:
        name, step = next(events(reply.iter_lines()))
        assert (name, step["thought"]) == ("step", "Look at the wins.") and step["image"].startswith("data:image/png")
    assert client.get("/api/health").json()["jobs"] == 1
    held.go.set()
    until(lambda: client.get("/api/health").json()["jobs"] == 0)
    assert held.calls <= 3  # of six


def test_a_full_queue_answers_429_while_health_still_answers(serve, teams, held, until):
    client = serve(held, workers=1, queue=1)
    with ThreadPoolExecutor() as pool:
        waiting = [pool.submit(client.post, "/api/ask", files=teams, data=QUESTION) for _ in range(2)]
        until(lambda: client.get("/api/health").json()["jobs"] == 2)
        refused = client.post("/api/layout", files=teams)
        held.go.set()
    assert refused.status_code == 429 and int(refused.headers["Retry-After"]) >= 1
    assert [reply.result().status_code for reply in waiting] == [200, 200]


def test_fifty_clients_at_once_each_get_their_own_answer(serve):
    class Echo(Scripted):
        def complete(self, messages):
            picture, text = messages[-1].parts
            return Completion(f"FINAL ANSWER: {picture.width} {re.search('q[0-9]+', text)[0]}")

    def ask(number):
        Image.new("RGB", (100 + number, 20)).save(file := io.BytesIO(), "PNG")
        form = {"question": f"q{number}", "strategy": "plain", "stream": number % 2 == 0}
        reply = client.post("/api/ask", files={"image": file.getvalue()}, data=form)
        return (dict(events(iter(reply.text.splitlines())))["answer"] if form["stream"] else reply.json())["answer"]

    client = serve(Echo())
    with ThreadPoolExecutor(50) as pool:
        assert list(pool.map(ask, range(50))) == [f"{100 + n} q{n}" for n in range(50)]


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"model": "local:/etc"}, "offers no model"),
        ({"kb": "/etc"}, "offers no kb"),
        ({"web": True}, "does not search the web"),
        ({"strategy": "guess"}, "no strategy"),
        ({"question": " "}, "empty"),
        ({"page": 3}, "past the end"),
        ({"page": "x"}, "page: "),
    ],
)
def test_bad_input_is_a_400_with_its_cause(serve, teams, form, cause):
    reply = serve().post("/api/ask", files=teams, data=QUESTION | form)
    assert reply.status_code == 400 and cause in reply.json()["error"]["message"]


def test_no_route_reads_a_path_or_a_private_address(serve, examples):
    client, path = serve(), str(examples / "teams.png")
    assert client.post("/api/ask", data=QUESTION | {"image": path}).status_code == 400
    with socket.create_server(("127.0.0.1", 0)) as private:
        for url in (path, f"file://{path}", f"http://127.0.0.1:{private.getsockname()[1]}/teams.png"):
            with pytest.raises(openai.BadRequestError, match=r"never read|private"):
                official(client).chat.completions.create(model="relook", messages=[message("What?", url)])
        assert select.select([private], [], [], 0)[0] == []  # nothing connected
    assert client.get("/static/%2e%2e/app.py").status_code == 404
    assert client.get("/app/documents/%2e%2e/runs/%2e%2e/report.html").status_code == 404


def test_another_host_or_origin_is_refused_and_a_token_is_needed_once_set(serve):
    client = serve(token="sesame-sesame")
    key = {"Authorization": "Bearer sesame-sesame"}
    statuses = [
        client.get("/api/choices", headers=headers).status_code
        for headers in (
            key,
            key | {"Origin": str(client.base_url).rstrip("/")},
            {},
            {"Authorization": "Bearer sesame"},
            key | {"Host": "rebound.example"},
            key | {"Origin": "http://127.0.0.1:1"},
            key | {"Origin": "null"},
        )
    ]
    assert statuses == [200, 200, 401, 401, 403, 403, 403]
    assert (client.get("/api/health").status_code, client.get("/app/documents").status_code) == (200, 401)


def test_an_upload_is_cut_off_at_the_limit_even_if_its_length_is_not_declared(serve, monkeypatch):
    monkeypatch.setattr(guard, "MAX_UPLOAD_BYTES", 10_000)
    client = serve()
    opening = b'--b\r\nContent-Disposition: form-data; name="image"; filename="a"\r\n\r\n'
    for path, kind in (
        ("/api/layout", "multipart/form-data; boundary=b"),
        ("/v1/chat/completions", "application/json"),
    ):
        assert (
            client.post(path, content=iter([opening, b"x" * 20_000]), headers={"Content-Type": kind}).status_code == 413
        )
    assert client.post("/api/layout", files={"image": b"x" * 20_000}).status_code == 413


def test_the_official_openai_client_asks_streams_and_follows_up(serve, teams):
    client = official(serve())
    assert [model.id for model in client.models.list()] == ["relook", "builtin"]
    messages = [{"role": "system", "content": "Be brief."}, message(QUESTION["question"], teams["image"][1])]
    reply = client.chat.completions.create(model="gpt-4o", messages=messages, temperature=0)
    assert (reply.choices[0].message.content, reply.model) == ("Ardenne Vélo", "builtin")
    assert reply.relook["steps"][-1]["boxes"]

    messages += [{"role": "assistant", "content": "Ardenne Vélo"}, {"role": "user", "content": "And the fewest?"}]
    options = {"stream": True, "stream_options": {"include_usage": True}}
    *chunks, last = client.chat.completions.create(model="relook", messages=messages, **options)
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == "Fjord Line Sport"
    assert chunks[-1].choices[0].finish_reason == "stop" and last.usage.total_tokens == 0


def test_a_greeting_with_no_picture_gets_a_reply_that_asks_for_one(serve):
    client = official(serve())
    reply = client.chat.completions.create(model="relook", messages=[{"role": "user", "content": "Hello"}])
    assert reply.choices[0].message.content.endswith("Attach one to your message.")
    assert client.responses.create(model="relook", input="Hello").output_text == reply.choices[0].message.content


def test_the_responses_api_asks_streams_and_follows_up(serve, teams):
    client = official(serve())
    url = f"data:image/png;base64,{base64.b64encode(teams['image'][1]).decode()}"
    parts = [{"type": "input_text", "text": QUESTION["question"]}, {"type": "input_image", "image_url": url}]
    first = client.responses.create(
        model="gpt-4o", input=[{"role": "user", "content": parts}], instructions="Be brief."
    )
    assert (first.output_text, first.status, first.usage.total_tokens) == ("Ardenne Vélo", "completed", 0)

    items = [{"role": "user", "content": parts}, *first.output, {"role": "user", "content": "And the fewest?"}]
    with client.responses.stream(model="relook", input=items) as stream:
        deltas = [event.delta for event in stream if event.type == "response.output_text.delta"]
        assert deltas == [stream.get_final_response().output_text] == ["Fjord Line Sport"]
    with pytest.raises(openai.BadRequestError, match="whole conversation"):
        client.responses.create(model="relook", input="And?", previous_response_id=first.id)
    broken = [{"role": "user", "content": [parts[0], {"type": "input_file", "file_data": "data:;base64,AAAA"}]}]
    *_, last = client.responses.create(model="relook", input=broken, stream=True)
    assert last.type == "response.failed" and "picture" in last.response.error.message


def test_each_way_of_sending_a_file_is_read_or_refused_and_never_passed_over(serve):
    def sent(name, *rows):
        data = base64.b64encode(Pdf().table([["Port", "Ships"], *rows]).bytes()).decode()
        return {"role": "user", "content": [{"type": "input_file", "filename": name, "file_data": data}]}

    create, asked = official(serve()).responses.create, {"role": "user", "content": "How many ships has Cork?"}
    north, south = sent("north.pdf", ["Cork", 7], ["Oslo", 3], ["Hull", 9]), sent("south.pdf", ["Bari", 2], ["Nice", 5])
    reply = create(model="relook", input=[north, south, asked])
    assert (reply.output_text, reply.relook["file"]) == ("7", "north.pdf")
    for part, cause in (({"file_id": "file-1"}, "no file_id"), ({"file_url": "north.pdf"}, "Paths are never read")):
        later = {"role": "user", "content": [{"type": "input_file", **part}]}
        with pytest.raises(openai.BadRequestError, match=cause):
            create(model="relook", input=[north, asked, *reply.output, later, asked])


@pytest.mark.parametrize("stream", [False, True])
def test_a_models_failure_reaches_the_official_client(serve, teams, stream):
    class Down(Scripted):
        def complete(self, messages):
            raise ModelError("The provider is down.")

    create = official(serve(Down())).chat.completions.create
    with pytest.raises(openai.APIError, match="The provider is down"):
        list(create(model="relook", messages=[message("What?", teams["image"][1])], stream=stream))


def test_the_command_serves_on_loopback_and_refuses_another_address_with_no_token(tmp_path):
    command = [sys.executable, "-m", "relook", "serve", "--port", "0", "--data", tmp_path]
    refused = subprocess.run([*command, "--host", "0.0.0.0"], capture_output=True, text=True)
    assert refused.returncode == 2 and "needs a token" in refused.stderr
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"(http://127\.0\.0\.1:\d+)/\?key=\S+", server.stderr.readline())
            with httpx2.Client(base_url=address[1], trust_env=False, timeout=60) as client:
                assert client.get("/api/health").json()["status"] == "ok"
                assert client.get("/app/documents").status_code == 401
                assert client.get(address[0], follow_redirects=True).url.query == b""
                assert client.get("/app/documents").json() == []
        finally:
            server.terminate()


def test_by_default_another_local_user_can_ask_but_cannot_reach_the_history(serve, teams):
    owner = serve()
    id = owner.post("/app/documents", files=teams).json()["id"]
    with httpx2.Client(base_url=owner.base_url, trust_env=False, timeout=120) as other:
        assert "set-cookie" not in other.get("/?key=guess").headers
        tries = [
            other.get("/app/documents"),
            other.delete("/app/documents"),
            other.get(f"/%61pp/documents/{id}/pages/1/picture.png"),
            other.get("/app/study"),
            other.put("/app/session", headers={"Authorization": "Bearer"}),
        ]
        assert [reply.status_code for reply in tries] == [401] * 5
        assert other.post("/api/ask", files=teams, data=QUESTION).json()["answer"] == "Ardenne Vélo"
        assert other.get("/v1/models").status_code == 200
    assert [document["id"] for document in owner.get("/app/documents").json()] == [id]


def test_a_served_base_does_not_give_away_the_operators_folders(local, serve, teams, tmp_path):
    from relook.knowledge.base.editing import add_sources

    (notes := tmp_path / "C#" / "notes.md").parent.mkdir()
    notes.write_text("It was founded in 1998.")
    add_sources(tmp_path / "kb", [notes], text_only=True)
    final = {"verdict": "final", "answer": "1998", "quotes": ["It was founded in 1998."]}
    model = Scripted(
        '{"tool": "ocr"}',
        '{"verdict": "informative"}',
        '{"tool": "text_search", "input": "founded"}',
        json.dumps(final),
    )
    reply = serve(model, bases=[tmp_path / "kb"]).post("/api/ask", files=teams, data=QUESTION)
    assert [(source["id"], source["url"]) for source in reply.json()["sources"]] == [("notes.md", "notes.md")]
    assert tmp_path.name not in reply.text


def test_the_api_does_what_the_page_can(serve, examples):
    client, report = serve(), ("report.pdf", (examples / "report.pdf").read_bytes())
    sent = client.post(
        "/api/read",
        files={"image": report},
        data={"format": "csv", "pages": "2", "corrections": '{"2": [[0, 1, "1"]]}'},
    )
    assert "report.csv" in sent.headers["content-disposition"] and "Revenues,1," in sent.text
    boxed = client.post(
        "/api/read", files={"image": report}, data={"pages": "2", "tables": '{"2": [[100, 880, 700, 1100]]}'}
    )
    assert [len(e["data"]["columns"]) for e in boxed.json()["elements"] if e["kind"] == "table"] == [4, 2, 2]
    files = [("image", report), ("more", ("teams.png", (examples / "teams.png").read_bytes()))]
    answer = client.post("/api/ask", files=files, data=QUESTION).json()
    assert (answer["answer"], answer["file"]) == ("Ardenne Vélo", "teams.png")


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
@pytest.mark.parametrize("token", [None, "sesame-sesame"])
def test_the_examples_of_the_api_page_run(serve, tmp_path, token):
    client = serve(token=token)
    assert client.get("/openapi.json").json()["components"]["securitySchemes"]["token"]["scheme"] == "bearer"
    settings = {"PATH": os.environ["PATH"], "RELOOK_TOKEN": token or ""}
    said = [
        subprocess.run(
            f"{example.text} --fail", shell=True, cwd=tmp_path, env=settings, capture_output=True, check=True
        ).stdout
        for example in lxml.html.fromstring(client.get("/docs").text).iter("pre")
    ]
    assert json.loads(said[1])["answer"] == "$ 43,100" and (tmp_path / "report.xlsx").read_bytes().startswith(b"PK")


def test_a_document_is_sent_as_python_gives_it_and_its_cells_are_described(serve, examples, monkeypatch):
    monkeypatch.chdir(examples)
    client, files = serve(), {"image": ("report.pdf", (examples / "report.pdf").read_bytes())}
    sent = client.post("/api/read", files=files, data={"pages": "1-2"}).json()
    assert sent == relook.read("report.pdf", pages="1-2").to_dict()
    shapes = client.get("/openapi.json").json()["components"]["schemas"]
    described = shapes["TableCell"]["properties"] | shapes["ChartCell"]["properties"]
    assert {name for element in sent["elements"] for cell in element.get("cells", ()) for name in cell} <= {*described}
    assert "count back from -1" in client.get("/docs").text


def test_the_api_extracts_and_searches_and_never_takes_fields_for_a_path(serve, tmp_path):
    lease = Pdf().text("Tenant: Ada Quill", y=130).text("Rent: £1,250.00", y=160).bytes()
    client, files = serve(), [("image", ("lease.pdf", lease)), ("more", ("torn.pdf", b"%PDF-"))]
    good, torn = client.post("/api/extract", files=files, data={"fields": "Tenant, Rent:amount"}).json()
    assert {name: each["value"] for name, each in good["values"].items()} == {"Tenant": "Ada Quill", "Rent": 1250}
    assert torn["file"] == "torn.pdf" and "damaged" in torn["review"][0]
    (schema := tmp_path / "schema.json").write_text('{"properties": {"secret": {}}}')
    assert client.post("/api/extract", files=files[:1], data={"preset": str(schema)}).status_code == 400
    (found,) = client.post("/api/search", files=files[:1], data={"words": "quill", "exact": True}).json()
    assert (found["file"], found["page"]) == ("lease.pdf", 1) and "Ada Quill" in found["text"]
