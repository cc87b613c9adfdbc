import pytest

import relook
from relook.answering.browsing import Browser
from relook.engine.checking.verdict import verify
from relook.engine.weighing import weigh
from relook.errors import TextOnlyError
from relook.retrieval.library import Library

from drawings.pdfs import Pdf
from scripted import Scripted, action


@pytest.fixture(scope="module")
def report(examples):
    return relook.read(examples / "report.pdf")


def check(document, question, answer, *citations, working=""):
    library = Library([document])
    return verify(weigh(question, library, library.find(question).hits), answer, citations, working, library)


CHANGE = "By what percentage did net income grow from 2024 to 2025?"
YEARS = "Net income | 2025 | 4,370", "net income | 2024 | $3,015"
CARGO = "Cargo bikes | Average price | $3,120"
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
        ("What was the net loss in 2023?", "-237", ("Net income | 2023 | (237)",), "", "confirmed"),
        ("What were revenues in 2024?", "$43.1 million", ("Revenues | 2024 | 43,100",), "43100 / 1000", "confirmed"),
        ("What were revenues in 2024?", "39,870", ("Revenues | 2023 | 39,870",), "", "unchecked"),
        ("Which product sold most?", "City bikes", ("City bikes | Units sold | 21,400",), "", "confirmed"),
        (
            "How many products have an average price over $1,000?",
            "2",
            [f"{b} bikes | Average price | {p}" for b, p in (("Cargo", 3120), ("Electric", 1860))],
            "count",
            "confirmed",
        ),
        ("How many products have an average price over $1,000?", "3", (CARGO,), "count", "unchecked"),
        ("What did the line cost?", "$2.4 million", (LINE,), "", "confirmed"),
        ("What did the line cost?", "$2.9 million", (LINE.replace("2.4", "2.9"),), "", "contradicted"),
        ("What did the line cost?", "$2.9 million", (LINE,), "", "unchecked"),
    ],
)
def test_an_answer_is_confirmed_only_if_it_follows_from_what_is_printed(
    report, question, answer, citations, working, expected
):
    assert check(report, question, answer, *citations, working=working).check == expected


@pytest.fixture(scope="module")
def teams():
    rows = [
        ["Team", "Country", "Wins"],
        ["Celtic", "Scotland", "21"],
        ["Lago", "Italy", "12"],
        ["Hull", "England", "9"],
        ["Cork", "Ireland", "1"],
    ]
    return relook.read(Pdf().table(rows).prose("The club had 950 staff in 2024 and 1,200 in 2025.", y=300).bytes())


WINS = ["Celtic | Wins | 21", "Lago | Wins | 12", "Hull | Wins | 9", "Cork | Wins | 1"]
REVENUES, LOSS = "Revenues | 2024 | 43,100", "Net income | 2023 | (237)"
STAFF = "The club had 950 staff in 2024 and 1,200 in 2025."


@pytest.mark.parametrize(
    ("file", "question", "right", "wrong"),
    [
        ("report", "What was net income in 2023?", ["-237", LOSS], [["237", LOSS]]),
        (
            "report",
            "What were revenues in 2024?",
            ["$43.1 million", REVENUES],
            [[reply, REVENUES] for reply in ("$43,100 billion", "€43,100 thousand", "43,100%")],
        ),
        (
            "report",
            "What were revenues in 2024?",
            ["43,100", REVENUES],
            [["39,870", REVENUES, "Revenues | 2023 | 39,870"]],
        ),
        ("report", "What were revenues in 2019?", None, [["39,870", "Revenues | 2023 | 39,870"]]),
        ("report", CHANGE, ["44.9%", *YEARS, "=4370 / 3015 - 1"], [["0.45%", *YEARS, "=4370 / 3015 - 1"]]),
        ("teams", "Who has the most wins?", ["Celtic", *WINS], [["Cork", *WINS], ["Hull", WINS[2]]]),
        ("teams", "How many wins does Ajax have?", None, [["12", WINS[1]]]),
        (
            "teams",
            "What is the total number of wins?",
            ["43", *WINS, "=21 + 12 + 9 + 1"],
            [["42", *WINS[:3], "=21 + 12 + 9"]],
        ),
        (
            "teams",
            "How many more wins does Lago have than Hull?",
            ["3", *WINS[1:3], "=12 - 9"],
            [["8", WINS[1], "=12 - 4"]],
        ),
        (
            "teams",
            "Does Hull have more wins than Lago?",
            ["no", *WINS[1:3], "=9 > 12"],
            [["yes", *WINS[1:3], "=12 > 9"]],
        ),
        ("teams", "How many staff did the club have in 2025?", ["1,200", STAFF], [["950", STAFF]]),
    ],
)
def test_only_the_right_reply_is_confirmed(request, file, question, right, wrong):
    def checked(answer, *lines):
        cited, working = (
            [line for line in lines if line[0] != "="],
            "".join(line[1:] for line in lines if line[0] == "="),
        )
        return check(request.getfixturevalue(file), question, answer, *cited, working=working)

    assert right is None or checked(*right).check == "confirmed"
    assert all(result.check != "confirmed" and result.note for result in (checked(*reply) for reply in wrong))


