import pytest
from hypothesis import given
from hypothesis import strategies as st

from relook.text.numbers import format_number, parse_number, parse_quantity


@pytest.mark.parametrize(
    ("text", "value"),
    [("1,204", 1204), ("−3.5%", -3.5), ("$40k", 40_000), ("-$2", -2), ("12 500.5", 12500.5), (".25", 0.25)]
    + [(text, None) for text in ("", "3-1", "1,2,3", "2019-", "(12", "12 kg", "4:05", "nan", "1.2.3")],
)
def test_only_a_whole_number_parses(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    ("text", "value"),
    [("12 kg", 12), ("12kg", 12), ("640,000[4]", 640_000), ("5 (est.)", 5), ("3-1", None), ("1 May 2020", None)],
)
def test_a_quantity_may_have_a_unit_or_a_note(text, value):
    assert parse_quantity(text) == value


@given(st.integers(-(10**9), 10**9), st.integers(0, 3))
def test_formatting_and_parsing_agree(digits, decimals):
    value = digits / 10**decimals
    assert parse_number(format_number(value)) == parse_number(f"{value:,.3f}") == value
