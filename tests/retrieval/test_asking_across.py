import pytest

import relook
from relook.retrieval.query import without_places

from drawings.pdfs import Pdf


def ports(cork):
    return [["Port", "Ships", "Tonnes"], ["Hull", "12", "4,100"], ["Cork", cork, "2,350"], ["Oslo", "31", "9,800"]]


@pytest.mark.parametrize(
    ("question", "text", "page", "evidence"),
    [
        ("What were sales in 2024?", "$ 43,100", 2, "$ 43,100"),
        ("What was the cost of sales in 2025?", "(29,640)", 2, "(29,640)"),
        ("What is the average price of cargo bikes?", "$3,120", 2, "$3,120"),
        ("When was the Wexwick shop opened?", None, 4, None),
        ("In Figure 1, which is the highest?", "Q2", 1, "Q2"),
    ],
)
def test_the_element_is_found_and_its_cells_are_the_evidence(examples, question, text, page, evidence):
    document = relook.read(examples / "report.pdf")
    answer, opened = relook.ask(document, question), document.tables[-1].data.rows[-1][2]
    assert (answer.text, answer.page) == (text or opened, page)
    assert (answer.evidence[0].page, answer.evidence[0].text) == (page, evidence or opened)
    assert any(box.holds_centre_of(answer.evidence[0].box) for box in answer.steps[-1].boxes)


@pytest.fixture(scope="module")
def months():
    """Its cover has no number, so the page that prints 2 is the third."""
    pdf = Pdf().text("Harbour report", size=20).turn()
    for number, month in enumerate(["May", "June", "July"], 1):
        pdf.table(ports(str(number)), title=f"Table {number + 4}. Arrivals in {month}").text(
            str(number), 300, 810
        ).turn()
    return pdf.bytes()


@pytest.mark.parametrize("place", ["on page 2", "in Table 6", "in June", "on the third page"])
def test_a_question_can_point_to_its_place(months, place):
    answer = relook.ask(months, f"How many ships did Cork have {place}?")
    assert (answer.text, answer.page) == ("2", 3)


def test_when_places_disagree_the_answer_says_so(months):
    answer = relook.ask(months, "How many ships did Cork have?")
    assert "Two places disagree" in (answer.explanation or answer.reason) and answer.confidence < 0.6


def test_several_files_or_a_folder_are_asked_together(tmp_path):
    files = [
        Pdf().table(ports(cork), title=f"Arrivals in {year}").save(tmp_path / name)
        for name, year, cork in (("a.pdf", 2022, "7"), ("b.pdf", 2023, "9"))
    ]
    for given in (files, tmp_path):
        answer = relook.ask(given, "How many ships did Cork have in 2023?")
        assert (answer.text, answer.evidence[0].file) == ("9", str(files[1]))


def test_the_report_shows_each_marked_page(examples, tmp_path):
    report = (
        relook.ask(examples / "report.pdf", "How many staff do the shops have in total?").save(tmp_path).read_text()
    )
    assert "Page 3" in report and "Page 4" in report


def test_only_the_pages_that_matter_are_read():
    pdf = Pdf()
    for number in range(40):
        (pdf.prose().table(ports("7"), y=200).prose(y=400) if number == 30 else pdf.prose()).turn()
    read = []
    answer = relook.ask(relook.read(pdf.bytes(), on_progress=read.append), "How many tonnes did Oslo land?")
    assert (answer.text, answer.page) == ("9,800", 31) and 0 < max(progress.total for progress in read) <= 6


def test_the_words_that_point_to_a_place_are_not_part_of_the_question():
    assert without_places("According to Table 3, who leads?") == "who leads?"
    assert without_places("How many pages does the longest book have?") == "How many pages does the longest book have?"
