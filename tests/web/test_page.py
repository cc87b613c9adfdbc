"""The page, in real Chromium."""

import base64
import io
import os
import re
import shutil

import openpyxl
import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect, sync_playwright

import relook
from relook.geometry import Box
from relook.knowledge.results import Passage

from drawings.pdfs import HEIGHT, Pdf
from drawings.tables import draw_table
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


def download(page, name, role="link"):
    with page.expect_download() as started:
        page.get_by_role(role, name=name, exact=True).last.click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def open_grid(page, title):
    page.get_by_role("tab", name="Contents").click()
    page.locator("#element-list").get_by_role("button", name=title).click()
    expect(page.get_by_role("grid")).to_be_visible()


def lit(page):
    x, y, width, height = (float(page.locator(".lit").get_attribute(name)) for name in ("x", "y", "width", "height"))
    return Box.rounded(x, y, x + width, y + height)


def test_by_keyboard_alone_an_example_is_asked_and_followed_up_and_outlives_a_restart(serve, visit):
    page = visit(serve())
    expect(page.locator("#welcome")).to_be_visible()
    for _ in range(6):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Question")).to_be_focused()
    expect(page.locator("#privacy")).to_have_text("The document stays on this machine.")
    page.keyboard.press("Enter")
    expect(latest(page)).to_have_text("22")
    expect(page.locator(".evidence").first).to_be_attached()
    page.keyboard.type("What about Italy?\n")
    expect(latest(page)).to_have_text("9")
    with page.expect_download() as started:
        page.get_by_role("link", name="Download run").first.click()
    report = started.value.path().read_text()
    assert started.value.suggested_filename.startswith("teams - page 1 - How many wins")
    assert all(text in report for text in ("data:image/png", "teams.png", "page 1", "Understood as: How many wins"))

    page = visit(serve())
    page.get_by_role("button", name="History").click()
    expect(page.locator("#documents time")).to_contain_text(re.compile(r"20\d\d"))
    page.get_by_role("link", name="teams.png").click()
    expect(page.locator(".answer")).to_have_text(["9", "22"])


@pytest.mark.parametrize("viewport", [{"width": 1300, "height": 800}, {"width": 360, "height": 740}])
def test_a_number_of_an_answer_leads_to_its_cell_on_a_later_page(serve, visit, examples, viewport):
    page = visit(serve(), examples / "report.pdf", viewport=viewport)
    ask(page, "What is the average price of cargo bikes?")
    expect(latest(page)).to_have_text("$3,120")
    page.get_by_label("Page", exact=True).fill("4")
    page.keyboard.press("Enter")
    latest(page).get_by_role("link").click()
    expect(page.get_by_label("Page", exact=True)).to_have_value("2")
    expect(page.locator(".lit")).to_be_in_viewport(ratio=1)
    assert lit(page).holds_centre_of(relook.read(examples / "report.pdf").tables[1].cell_at(1, 2).box)
    assert page.locator(".lit").bounding_box()["height"] > 14
    assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]


def test_several_files_are_asked_together_and_items_come_as_a_list(serve, visit, examples):
    page = visit(serve(), [examples / "report.pdf", examples / "teams.png"])
    expect(page.locator("#thumbs button")).to_have_count(5)
    ask(page, "Which teams are from Belgium?")
    expect(latest(page).get_by_role("listitem")).to_have_count(3)
    expect(page.locator("#name")).to_have_text("teams.png")
    assert b"||" not in download(page, "Download run")[1]
    page.get_by_role("tab", name="Contents").click()
    name, data = download(page, "Excel", "button")
    assert (name, len(openpyxl.load_workbook(io.BytesIO(data)).worksheets)) == ("report - and 1 more.xlsx", 6)


