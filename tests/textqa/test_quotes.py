import pytest

from relook.loglinear import Weights
from relook.tableqa.engine import WEIGHTS
from relook.textqa.figures import figures_in
from relook.textqa.solving import FILE_NAME, quote

PASSAGES = [
    "Harbour Mills was founded on 4 March 1987. Its shares trade under the symbol “HMLS.”",
    "Advertising expense was $4.2 million, $3.9 million and $3.1 million for 2023, 2022 and 2021, respectively. "
    "Freight costs rose 12% in 2023, mainly due to higher fuel prices.",
    "The lease of the warehouse runs for 15 years. The mill employs 340 people.",
]


def asked(question):
    return quote(question, PASSAGES, Weights.load(WEIGHTS / FILE_NAME))


@pytest.mark.parametrize(
    ("question", "items", "passage"),
    [
        ("When was Harbour Mills founded?", ("4 March 1987",), 0),
        ("How much was the advertising expense in 2022?", ("$3.9 million",), 1),
        ("What was the advertising expense in 2022 and 2021 respectively?", ("$3.9 million", "$3.1 million"), 1),
        ("By what percentage did freight costs rise?", ("12%",), 1),
        ("How long does the warehouse lease run?", ("15 years",), 2),
        ("How many people does the mill employ?", ("340",), 2),
    ],
)
def test_the_answer_is_a_span_of_its_sentence(question, items, passage):
    found = asked(question)
    assert (found.items, found.passage) == (items, passage)
    assert all(item in found.sentence for item in items) and found.sentence in PASSAGES[passage]


def test_why_is_answered_with_the_cause():
    (cause,) = asked("Why did freight costs rise in 2023?").items
    assert cause.endswith("higher fuel prices") and "12%" not in cause


def test_a_question_on_something_else_is_not_answered_surely():
    assert asked("Who painted Guernica?") is None
    assert asked("How much was the pension expense of the Canadian subsidiary in 2022?").confidence < 0.3


@pytest.mark.parametrize(
    ("sentence", "figures"),
    [
        ("Rent was $5 million in 2019, compared with $4 million in 2018.", [(5e6, 2019), (4e6, 2018)]),
        ("At December 31, 2019 and 2018, deposits were $1,200 and $950, respectively.", [(1200, 2019), (950, 2018)]),
        ("In 2019 the charge was £13.0m (2018: £12.4m).", [(13e6, 2019), (12.4e6, 2018)]),
    ],
)
def test_each_figure_goes_with_its_year(sentence, figures):
    assert [(own.value, own.year) for own in figures_in(sentence)] == figures
