import pytest

from relook.text.rows import row_roles


def roles(text):
    return "".join(role[0] for role in row_roles([line.split("|") for line in text.split(";")]))


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("Rent|10;Pay|20;Total fixed|30;Fuel|40;Post|5;Total variable|45;Total|75", "bbtbbtt"),
        ("North|10;South|20;West|45;All regions|75", "bbbt"),
        ("All regions|75;North|10;South|20;West|45", "tbbb"),
        ("Assets:||;Cash|1,204|900;Stock|(4)|35;|1,200|935;Debts||;Loans|7|8", "sbbtsb"),
        ("Europe|1,204|913;Asia|2,311|1,002;Group|3,515|1,915", "bbt"),
        ("Ann|10;Bo|20;Total|31", "bbt"),
    ],
)
def test_totals_are_known_by_label_or_by_arithmetic(table, expected):
    assert roles(table) == expected


@pytest.mark.parametrize(
    "table", ["Ann|10;Bo|20;Cy|30", "Alien|104;Total Recall|261;Heat|187", "Lions|3;Bears|9;All Blacks|7", "a;b;c"]
)
def test_an_item_is_not_taken_for_a_total(table):
    assert set(roles(table)) == {"b"}
