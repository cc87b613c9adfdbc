from datetime import datetime, time, timedelta

import pytest

from relook.text.number_formats import formatted

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (2.75, "0.##", "2.75"),
        (2.5, "0", "3"),
        (15, '0"%"', "15%"),
        (0.1234, "0.0%", "12.3%"),
        (1234.5, "#,##0.00 [$kr-41D]", "1,234.50 kr"),
        (0.000123, "0.00E+00", "1.23E-04"),
        (999_999, "0.00E+00", "1.00E+06"),
        (-1234.5, ACCOUNTING, "$(1,234.50)"),
        (0, ACCOUNTING, "$-"),
        (-5, "0.0;[Red]0.0", "-5.0"),
        (-5, "[$£-809]0", "-£5"),
        (1_260_000, '0.0,,"M"', "1.3M"),
        (1500, '[>=1000]0.0,"K";0', "1.5K"),
        (5551234, "000-0000", "555-1234"),
        (0.5, ".00", ".50"),
        (2.25, "# ?/?", "2 1/4"),
        (0.1 + 0.2, "General", "0.3"),
        (100, "General", "100"),
        (7, ";;;", ""),
        ("secret", ";;;", ""),
        (datetime(2024, 5, 1), "dd/mm/yyyy", "2024-05-01"),
        (datetime(2024, 5, 1), "mmm-yy", "May-24"),
        (datetime(2024, 5, 1), "[$-409]mmmm d, yyyy;@", "May 1, 2024"),
        (time(14, 5), "h:mm AM/PM", "2:05 PM"),
        (timedelta(hours=26, seconds=7), "[h]:mm:ss", "26:00:07"),
    ],
)
def test_a_value_is_shown_as_its_format_code_says(value, code, shown):
    assert formatted(value, code) == shown
