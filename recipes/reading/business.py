"""Typeset what bills, forms, receipts, letters and dashboards are made of."""

from dataclasses import dataclass, replace
from random import Random

from recipes.reading.canvas import Font, Truth, TypesetCanvas, alone, new_name
from recipes.reading.contents import Contents, SetCell, Writer
from recipes.reading.tables import set_table
from relook.readers.structure.network import Role

_LABELS = {
    "date": "Date,Invoice date,Due date,Date of birth,Issued,Datum,Period ending,Start date,Valid until,Fecha,Check in",
    "code": "Invoice No.,Invoice #,Invoice number,Account number,Reference,Order ID,PO Number,VAT ID,IBAN,Policy no.,"
    "Customer ID,Rechnungsnummer,N° de facture,Employee ID,Receipt No,Table,Room,SKU,BIC",
    "phone": "Phone,Tel,Tél,Fax,Mobile,Telephone",
    "name": "Name,Customer,Cashier,Patient,Contact,Terms,Payment method,Status,Bank,City,Title,Department,"
    "To,From,Subject",
    "mail": "Email,E-mail,Web",
    "amount": "Total,Amount due,Balance,Tax,Previous balance,Net pay,Deposit,Monthly rent,Premium,Credit limit",
}
_SUMS = [
    ["Subtotal", "Sub Total", "Net amount", "Zwischensumme", "Total HT"],
    ["Discount", "Shipping", "Rounding", "Service charge"],
    ["Tax", "VAT 20%", "Sales tax (8.25%)", "MwSt. 19 %", "GST"],
    ["Total", "TOTAL", "Total due", "Grand Total", "Gesamtbetrag"],
    ["Paid", "Cash", "Amount paid"],
    ["Balance due", "Change"],
]
_MONTHS = "January February March April May June July August September October November December".split()


