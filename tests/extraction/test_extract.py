import csv
import datetime
import io
import json

import openpyxl
import pydantic
import pypdfium2
import pytest
from typer.testing import CliRunner

import relook
from relook.cli import app
from relook.errors import InputError

from drawings.pdfs import Pdf
from scripted import Scripted

ENGLISH = ["Bill to: Alder Bakery", "Invoice number: F-2291", "Invoice date: 3 March 2025", "Due date: 2 April 2025"]
GERMAN = ["Kunde: Alder Bakery", "Rechnungsnummer: F-2291", "Rechnungsdatum: 03.03.2025", "Zahlbar bis: 02.04.2025"]
EXPECTED = {"supplier": "Fernhill Joinery Ltd", "customer": "Alder Bakery", "number": "F-2291", "date": "2025-03-03"}
EXPECTED |= {"due_date": "2025-04-02", "currency": "EUR", "net": 1300, "tax": 260, "total": 1560}


def invoice(lines=ENGLISH, total="€1,560.00", item="Oak shelf"):
    pdf = Pdf().text("Fernhill Joinery Ltd", size=16, bold=True)
    rows = [["Description", "Qty", "Amount"], [item, "3", "€1,240.00"], ["Brass hinge", "12", "€60.00"]]
    sums = ["Subtotal: €1,300.00", "VAT 20%: €260.00", f"Total: {total}"]
    if lines is GERMAN:
        rows = [["Bezeichnung", "Menge", "Betrag"], [item, "3", "1.240,00 €"], ["Brass hinge", "12", "60,00 €"]]
        sums = ["Nettobetrag: 1.300,00 €", "MwSt. 20%: 260,00 €", "Gesamtbetrag: 1.560,00 €"]
    for at, line in enumerate(lines):
        pdf.text(line, y=110 + 20 * at)
    for at, line in enumerate(sums):
        pdf.text(line, 300, 340 + 20 * at)
    return pdf.table(rows, y=240, step=130)


def values(record):
    return {name: record[name] for name in record.values}


def run(*arguments):
    return CliRunner().invoke(app, ["extract", *map(str, arguments)], catch_exceptions=False)


@pytest.mark.parametrize("lines", [ENGLISH, GERMAN])
def test_an_invoice_gives_typed_values_with_their_places(lines):
    (record,) = relook.extract(invoice(lines).bytes(), "invoice")
    assert (values(record), record.review) == (EXPECTED, [])
    assert record.items == [
        {"description": "Oak shelf", "quantity": 3, "amount": 1240},
        {"description": "Brass hinge", "quantity": 12, "amount": 60},
    ]
    assert record.values["total"].box.y1 < 2 * 378 < record.values["total"].box.y2


def test_what_is_not_printed_stays_blank():
    (record,) = relook.extract(invoice(ENGLISH[:3]).bytes(), "invoice")
    assert (record["due_date"], record["date"]) == (None, "2025-03-03")


def test_a_failed_check_and_a_repeated_number_go_to_review():
    first, second = relook.extract([invoice().bytes(), invoice(total="€1,650.00").bytes()], "invoice")
    assert (first.review, second["total"]) == ([], 1650)
    assert (
        "Net plus tax is 1560, but the total is 1650." in second.review
        and "same supplier and number" in second.review[-1]
    )


def test_a_date_that_reads_two_ways_goes_to_review():
    pdf = Pdf().text("Acme Inc.", size=16).text("Invoice date: 03/02/2024", y=110).text("Total: $40.00", y=130)
    assert any("the day or the month first" in reason for reason in relook.extract(pdf.bytes(), "invoice")[0].review)


