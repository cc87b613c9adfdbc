import pytest

from relook.text.cells import Value, read_column, read_values
from relook.text.conventions import Convention, convention_of


def numbers(*cells, convention=Convention()):  # noqa: B008
    return [value and value.number for value in read_column(cells, convention)]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("$960M", Value(960e6, currency="$")),
        ("£27.7m", Value(27.7e6, currency="£", decimals=1)),
        ("12%", Value(12, is_percent=True)),
        ("(2.50)%", Value(-2.5, is_percent=True, decimals=2)),
        ("(2.5%)", Value(-2.5, is_percent=True, decimals=1)),
        ("(237)", Value(-237)),
        ("$ (1,204)", Value(-1204, currency="$")),
        ("($1.2 billion)", Value(-1.2e9, currency="$", decimals=1)),
        ("1.234,5 €", Value(1234.5, currency="€", decimals=1)),
        ("CHF 12'400", Value(12400, currency="CHF")),
        ("500.00-", Value(-500, decimals=2)),
        ("1,410 (a)", Value(1410)),
        ("1,410*", Value(1410)),
        ("12 m", Value(12, unit="m")),
        ("40 m²", Value(40, unit="m²")),
        ("2.5 million ha", Value(2.5e6, unit="ha", decimals=1)),
    ],
)
def test_a_cell_gives_its_number_and_its_dress(cell, value):
    assert read_values([[cell]]) == [[value]]


@pytest.mark.parametrize(
    "cell",
    ["", "—", "n/a", "03/04/2024", "31.12.2024", "2024-01-05", "007", "1234567890123456789", "3rd", "1990s", "3-1"],
)
def test_dates_codes_and_words_have_no_value(cell):
    assert numbers(cell) == [None]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (("0,125", "2,5", "0,075", "1,250"), [0.125, 2.5, 0.075, 1.25]),
        (("95,000", "12,34,567", "2,50,000"), [95_000, 1_234_567, 250_000]),
        (("1.250", "2.5", "950"), [1.25, 2.5, 950]),
        (("900 g", "2 kg", "1.5 kg"), [0.9, 2, 1.5]),
        (("3.10", "3.1"), [None, None]),
        (("3.9", "3.10", "3.11"), [None, None, None]),
        (("3.10", "3.25"), [3.1, 3.25]),
        (("12A", "14C", "3 Musketeers"), [None, None, None]),
        (("3 seats", "1 seat"), [3, 1]),
    ],
)
def test_the_column_settles_how_its_cells_are_read(cells, values):
    assert numbers(*cells) == values


def test_the_table_and_then_the_document_settle_what_the_column_does_not():
    rows = [["12.400", "1.234,50"], ["950", "80,00"]]
    assert [row[0] for row in read_values(rows, Convention("."))] == [Value(12_400), Value(950)]
    assert numbers("12.400", "950", convention=Convention(",")) == [12_400, 950]
    assert numbers("12.400", "950", convention=Convention(".")) == [12.4, 950]


def test_what_nothing_settles_is_doubtful():
    assert [bool(value.doubt) for value in read_column(["12.400", "950"])] == [True, False]
    assert not any(value.doubt for value in read_column(["12,400", "950"]) + read_column(["1.125", "2.250"]))


def test_rows_of_unequal_length_keep_their_shape():
    assert read_values([["a", "1"], ["b"], []]) == [[None, Value(1)], [None], []]


@pytest.mark.parametrize(
    ("prose", "convention"),
    [
        ("Der Umsatz stieg am 03.04.2024 um 3,5 % auf 1.234,5 Mio.", Convention(",", True)),
        ("Sales rose 3.5% to $1,204 on 12/31/2023.", Convention(".", False)),
        ("As Smith1,2 shows [3,4], 1,200 came on 03/04/2024.", Convention()),
    ],
)
def test_prose_settles_a_convention(prose, convention):
    assert convention_of([prose]) == convention


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (("12.400 €", "1.200 €"), [12_400, 1200]),
        (("Rp 150.000", "Rp 75.500", "Rp 900"), [150_000, 75_500, 900]),
        (("1.085 €", "0.925 €"), [1.085, 0.925]),
        (("12,400 €", "950 €"), [12_400, 950]),
        (("€1.234 billion", "€2.100 billion"), [1.234e9, 2.1e9]),
        (("10⁶", "9.1 × 10²", "2 x 10^3", "5 × 10⁻³", "1.5E+04", "1.25e3"), [1e6, 910, 2000, 0.005, 15_000, 1250]),
        (("38000¹", "41000"), [38_000, 41_000]),
        (("2⁸", "2⁴"), [None, None]),
        (("300 K", "273.15 K"), [300, 273.15]),
        (("2700K", "4000K"), [2700, 4000]),
        (("300K", "45K"), [300_000, 45_000]),
        (("1.2M", "3M"), [1.2e6, 3e6]),
        (("850 K", "2 M"), [850_000, 2e6]),
        (("1W", "3M", "6M", "1Y"), [None] * 4),
        (("12A", "12B", "14C"), [None] * 3),
        (("100 Mb", "1 GB", "2 GB"), [0.0125, 1, 2]),
        (("▼ 9%", "▲ 4%", "↓ -2%"), [-9, 4, -2]),
        (("75.50 CR", "900.00 DR"), [75.5, -900]),
        (("120.00", "75.50 CR", "30.00"), [120, -75.5, 30]),
        (("(1)", "(2)", "(3)"), [None] * 3),
        (("(1)", "(7)", "3"), [-1, -7, 3]),
        (("+4930123456", "+44 207 946 000", "+12"), [None, None, 12]),
        (("12,345,678,901,234,567", "0.30000000000000004"), [None, 0.30000000000000004]),
    ],
)
def test_print_that_looks_like_another_number_is_read_as_it_is_meant(cells, values):
    read = read_column(cells)
    assert [value and value.number for value in read] == values
    assert not any(value.why_text for value in read if value)


@pytest.mark.parametrize(
    ("cells", "why"),
    [
        (("12.400", "1.200"), "thousands or decimals"),
        (("$150.000", "$75.500"), "thousands or decimals"),
        (("3M", "6M"), "a multiple, a unit or part of a code"),
        (("12B", "14B"), "a multiple, a unit or part of a code"),
        (("10²", "14", "9"), "a power or a footnote"),
        (("9% ▼", "4% ▲"), "its sign or its trend"),
        (("12 (40%)", "18 (60%)"), "more than one number"),
        (("12 (3)", "18 (4)"), "more than one number"),
    ],
)
def test_print_that_one_number_cannot_stand_for_says_why(cells, why):
    assert why in read_column(cells)[0].why_text


def test_a_currency_settles_the_order_of_dates_only_if_no_date_does():
    assert convention_of(["03/02/2024", "£12.00"]).day_first is True
    assert convention_of(["03/02/2024", "$12.00"]).day_first is None
    assert convention_of(["03/02/2024", "£12.00"], Convention(day_first=False)).day_first is False