@dataclass(frozen=True, slots=True)
class Clerk:
    writer: Writer
    chance: Random
    font: Font

    def value(self, kind: str) -> str:
        pick, number = self.chance.choice, self.chance.randint
        day, month, year = number(1, 28), number(1, 12), number(1990, 2030)
        name, amount = _MONTHS[month - 1][: pick([3, 9])], f"{10 ** self.chance.uniform(0, 4.5):,.2f}"
        forms = {
            "date": [
                f"{day:02}/{month:02}/{year}",
                f"{year}-{month:02}-{day:02}",
                f"{day} {name} {year}",
                f"{name} {day}, {year}",
                f"{day}.{month}.{year} {number(0, 23)}:{number(10, 59)}",
            ],
            "code": [
                str(number(1, 10 ** number(2, 10))),
                f"INV-{year}-{number(1, 999):04}",
                f"AB{number(1000, 10**8)}",
                f"DE{number(10, 99)} {number(1000, 9999)} {number(1000, 9999)} {number(10, 99)}",
            ],
            "phone": [
                f"({number(200, 999)}) 555-{number(1000, 9999)}",
                " ".join(f"{number(0, 99):02}" for _ in range(5)),
                f"+44 {number(10, 99)} {number(10**6, 10**7)}",
            ],
            "name": [
                self.writer.phrase(2).title(),
                self.writer.phrase(4),
                self.writer.phrase(1),
                self.writer.phrase(3).upper(),
            ],
            "mail": [f"{self.writer.phrase(1).lower()}@example.com", "www.example.org"],
            "amount": [amount, f"${amount}", f"{amount.translate(str.maketrans(',.', '.,'))} €", f"USD {amount}"],
        }
        return pick(forms[kind])

    def entry(self) -> tuple[str, str]:
        (kind,) = self.chance.choices(list(_LABELS), [3, 4, 1, 4, 0.7, 2])
        label = self.chance.choice(_LABELS[kind].split(",")) if self.writer.odds(0.65) else self.writer.phrase(4)[:30]
        return label, self.value(kind)

    def fields(self, width: float) -> TypesetCanvas:
        """Labels with their values beside them or under them, in one column or several."""
        canvas, chance, odds = TypesetCanvas(), self.chance, self.writer.odds
        (manner,) = chance.choices(
            ["inline", "aligned", "right", "apart", "over", "boxed", "under"], [5, 5, 2, 2, 2, 2.5, 0.5]
        )
        is_stacked = manner in ("over", "boxed", "under")
        across = chance.randint(1, max(1, int(width / (13 if is_stacked else 23))))
        room, is_upper = width / across, odds(0.15)
        colon = chance.choice([":"] * 6 + [" :"]) * odds(0.2 if is_stacked else 0.8)
        named = self.font.scaled(chance.choice([1, 0.8, 0.7]) if is_stacked else 1, odds(0.5))
        valued = self.font.scaled(chance.choice([1, 1, 1, 1, 0.9, 1.2]), odds(0.15 if named.is_bold else 0.4))
        if not colon and named == valued and manner not in ("boxed", "under", "inline"):
            named = self.font.scaled(1, True)
        entries = [self.entry() for _ in range(across * chance.choice([1, 1, 2, 3, 3, 4, 5, 7]))]
        if manner == "inline" and not colon:  # only a figure can be told from its label without one
            entries = [
                (chance.choice(_LABELS["code"].split(",")), self.value("code").split()[0]) for _ in entries[:across]
            ]
        # A till lines up its colons.
        is_spaced = manner == "aligned" and bool(colon) and odds(0.25)
        blanks, inset, has_cells = chance.choice([0, 0, 0.06, 0.4]), chance.choice([0, 0, 0, 1.5]), odds(0.15)
        colon *= not is_spaced
        entries = [((label.upper() if is_upper else label) + colon, value) for label, value in entries]
        longest = min(max(named.width(label) for label, _ in entries), 0.55 * room)
        tab, space = (
            longest + is_spaced + chance.uniform(0.5, max(1, 0.3 * room * odds(0.7))),
            chance.choice([0, 0, 0.2, 0.5, 1, 1.6]),
        )
        is_flush_right, is_lined, top, bottom = odds(0.25), odds(0.12), 0.0, 0.0
        for number, (label, value) in enumerate(entries):
            x, block = room * (number % across), new_name()
            if not x:
                top = bottom and bottom + (0 if manner == "boxed" else space + 0.7 * is_stacked)
            of_label, of_value = Truth(Role.LABEL, block, new_name()), Truth(Role.VALUE, block, new_name())
            if odds(blanks):  # it was left blank
                value, of_label = "", alone(Role.TEXT)._replace(is_role_known=False)
            elif odds(0.1) and manner != "inline":
                value = self.address()
            if is_stacked:
                parts = [(label, named, of_label), (value, valued, of_value)][:: -1 if manner == "under" else 1]
                end = canvas.text(parts[0][0], x + 0.3, top + 0.2, room - 1.5, *parts[0][1:])
                canvas.across += [(end, x, x + room - 1)] * (manner == "under")
                canvas.across += [(end + 0.05, x, x + room)] * (manner == "boxed" and has_cells)
                end = max(
                    canvas.text(parts[1][0], x + 0.3 + inset, end + 0.1, room - 2 - inset, *parts[1][1:]), end + 1
                )
                if manner == "boxed" and number % across == across - 1:
                    for left in range(across):
                        canvas.frame(room * left, top, room * (left + 1), max(bottom, end + 0.3))
                end += 0.3
            elif manner == "inline":
                length = named.width(label) + named.width(" ")
                x += max(room - 2 - length - valued.width(value), 0) * is_flush_right
                canvas.line(label, x, top, named, of_label)
                end = canvas.text(value, x + length, top, max(room - length - 1, 5), valued, of_value)
                end = max(end, top + named.pitch)
            else:
                end = canvas.text(
                    label, x, top, longest + 0.1, named, of_label, "right" if manner == "right" else "left"
                )
                align = "right" if manner == "apart" or (manner == "right" and is_flush_right) else "left"
                if is_spaced:
                    canvas.line(":", x + tab - 0.1 - named.width(": "), top, named, of_label)
                if has_cells and manner == "aligned" and not is_spaced:
                    canvas.frame(x - 0.3, top - space / 2, x + tab - 0.3, end + space / 2)
                    canvas.frame(x + tab - 0.3, top - space / 2, x + room - 0.3, end + space / 2)
                end = max(end, canvas.text(value, x + tab, top, max(room - tab - 2, 5), valued, of_value, align))
                canvas.across += [(end, x + tab - 0.3, x + room - 2)] * is_lined
            bottom = max(bottom, end)
        if odds(0.12):
            canvas.frame(-0.5, -0.4, max(width - 1, canvas.width + 0.4), canvas.height + 0.4)
        return canvas

    def address(self) -> str:
        street = f"{self.chance.randint(1, 999)} {self.writer.phrase(2).title()} {self.chance.choice(['St', 'Road'])}"
        town = f"{self.writer.phrase(1)}, NY {self.chance.randint(10000, 99999)}"
        return "\n".join(
            [self.writer.phrase(3).title(), street, town, self.writer.phrase(1)][: self.chance.randint(2, 4)]
        )

    def party(self, width: float) -> TypesetCanvas:
        """An address, alone or under a label such as "Bill to"."""
        canvas, block, align = TypesetCanvas(), new_name(), self.chance.choice(["left"] * 4 + ["right", "centre"])
        if self.writer.odds(0.55):
            label = self.chance.choice(["Bill to", "Ship To", "From", "Customer", "Supplier", "Remit to", "Sold to"])
            label = (label.upper() if self.writer.odds(0.3) else label) + ":" * self.writer.odds(0.6)
            top = canvas.text(
                label, 0, 0, width, self.font.scaled(1, True), Truth(Role.LABEL, block, new_name()), align
            )
            truth, top = Truth(Role.VALUE, block, new_name()), top + self.chance.choice([0, 0.3, 0.7])
        else:
            truth, top = alone(Role.TEXT), 0
        name, rest = self.address().split("\n", 1)
        top = canvas.text(name, 0, top, width, self.font.scaled(1, self.writer.odds(0.3)), truth, align)
        top = canvas.text(rest, 0, top, width, self.font, truth, align)
        for kind in ("phone", "mail", "code")[: self.chance.choice([0, 0, 1, 2, 3])]:
            text = f"{self.chance.choice(_LABELS[kind].split(','))}: {self.value(kind)}"
            top = canvas.text(text, 0, top, width, self.font, alone(Role.ENTRY), align)
        return canvas

    def title(self, width: float) -> TypesetCanvas:
        canvas, font = TypesetCanvas(), self.font.scaled(self.chance.uniform(1.2, 2.6), self.writer.odds(0.7))
        text = self.chance.choice(["INVOICE", "Invoice", f"Invoice {self.value('code')}", self.writer.phrase(4)])
        canvas.text(text, 0, 0, width, font, alone(Role.HEADING), self.chance.choice(["left", "right", "centre"]))
        return canvas

    def sums(self) -> list[str]:
        return [
            self.chance.choice(labels)
            for labels, odds in zip(_SUMS, (0.9, 0.3, 0.85, 1, 0.3, 0.3), strict=True)
            if self.writer.odds(odds)
        ]

    def line_items(self, width: float) -> TypesetCanvas:
        """What was bought. The subtotal, the tax and the total are further rows, or else fields that stand apart."""
        chance, odds, sign = self.chance, self.writer.odds, self.chance.choice(["{}", "{}", "${}", "{} €"])

        def amount() -> str:
            return sign.format(f"{10 ** chance.uniform(0, 3.7):,.2f}")

        columns = [
            (0.25, ["#", "Pos.", "Item"], lambda: str(chance.randint(1, 9))),
            (0.25, ["Date", "Code"], lambda: self.value("date")[:10]),
            (
                1,
                ["Description", "Item", "Product"],
                lambda: self.writer.phrase(5) + f"\n{self.writer.phrase(7)}" * odds(0.15),
            ),
            (0.85, ["Qty", "Quantity", "Hours"], lambda: str(chance.randint(1, 20))),
            (0.85, ["Unit price", "Rate", "Price"], amount),
            (0.3, ["VAT", "Tax %", "Discount"], lambda: f"{chance.choice([0, 7, 19, 20])}%"),
            (1, ["Amount", "Total", "Line total"], amount),
        ]
        columns = [column for column in columns if odds(column[0])]
        stubs = next(at for at, column in enumerate(columns) if "Description" in column[1]) + 1
        table = Contents("statistics", len(columns), stubs, header_rows=1)
        table.add_row([chance.choice(names) for _, names, _ in columns])
        for _ in range(chance.choice([1, 1, 2, 3, 4, 6, 9])):
            table.add_row([make() for *_, make in columns])
        are_rows, place = odds(0.6), chance.choice([table.width - 2] * 3 + [stubs - 1])
        for label in self.sums() if are_rows else ():
            table.totals.add(row := table.height)
            is_bold = label.lower().startswith(("total", "grand"))
            table.entries += [SetCell(label, row, place, is_bold=is_bold), SetCell(amount(), row, table.width - 1)]
        canvas = set_table(table, width, self.font, chance, is_stretched=True)
        top, right, align = canvas.height + chance.uniform(2.2, 5), canvas.width - 0.5, chance.choice(["left", "right"])
        colon, pitch, left = ":" * odds(0.5), self.font.pitch + chance.choice([0, 0.4, 0.9]), chance.uniform(15, 24)
        for number, label in enumerate(() if are_rows else self.sums()):
            block, font = new_name(), self.font.scaled(1, label.lower().startswith(("total", "grand")))
            y = top + pitch * number
            canvas.text(label + colon, right - left, y, left - 6.5, font, Truth(Role.LABEL, block, new_name()), align)
            canvas.text(amount(), right - 8, y, 8, font, Truth(Role.VALUE, block, new_name()), "right")
        return canvas

    def options(self, width: float) -> TypesetCanvas:
        """Questions, each with its check boxes in a row or in a column."""
        canvas, chance, odds = TypesetCanvas(), self.chance, self.writer.odds
        is_beside, across = width > 35 and odds(0.55), chance.randint(1, max(1, min(4, int(width / 13))))
        font, space, tab = self.font.scaled(1, odds(0.5)), chance.choice([0, 0.3, 0.8, 1.5]), chance.uniform(0.25, 0.4)
        for _ in range(chance.randint(1, 4)):
            top, left = canvas.height and canvas.height + space + 0.2, tab * width * is_beside
            question = self.writer.phrase(3 if is_beside else 9) + chance.choice([":", "?", ""])
            end = canvas.text(question, 0, top, (left or width) - 1, font, alone(Role.TEXT))
            top, room = top if is_beside else end + space / 2, (width - left) / across
            for number in range(chance.randint(2, 5)):
                if number and not number % across:
                    top = canvas.height + space
                truth, x = alone(Role.ITEM), left + room * (number % across)
                canvas.line(chance.choice("☐☐☑"), x, top, self.font, truth)
                canvas.text(self.writer.phrase(chance.choice([1, 2, 3, 14])), x + 1.4, top, room - 3, self.font, truth)
        return canvas

    def tiles(self, width: float) -> TypesetCanvas:
        """Large figures, each with its label over or under it, and perhaps its change."""
        canvas, chance, odds = TypesetCanvas(), self.chance, self.writer.odds
        across, large = (
            chance.randint(1, max(2, int(width / 11))),
            self.font.scaled(chance.uniform(1.3, 3.2), odds(0.7)),
        )
        room, align, is_first = max(width / across, 4.5 * large.size), chance.choice(["left", "centre"]), odds(0.7)
        gap, is_corner = chance.choice([0, 0.2, 0.5, 1, 1.5, chance.uniform(2, 8)]), odds(0.1)
        change, has_frames = chance.choice(["", "", "", "under", "under", "beside"]), odds(0.6)
        form = chance.choice(["+{}%", "▲ {}%", "-{}% vs last month", "{}% from last week", "↓ {}"])
        for _ in range(chance.choice([1, 1, 1, 2, 3])):
            top = canvas.height and canvas.height + chance.uniform(0.8, 2)
            for x in (room * number for number in range(across)):
                block, size = new_name(), 10 ** chance.uniform(0, 5)
                value = chance.choice(
                    [
                        f"{size:,.0f}",
                        f"${size:,.0f}",
                        f"{size % 100:.1f}%",
                        f"{size % 999:.1f}K",
                        f"${size % 99:.2f}M",
                        f"{size % 99:.0f} ms",
                    ]
                )
                parts = [(self.writer.phrase(3)[:24], self.font, Role.LABEL), (value, large, Role.VALUE)]
                y = top + 0.6
                for text, font, role in parts if is_first else parts[::-1]:
                    side, level = "right" if is_corner and role == Role.VALUE else align, y
                    y = canvas.text(text, x + 0.8, y, room - 2.4, font, Truth(role, block, new_name()), side) + gap
                    if role == Role.VALUE and change == "beside" and side == "left" and room > large.width(value) + 8:
                        place = x + 1.6 + large.width(value), level + 0.3 * large.size
                        canvas.line(
                            f"+{chance.randint(1, 40)}%", *place, self.font, Truth(Role.CHANGE, block, new_name())
                        )
                y -= gap - min(gap, 0.6)
                if change == "under":
                    truth = Truth(Role.CHANGE, block, new_name())
                    y = canvas.text(
                        form.format(chance.randint(1, 40)), x + 0.8, y, room - 2, self.font.scaled(0.9), truth, align
                    )
                if has_frames:
                    canvas.frame(x, top, x + room - 0.8, y + 0.4)
        return canvas

    def receipt(self) -> TypesetCanvas:
        canvas, chance, odds = TypesetCanvas(), self.chance, self.writer.odds
        font = replace(self.font, is_mono=True, space=0.62) if odds(0.5) else self.font
        width, clerk, has_rules = chance.uniform(20, 30), replace(self, font=font), odds(0.5)
        case = str.upper if odds(0.5) else str

        def add(part: TypesetCanvas) -> None:
            canvas.paste(part, 0, canvas.height + chance.choice([0, 0, 0.5, 1.2]))
            canvas.across += [(canvas.height + 0.1, 0, width)] * (has_rules and odds(0.7))

        top = canvas.text(
            case(self.writer.phrase(3)),
            0,
            0,
            width,
            font.scaled(chance.choice([1, 1.4]), True),
            alone(Role.HEADING),
            "centre",
        )
        canvas.text(case(self.address().split("\n", 1)[1]), 0, top, width, font, alone(Role.TEXT), "centre")
        add(clerk.fields(width))
        if odds(0.4):
            canvas.line(self.value("date"), 0, canvas.height, font, alone(Role.TEXT))
        table = Contents("statistics", chance.choice([2, 2, 3, 4]), header_rows=int(odds(0.4)))
        if table.header_rows:
            table.add_row([case(name) for name in [*["Item", "Qty", "Price"][: table.width - 1], "Amount"]])
        for _ in range(chance.randint(2, 8)):
            figures = [str(chance.randint(1, 5)), f"{chance.uniform(1, 40):.2f}"][: table.width - 2]
            table.add_row([case(self.writer.phrase(3)[:20]), *figures, f"{chance.uniform(1, 90):.2f}"])
        for label in self.sums():
            row, amount = table.height, f"{chance.uniform(1, 200):.2f}"
            table.entries += [SetCell(case(label) + ":" * odds(0.1), row, 0), SetCell(amount, row, table.width - 1)]
        add(set_table(replace(table, kind="receipt"), width, font, chance, is_stretched=True))
        if odds(0.4):
            add(clerk.fields(width))
        canvas.text(case(self.writer.phrase(8)), 0, canvas.height + 0.8, width, font, alone(Role.TEXT), "centre")
        return canvas

    def tally(self) -> TypesetCanvas:
        """A small table of two columns, which only its header tells from fields."""
        table, label, figure = Contents("statistics", 2, header_rows=1), self.writer.labels(), self.writer.figures()
        table.add_row([self.writer.phrase(2), self.writer.phrase(2)])
        for _ in range(self.chance.randint(2, 8)):
            table.add_row([label(), figure() or "0"])
        return set_table(table, self.chance.uniform(14, 40), self.font, self.chance)

    def history(self, width: float) -> TypesetCanvas:
        """Posts or courses, as in a CV: a bold line with its dates to one side, and a list under it."""
        canvas, chance = TypesetCanvas(), self.chance
        left, hang, space = (
            10 * (width > 40 and self.writer.odds(0.35)),
            chance.uniform(0.7, 1.6),
            chance.choice([0, 0.25]),
        )
        canvas.line(
            self.writer.phrase(2),
            left,
            0,
            self.font.scaled(chance.uniform(1.1, 1.5), self.writer.odds(0.7)),
            alone(Role.HEADING),
        )
        for _ in range(chance.randint(1, 3)):
            top, year, unsure = canvas.height + chance.uniform(0.4, 1.2), chance.randint(1995, 2024), alone(Role.TEXT)
            dates = f"{chance.choice(_MONTHS)[:3]} {year} – {chance.choice(['present', str(year + 2)])}"
            canvas.text(dates, 0, top, left - 1 if left else width, self.font, alone(Role.TEXT), "right")
            top = canvas.text(
                self.writer.phrase(7),
                left,
                top,
                max(width - 11, 8),
                self.font.scaled(1, True),
                unsure._replace(is_role_known=False),
            )
            for _ in range(chance.randint(1, 4)):
                truth, text = alone(Role.ITEM), self.writer.phrase(chance.choice([8, 20]))
                canvas.line("•", left, top + space, self.font, truth)
                top = canvas.text(text, left + hang, top + space, width - left - hang, self.font, truth)
        return canvas
