"""Answers from sentences, from several tables at once, and by formulas."""

import pytest

import relook
from relook.errors import InputError
from relook.settings import config_path

from drawings.pdfs import Pdf

INCOME = [
    ["", "2024", "2023"],
    ["Net sales", "8,000", "6,400"],
    ["Cost of sales", "(5,200)", "(4,480)"],
    ["Royalties", "400", "300"],
    ["Net income", "900", "500"],
]
BALANCE = [
    ["", "2024", "2023"],
    ["Inventories", "1,400", "1,200"],
    ["Total current assets", "3,000", "2,400"],
    ["Total assets", "10,000", "8,000"],
    ["Total current liabilities", "1,200", "1,600"],
]
PROSE = (
    "The mill was opened on 4 March 1987. Advertising expense was $4.2 million and $3.5 million for 2024 and 2023, "
    "respectively. The company does not expect any change to its lease."
)


@pytest.fixture(scope="module")
def report():
    pdf = Pdf().prose(PROSE).turn()
    pdf.table(INCOME, step=130, title="Statements of income (in thousands)").turn()
    return relook.read(pdf.table(BALANCE, step=130, title="Balance sheets (in thousands)").bytes())


@pytest.mark.parametrize(("unit", "text"), [(" (in thousands)", "10%"), ("", None)])
def test_a_formula_does_not_mix_a_stated_scale_with_an_unstated_one(unit, text):
    pdf = Pdf().table(INCOME, step=130, title="Statements of income (in thousands)").turn()
    answer = relook.ask(
        pdf.table(BALANCE, step=130, title=f"Balance sheets{unit}").bytes(), "What was the return on assets in 2024?"
    )
    assert answer.text == text
    assert text or "is in thousands, and nothing shows whether “Total assets, 2024” is too" in answer.reason


def test_a_sentence_is_the_evidence_of_its_span(report):
    answer = relook.ask(report, "How much was the advertising expense in 2023?")
    assert (answer.text, answer.page) == ("$3.5 million", 1)
    assert answer.evidence[0].text.startswith("Advertising expense was") and answer.steps


@pytest.mark.parametrize(
    ("question", "text", "pages"),
    [
        ("What was the percentage change in advertising expense from 2023 to 2024?", "20%", {1}),
        ("What is the change in advertising expense from 2023 to 2024?", "$0.7 million", {1}),
        ("What is the ratio of inventories to royalties in 2024?", "3.5", {2, 3}),
        ("What was the current ratio in 2024?", "2.5", {3}),
        ("What is the FY2023 sales to working capital ratio?", "8", {2, 3}),
        ("What were inventories as a percentage of revenue in 2024?", "17.5%", {2, 3}),
        ("What was the gross margin in 2023?", "30%", {2}),
        ("What was the return on assets in 2024?", "10%", {2, 3}),
        ("What is the FY2024 inventory turnover? Round your answer to two decimal places.", "4.00", {2, 3}),
        ("What was the gross margin in 2024? Round to three decimals.", "0.350", {2}),
        ("What is the ratio of net income to sales in 2024, in percent?", "11.25%", {2}),
        ("What is the 2023 - 2024 2 year average gross margin?", "32.5%", {2}),
        ("What was the percentage change in the current ratio from 2023 to 2024?", "66.67%", {3}),
        ("What was the change in the current ratio from 2023 to 2024?", "1", {3}),
    ],
)
def test_figures_are_combined_wherever_they_are(report, question, text, pages):
    answer = relook.ask(report, question)
    assert (answer.text, {evidence.page for evidence in answer.evidence}) == (text, pages)


def test_the_working_names_the_formula(report):
    explanation = relook.ask(report, "What was the ROA in 2024?").explanation
    assert "net income / average(total assets)" in explanation and "Total assets, 2023 is 8,000" in explanation


@pytest.mark.parametrize("question", ["What was the return on assets in 2023?", "What was the cash ratio in 2024?"])
def test_a_formula_that_lacks_an_item_gives_no_answer(report, question):
    assert relook.ask(report, question).status == "unanswered"


def test_a_measure_that_is_only_like_a_known_one_is_not_given_as_it(report):
    assert relook.ask(report, "What was the gross margin before depreciation in 2024?").status == "unanswered"


@pytest.mark.parametrize("name", ["Best Mills", "Best Mils"])
def test_the_name_of_the_company_picks_out_nothing(name):
    pdf = Pdf().text("Best Mills annual report", size=20).turn()
    for _ in range(2):
        pdf.prose("Best Mills spins wool. " * 4).turn()
    answer = relook.ask(pdf.table(INCOME, step=130).bytes(), f"What were the royalties of {name} in 2023?Be brief.")
    assert answer.text == "300"


def test_a_user_can_add_a_formula(report):
    config_path().with_name("formulas.toml").write_text(
        '[items]\nroyalties = ["royalties"]\n[formulas]\nload = { is = "royalties / revenue", unit = "percent" }'
    )
    assert relook.ask(report, "What was the load in 2024?").text == "5%"


@pytest.mark.parametrize("formula", ['{ is = "revenue / luck" }', '{ is = "open(revenue)" }', '{ is = "1 +" }', "3"])
def test_a_bad_formula_is_named(report, formula):
    config_path().with_name("formulas.toml").write_text(f"[formulas]\nodd = {formula}")
    with pytest.raises(InputError, match=r"formulas\.toml cannot be used"):
        relook.ask(report, "What were net sales in 2024?")


@pytest.mark.parametrize(
    ("question", "said"), [("What were net sales in 2019?", "no 2019"), ("What were Norway's net sales?", "Norway")]
)
def test_what_the_document_lacks_is_named(report, question, said):
    answer = relook.ask(report, question)
    assert answer.status == "unanswered" and said in answer.reason


def test_in_a_long_report_an_item_is_the_statements_own():
    pdf = Pdf()
    for number in range(20):
        pdf.text(f"Note {number}: the total amount of inventories at fiscal year end is reviewed").turn()
    answer = relook.ask(pdf.table(BALANCE, step=130).bytes(), "What is the fiscal year end 2023 amount of inventories?")
    assert (answer.text, answer.page) == ("1,200", 21)
