from relook.document.layout import Data, Layout, Mark
from relook.geometry import Box


def test_a_frame_names_the_scale_of_its_amounts():
    rows = (("2023", "$1,200", "300", "4%"), ("2024", "1,350", "410", "5%"))
    data = Data(("Year", "Sales", "Costs", "Margin"), rows, unit="USD thousands")
    frame = Layout(kind="table", data=data).to_pandas()
    assert list(frame["Sales"]) == [1200, 1350]
    assert frame.attrs["units"] == {"Sales": "$ thousands", "Costs": "thousands", "Margin": "%"}


def test_a_frame_marks_estimates_and_says_why_a_column_stays_text():
    data = Data(("Port", "Ships", "Late"), (("Hull", "12", "3 (25%)"), ("Cork", "7.1", "1 (14%)")))
    marks = (Mark(0, 1, Box(0, 0, 1, 1), False), Mark(1, 1, Box(0, 0, 1, 1), True))
    frame = Layout(kind="vbar", data=data, marks=marks).to_pandas()
    assert frame.attrs["estimates"] == [(1, "Ships")]
    assert list(frame["Late"]) == ["3 (25%)", "1 (14%)"] and list(frame.attrs["kept_as_text"]) == ["Late"]
