"""The page, in real Chromium."""

import base64
import io
import os
import re
import shutil

import openpyxl
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from relook.knowledge.results import Passage

from scripted import Scripted

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH, or CHROMIUM")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser):
    """Opens a server's page. A script error, or a request to anywhere else, fails the test."""
    faults, contexts = [], []

    def visit(client, picture=None, **settings):
        contexts.append(browser.new_context(**settings))
        page, home = contexts[-1].new_page(), str(client.base_url)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith((home, "data:")) or faults.append(request.url))
        page.goto(str(client.base_url.join(client.page_address)))
        if picture:
            expect(page.locator("#welcome")).to_be_visible()
            page.locator("#file").set_input_files(picture)
            expect(page.get_by_label("Question")).to_be_focused()
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


def ask(page, question):
    page.get_by_label("Question").fill(question)
    page.keyboard.press("Enter")


def latest(page):
    return page.locator(".run").first.locator(".answer")


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).first.click()
    return started.value.path().read_bytes()


def test_by_keyboard_alone_an_example_is_asked_and_followed_up_and_outlives_a_restart(serve, visit):
    page = visit(serve())
    expect(page.locator("#welcome")).to_be_visible()
    for _ in range(5):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Question")).to_be_focused()
    expect(page.locator("#privacy")).to_have_text("The picture stays on this machine.")
    page.keyboard.press("Enter")
    expect(latest(page)).to_have_text("22")
    expect(page.locator("#picture")).to_have_attribute("src", re.compile(r"step-\d\.png"))
    page.keyboard.type("What about Italy?\n")
    expect(latest(page)).to_have_text("9")
    assert b"data:image/png" in download(page, "Download run")

    page = visit(serve())
    page.get_by_role("button", name="History").click()
    page.get_by_role("link", name="teams.png").click()
    expect(page.locator(".answer")).to_have_text(["9", "22"])
    page.get_by_role("button", name="History").click()
    page.get_by_role("button", name="Delete teams.png").click()
    expect(page.locator("#documents li")).to_have_count(0)
    expect(page.locator("#welcome")).to_be_visible()


