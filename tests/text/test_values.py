from datetime import date

import pytest

from relook.tableqa.colours import colour_name
from relook.tableqa.columns import Column
from relook.tableqa.question import read_question
from relook.text.amounts import amount_in, pair_in
from relook.text.dates import seconds_in
from relook.text.words import stems_of


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("1,204", 1204),
        ("1 198.22", 1198.22),
        ("1.234,50", 1234.5),
        ("−3.5%", -3.5),
        ("-$40", -40),
        ("(1,200)", -1200),
        ("$4.2k", 4200),
        ("£27.7m", 27_700_000),
        ("3.5 million", 3_500_000),
        ("12 m", 12),
        ("6 ft 6 in", 6.5),
        ("640,000[4]", 640_000),
        ("W 24–14", 24),
        ("INV-1041", 1041),
    ],
)
def test_an_amount_is_read_through_its_dress(cell, value):
    assert amount_in(cell).value == pytest.approx(value)


def test_durations_scores_and_ranges_are_read():
    assert (seconds_in("2:02.5"), seconds_in("1:00:30")) == (122.5, 3630)
    assert (pair_in("w 24-14"), pair_in("1998-04"), pair_in("16.11 (107)")) == ((24, 14), (1998, 2004), (16.11, 107))


@pytest.mark.parametrize(
    "cells",
    [
        ("2020-03-04", "2020-12-25"),
        ("3/4/2020", "12/25/2020"),
        ("04/03/2020", "25/12/2020"),
        ("4 March 2020", "Dec 25, 2020"),
    ],
)
def test_a_column_of_dates_is_read_one_way_throughout(cells):
    days = Column("Date", cells).measures[0].values
    assert list(map(date.fromordinal, days)) == [date(2020, 3, 4), date(2020, 12, 25)]


def test_forms_of_a_word_share_a_stem():
    assert stems_of("Won 1,200 Vélos in Sept.") == stems_of("winning 1200 velo in september")
    assert stems_of("highest") != stems_of("higher")


def test_a_question_states_numbers_dates_and_places():
    stated = read_question("Which was third, over $1.5m or under -20 after March 5, 2024?").stated
    assert {(own.kind, own.value * own.multiple) for own in stated} == {
        ("ordinal", 3),
        ("number", 1_500_000),
        ("number", -20),
        ("date", 0),
    }


@pytest.mark.parametrize(
    ("colour", "name"),
    [("#2876dd", "blue"), ("#0f283e", "dark blue"), ("#bababa", "gray"), ("#a60b0b", "red"), ("#ff7f0e", "orange")],
)
def test_a_colour_has_its_everyday_name(colour, name):
    assert colour_name(colour) == name
