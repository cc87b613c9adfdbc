"""Print real documents with a browser, so that their markup labels the pages. `python -m recipes.reading.printing`"""

import json
import pickle
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Annotated

import numpy as np
import typer
from playwright.sync_api import Page, sync_playwright

from recipes.reading.canvas import Truth, alone, new_name
from recipes.reading.labels import Block, truths_of
from recipes.reading.markup import excerpt, from_html, from_jats, style_sheet
from relook.files.loading import read_file
from relook.readers.formats.pdf import OpenPdf
from relook.readers.pdf.paths import read_artwork
from relook.readers.pdf.sheet import PdfSheet
from relook.readers.pdf.signs import with_bullets
from relook.readers.pdf.words import Layer, Piece, words_of
from relook.readers.printed import Print
from relook.readers.structure.network import Role

LABELLING = (Path(__file__).parent / "labelling.js").read_text(encoding="utf-8")
MAX_PAGES, MAX_PHRASES = 6, 700
MAX_FILING_PAGES, MAX_FILING_LETTERS = 45, 2_000_000


def print_documents(
    files: Annotated[list[Path], typer.Argument(help="HTML files, or papers in JATS XML.")],
    out: Annotated[Path, typer.Option(help="The folder for each document's labelled pages.")],
    filings: Annotated[bool, typer.Option(help="They are SEC filings, which keep their own styles.")] = False,
) -> None:
    out.mkdir(parents=True, exist_ok=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_context(offline=True).new_page()
        for file in files:
            name = re.sub(r"\W+", "-", f"{file.parent.name}-{file.stem}")
            if not (path := out / f"{name}.pickle").exists():
                path.write_bytes(pickle.dumps(pages := list(_pages(tab, file, Random(name), filings))))
                print(name, len(pages), flush=True)


def _pages(tab: Page, file: Path, chance: Random, is_filing: bool) -> Iterator[tuple[Print, list[Truth]]]:
    if is_filing:
        text = re.sub(r"(?is)<ix:header>.*?</ix:header>|<img[^>]*>|<script.*?</script>", "", file.read_text("latin-1"))
        parts = re.split(r"(?i)(?=<hr[^>]*page-break)", text)
        tabled = [part for part in parts if part.count("$") > 8]
        parts = chance.sample(tabled, min(len(tabled), 26)) + chance.sample(parts, min(len(parts), 10))
        markup, style = "".join(parts)[:MAX_FILING_LETTERS], "body { margin: 0 }"
    else:
        markup, style = excerpt((from_jats if file.suffix == ".xml" else from_html)(file), chance), style_sheet(chance)
    side = chance.uniform(0.2, 0.6) if is_filing else chance.uniform(0.5, 1.3)
    furniture = {"top": repr(chance.choice(["", file.stem[:30].title()])), "bottom": "counter(page)"}
    margins = "".join(
        f"@{edge}-{chance.choice(['left', 'center', 'right'])} {{ content: {text}; font: 8pt Arial; color: #000001 }}"
        for edge, text in furniture.items()
    )
    style += f"@page {{ margin: .8in {side}in; {margins} }} * {{ print-color-adjust: exact }}"
    tab.set_content(f"<!doctype html><style>{style}</style>{markup}")
    blocks = {number: Block(**block) for number, block in enumerate(json.loads(tab.evaluate(LABELLING))) if block}
    truths = truths_of(blocks, has_headings=not is_filing) | {1: alone(Role.TEXT)}
    scale, last = (chance.uniform(0.6, 1), MAX_FILING_PAGES) if is_filing else (1, MAX_PAGES)
    data = tab.pdf(scale=scale, page_ranges=f"1-{last}", print_background=True)
    document = OpenPdf(read_file(data))
    for number in range(1, document.count() + 1):
        with document.sheet(number) as sheet:
            if labelled := _labelled(sheet, blocks, truths):
                yield labelled
    document.close()


def _labelled(sheet: PdfSheet, blocks: dict[int, Block], truths: dict[int, Truth]) -> tuple[Print, list[Truth]] | None:
    artwork, text = read_artwork(sheet.page, sheet.to_pixels), sheet.page.get_textpage()
    pieces = [piece for piece in Layer(text, sheet.to_pixels).pieces() if sheet.frame.holds_centre_of(piece.word.box)]
    numbers = [int.from_bytes(bytes(piece.style.colour[:3])) for piece in pieces]
    for at, (piece, number) in enumerate(zip(pieces, numbers, strict=True)):
        colour = blocks[number].colour if number in blocks else ""  # as it was before it was painted
        pieces[at] = piece._replace(word=piece.word._replace(look=hash((piece.style.font, piece.style.size, colour))))
    page = Print.of(with_bullets(words_of(pieces), artwork), *artwork.rules())
    if not 4 < len(page.phrases) < MAX_PHRASES:
        return None
    xs, ys, widths = np.array([(p.word.box.cx, p.word.box.cy, p.word.box.width) for p in pieces]).T
    parted = list(_in_columns(pieces, [truths.get(n) or alone(Role.TEXT)._replace(is_known=False) for n in numbers]))
    boxes = (phrase.box for phrase in page.phrases)
    return page, [parted[(widths * ((a <= xs) & (xs <= c) & (b <= ys) & (ys <= d))).argmax()] for a, b, c, d in boxes]


def _in_columns(pieces: list[Piece], truths: list[Truth]) -> Iterator[Truth]:
    """A paragraph that goes on at the top of the next column is a new block there."""
    parts: dict[int, tuple[float, Truth]] = {}
    for piece, truth in zip(pieces, truths, strict=True):
        level, part = parts.get(truth.cell, (piece.word.baseline, truth))
        if not -5 < (piece.word.baseline - level) / piece.word.size < 20 and truth.role not in (Role.HEADER, Role.BODY):
            part = truth._replace(block=new_name(), cell=new_name())
        parts[truth.cell] = piece.word.baseline, part
        yield part


if __name__ == "__main__":
    typer.run(print_documents)