def test_embedded_data_is_used_and_a_difference_is_reviewed(tmp_path):
    (secret := tmp_path / "secret").write_text("hunter2")
    xml = f"""<!DOCTYPE x [<!ENTITY e SYSTEM "{secret.as_uri()}">]><CrossIndustryInvoice xmlns="urn:x">
    <BuyerTradeParty><Name>&e;</Name></BuyerTradeParty><SpecifiedTradeSettlementHeaderMonetarySummation>
    <GrandTotalAmount>1561.00</GrandTotalAmount></SpecifiedTradeSettlementHeaderMonetarySummation></CrossIndustryInvoice>"""
    pdf = pypdfium2.PdfDocument(invoice().bytes())
    pdf.new_attachment("factur-x.xml").set_data(xml.encode())
    pdf.save(file := io.BytesIO())
    (record,) = relook.extract(file.getvalue(), "invoice")
    assert (record["total"], record["customer"]) == (1561, "Alder Bakery")
    assert record.review[0] == "total: The print has €1,560.00, but the file's Factur-X data has 1561.0."


def test_fields_or_a_pydantic_model_name_other_columns():
    class Lease(pydantic.BaseModel):
        rent: float = pydantic.Field(description="What is the monthly rent?")
        end_date: datetime.date | None = None

    lease = (
        Pdf()
        .prose("The monthly rent is $1,250, payable in advance.")
        .prose("The lease ends on 31 May 2026.", y=120)
        .bytes()
    )
    assert values(relook.extract(lease, Lease)[0]) == {"rent": 1250, "end_date": "2026-05-31"}
    assert values(relook.extract(lease, "Rent:amount, End date:date")[0]) == {"Rent": 1250, "End date": "2026-05-31"}


def test_a_statements_scale_is_applied(examples):
    assert relook.extract(examples / "report.pdf", ["Net income in 2025:amount"])[0]["Net income in 2025"] == 4_370_000


@pytest.mark.parametrize(
    "wanted",
    ["", "a, a", "Rent:money bags", {"properties": 3}, {"properties": {"a": {}}, "x-checks": ["a + b = c"]}, 7],
)
def test_columns_that_cannot_be_used_are_refused(wanted):
    with pytest.raises(InputError):
        relook.extract(invoice().bytes(), wanted)


def test_a_chat_models_values_are_looked_for_on_the_page():
    model = Scripted('Here: {"Number": "F-2291", "Total": 1650, "Bank": null}')
    (record,) = relook.extract(invoice().bytes(), "Number, Total:amount, Bank", model=model)
    assert (values(record), len(model.requests)) == ({"Number": "F-2291", "Total": 1650, "Bank": None}, 1)
    assert record.values["Number"].box and record.review == [
        "Total: The model gave 1650, which was not found on the page."
    ]


def test_a_fallback_is_asked_only_for_what_is_doubtful():
    model = Scripted('{"date": null}')
    relook.extract([invoice().bytes(), invoice(ENGLISH[:2]).bytes()], "invoice", fallback=model)
    assert len(model.requests) == 1 and '"date"' in model.text(0) and '"total"' not in model.text(0)


def test_a_folder_becomes_one_table_in_which_text_stays_text(tmp_path):
    (folder := tmp_path / "bills").mkdir()
    invoice(item="=HYPERLINK(A1)<b>").save(folder / "a.pdf")
    (folder / "b.pdf").write_bytes(b"%PDF-1.7 broken")
    for suffix in ("xlsx", "csv", "html"):
        printed = run(folder, "--preset", "invoice", "--to", tmp_path / f"out.{suffix}", "--json").stdout
    good, bad = map(json.loads, printed.splitlines())
    assert good["values"]["total"]["value"] == 1560 and "b.pdf" in bad["review"][0]
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert book.sheetnames == ["Records", "Items", "Review", "Sources"]
    assert (book["Records"]["E2"].value.date(), book["Records"]["J2"].value) == (datetime.date(2025, 3, 3), 1560)
    assert (book["Items"]["B2"].data_type, book["Review"].max_row, book["Sources"]["D2"].value) == ("s", 2, 1)
    assert next(csv.DictReader((tmp_path / "out.csv").open(encoding="utf-8-sig")))["net"] == "1300"
    page = (tmp_path / "out.html").read_text()
    assert page.count("data:image/webp") == 9 and "<b>" not in page
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bills", "out.csv", "out.html", "out.xlsx"]
