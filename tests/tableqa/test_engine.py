import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relook.document.layout import Data, Series
from relook.tableqa.engine import load_engine
from relook.tableqa.explanation import Explanation
from relook.tableqa.language import Op
from relook.tableqa.question import read_question
from relook.tableqa.search import find_programs
from relook.tableqa.search.scope import Scope
from relook.tableqa.solving import DEFAULT_MIN_CONFIDENCE
from relook.tableqa.table import table_of

from drawings.tables import COLUMNS, ROWS

RIDERS = table_of(Data(tuple(COLUMNS), (*map(tuple, ROWS), ("Total", "", "17", "3,567"))))
SALES = table_of(
    Data(
        ("Region", "Manager", "Opened", "Q1", "Q2"),
        (
            ("Coast", "Ines", "2019-03-04", "$1,200", "$1,500"),
            ("Hills", "Omar", "2021-11-20", "$900", "$870"),
            ("Plains", "Ines", "2020-06-15", "$1,500", "$1,420"),
            ("Lakes", "Ruth", "2018-01-09", "$700", "$1,300"),
        ),
    )
)
CHART = table_of(
    Data(
        ("", "Acme", "Borel"), (("2019", "12", "30"), ("2020", "25", "28"), ("2021", "41", "16"), ("2022", "38", "9"))
    ),
    "vbar",
    (Series("Acme", "#1f77b4"), Series("Borel", "#d62728")),
)
FIRMS = table_of(Data(("", "Value"), (("Nokia", "12"), ("Sony", "47"), ("Bosch", "30"))), "vbar")


@pytest.mark.parametrize(
    ("table", "question", "answer"),
    [
        (RIDERS, "How many wins do the Belgian riders have?", "8"),
        (RIDERS, "How many points does Anna Peeters have?", "1,204"),
        (RIDERS, "How many riders are from Belgium?", "2"),
        (RIDERS, "How many riders are listed?", "5"),
        (RIDERS, "Which country is Novak from?", "Slovenia"),
        (RIDERS, "Which riders are from Belgium?", "Anna Peeters || Lotte Claes"),
        (RIDERS, "Who has 7 wins?", "Marco Rossi"),
        (RIDERS, "Who has the most wins?", "Marco Rossi"),
        (RIDERS, "Which country has the fewest points?", "Slovenia"),
        (RIDERS, "What is the highest number of wins?", "7"),
        (RIDERS, "What are the average wins?", "3.4"),
        (RIDERS, "What is the difference in points between Rossi and Claes?", "105"),
        (RIDERS, "How many riders have more than 3 wins?", "2"),
        (RIDERS, "Who is listed after Marco Rossi?", "Lotte Claes"),
        (RIDERS, "Is Eva Novak from Italy?", "No"),
        (RIDERS, "True or false: Marco Rossi has more wins than Lotte Claes", "True"),
        (RIDERS, "True or false: Marco Rossi has the fewest wins", "False"),
        (SALES, "Which manager has the highest total Q1?", "Ines"),
        (SALES, "Which region grew the most from Q1 to Q2?", "Lakes"),
        (SALES, "What is the percentage change for Coast from Q1 to Q2?", "25%"),
        (SALES, "Which region opened first?", "Lakes"),
        (SALES, "How many regions opened after 2019?", "2"),
        (CHART, "What was the revenue of Borel in 2021?", "16"),
        (CHART, "What does the red bar represent?", "Borel"),
        (CHART, "What is the sum of the blue bars?", "116"),
        (CHART, "In which year was Acme highest?", "2021"),
        (CHART, "What is the value of the leftmost red bar?", "30"),
        (FIRMS, "Which company has the tallest bar?", "Sony"),
        (FIRMS, "Is the sum of the two smallest bars greater than the largest bar?", "No"),
    ],
)
def test_answers_are_computed_from_the_cells(table, question, answer):
    solution = load_engine().solve(question, table)
    assert solution.answer == answer
    assert solution.confidence >= DEFAULT_MIN_CONFIDENCE


