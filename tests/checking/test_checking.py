import pytest

import relook
from relook.checking.verdict import verify

from drawings.pdfs import Pdf
from scripted import Scripted, action


@pytest.fixture(scope="module")
def report(examples):
    return relook.read(examples / "report.pdf")


def check(report, question, answer, *citations, working=""):
    return verify(question, answer, citations, working, [("report.pdf", element) for element in report.elements])


CHANGE = "By what percentage did net income grow from 2024 to 2025?"
YEARS = "Net income | 2025 | 4,370", "net income | 2024 | $3,015"
LINE = "The new line cost $2.4 million"


@pytest.mark.parametrize(
    ("question", "answer", "citations", "working", "expected"),
    [
        (CHANGE, "44.9%", YEARS, "(4,370 - 3,015) / 3,015 × 100 = 44.9", "confirmed"),
        (CHANGE, "44.94%", YEARS, "4370 / 3015 - 1", "confirmed"),
        (CHANGE, "45.9%", YEARS, "(4370 - 3015) / 3015 * 100", "contradicted"),
        (CHANGE, "56.9%", ("Net income | 2025 | 4,730", YEARS[1]), "(4730 - 3015) / 3015 * 100", "contradicted"),
        (CHANGE, "56.9%", YEARS, "(4730 - 3015) / 3015 * 100", "unchecked"),
        (CHANGE, "44.9%", ("Profit | 2031 | 4,370",), "", "unchecked"),
        (CHANGE, "1", YEARS, "__import__('os').getpid()", "unchecked"),
        (CHANGE, "1", YEARS, "9 ** 9 ** 9 ** 9", "contradicted"),
        ("What was the loss in 2023?", "-237", ("Net income | 2023 | (237)",), "", "confirmed"),
        ("What were revenues in 2024?", "$43.1 million", ("Revenues | 2024 | 43,100",), "43100 / 1000", "confirmed"),
        ("What were revenues in 2024?", "39,870", ("Revenues | 2023 | 39,870",), "", "contradicted"),
        ("Which product sold most?", "City bikes", ("City bikes | Units sold | 21,400",), "", "confirmed"),
        (
            "How many cost over $1,000?",
            "2",
            [f"{b} bikes | Average price | {p}" for b, p in (("Cargo", 3120), ("Electric", 1860))],
            "count",
            "confirmed",
        ),
        ("How many cost over $1,000?", "3", ("Cargo bikes | Average price | $3,120",), "count", "contradicted"),
        ("What did the line cost?", "$2.4 million", (LINE,), "", "confirmed"),
        ("What did the line cost?", "$2.9 million", (LINE.replace("2.4", "2.9"),), "", "contradicted"),
        ("What did the line cost?", "$2.9 million", (LINE,), "", "unchecked"),
    ],
)
def test_an_answer_is_confirmed_only_if_it_follows_from_what_is_printed(
    report, question, answer, citations, working, expected
):
    assert check(report, question, answer, *citations, working=working).check == expected


@pytest.mark.parametrize(
    ("question", "answer", "expected", "marked"),
    [
        ("What was gross profit in 2024?", "16,080", "confirmed", "16,080"),
        ("What were sales in 2024?", "43100", "confirmed", "$ 43,100"),
        ("What was gross profit in 2024?", "(27,020)", "contradicted", "16,080"),
        ("What was gross profit in 2024?", "18,570", "contradicted", "16,080"),
        ("What was gross profit in the year before 2024?", "16,080", "unchecked", "16,080"),
        ("Which product is dearest?", "Cargo bikes", "unchecked", "Cargo bikes"),
    ],
)
def test_a_bare_answer_must_stand_in_the_row_and_column_that_are_named(report, question, answer, expected, marked):
    verdict = check(report, question, answer)
    assert (verdict.check, [each.text for each in verdict.evidence]) == (expected, [marked])


