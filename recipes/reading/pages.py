"""Typeset a random page: tables among all that is easily taken for one."""

from dataclasses import dataclass, replace
from random import Random

from recipes.reading.business import Clerk
from recipes.reading.canvas import Font, Truth, TypesetCanvas, alone, new_name
from recipes.reading.contents import BULLETS, Corpus, Writer
from recipes.reading.tables import set_table
from relook.readers.structure.network import Role

_COLUMN_SHARES = [[1.0], [0.5, 0.5], [0.35, 0.65], [0.6, 0.4], [1 / 3] * 3]


def random_page(corpus: Corpus, seed: int) -> TypesetCanvas:
    chance = Random(seed)
    setter = Typesetter(Writer(corpus, chance), chance, Font.any(chance), chance.choice(["left", "justify"]))
    kinds = {setter.cutting: 4.5, setter.page: 4.5, setter.window: 1.3, setter.paperwork: 3.5, setter.slide: 0.6}
    kinds |= {setter.clerk.receipt: 0.9, setter.clerk.tally: 0.4, setter.panel: 0.5}
    return chance.choices(list(kinds), list(kinds.values()))[0]()


@dataclass(frozen=True, slots=True)
class Typesetter:
    writer: Writer
    chance: Random
    font: Font
    align: str

    @property
    def clerk(self) -> Clerk:
        return Clerk(self.writer, self.chance, self.font)

    def cutting(self) -> TypesetCanvas:
        """One table, cut out or in a screenshot."""
        canvas, odds = TypesetCanvas(), self.writer.odds
        table = self.table(
            self.chance.uniform(22, 100) * (1 + 0.6 * self.font.is_mono), self.chance.choice([0, 0, 0.6])
        )
        if odds(0.1):  # the end of a caption that the cut went through
            canvas.text(self.writer.phrase(9).lower(), 0, 0, table.width, self.font, alone(Role.TEXT))
        canvas.paste(table, 0, canvas.height and canvas.height + self.chance.uniform(0.2, 0.9))
        return canvas

    def stack(self, width: float) -> TypesetCanvas:
        """Tables one under another, with at most a short line between."""
        canvas, chance, is_captioned = TypesetCanvas(), self.chance, self.writer.odds(0.7)
        for _ in range(chance.randint(2, 3)):
            top = canvas.height and canvas.height + chance.uniform(0.7 if is_captioned else 1.4, 2.5)
            if is_captioned:
                font, text = self.font.scaled(chance.uniform(0.75, 1.1), self.writer.odds(0.5)), self.writer.phrase(6)
                text = chance.choice(["", "", f"Table {chance.randint(1, 9)}: ", "(a) "]) + text
                top = canvas.text(
                    text, 0, top, width, font, alone(Role.TEXT)._replace(is_role_known=not font.is_bold)
                ) + chance.uniform(0.15, 0.8)
            canvas.paste(self.table(width, 0), 0, top)
        return canvas

    def window(self) -> TypesetCanvas:
        """An application: menus over a table, and a side bar by it."""
        canvas, chance, side = TypesetCanvas(), self.chance, self.chance.choice([0, 12, 16])
        for bar in range(chance.randint(1, 3)):
            x = chance.uniform(0, 3)
            for text in (self.writer.phrase(1) for _ in range(chance.randint(2, 9))):
                canvas.line(text, x, 2.4 * bar, self.font, alone(Role.TEXT))
                x += self.font.width(text) + chance.choice([1.3, 1.3, 1.3, 5])
        top, pitch = canvas.height + chance.uniform(0.3, 1), chance.uniform(1.8, 3.2)
        canvas.across += [(top, 0, 90)] * self.writer.odds(0.7)
        for number in range(chance.randint(3, 10) * bool(side)):
            canvas.line(self.writer.phrase(2)[:18], 1, top + 1 + pitch * number, self.font, alone(Role.TEXT))
        if self.writer.odds(0.4):
            canvas.paste(self.table(60, 0.4), side + 1.5, top + chance.uniform(0.8, 4))
        else:
            canvas.paste(self.dashboard(), side + 1.5, top + chance.uniform(0.8, 4))
        canvas.down += [(side, top, canvas.height + 5)] * self.writer.odds(0.7)
        return canvas

    def panel(self) -> TypesetCanvas:
        """Just a few tiles, and perhaps a remark."""
        canvas = TypesetCanvas()
        for _ in range(self.chance.randint(1, 2)):
            canvas.paste(self.clerk.tiles(self.chance.uniform(25, 70)), 0, canvas.height + self.chance.uniform(1, 6))
        if self.writer.odds(0.5):
            top = canvas.height + self.chance.uniform(1, 5)
            canvas.line(self.writer.phrase(7), 0.8, top, self.font, alone(Role.TEXT))
        return canvas

    def slide(self) -> TypesetCanvas:
        canvas, chance, width = TypesetCanvas(), self.chance, self.chance.uniform(26, 45)
        font = self.font.scaled(chance.uniform(1.1, 2.2), self.writer.odds(0.5))
        canvas.text(self.writer.phrase(7), 0, 0, width, font, alone(Role.HEADING), chance.choice(["left", "centre"]))
        for block in chance.choices(
            [self.items, self.paragraphs, self.chart, self.table], [5, 2, 1, 1], k=chance.randint(1, 2)
        ):
            canvas.paste(block(width), chance.choice([0, 1.5]), canvas.height + chance.uniform(0.5, 4))
        return canvas

    def dashboard(self) -> TypesetCanvas:
        """Rows of cards, each with a title over a table, a chart or tiles."""
        canvas, chance, has_frames = TypesetCanvas(), self.chance, self.writer.odds(0.6)
        font, gutter = self.font.scaled(chance.uniform(1, 1.3), self.writer.odds(0.6)), chance.uniform(1.2, 3)
        if self.writer.odds(0.6):
            canvas.paste(self.clerk.tiles(70), 0, 0)
        for _ in range(chance.randint(1, 2)):
            top, x = canvas.height + chance.uniform(0.5, 1.5), 0.0
            for width in chance.choice([[70], [40, 30], [45, 20], [22, 22, 22]]):
                card = TypesetCanvas()
                card.line(self.writer.phrase(3)[:30], 0, 0, font, alone(Role.HEADING))
                kind = chance.choices([lambda room: self.table(room, 0), self.chart, self.clerk.tiles], [4, 3, 3])[0]
                card.paste(kind(width), 0, card.height + chance.uniform(0.3, 1.2))
                if has_frames:
                    card.frame(-0.5, -0.3, max(width, card.width) + 0.5, card.height + 0.4)
                canvas.paste(card, x, top)
                x += max(width, card.width) + gutter
        return canvas

    def page(self) -> TypesetCanvas:
        canvas, chance, odds = TypesetCanvas(), self.chance, self.writer.odds
        width, height = chance.uniform(36, 66), chance.uniform(25, 62)
        if odds(0.5):
            canvas.paste(self.furniture(width), 0, 0)
        while (top := canvas.height + chance.uniform(0.5, 2.5)) < height:
            shares = chance.choices(_COLUMN_SHARES, [12, 5, 1, 1, 0.5])[0]
            gutter, x, depth = chance.uniform(1.2, 3.5), 0.0, chance.uniform(5, 35)
            only = chance.choice(["", "", "", "table"]) if len(shares) == 2 else ""
            is_level = odds(0.5)
            for share in shares:
                column_width = (width + 10 * (len(shares) > 1)) * share
                column = self.table(column_width, 0.3) if only else self.column(column_width, depth)
                canvas.paste(column, x, top + (0 if is_level else chance.uniform(0, 2)))
                x += max(column_width, column.width) + gutter
        if odds(0.6):
            canvas.paste(self.furniture(width), 0, canvas.height + chance.uniform(1.5, 8))
        if odds(0.05):
            canvas.frame(-2, -1, canvas.width + 2, canvas.height + 1)
        return canvas

    def column(self, width: float, depth: float) -> TypesetCanvas:
        canvas, chance = TypesetCanvas(), self.chance
        blocks = [self.paragraphs, self.heading, self.items, self.chart, self.oddments]
        blocks += [self.clerk.fields, self.clerk.tiles, self.clerk.options, self.clerk.history, self.table, self.stack]
        likelihoods = [5, 2.5, 2, 1.4, 0.8, 0.4, 0.3, 0.15, 0.3]
        while canvas.height < depth:
            block = chance.choices(blocks, likelihoods + ([4.2, 0.4] if width > 17 else [0, 0]))[0](width)
            if self.writer.odds(0.04):
                block.frame(-0.6, -0.4, max(width, block.width) + 0.6, block.height + 0.4)
            canvas.paste(block, 0, canvas.height + chance.uniform(0.4, 2.2) * bool(canvas.words))
        return canvas

    def furniture(self, width: float) -> TypesetCanvas:
        canvas, font = TypesetCanvas(), self.font.scaled(self.chance.uniform(0.75, 1))
        for align in self.chance.sample(["left", "centre", "right"], self.chance.randint(1, 3)):
            text = str(self.chance.randint(1, 300)) if self.writer.odds(0.5) else self.writer.phrase(4)[:24]
            canvas.text(text, 0, 0, width, font, alone(Role.TEXT), align)
        canvas.across += [(self.chance.choice([-0.3, canvas.height + 0.3]), 0, width)] * self.writer.odds(0.4)
        return canvas

    def paragraphs(self, width: float) -> TypesetCanvas:
        canvas, chance = TypesetCanvas(), self.chance
        font = replace(self.font, leading=chance.uniform(1.6, 2.3)) if self.writer.odds(0.1) else self.font
        indent, space = chance.choice([(0, 0.5), (0, 1), (1.5, 0), (3, 0.7)])
        for _ in range(chance.randint(1, 2)):
            text, top, truth = self.writer.prose(chance.randint(1, 3)), canvas.height, alone(Role.TEXT)
            first, *rest = font.wrap(text, width - indent)
            spare = (width - indent - font.width(first)) * (self.align == "justify" and bool(rest))
            canvas.line(first, indent, top, font, truth, spare)
            canvas.height = canvas.text(" ".join(rest), 0, top + font.pitch, width, font, truth, self.align) + space
        canvas.height -= space
        return canvas

    def heading(self, width: float) -> TypesetCanvas:
        canvas, chance, truth, x = TypesetCanvas(), self.chance, alone(Role.HEADING), 0.0
        scale, text = chance.choice([1, 1, 1.15, 1.4, 2, 3]), self.writer.phrase(8)
        font = self.font.scaled(scale, scale < 1.2 or self.writer.odds(0.6))
        if self.writer.odds(0.3):
            number = chance.choice(["{}.", "{}.2", "Item {}.", "3.{}.1"]).format(chance.randint(1, 9))
            canvas.line(number, 0, 0, font, truth)
            x = font.width(number) + chance.uniform(0.4, 2.5)
        align = "centre" if not x and self.writer.odds(0.25) else "left"
        canvas.text(text.upper() if self.writer.odds(0.2) else text, x, 0, width - x, font, truth, align)
        canvas.across += [(canvas.height + 0.2, 0, width)] * self.writer.odds(0.12)
        if self.writer.odds(0.5):
            canvas.paste(self.paragraphs(width), 0, canvas.height + chance.choice([0, 0, 0.3]))
        return canvas

    def items(self, width: float, scale: float = 1.0) -> TypesetCanvas:
        """A list, footnotes or references."""
        canvas, chance, font = TypesetCanvas(), self.chance, self.font.scaled(scale)
        form = chance.choice([*BULLETS, "{n}.", "{n}.", "({n})", "({a})", "{a}.", "[{n}]", "{n}", "{a})", "o"])
        left, hang, space = chance.choice([0, 0, 1.5, 3]), chance.uniform(1.2, 3.2), chance.choice([0, 0, 0.4, 1])
        hang, is_nested = hang * chance.choice([1, 0.6]) if len(form) == 1 else hang, self.writer.odds(0.25)
        font = font.scaled(1, self.writer.odds(0.1))
        is_short, top = self.writer.odds(0.45), 0.0
        for number in range(1, chance.randint(2, 7) + 1):
            truth = alone(Role.TEXT if form == "{n}" else Role.ITEM)._replace(is_role_known=scale == 1)
            is_inner = number > 1 and is_nested and self.writer.odds(0.4)
            x = left + hang * is_inner
            canvas.line("–" if is_inner else form.format(n=number, a=chr(96 + number)), x, top, font, truth)
            text = self.writer.phrase(8) if is_short else self.writer.prose()
            top = canvas.text(text, x + hang, top, width - x - hang, font, truth, self.align) + space
        return canvas

    def caption(self, word: str, width: float, font: Font) -> TypesetCanvas:
        canvas, chance, truth, x = TypesetCanvas(), self.chance, alone(Role.TEXT), 0.0
        tag = f"{word} {chance.choice(['', '', 'A-', '3.'])}{chance.randint(1, 20)}{chance.choice(['.', ':', ''])}"
        text = self.writer.prose() if self.writer.odds(0.4) else self.writer.phrase(10)
        font, kind = font.scaled(chance.choice([1, 1, 1.15]), self.writer.odds(0.5)), chance.randrange(4)
        if kind == 0:
            canvas.line(tag, 0, 0, font, truth)
            x = font.width(tag) + chance.uniform(0.8, 3)
        text = [text, f"{tag} {text}", f"{tag}\n{text}", self.writer.phrase(6)][kind]
        truth = truth._replace(is_role_known=kind < 3 or not font.is_bold)
        align = "centre" if not x and self.writer.odds(0.35) else "left"
        top = canvas.text(text, x, 0, max(width - x, 8), font, truth, align)
        if self.writer.odds(0.2):
            unit = chance.choice(["[In thousands]", "(in millions, except per share data)", "(Percent)", "(unaudited)"])
            canvas.text(unit, 0, top + chance.random(), width, font.scaled(), truth, chance.choice([align, "centre"]))
        return canvas

    def table(self, width: float, dressed: float = 0.65) -> TypesetCanvas:
        """`dressed` is the chance of a caption, and of notes."""
        canvas, chance, odds = TypesetCanvas(), self.chance, self.writer.odds
        font = self.font.scaled(chance.choice([1, 1, 0.9, 0.8, 0.7]))
        font = replace(font, leading=chance.uniform(1.05, 1.45))
        body = set_table(self.writer.table(width / font.size), width, font, chance)
        measure = max(chance.choice([width, body.width]), 12)
        if odds(dressed):
            canvas.paste(self.caption(chance.choice(["Table", "TABLE", "Exhibit"]), measure, font), 0, 0)
            canvas.height += chance.choice([0.15, 0.3, 0.6, 1.2])
        canvas.paste(body, max(measure - body.width, 0) * chance.choice([0, 0, 0.5]), canvas.height)
        if odds(0.8 * dressed):
            canvas.height += chance.choice([0.1, 0.3, 0.6, 1])
            if odds(0.25):
                canvas.paste(self.items(measure, font.size * 0.9), 0, canvas.height)
            for _ in range(chance.randint(1, 3)):
                mark = chance.choice(["Source:", "Note:", "NOTE:", "SOURCE:", "*", "a", "1", "†", "—", ""])
                text, truth = self.writer.prose() if odds(0.5) else self.writer.phrase(6), alone(Role.TEXT)
                small, top, x = font.scaled(chance.choice([1, 0.85])), canvas.height, 0.0
                if mark and odds(0.2):
                    canvas.line(mark, 0, top, small, truth)
                    x, mark = small.width(mark) + chance.uniform(0.8, 3), ""
                canvas.text(f"{mark} {text}", x, top, max(measure - x, 8), small, truth)
        if odds(0.05):
            canvas.frame(0, -0.3, canvas.width, canvas.height + 0.3)
        return canvas

    def chart(self, width: float) -> TypesetCanvas:
        canvas, chance, odds = TypesetCanvas(), self.chance, self.writer.odds
        font, label, figure = self.font.scaled(chance.uniform(0.65, 1)), self.writer.labels(), self.writer.figures()
        truth, is_level = alone(Role.FIGURE), odds(0.35)
        if odds(0.6):
            canvas.paste(self.caption("Figure", width, self.font), 0, 0)
        left, top = (width * 0.3 if is_level else 4.0), canvas.height + chance.uniform(0.8, 2.5)
        right, bottom = max(left + 8, width * chance.uniform(0.65, 1)), top + chance.uniform(8, 20)
        count = chance.randint(3, max(3, min(12, int((bottom - top) / 1.5 if is_level else (right - left) / 3))))
        ticks, step, has_grid = chance.randint(4, 8), chance.choice([1, 5, 10, 20, 100, 5000, 0.2]), odds(0.6)
        has_bars, has_values, stacks = is_level or odds(0.6), odds(0.5), chance.choice([1, 1, 2, 3, 4])
        start, stop, low, high = (top, bottom, left, right) if is_level else (left, right, bottom, top)

        def put(text: str, along: float, value: float, align: str = "centre") -> None:
            x, y = (value, along) if is_level else (along, value)
            x -= font.width(text) * {"centre": 0.5, "right": 1, "left": 0}[align]
            canvas.line(text, x, y - font.pitch / 2, font, truth._replace(cell=new_name()))

        for number in range(ticks + 1) if odds(0.85) else ():
            at = low + (high - low) * number / ticks
            put(f"{number * step:,g}", stop + 1 if is_level else start - 0.6, at, "centre" if is_level else "right")
            (canvas.down if is_level else canvas.across).extend([(at, start, stop)] * (has_grid or not number))
        pitch, is_full = (stop - start) / count, stacks > 1 and odds(0.5)
        for middle in (start + pitch * (number + 0.5) for number in range(count)):
            text = label()[: int(2 * left if is_level else 2 * pitch) - 1]
            put(text, middle, low - 0.6 if is_level else low + 1, "right" if is_level else "centre")
            parts = [chance.uniform(0.15, 1) for _ in range(stacks)]
            at, scale = low, (high - low) / (sum(parts) if is_full else stacks)
            for end in (at + scale * sum(parts[: number + 1]) for number in range(stacks)):
                sides, ends = (middle - 0.33 * pitch, middle + 0.33 * pitch), sorted((at, end))
                if has_bars:
                    (x1, x2), (y1, y2) = (ends, sides) if is_level else (sides, ends)
                    canvas.frame(x1, y1, x2, y2)
                if has_values:
                    put(figure()[:5], middle, (at + end) / 2 if stacks > 1 else end + (1.6 if is_level else -0.8))
                at = end
        if odds(0.5):
            canvas.frame(left, top, right, bottom)
        is_beside, x, y = odds(0.4), left, canvas.height + chance.uniform(0.5, 2)
        for number in range(chance.choice([0, 2, 3, 5])):
            text, cell_truth = self.writer.phrase(2)[:14], truth._replace(cell=new_name())
            canvas.line(text, *((right + 2.5, top + 1.5 * number) if is_beside else (x, y)), font, cell_truth)
            x += font.width(text) + 3
        return canvas

    def paperwork(self) -> TypesetCanvas:
        """A bill, a form or a letter: bands of addresses and fields, among tables and a little prose."""
        canvas, chance, clerk, width = TypesetCanvas(), self.chance, self.clerk, self.chance.uniform(40, 75)
        is_bill = self.writer.odds(0.55)
        bands = [[clerk.party, clerk.title, clerk.fields], *[[clerk.party, clerk.fields]] * chance.randint(0, 2)]
        others = [[clerk.fields], [clerk.fields], [clerk.options], [self.heading], [self.paragraphs], [self.table]]
        bands += [[clerk.line_items]] if is_bill else []
        bands += chance.choices(others, k=chance.randint(0, 2) if is_bill else chance.randint(2, 6))
        for band in bands:
            count = chance.randint(1, 2 + (width > 60)) if len(band) > 1 else 1
            top, x = canvas.height + chance.uniform(1, 3.5), 0.0
            for _ in range(count):
                part = chance.choice(band)(width / count - 2 * (count > 1))
                canvas.paste(part, x, top + chance.choice([0, 0, chance.random()]))
                x += max(width / count, part.width + 2)
        return canvas

    def oddments(self, width: float) -> TypesetCanvas:
        """A numbered formula, authors side by side, or the scattered labels of a diagram or map."""
        canvas, chance, kind = TypesetCanvas(), self.chance, self.chance.randrange(4)
        if kind == 0:
            truth, x = alone(Role.FORMULA), width * 0.2
            for text in chance.choices(["y", "=", "+", "f(x)", "1", "2", "α", "log", "(n − 1)", "i"], k=7):
                canvas.line(text, x, chance.choice([0, 0.7, 0.7, 0.7, 1.4]), self.font, truth)
                x += self.font.width(text) + chance.uniform(0.3, 1)
            canvas.text(f"({chance.randint(1, 20)})", 0, 0.7, max(width, x + 3), self.font, truth, "right")
        elif kind == 1:
            count, align = chance.randint(2, 3), chance.choice(["left", "centre"])
            for number in range(count):
                text = "\n".join(self.writer.phrase(3) for _ in range(chance.randint(1, 4)))
                canvas.text(text, width / count * number, 0, width / count - 3, self.font, alone(Role.TEXT), align)
        else:
            font, depth, block = self.font.scaled(chance.uniform(0.6, 1)), chance.randint(2, 6), new_name()
            places = [(x, y) for x in range(max(2, int(width / 9))) for y in range(depth)]
            for column, row in chance.sample(places, max(2, int(len(places) * chance.uniform(0.3, 0.8)))):
                x, y = 9 * column + chance.uniform(0, 2), 4.5 * row + chance.uniform(0, 2) * (kind == 2)
                truth = Truth(Role.FIGURE, block, new_name())
                bottom = canvas.text(self.writer.phrase(3)[:24], x, y, 6, font, truth, "centre")
                if kind == 3:
                    canvas.frame(x - 0.4, y - 0.4, x + 6.4, bottom + 0.4)
        return canvas