@pytest.mark.parametrize(("answer", "expected"), [("16,080", "confirmed"), ("18,570", "unchecked")])
def test_a_bare_answer_is_located(report, answer, expected):
    verdict = check(report, "What was gross profit in 2024?", answer)
    assert (verdict.check, verdict.evidence[0].text) == (expected, answer)


def test_the_model_is_told_once_when_the_engine_is_sure_of_another_answer(report):
    model = Scripted("FINAL ANSWER: 18,570", "FINAL ANSWER: 16,080")
    answer = relook.ask(report, "What was gross profit in 2024?", model=model)
    assert "relook's own engine comes to 16,080" in model.text(1) and (answer.text, answer.check) == (
        "16,080",
        "confirmed",
    )


def test_a_model_that_takes_no_pictures_gets_the_text_and_relook_makes_the_marks(report):
    class Blind(Scripted):
        def complete(self, messages):
            if any(not isinstance(part, str) for message in messages for part in message.parts):
                raise TextOnlyError("It takes no pictures.")
            return super().complete(messages)

    model = Blind(action("look_at(2)"), "EVIDENCE:\nGross profit | 2024 | 16,080\nFINAL ANSWER: 16,080")
    answer = relook.ask(report, "What was gross profit in 2024?", model=model)
    assert "Gross profit | 18,570 | 16,080" in model.text(0)
    assert (answer.check, answer.steps[-1].tool) == ("confirmed", "mark")


def test_the_tools_return_text_and_say_what_is_missing(report):
    code = 'text = read("p2")\nprint(len(text) > 100)\nfind("Wexwick")\n'
    code += 'search("zeppelin income")\nthumbnails(1)\nlook_at(4)'
    relook.ask(report, "Who signed it?", model=(model := Scripted(action(code), "FINAL ANSWER: unanswered")))
    said = model.text(1)
    assert "True\n[p" in said and "These words occur nowhere: zeppelin." in said and "Page 4:" in said
    assert sum(not isinstance(part, str) for part in model.requests[1][-1].parts) == 2


def test_a_long_table_keeps_the_rows_that_match_and_can_be_read_on():
    rows = [["Port", "Ships"], *([f"Harbour number {at}", str(at)] for at in range(38)), ["Zanzibar", "77"]]
    browser = Browser(Library([relook.read(Pdf().table(rows, step=160).bytes())]))
    place, table = browser.resolve("p1e1")
    told = browser.describe(place, table, 200, "Zanzibar")
    assert "Port | Ships" in told and "Zanzibar | 77" in told and "more lines" in told
    assert browser.read("p1", 40) == browser.read("p1")[40:]


def test_an_answer_given_at_first_sight_is_located_and_marked(report):
    answer = relook.ask(report, "What was gross profit in 2024?", model=Scripted("FINAL ANSWER: 16,080"))
    evidence = answer.evidence[0]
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
    assert "[table] Table 3. Shops at the end of the year" in model.text(0) and "Net income | $ 4,370" in model.text(0)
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


def test_the_same_number_with_another_unit_is_not_confirmed():
    rows = [["Parcel", "Weight"], ["Anvil", "40 kg"], ["Kettle", "2 kg"], ["Lamp", "3 kg"]]
    document = relook.read(Pdf().table(rows).bytes())
    checks = [check(document, "What is the weight of the anvil?", said).check for said in ("40 kg", "40 lb")]
    assert checks == ["confirmed", "unchecked"]