def test_a_correction_counts_at_once_in_exports_and_answers(serve, visit, examples):
    page = visit(serve(), examples / "report.pdf", permissions=["clipboard-read", "clipboard-write"])
    ask(page, "Which product has the most units sold?")
    expect(latest(page)).to_have_text("City bikes")
    open_grid(page, "Products in 2025")
    held = []
    page.route("**/cell", lambda route: held.append(route))
    top = page.get_by_role("grid").bounding_box()["y"]
    page.get_by_role("gridcell", name="5,150").dblclick()
    page.keyboard.type("51,500")
    with page.expect_download() as started:
        page.locator("#grid").get_by_role("button", name="Excel").click()
        page.wait_for_timeout(300)  # the export must still be waiting for the correction
        held[0].continue_()
    page.unroute("**/cell")
    assert started.value.suggested_filename == "report - Table 2. Products in 2025.xlsx"
    assert [cell.value for cell in openpyxl.load_workbook(io.BytesIO(started.value.path().read_bytes())).active[3]] == [
        "Cargo bikes",
        51500,
        3120,
        0.11,
    ]
    page.get_by_role("columnheader", name="Share of orders").dblclick()
    page.keyboard.type("=1+1\n")
    page.locator("#grid").get_by_role("button", name="Copy").click()
    expect(page.locator("#status")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").startswith("Product\tUnits sold\tAverage price\t'=1+1")
    assert page.get_by_role("grid").bounding_box()["y"] == top
    page.get_by_role("button", name="Ask again").click()
    expect(latest(page)).to_have_text("Cargo bikes")
    expect(page.locator(".run").first).to_contain_text("It uses what you corrected: 51,500.")


def test_a_cell_of_a_sideways_table_lights_its_own_place_and_a_key_finds_doubtful_ones(serve, visit, tmp_path):
    drawing = draw_table(size=20)
    smudged = drawing.boxes[3, 0]
    ImageDraw.Draw(drawing.image).line([smudged.x1 + 20, smudged.y1, smudged.x1 + 60, smudged.y2], "black", 5)
    drawing.image.rotate(90, expand=True).save(tmp_path / "turned.png")
    page = visit(serve(), tmp_path / "turned.png")
    open_grid(page, "Table")
    page.get_by_role("gridcell", name="980").click()
    box, width = drawing.boxes[1, 3], drawing.image.width
    expect(page.locator(".lit")).to_be_attached()
    assert lit(page).holds_centre_of(Box(box.y1, width - box.x2, box.y2, width - box.x1))
    page.keyboard.press("n")
    expect(page.locator("tbody tr").nth(3).locator(".doubtful").first).to_be_focused()
    for _ in range(page.locator(".doubtful").count()):
        page.keyboard.press("a")
    expect(page.locator("tbody tr").nth(3).locator(".corrected").first).to_be_visible()
    expect(page.get_by_role("button", name="doubtful")).to_be_hidden()


def test_a_box_drawn_round_some_words_reads_them_as_a_table(serve, visit, examples):
    page = visit(serve(), examples / "teams.png")
    expect(page.locator(".outline")).to_have_count(1)
    page.get_by_role("button", name="Box a table").click()
    sheet = page.locator(".sheet").bounding_box()
    page.mouse.move(sheet["x"] + 4, sheet["y"] + 4)
    page.mouse.down()
    page.mouse.move(sheet["x"] + 0.47 * sheet["width"], sheet["y"] + 0.35 * sheet["height"], steps=3)
    page.mouse.up()
    expect(page.locator("#grid :is(th, td)")).to_have_text(
        ["Team", "Country", "Ardenne Vélo", "Belgium", "Lago Azzurro", "Italy"]
    )
    expect(page.locator("#element-count")).to_have_text("2")  # the rest of the table
    page.get_by_role("gridcell", name="Italy").dblclick()
    page.keyboard.type("Italia\n")
    page.get_by_role("button", name="Redraw its box").click()
    with page.expect_response("**/grid"):
        page.keyboard.press("Enter")
    expect(page.locator(".corrected")).to_have_text("Italia")
    page.get_by_role("button", name="Remove my box").click()
    open_grid(page, "8 × 6")
    expect(page.locator(".corrected")).to_have_text("Italia")


def test_a_double_click_deletes_one_entry_and_that_can_be_undone(serve, visit, teams, tmp_path):
    client = serve()
    for _ in range(3):
        client.post("/app/documents", files=teams)
    page = visit(client)
    page.get_by_role("button", name="History").click()
    page.get_by_role("button", name="Delete teams.png").first.dblclick(delay=150)
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    assert len(list(tmp_path.rglob("original"))) == 2
    page.get_by_role("button", name="Delete teams.png").first.click()
    expect(page.get_by_role("button", name="Undo")).to_have_count(2)
    page.get_by_role("button", name="Close").click()
    page.get_by_role("button", name="History").click()
    for count in (2, 3):
        page.get_by_role("button", name="Undo").first.click()
        expect(page.locator("#documents a")).to_have_count(count)
    expect(page.locator("#documents a").first).to_be_focused()


def test_a_run_outlives_a_double_click_and_a_change_of_page_and_a_cancelled_one_frees_its_worker(
    serve, visit, examples, held, until
):
    client = serve(held, workers=2)
    page = visit(client, examples / "report.pdf")
    page.get_by_label("Question").fill("What was net income in 2025?")
    page.get_by_role("button", name="Ask", exact=True).dblclick()
    expect(page.locator(".steps li").first).to_contain_text("Look at the wins.")
    page.get_by_role("button", name="page 3").click()
    expect(page.locator(".run")).to_have_count(1)
    page.get_by_role("link", name="relook").click()
    expect(page.locator("#welcome")).to_be_visible()
    page.go_back()
    page.get_by_role("button", name="Cancel").click()
    expect(latest(page)).to_have_text("Cancelled")
    expect(page.get_by_label("Question")).to_be_focused()
    until(lambda: client.get("/api/health").json()["jobs"] == 0)  # while the model still hangs
    held.go.set()
    assert client.get("/app/documents").json()[0]["last"] is None


def test_no_answer_comes_with_a_reason_and_a_next_step_and_a_models_with_its_check(serve, visit, examples):
    page = visit(serve("builtin", Scripted("FINAL ANSWER: 9")), examples / "teams.png")
    ask(page, "What is the capital of Peru?")
    expect(latest(page)).to_have_text("Unanswered")
    assert not re.search(r"--|pip |\b0%", page.locator(".run.unsure").inner_text())
    page.get_by_role("button", name="Choose scripted").click()
    ask(page, "How many wins does Lago Azzurro have?")
    expect(page.locator(".run:not(.unsure) .chip.confirmed")).to_contain_text("Confirmed")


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
    expect(page.locator("#privacy")).to_have_text("The document will be sent to api.openai.com.")
    page.get_by_label("Model").select_option("ollama:llava")
    expect(page.locator("#privacy")).to_have_text("The document stays on this machine.")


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
    expect(page.locator("#element-count")).to_have_text("2")
    ask(page, "Who has the most wins?")
    expect(latest(page)).to_have_text("Ardenne Vélo")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    bring("paste", (examples / "flags.png").read_bytes(), "image.png")
    expect(page.locator("#files li")).to_contain_text(["report.pdf", "image.png"])


def test_the_study_page_records_choices_and_draws_their_graph(serve, visit, tmp_path):
    page = visit(serve(token="sesame-sesame"))
    page.get_by_label("Token", exact=True).fill("sesame-sesame")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Belgian").dblclick()
    expect(page.get_by_label("Question")).to_be_focused()
    page.get_by_role("tab", name="Study").click()
    page.get_by_role("button", name="Record").click()
    page.get_by_role("button", name="ocr").click()
    page.get_by_role("button", name="This helped").click()
    page.get_by_label("Input for focus").fill("How many wins do the Belgian teams have?")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Your answer")).to_be_visible()
    page.on("dialog", lambda dialog: dialog.accept())
    # The route is set before the page loads, because a request that follows it at once can slip past it.
    is_reachable = True
    page.route("**/app/study/*", lambda route: route.continue_() if is_reachable else route.abort())
    page.reload()
    page.get_by_role("tab", name="Study").click()
    page.get_by_label("Your answer").fill("22")
    is_reachable = False
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    is_reachable = True
    page.get_by_role("button", name="Finish").click()
    expect(page.locator("#study")).to_contain_text("with the answer “22”")
    expect(page.locator("#study .graph text")).to_have_text(["start", "ocr", "focus"])
    assert re.search(rb'"ocr": \[\s+"focus"', download(page, "graph.json")[1])
    assert len(list(tmp_path.rglob("original"))) == 1


def test_recordings_are_listed_and_deleted_and_a_damaged_one_is_skipped(serve, visit, examples, tmp_path):
    folder = shutil.copytree(examples.parent / "tests/release/v1/recordings", tmp_path / "data/recordings")
    (folder / "recording-2.json").write_text("{")
    page = visit(serve(), examples / "teams.png")
    page.get_by_role("tab", name="Study").click()
    expect(page.locator("#study li")).to_contain_text(["Quenby", "damaged"])
    page.get_by_label("Question").fill("Who won?")
    page.get_by_role("button", name="Record", exact=True).click()
    expect(page.get_by_role("button", name="Give up")).to_be_visible()
    assert not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")
    page.get_by_role("button", name="Give up").click()
    expect(page.locator("#study")).to_contain_text("nothing was saved")
    page.get_by_role("button", name="Delete recording-2.json").click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    assert [path.name for path in folder.iterdir()] == ["recording-1.json"]
    page.get_by_role("button", name="History").click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete all").click()
    expect(page.locator("#documents")).to_contain_text("Deleted everything")
    assert not list(folder.iterdir())


def test_a_long_file_draws_only_the_pages_near_the_view(serve, visit, tmp_path):
    pdf = Pdf()
    for number in range(200):
        pdf.text(f"Chapter {number}").prose(y=200).turn()
    page = visit(serve())
    # The first page's picture is ready only after the reader has left that page.
    page.evaluate("() => { HTMLImageElement.prototype.decode = () => new Promise((ready) => pending.push(ready)) }")
    page.evaluate("window.pending = []")
    page.locator("#file").set_input_files(pdf.save(tmp_path / "long.pdf"))
    expect(page.locator(".sheet img").first).to_have_attribute("src", re.compile("pages/1/"))
    page.get_by_label("Page", exact=True).fill("150")
    page.keyboard.press("Enter")
    expect(page.locator(".sheet img").nth(149)).to_have_attribute("src", re.compile("pages/150/"))
    expect(page.locator(".sheet img").first).not_to_have_attribute("src", re.compile("."))
    page.evaluate("pending[0]()")
    assert page.locator(".sheet").nth(149).bounding_box()["height"] > 300
    expect(page.locator(".sheet").nth(149)).to_be_in_viewport()
    assert page.locator(".sheet img[src]").count() < 8 and page.locator("#thumbs img[src]").count() < 40
    for name in ("Zoom in", "Zoom in", "Zoom out", "Zoom out", "Zoom out"):
        page.get_by_role("button", name=name).click()
        expect(page.locator(".sheet").nth(149)).to_be_in_viewport()


def test_without_its_key_the_page_says_which_address_to_open(serve, visit):
    client = serve()
    client.page_address = "/?key=stale"
    expect(visit(client).get_by_role("alert")).to_contain_text("address that relook serve printed")


def bill(path, total):
    pdf = Pdf().text("Harbour Supplies", size=16, bold=True)
    for down, line in enumerate(["Invoice number: 1001", "Date: 3 March 2024", f"Total: {total}"]):
        pdf.text(line, y=130 + 24 * down)
    return pdf.save(path)


def test_the_shown_file_is_this_one_and_a_file_or_a_run_can_be_removed_and_brought_back(serve, visit, tmp_path):
    bills = [bill(tmp_path / "first.pdf", "$12.50"), bill(tmp_path / "second.pdf", "$99.00")]
    page = visit(serve(), bills, viewport={"width": 360, "height": 740})
    page.get_by_role("button", name="second.pdf", exact=True).first.click()
    expect(page.locator("#name")).to_be_in_viewport(ratio=1)
    ask(page, "What is the total on this one?")
    expect(latest(page)).to_have_text("$99.00")
    page.get_by_role("button", name="Remove run").click()
    page.get_by_role("button", name="Undo").click()
    expect(latest(page)).to_have_text("$99.00")
    page.get_by_label("Question").fill("Half typed")
    page.get_by_role("button", name="Remove first.pdf").click()
    expect(page.locator("#files li")).to_have_text(["second.pdf"])
    assert len(list(tmp_path.rglob("original*"))) == 1
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#files li")).to_contain_text(["first.pdf", "second.pdf"])
    expect(page.locator("#name")).to_have_text("second.pdf")
    expect(page.get_by_label("Question")).to_have_value("Half typed")


def test_fields_are_corrected_and_copied_and_so_is_the_pages_text(serve, visit, tmp_path):
    page = visit(serve(), bill(tmp_path / "bill.pdf", "$12.50"), permissions=["clipboard-read", "clipboard-write"])
    page.locator(".words").get_by_text("Harbour Supplies").click(click_count=3)
    page.keyboard.press("ControlOrMeta+c")
    assert page.evaluate("navigator.clipboard.readText()").strip().endswith("Harbour Supplies")
    open_grid(page, "Total")
    page.get_by_role("gridcell", name="$12.50").dblclick()
    page.keyboard.type("$15.20\n")
    page.locator("#grid").get_by_role("button", name="Copy").click()
    expect(page.locator("#status")).to_contain_text("Copied")
    assert "Total\t$15.20" in page.evaluate("navigator.clipboard.readText()")


def test_a_merged_cell_shows_its_correction_in_each_of_its_places(serve, visit, tmp_path):
    rows = [["Port", "Quay", "Ships"], ["", "North", "12"], ["", "South", "7"], ["Oslo", "East", "31"]]
    pdf = Pdf().table(rows).text("Hull", y=146)
    pdf.canvas.lines([(x, HEIGHT - 107, x, HEIGHT - 177) for x in (69, 140, 230, 309)])
    pdf.canvas.lines([(140, HEIGHT - 142, 309, HEIGHT - 142), (69, HEIGHT - 159, 309, HEIGHT - 159)])
    page = visit(serve(), pdf.save(tmp_path / "quays.pdf"))
    open_grid(page, "Table")
    page.get_by_role("gridcell", name="Hull").first.dblclick()
    page.keyboard.type("Hythe\n")
    expect(page.locator(".corrected")).to_have_text(["Hythe", "Hythe"])


def test_the_page_and_the_grid_are_those_chosen_last_even_after_a_failed_request(serve, visit, examples):
    page, held = visit(serve()), []
    page.route("**/pages/3/elements", lambda route: route.abort())
    page.locator("#file").set_input_files(examples / "report.pdf")
    expect(page.locator("#element-list .warning")).to_contain_text("cannot be reached")
    page.unroute("**/pages/3/elements")
    for title, number in (("Table 3", "3"), ("Figure 1", "1"), ("Table 3", "3")):
        open_grid(page, title)
        expect(page.get_by_label("Page", exact=True)).to_have_value(number)
        page.get_by_role("button", name="← All").click()
    page.route("**/pages/2/**/grid", lambda route: held.append(route))
    page.locator("#element-list").get_by_role("button", name="Table 1").click()
    open_grid(page, "Table 3")
    with page.expect_response("**/grid"):
        held[0].continue_()
    page.get_by_role("gridcell").last.hover()
    page.mouse.move(*(page.get_by_role("gridcell").last.bounding_box()[edge] + 5 for edge in "xy"))
    expect(page.get_by_label("Page", exact=True)).to_have_value("4")
    expect(page.locator("#grid h3")).to_contain_text("Table 3")


def test_a_number_in_a_wide_table_is_shown_with_its_label_and_its_header(serve, visit, tmp_path):
    ports = (["Hull", *range(10, 17)], ["Cork", *range(20, 27)], ["Oslo", *range(30, 37)])
    path = Pdf().table([["Port", *range(2018, 2025)], *ports], x=30, step=70).save(tmp_path / "wide.pdf")
    page = visit(serve(), path, viewport={"width": 360, "height": 740})
    ask(page, "What did Cork have in 2024?")
    latest(page).get_by_role("link", name="26").click()
    for text in ("Cork", "2024", "26"):
        expect(page.locator(".words").get_by_text(text, exact=True)).to_be_in_viewport(ratio=0.9)


def test_a_chat_model_is_told_the_earlier_exchange(serve, visit, examples):
    model = Scripted("FINAL ANSWER: 9", "FINAL ANSWER: Italy")
    page = visit(serve(model), examples / "teams.png")
    for question, answer in (("How many wins does Lago Azzurro have?", "9"), ("And its country?", "Italy")):
        ask(page, question)
        expect(latest(page)).to_have_text(answer)
    assert "How many wins does Lago Azzurro have?" in str(model.requests[-1])


def test_the_studys_vision_tools_run_the_real_small_models(local, serve, visit, examples):
    page = visit(serve(), examples / "flags.png")
    page.get_by_role("tab", name="Study").click()
    ask(page, "Whose flags are these?")
    page.get_by_role("button", name="caption").click()
    expect(page.locator("#study pre")).to_contain_text(re.compile("flag|red|white", re.I), timeout=300_000)


def test_a_dropped_folder_adds_its_files_and_the_place_and_the_question_stay(serve, visit, examples, tmp_path):
    (folder := tmp_path / "bills").mkdir()
    for name in ("b.pdf", "a.pdf"):
        bill(folder / name, "$1.00")
    page = visit(serve(), examples / "report.pdf")
    page.get_by_role("button", name="page 3").click()
    page.get_by_label("Question").fill("Half typed")
    session, data = page.context.new_cdp_session(page), {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 400, "y": 300, "data": data})
    expect(page.locator("#files li")).to_contain_text(["report.pdf", "a.pdf", "b.pdf"])
    expect(page.locator(".sheet").nth(2)).to_be_in_viewport()
    expect(page.get_by_label("Question")).to_have_value("Half typed")


