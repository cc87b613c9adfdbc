import pytest

from relook.models import reader

TEXT = "The ferry leaves Cork at 9:15. A single ticket costs $14.50, and bicycles travel free of charge."


def test_it_answers_from_the_text_and_rates_other_answers():
    reading = reader.read("How much is a ticket?", TEXT, ["$14.50", "9:15"])
    assert reading.answer == "$14.50"
    assert reading.options[0] == pytest.approx(reading.chance, abs=0.1)
    assert reading.options[0] > 100 * reading.options[1]
    assert reader.read("Who is the captain?", TEXT).chance_of_none > 5 * reading.chance_of_none


@pytest.mark.parametrize(
    ("answer", "text", "found"),
    [
        ("cork", TEXT, "Cork"),
        ("14.5", TEXT, None),
        ("$14.90", TEXT, None),
        ("50", TEXT, None),
        ("Dublin", TEXT, None),
        ("Joo Goulart", "It was João GOULART who left.", "João GOULART"),
        ("", TEXT, None),
    ],
)
def test_an_answer_counts_only_where_the_text_has_it(answer, text, found):
    span = reader.Reading(answer, 1, 0, ()).found_in(text)
    assert (span and text[slice(*span)]) == found


def test_a_text_past_its_limit_is_cut_and_the_question_is_kept():
    assert reader.read("Where does the ferry leave from?", TEXT + " 1 2 3" * 5000).answer == "Cork"
