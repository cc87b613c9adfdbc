"""Made-up values of each type, printed in the ways that documents print them."""

from datetime import date, timedelta
from random import Random

_FIRST = """Maria James Priya Chen Olu Sofia Lars Aisha Tom Hannah Diego Yuki Ruth Karim Elena Peter Ines Noah Mei Luca
Grace Omar Freya Sam Anita Jonas Leila Victor""".split()
_LAST = """Okafor Lindqvist Patel Moreau Nguyen Schmidt Rossi Whitfield Kowalski Tanaka Hughes Alvarez Brennan Haddad
Novak Fischer Osei Carter Dubois Jansen Murphy Silva Bakker Reyes""".split()
_STEMS = """Northwind Bluebell Harbor Apex Cedar Orion Riverside Summit Keller Atlas Juniper Granite Nordlicht Solano
Meridian Oakfield Vertex Lumen Foxglove Brightway Castell Delta Ironwood Pemberton""".split()
_TRADES = """Supplies Logistics Energy Consulting Foods Systems Trading Motors Health Bank Studio Properties Telecom
Technik Services Insurance Print Labs""".split()
_FORMS = ["Ltd", "Inc.", "LLC", "GmbH", "B.V.", "S.A.", "SARL", "& Co.", "plc", "S.L.", "", "", ""]
_STREETS = ["Street", "Road", "Avenue", "Lane", "Drive", "Way"]
_TOWNS = ["Leeds LS1 4AP", "Austin, TX 78701", "10115 Berlin", "75011 Paris", "Dublin 8", "Toronto, ON M5V 2T6"]
_DATES = ["%d/%m/%Y", "%m/%d/%Y", "%Y-%m-%d", "%d.%m.%Y", "%d %B %Y", "%B %d, %Y", "%b %d, %Y", "%d %b %Y"]
_MONEY = ["${}", "${}", "£{}", "€{}", "{} €", "{}", "{}", "USD {}", "{} EUR"]


class Values:
    """One document's: it keeps to one way of printing dates and money. Each gives its text, and what it stands for."""

    def __init__(self, chance: Random) -> None:
        self.chance, self.dates, self.money = chance, chance.choice(_DATES), chance.choice(_MONEY)
        self.has_comma = "€" in self.money and chance.random() < 0.6
        self.day = date(2015, 1, 1) + timedelta(chance.randrange(4000))

    def of(self, spec: str) -> tuple[str, float | None]:
        pick, between = self.chance.choice, self.chance.randint
        match spec:
            case "@money":
                value = between(100, 10 ** between(3, 6)) / 100
                text = f"{value:,.2f}"
                return self.money.format(text.translate({44: 46, 46: 44}) if self.has_comma else text), value
            case "@big":
                value = between(10, 900) * 10 ** between(2, 3)
                return self.money.format(f"{value:,}".replace(",", ",."[self.has_comma])), value
            case "@number":
                value = between(10, 10 ** between(2, 5))
                return f"{value:,}".replace(",", ",."[self.has_comma]), value
            case "@count":
                return str(value := between(1, pick([9, 40]))), value
            case "@decimal":
                return str(value := between(11, 999) / 10).replace(".", ".,"[self.has_comma]), value
            case "@percent":
                return f"{(value := between(2, 300) / 10):g}%", value
            case "@date":
                day = self.day + timedelta(between(0, 300))
                return day.strftime(self.dates), day.toordinal()
            case "@time":
                return f"{(hour := between(5, 22)):02}:{(minute := 5 * between(0, 11)):02}", hour + minute / 60
        return self._words(spec), None

    def _words(self, spec: str) -> str:
        pick, between = self.chance.choice, self.chance.randint
        match spec:
            case "@company":
                return f"{pick(_STEMS)} {pick(_TRADES)} {pick(_FORMS)}".strip()
            case "@name":
                return f"{pick(['', '', '', 'Dr. ', 'Ms '])}{pick(_FIRST)} {pick(_LAST)}"
            case "@address":
                return f"{between(1, 900)} {pick(_STEMS)} {pick(_STREETS)}, {pick(_TOWNS)}"
            case "@id":
                return f"{pick(['', '', 'A', 'INV-', 'RE', 'K-', '2024/', 'X7-'])}{between(1000, 10 ** between(4, 8))}"
            case "@period":
                return f"{self.of('@date')[0]} {pick(['-', 'to'])} {self.of('@date')[0]}"
            case "@iban":
                return f"{pick(['DE', 'GB', 'FR', 'NL'])}{between(10, 99)} " + " ".join(
                    str(between(1000, 9999)) for _ in range(4)
                )
            case "@phone":
                return pick(["(555) {}-{}", "+44 20 {} {}", "0800 {} {}"]).format(
                    between(100, 999), between(1000, 9999)
                )
            case "@email":
                return f"{pick(['info', 'help', pick(_FIRST)])}@{pick(_STEMS)}.example".lower()
            case "@tick":
                return pick("✓✗")
        assert not spec.startswith("@") or "|" in spec, spec
        return self.of(option)[0] if (option := pick(spec.split("|"))).startswith("@") else option