@pytest.mark.parametrize(
    "question",
    ["What is the capital of Peru?", "How many wins does Jan Smit have?", "Tell me a joke", "How old is Marco Rossi?"],
)
def test_a_question_that_the_table_cannot_answer_gets_no_confidence(question):
    assert load_engine().solve(question, RIDERS).confidence < DEFAULT_MIN_CONFIDENCE


@pytest.mark.parametrize(
    ("question", "selection", "working", "rows", "columns"),
    [
        (
            "What is the total Q1 for Ines?",
            "Take the rows where Manager is Ines.",
            "1200 + 1500 = 2700.",
            [0, 2],
            [1, 3],
        ),
        (
            "Which region has the lowest Q2?",
            "Take the row with the lowest Q2.",
            "The lowest Q2 is 870. Region there is Hills.",
            [1],
            [0, 4],
        ),
    ],
)
def test_a_program_is_told_in_words_with_its_cells(question, selection, working, rows, columns):
    telling = Explanation(load_engine().solve(question, SALES).program, SALES)
    assert (telling.selection(), telling.working()) == (selection, working)
    assert (telling.rows(), telling.columns()) == (rows, columns)


def ops_of(node):
    return {node.step.op}.union(*map(ops_of, node.inputs))


def test_every_operation_is_reached_and_can_be_told():
    rows = (*(row for row in zip(*(c.cells for c in SALES.columns[:5]), strict=True)), ("Dunes", "", "", "$5", "$5"))
    table = table_of(Data(("Region", "Manager", "Opened", "Q1", "Q2"), (*rows, ("Total", "", "", "$4,305", "$5,095"))))
    questions = [
        "is the average or median Q1 of Coast more or less than 900, the same as Hills, or not after the second?",
        "is the percent change, ratio, multiply or sum of the top 2 highest Q1 and Q2 from Coast to Plains over 5?",
        "is Ines the only manager of most consecutive regions between 800 and 1300 on average in the middle?",
        "which region has the same manager as Coast, or a blank manager, in a streak?",
        "true or false: Coast is under Ines and Hills is under Omar",
    ]
    reached = set()
    for question in map(read_question, questions):
        for program in find_programs(Scope(question, table)):
            if not ops_of(program) <= reached:
                reached |= ops_of(program)
                assert Explanation(program, table).working().endswith(".")
    assert set(Op) - reached == {Op.REMARK}


CELLS = st.sampled_from(
    [
        "",
        "-",
        "0",
        "-0",
        "7",
        "1e999",
        "9" * 400,
        "٣",
        "²",
        "31 Feb 2020",
        "0000-00-00",
        "1:05",
        "3-1",
        "(5)",
        "Total",
        "{0}",
        "||",
        "東京",
    ]
) | st.text(max_size=6)
WORDS = st.sampled_from(
    "is which how many average percent change ratio of highest than more or less not same top 2 second 0 7 -7 1:05 "
    "February 2020 between and total middle streak 9999999999999999999999 ٣ ² {0} a b ?".split()
)


@settings(max_examples=120)
@given(
    st.lists(st.lists(CELLS, min_size=2, max_size=3).map(tuple), min_size=1, max_size=4).map(tuple),
    st.lists(WORDS, min_size=1, max_size=12).map(" ".join),
    st.sampled_from(["table", "table", "vbar", "pie"]),
)
def test_odd_cells_and_questions_give_a_solution_or_none(rows, text, kind):
    table = table_of(Data(("a", "", "b"), rows), kind, (Series("", "#123456"), Series("b", "nonsense")))
    if solution := table and load_engine().solve(text, table):
        assert 0 <= solution.confidence <= 1
        assert solution.answer
        telling = Explanation(solution.program, table)
        assert telling.working() and set(telling.rows()) <= set(range(len(rows)))


def test_a_table_of_thousands_of_rows_is_answered_quickly():
    rows = tuple((f"Item {n}", ("North", "South", "East")[n % 3], str(n * 7 % 1000)) for n in range(3000))
    table = table_of(Data(("Product", "Region", "Units"), rows))
    engine, started = load_engine(), time.process_time()
    solution = engine.solve("What is the total of units in the South region?", table)
    assert time.process_time() - started < 1
    assert solution.answer == str(sum(int(units) for _, region, units in rows if region == "South"))