def test_words_are_found_in_every_open_file_and_stepped_through(serve, visit, tmp_path):
    letter = Pdf().prose().turn().text("The crane was mended.", y=500).save(tmp_path / "letter.pdf")
    page = visit(serve(), [letter, Pdf().text("A second crane came.", y=300).save(tmp_path / "note.pdf")])
    expect(page.locator("#files li")).to_have_count(2)
    page.get_by_label("Find in the files").fill("crane")
    for count, name, top in (("1 of 2", "letter.pdf", 1000), ("2 of 2", "note.pdf", 600)):
        page.keyboard.press("Enter")
        expect(page.locator("#found")).to_have_text(count)
        expect(page.locator("#name")).to_have_text(name)
        expect(page.locator(".lit")).to_be_in_viewport(ratio=1)
        assert lit(page).y1 < top < lit(page).y2
    ask(page, "What did the harbour office pay for the cargo?")
    page.locator(".passages").get_by_role("link", name="harbour office").click()
    expect(page.get_by_label("Page", exact=True)).to_have_value("1")
    expect(page.locator("#name")).to_have_text("letter.pdf")


def test_records_are_extracted_reviewed_by_keyboard_kept_and_downloaded(serve, visit, tmp_path):
    bills = [bill(tmp_path / "first.pdf", "$12.50"), bill(tmp_path / "second.pdf", "$99.00")]
    page = visit(serve(), bills, viewport={"width": 1400, "height": 800})
    expect(page.locator("#files li")).to_have_count(2)
    page.get_by_role("tab", name="Extract").click()
    page.get_by_role("button", name="Extract").click()
    expect(page.locator("#records .doubtful").last).to_contain_text("first.pdf has the same")
    page.locator("#records").get_by_role("gridcell", name="99.00", exact=True).click()
    expect(page.locator("#name")).to_have_text("second.pdf")
    expect(page.locator(".lit")).to_be_in_viewport()
    with page.expect_response("**/record"):
        page.keyboard.press("Enter")
        page.keyboard.type("1,099.50\n")
    page.keyboard.press("n")
    while page.locator("#records .doubtful").count():
        with page.expect_response("**/record"):
            page.keyboard.press("a")
    page.reload()
    page.get_by_role("tab", name="Extract").click()
    expect(page.locator("#records .corrected").last).to_have_text("1,099.50")
    book = openpyxl.load_workbook(io.BytesIO(download(page, "Excel", "button")[1]))
    header, *rows = book["Records"].values
    assert [(row[0], row[header.index("total")]) for row in rows] == [("first.pdf", 12.5), ("second.pdf", 1099.5)]
    assert book["Review"].max_row == 1
