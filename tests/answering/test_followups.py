import pytest

from relook.answering.followups import Exchange, standalone
from relook.document.layout import Data

TEAMS = Data(("Team", "Country", "Wins", "Points"), (("Ardenne", "Belgium", "12", "9"), ("Lago", "Italy", "9", "4")))
MOST = Exchange("Who has the most wins?", "Ardenne")


@pytest.mark.parametrize(
    ("last", "asked", "understood"),
    [
        (MOST, "And the fewest?", "Who has the fewest wins?"),
        (MOST, "what about the fewest points", "Who has the fewest points?"),
        (MOST, "How many points do they have?", "How many points do Ardenne have?"),
        (MOST, "And what is its country?", "what is Ardenne's country?"),
        (MOST, "How many teams are there?", "How many teams are there?"),
        (MOST, "Is it true that Lago has 9 wins?", "Is it true that Lago has 9 wins?"),
        (MOST, "Is it true that the Belgian team has more wins?", "Is it true that the Belgian team has more wins?"),
        (
            MOST,
            "Which team has the fewest wins, and where is it from?",
            "Which team has the fewest wins, and where is it from?",
        ),
        (MOST, "Which team has Italy as its country?", "Which team has Italy as its country?"),
        (MOST, "And the second most?", "Who has the second most wins?"),
        (MOST, "And the third?", "Who has the third most wins?"),
        (MOST, "And in Italy?", "Who has the most wins in Italy?"),
        (Exchange("Who has the second most wins?", "Lago"), "And the fewest?", "Who has the fewest wins?"),
        (
            Exchange("How many teams have under 10 wins?", "1"),
            "And more than 5?",
            "How many teams have more than 5 wins?",
        ),
        (Exchange("How many teams are in Belgium?", "1"), "And in Italy?", "How many teams are in Italy?"),
        (Exchange("What was rent in 2019? Be brief.", "1"), "What about 2018?", "What was rent in 2018?"),
        (Exchange("Total wins of Belgian teams?", "12"), "And Italy?", "Total wins of Italy teams?"),
        (Exchange("What were sales in 2024?", "1"), "And net income?", "What were net income in 2024?"),
        (Exchange("What were sales in 2024?", "1"), "in 2023?", "What were sales in 2023?"),
        (Exchange("What were sales in 2024?", "1"), "What about the previous year?", "What were sales in 2023?"),
        (Exchange("What were Netflix's sales?", "1"), "And Amazon?", "What were Amazon's sales?"),
        (Exchange("What were sales in 2024?", "1"), "In which year did sales peak?", "In which year did sales peak?"),
        (Exchange("How many wins has Lago?", "9"), "Where is it from?", "Where is Lago from?"),
    ],
)
def test_a_follow_up_about_a_table_is_made_whole(last, asked, understood):
    assert standalone(asked, last, TEAMS) == understood


def test_a_statements_row_is_named_without_its_brackets_and_its_total():
    statement = Data(("", "2024"), (("Total cost of sales", "7"), ("Net income (loss)", "2")))
    last = Exchange("What was the cost of sales in 2024?", "7")
    assert standalone("And net income?", last, statement) == "What was the net income in 2024?"


def test_a_follow_up_about_a_photo_keeps_to_the_object_that_was_picked_out():
    last = Exchange("Who made the vase on the left?", "Gallé")
    assert standalone("When was it made?", last, None) == "When was the vase on the left made?"
    assert standalone("And the one on the right?", last, None) == "Who made the vase on the right?"