def test_an_answer_given_at_first_sight_is_located_and_marked(report):
    answer = relook.ask(report, "What was gross profit in 2024?", model=Scripted("FINAL ANSWER: 16,080"))
    (evidence,) = answer.evidence
    assert (answer.check, answer.page, answer.steps[-1].tool) == ("confirmed", 2, "mark")
    assert answer.image.getpixel(evidence.box[:2]) != answer.original.getpixel(evidence.box[:2])


@pytest.mark.parametrize(("second", "expected"), [("1,355", "confirmed"), ("1,365", "contradicted")])
def test_a_contradiction_goes_back_to_the_model_once(report, second, expected):
    cited = "THOUGHT: Subtract.\nEVIDENCE:\n- {}\n- {}\nWORKING: 4370 - 3015\nFINAL ANSWER: ".format(*YEARS)
    model = Scripted(f"{cited}1,455", cited + second)
    answer = relook.ask(report, "How much did net income grow in 2025?", model=model)
    assert "4370 - 3015 comes to 1355, not 1,455." in model.text(1)
    assert (answer.text, answer.check, answer.usage.model_calls) == (second, expected, 2)
    assert answer.explanation.startswith("Subtract.") and "EVIDENCE" not in answer.explanation


def test_the_model_gets_an_outline_and_can_search_load_turn_and_mark(report):
    model = Scripted(
        action('search("staff of each shop")\nprint(sum(number(r["Staff"]) for r in load_table("p3e4")))'),
        action('page = look_at("p2e8")\ndisplay(focus_on_rows_with_draw(page, ["Cargo bikes"], rows_bbox))'),
        action('read("p1")\ndisplay(mark(look_at(1), "a dividend of $0.35 per share"))\nlook_at("p9")'),
        "FINAL ANSWER: unanswered",
    )
    answer = relook.ask(report, "What was net income in 2025?", model=model)
    assert "p3: Table 3. Shops at the end of the year" in model.text(0) and "Net income | $ 4,370" in model.text(0)
    total = sum(report.tables[2].to_pandas()["Staff"])
    assert (
        "[p3e4] table" in model.text(1)
        and "It runs over pages 3, 4." in model.text(1)
        and f"\n{total}\n" in model.text(1)
    )
    boxed, marked = (next(step for step in answer.steps if step.tool.endswith(end)) for end in ("draw", "mark"))
    assert boxed.page == 2 and boxed.boxes[0].holds_centre_of(report.tables[1].cell_at(1, 0).box)
    assert marked.page == 1 and marked.boxes[0].height < 70
    assert "There is no page 9. The pages run from 1 to 4." in model.text(3)
    assert answer.status == "unanswered"


def test_old_pictures_drop_out_and_the_opening_stays_the_same(report):
    model = Scripted(*(action(f"look_at({page})") for page in (1, 2, 3, 4)), "FINAL ANSWER: unanswered")
    relook.ask(report, "Who signed it?", model=model)
    assert [sum(not isinstance(part, str) for m in request for part in m.parts) for request in model.requests] == [
        1,
        2,
        3,
        3,
        3,
    ]
    assert all(request[:2] == model.requests[0] for request in model.requests)


def test_the_prompt_is_bounded_whatever_the_length():
    def length(pages):
        pdf = Pdf()
        for number in range(pages):
            pdf.text(f"Table {number}. Arrivals in week {number}", y=150).prose(y=200).turn()
        relook.ask(
            pdf.bytes(), "When did the northern route open?", model=(model := Scripted("FINAL ANSWER: unanswered"))
        )
        return len(model.text(0))

    assert length(400) < 1.2 * length(39)


def test_the_faithful_setting_has_none_of_this(report):
    model = Scripted(action('search("income")'), "FINAL ANSWER: 18,570")
    answer = relook.ask(report, "What was gross profit in 2024?", model=model, faithful=True)
    assert "NameError" in model.text(1) and "EVIDENCE" not in model.requests[0][0].parts[0]
    assert (answer.text, answer.check) == ("18,570", "unchecked")
