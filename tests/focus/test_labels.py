import pytest
from hypothesis import given
from hypothesis import strategies as st

from relook.document.layout import unique_labels
from relook.focus import UnknownLabelError
from relook.focus.targets import match_label


@pytest.mark.parametrize(
    ("wanted", "labels", "meant"),
    [
        ("  total   WINS", ["Wins", "Total wins"], "Total wins"),
        ("Zurich", ["Zürich", "Munich"], "Zürich"),
        ("Ian Duthie", ["lan Duthie", "John Battye"], "lan Duthie"),
        ("2010", ["2O1O", "2011"], "2O1O"),
        ("Championship", ["Champions", "Champioship"], "Champioship"),
        ("2019-20", ["2018–19", "2019–20"], "2019–20"),
        (1, ["3", "2", "1"], "1"),
        (2020.0, ["2020", "2021"], "2020"),
        (1000, ["100", "1,000"], "1,000"),
        ("Sales", ["Sales[4]", "Year"], "Sales[4]"),
        ("Area", ["Area (km²)", "Name"], "Area (km²)"),
        ("Loss", ["(a) Loss", "(b) Accuracy"], "(a) Loss"),
        ("(b)", ["(a) Loss", "(b) Accuracy"], "(b) Accuracy"),
        ("", ["#1", "Wins"], "#1"),
        ("ann#2", ["Ann", "Ann #2"], "Ann #2"),
        ("US", ["us", "US"], "US"),
    ],
)
def test_a_label_matches_despite_small_differences(wanted, labels, meant):
    assert match_label(wanted, labels) == meant


@pytest.mark.parametrize(
    ("wanted", "other"),
    [
        ("2019", "2018"),
        ("Season 2019", "Season 2018"),
        ("Group A", "Group B"),
        ("Henry VII", "Henry VIII"),
        ("Austria", "Australia"),
        ("Iran", "Iraq"),
        ("Male", "Female"),
        ("-5", "5"),
        ("1.5", "15"),
        ("1-2", "12"),
        ("7", "007"),
        ("C#", "C"),
    ],
)
def test_a_different_thing_is_never_matched(wanted, other):
    with pytest.raises(UnknownLabelError) as refusal:
        match_label(wanted, ["Elsewhere", other])
    assert f"nearest are [{other!r}" in str(refusal.value)


def test_an_ambiguous_label_lists_its_meanings():
    with pytest.raises(UnknownLabelError, match=r"could mean.*km.*mi"):
        match_label("Length", ["Length (km)", "Length (mi)"])


def test_repeated_and_empty_labels_get_names():
    assert unique_labels(["Ann", "", "Ann", "Ann #2", ""]) == ["Ann", "#2", "Ann #2'", "Ann #2", "#5"]


@given(st.lists(st.text("aA 1#2", max_size=4), min_size=1, max_size=12))
def test_every_region_stays_addressable(labels):
    names = unique_labels(labels)
    assert len(set(names)) == len(labels)
    assert [match_label(name, names) for name in names] == names
