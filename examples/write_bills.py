"""Write the three made-up invoices in `bills`. The last one does not add up."""

from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

BILLS = {
    "fernhill": (
        "Fernhill Joinery Ltd",
        ["Bill to: Alder Bakery", "Invoice number: F-2291", "Invoice date: 3 March 2025", "Due date: 2 April 2025"],
        [("Description", "Qty", "Amount"), ("Oak shelf", "3", "£1,240.00"), ("Brass hinge", "12", "£60.00")],
        ["Subtotal: £1,300.00", "VAT 20%: £260.00", "Total: £1,560.00"],
    ),
    "nordlicht": (
        "Nordlicht Mühle GmbH",
        ["Kunde: Alder Bakery", "Rechnungsnummer: 2025-118", "Rechnungsdatum: 11.03.2025"],
        [("Bezeichnung", "Menge", "Betrag"), ("Roggenmehl, 25 kg", "40", "1.100,00 €"), ("Fracht", "1", "85,00 €")],
        ["Nettobetrag: 1.185,00 €", "MwSt. 7%: 82,95 €", "Gesamtbetrag: 1.267,95 €"],
    ),
    "summit": (
        "Summit Packaging Inc.",
        ["Sold to: Alder Bakery", "Invoice no.: 77104", "Date: March 19, 2025", "Pay by: April 18, 2025"],
        [("Item", "Qty", "Amount"), ("Cake boxes", "500", "$310.00"), ("Paper bags", "2000", "$96.00")],
        ["Subtotal: $406.00", "Sales tax: $32.48", "Total: $483.48"],
    ),
}

for name, (supplier, fields, rows, sums) in BILLS.items():
    path = Path(__file__).parent / "bills" / f"{name}.pdf"
    path.parent.mkdir(exist_ok=True)
    page = Canvas(str(path), (595, 420), invariant=True)
    page.setFont("Helvetica-Bold", 16)
    page.drawString(60, 370, supplier)
    page.setFont("Helvetica", 10)
    for at, line in enumerate(fields):
        page.drawString(60, 335 - 18 * at, line)
    for at, (item, count, amount) in enumerate(rows):
        page.drawString(60, 230 - 20 * at, item)
        page.drawRightString(400, 230 - 20 * at, count)
        page.drawRightString(535, 230 - 20 * at, amount)
        page.line(60, 224 - 20 * at, 535, 224 - 20 * at)
    for at, line in enumerate(sums):
        page.drawRightString(535, 140 - 18 * at, line)
    page.save()
