import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relook.document.layout import Data, Layout
from relook.tableqa import operations
from relook.tableqa.solving import DEFAULT_MIN_CONFIDENCE, solve


def layout(text, kind="table", **more):
    header, *rows = (tuple(cell.strip() for cell in line.split("|")) for line in text.strip("\n").splitlines())
    return Layout(kind=kind, data=Data(header, tuple(rows), **more))


INCOME = layout(
    """
                           | 2023     | 2022     | 2021
Revenue:                   |          |          |
Licences                   | $ 48,200 | $ 40,000 | $ 36,400
Services                   | 11,800   | 10,000   | 12,600
Total revenue              | 60,000   | 50,000   | 49,000
Cost of sales              | (21,000) | (20,000) | (18,500)
Net income (loss)          | 4,500    | (1,500)  | 900
Net income per share:      |          |          |
Basic                      | 0.45     | (0.15)   | 0.09
Diluted                    | 0.44     | (0.15)   | 0.08
Weighted average shares:   |          |          |
Basic                      | 10,000   | 9,900    | 9,800
Diluted                    | 10,200   | 9,950    | 10,600
""",
    unit="USD thousands",
)
REGIONS = layout("""
       | 2023   |       | 2022   |
       | Stores | Staff | Stores | Staff
Norway | 12     | 340   | 10     | 310
Chile  | 7      | 150   | 9      | 205
""")
LINES = layout("Year|Wind|Coal\n2018|10|50\n2019|22|44\n2020|41|35\n2021|58|21", "line")


@pytest.mark.parametrize(
    ("table", "question", "answer"),
    [
        (INCOME, "What was the revenue from services in 2022?", "10,000"),
        (INCOME, "How much did licences change from 2022 to 2023?", "8200"),
        (INCOME, "What was the change in services between 2021 and 2022?", "-2600"),
        (INCOME, "By what percentage did total revenue grow in FY2023?", "20%"),
        (INCOME, "What is the percentage change in cost of sales from 2022 to 2023?", "5%"),
        (INCOME, "What was the change in net income from 2022 to 2023?", "6000"),
        (INCOME, "What is the average total revenue from 2021 to 2023?", "53000"),
        (INCOME, "What is the ratio of licences to services in 2022?", "4"),
        (INCOME, "What percentage of total revenue came from services in 2022?", "20%"),
        (INCOME, "What was basic net income per share in 2023?", "0.45"),
        (INCOME, "What were the diluted weighted average shares in 2021?", "10,600"),
        (INCOME, "What were services in 2021 and 2023 respectively?", "12,600 || 11,800"),
        (INCOME, "What were services in 2023 and 2021 respectively?", "11,800 || 12,600"),
        (INCOME, "Which years does the table cover?", "2021 || 2022 || 2023"),
        (INCOME, "In which years were services above 11 million?", "2021 || 2023"),
        (INCOME, "In which years were services at least 11,800?", "2021 || 2023"),
        (INCOME, "In which year were services the lowest?", "2022"),
        (INCOME, "What was total revenue in 2023, in millions?", "60 million"),
        (INCOME, "What was total revenue in 2023, in thousands?", "60,000"),
        (INCOME, "What is the ratio of licences to services in 2023? Round to three decimals.", "4.085"),
        (INCOME, "What is the CAGR of total revenue from 2021 to 2023?", "10.66%"),
        (REGIONS, "How many staff did Chile have in 2022?", "205"),
        (REGIONS, "What is the change in stores in Norway from 2022 to 2023?", "2"),
        (LINES, "What is the trend of coal?", "decreasing"),
        (LINES, "When did wind overtake coal?", "2020"),
        (LINES, "How many times do wind and coal cross?", "1"),
    ],
)
def test_a_figure_is_found_by_its_item_section_and_period(table, question, answer):
    outcome = solve(question, table)
    assert (outcome.answer, outcome.reason) == (answer, None)
    assert outcome.confidence >= DEFAULT_MIN_CONFIDENCE


def test_the_working_names_each_figure_and_the_cells_are_its_evidence():
    outcome = solve("What is the percentage change in diluted net income per share from 2021 to 2023?", INCOME)
    assert "Net income per share: Diluted (2021) is 0.08" in outcome.working
    assert outcome.working.endswith("(0.44 - 0.08) / 0.08 = 450%.")
    assert outcome.cells[:2] == ((8, 3), (8, 1))


def test_an_operation_is_added_by_one_function():
    before = list(operations.OPERATIONS)

    @operations.operation("several", "midrange", special=True)
    def midrange(operands):
        return operations.Result((max(operands.values) + min(operands.values)) / 2, "Halfway")

    try:
        outcome = solve("What is the midrange of services?", INCOME)
    finally:
        operations.OPERATIONS[:] = before
    assert outcome.answer == "11300"
    assert outcome.confidence >= DEFAULT_MIN_CONFIDENCE


CELLS = st.sampled_from(
    ["", "2019", "2020", "Total", "Cost:", "(5)", "0", "—", "12%", "$", "1e999", "Q1", "$m", "9" * 30]
)
WORDS = "what change average ratio total cost percent 2019 2020 in millions trend cross cagr above 5 which years the"


@settings(max_examples=120, deadline=None)
@given(
    st.integers(2, 4).flatmap(lambda width: st.lists(st.tuples(*[CELLS] * width), min_size=2, max_size=6)),
    st.lists(st.sampled_from(WORDS.split()), max_size=8),
)
def test_no_table_or_question_breaks_it(rows, words):
    outcome = solve(" ".join(words), Layout(kind="table", data=Data(rows[0], tuple(rows[1:]))))
    assert 0 <= outcome.confidence <= 1
    assert all(0 <= row < len(rows) - 1 and 0 <= column < len(rows[0]) for row, column in outcome.cells)