def test_a_cell_lights_its_place_and_once_corrected_changes_the_answer_and_the_downloads(serve, visit, examples):
    page = visit(serve(), examples / "teams.png")
    ask(page, "Who has the most wins?")
    expect(latest(page)).to_have_text("Ardenne Vélo")
    page.get_by_role("tab", name="Table").click()
    page.get_by_label("Layout").check()
    expect(page.locator("#regions polygon")).to_have_count(6 + 8)

    wins = page.locator("tbody tr").nth(1).locator("td").nth(3)
    wins.hover()
    x1, y1, _, _, x2, y2, _, _ = map(float, page.locator(".lit").get_attribute("points").split(","))
    assert x1 < 555 < x2 < x1 + 130 and y1 < 98 < y2 < y1 + 45  # where the 9 is printed
    wins.dblclick()
    page.keyboard.type("90\n")
    expect(wins).to_have_class("corrected")
    for key in ("ArrowLeft", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    page.keyboard.type("=1+1\n")
    expect(page.locator(".corrected")).to_have_count(2)

    assert "Lago Azzurro,'=1+1,29,90," in download(page, "CSV").decode("utf-8-sig")
    row = openpyxl.load_workbook(io.BytesIO(download(page, "Excel"))).active[3]
    assert [(cell.value, cell.data_type) for cell in row[1:4]] == [("=1+1", "s"), (29, "n"), (90, "n")]
    page.get_by_role("button", name="Ask again").click()
    expect(latest(page)).to_have_text("Lago Azzurro")


def test_steps_show_as_they_happen_and_a_cancelled_run_is_not_kept(serve, visit, examples, held, until):
    client = serve(held)
    page = visit(client, examples / "teams.png")
    ask(page, "Who has the most wins?")
    expect(page.locator(".steps li")).to_contain_text("Look at the wins.")
    expect(page.locator(".steps img")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(latest(page)).to_have_text("Cancelled")
    held.go.set()
    until(lambda: client.get("/api/health").json()["jobs"] == 0)
    assert client.get("/app/documents").json()[0]["last"] is None


def test_sources_are_links_the_path_is_drawn_and_no_text_becomes_markup(serve, visit, examples):
    markup = "<img src=x onerror=alert(1)>"

    def archive(query: str) -> list[Passage]:
        """Search."""
        urls = {"one": "https://example.org/a", "two": "javascript:alert(1)"}
        return [Passage(id=id, title=f"{markup} {id}", text=f"{markup} {id}", url=url) for id, url in urls.items()]

    verdict = f'{{"verdict": "final", "answer": "{markup}", "quotes": ["{markup} one", "{markup} two"]}}'
    model = Scripted(f'{{"thought": "{markup}", "tool": "archive", "input": "q"}}', verdict)
    page = visit(serve(model, tools=[archive]), examples / "flags.png")
    ask(page, markup)
    expect(latest(page)).to_have_text(markup)
    expect(page.locator("blockquote")).to_have_count(2)
    expect(page.locator("blockquote a")).to_have_attribute("href", "https://example.org/a")
    expect(page.get_by_role("img", name="The path taken: start, archive")).to_be_visible()
    expect(page.locator(".run img")).to_have_count(0)


def test_it_says_where_the_picture_will_go_before_the_question(serve, visit, examples, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    page = visit(serve("openai:gpt-4o", "ollama:llava"), examples / "teams.png")
    expect(page.locator("#privacy")).to_have_text("The picture will be sent to api.openai.com.")
    page.get_by_label("Model").select_option("ollama:llava")
    expect(page.locator("#privacy")).to_have_text("The picture stays on this machine.")


def test_a_dropped_pdf_has_a_page_chooser_a_paste_opens_and_a_bad_file_is_explained(serve, visit, examples):
    def bring(kind, data, name):
        page.evaluate(
            """([kind, data, name]) => {
                const transfer = new DataTransfer();
                transfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], name));
                dispatchEvent(kind == "drop" ? new DragEvent(kind, {dataTransfer: transfer})
                                             : new ClipboardEvent(kind, {clipboardData: transfer}));
            }""",
            [kind, base64.b64encode(data).decode(), name],
        )

    first, second = (Image.open(examples / name).convert("RGB") for name in ("rainfall.png", "teams.png"))
    first.save(pdf := io.BytesIO(), "PDF", save_all=True, append_images=[second], resolution=144)
    page = visit(serve(), viewport={"width": 360, "height": 740}, color_scheme="dark")
    expect(page.locator("#welcome")).to_be_visible()
    bring("drop", b"Not a picture", "notes.txt")
    expect(page.get_by_role("alert")).to_contain_text("not a picture")
    bring("drop", pdf.getvalue(), "report.pdf")
    expect(page.get_by_label("Question")).to_be_focused()
    page.locator("#page").fill("2")
    page.keyboard.press("Enter")
    expect(page.locator("#table")).to_contain_text("Podiums")
    ask(page, "Who has the most wins?")
    expect(latest(page)).to_have_text("Ardenne Vélo")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    bring("paste", (examples / "flags.png").read_bytes(), "image.png")
    expect(page.locator("#name")).to_have_text("image.png")


def test_the_study_page_records_choices_and_draws_their_graph(serve, visit, examples):
    page = visit(serve(token="sesame-sesame"))
    page.get_by_label("Token", exact=True).fill("sesame-sesame")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Belgian").click()
    expect(page.get_by_label("Question")).to_be_focused()
    page.get_by_role("tab", name="Study").click()
    page.get_by_role("button", name="Record").click()
    page.get_by_role("button", name="ocr").click()
    page.get_by_role("button", name="This helped").click()
    page.get_by_label("Input for focus").fill("How many wins do the Belgian teams have?")
    page.keyboard.press("Enter")
    page.get_by_label("Your answer").fill("22")
    page.keyboard.press("Enter")
    expect(page.locator("#study .graph text")).to_have_text(["start", "ocr", "focus"])
    assert re.search(rb'"ocr": \[\s+"focus"', download(page, "graph.json"))


def test_without_its_key_the_page_says_which_address_to_open(serve, visit):
    client = serve()
    client.page_address = "/?key=stale"
    expect(visit(client).get_by_role("alert")).to_contain_text("address that relook serve printed")
