from dataclasses import replace

import pytest

from relook.document.layout import Data, Layout
from relook.tableqa.solving import solve

ROWS = (("Ardenne", "Belgium", "12"), ("Lago", "Italy", "9"), ("Polder", "Belgium", "10"), ("Sierra", "Spain", "4"))
TEAMS = Layout(kind="table", data=Data(("Team", "Country", "Wins"), ROWS))
SALES = Layout(kind="vbar", data=Data(("", "Tea", "Coffee"), (("2021", "5", "9"), ("2022", "7", "8"))))
ORDER = Layout(
    kind="table",
    data=Data(("Item", "Price", "Quantity"), (("Bolt", "$2.50", "4"), ("Nut", "$1.00", "7"), ("Hinge", "$6.00", "3"))),
)


def test_a_question_with_no_verb_is_no_claim():
    assert solve("Tea sales in 2022?", SALES).answer == "7"


@pytest.mark.parametrize(
    "wrapping",
    [
        "{}\nAnswer the question using a single word or phrase.",
        "Question: {} Answer:",
        "Hi! Could you please tell me: {} Thanks!",
    ],
)
def test_instructions_change_nothing(wrapping):
    question = "How many wins do the Belgian teams have?"
    assert solve(wrapping.format(question), TEAMS) == solve(question, TEAMS)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Is Lago from Italy? Answer with true or false.", "True"),
        ("What is the average of wins? Round to one decimal place.", "8.8"),
        ("What is the average of wins, to the nearest whole number?", "9"),
    ],
)
def test_instructions_set_the_form(question, answer):
    assert solve(question, TEAMS).answer == answer


@pytest.mark.parametrize(
    "question", ["What is the sum of price times quantity?", "What is the total cost of the order?"]
)
def test_products_are_summed(question):
    assert solve(question, ORDER).answer == "35"


def table(*lines, kind="table", **more):
    header, *rows = (tuple(line.split("|")) for line in lines)
    return Layout(kind=kind, data=Data(header, tuple(rows), **more))


CARS = table(
    "Details make|Details model|Details hp|Details wt",
    *("Orion|Vega|210|1450", "Orion|Lyra|340|1620", "Tern|Swift|155|1180", "Tern|Skua|280|1390"),
)
SPANNED = (*(f"Cars by make and model {name}" for name in ("maker", "model")), "Power", "Weight")
GROUPS = table(
    "Group|Item|Units",
    "Tools||1,530",
    "Tools|Saw|410",
    "Tools|Drill|1,120",
    "Paint||987",
    "Paint|Matt|700",
    "Paint|Gloss|287",
)
QUARTERS = table("Fruit|Q1|Q2|Q3|Year", "Figs|10|25|12|47", "Plums|14|18|21|53", "Pears|9|30|8|47")
STACKS = table("|Web|Shop", "2020|30|50", "2021|45|52", "2022|70|41", "2023|90|35", kind="vbar")
SPEEDS = table("|Dense|Sparse", "Small|40|90", "Medium|25|100", "Large|10|70", kind="vbar", axis_names=("", "Speed"))
SHARES = table("|Value", "Apple|60.1%", "Cherry|30%", "Pecan|9.9%", kind="pie")
VENUES = table("Year|Venue", "2019|Aspen, USA[2]", "2020|Lyon, France", "2021|Nice, France", "2022|Graz, Austria†")


@pytest.mark.parametrize(
    ("layout", "question", "answer"),
    [
        (CARS, "Which model has the most horsepower?", "Lyra"),
        (CARS, "What is the weight of the Skua?", "1390"),
        (replace(CARS, data=replace(CARS.data, columns=SPANNED)), "Which model is the heaviest?", "Lyra"),
        (GROUPS, "Which item sold the most units?", "Drill"),
        (GROUPS, "What are the total units?", "2517"),
        (QUARTERS, "Which quarter had the highest total?", "Q2"),
        (QUARTERS, "What is the total for plums over the quarters?", "53"),
        (table("|2020-08|2020-09|2020-10", "Income|41|57|63", "Costs|30|28|35"), "Income in September 2020?", "57"),
        (STACKS, "Which is higher in 2021, Web or Shop?", "Shop"),
        (STACKS, "Was Web or Shop lower in 2022?", "Shop"),
        (STACKS, "In how many years did total sales exceed 100?", "2"),
        (STACKS, "How much did Web change over the period?", "60"),
        (STACKS, "When did Web overtake Shop?", "2022"),
        (SPEEDS, "How many times faster is Sparse than Dense on Medium?", "4"),
        (SPEEDS, "Roughly how far behind Sparse is Dense on Large?", "60"),
        (SHARES, "Does apple make up more than half?", "Yes"),
        (VENUES, "What was the venue in 2022?", "Graz, Austria"),
    ],
)
def test_everyday_questions(layout, question, answer):
    assert solve(question, layout).answer == answer
