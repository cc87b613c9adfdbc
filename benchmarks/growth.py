"""How time and memory grow with the size of a file: whole processes, with nothing read before.

    python benchmarks/growth.py

Needs the `test` extra, and Linux.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from measuring import RELOOK, ROOT, Measure, measured

sys.path.insert(0, str(ROOT / "tests"))

from drawings.pdfs import Pdf
from drawings.tables import draw_table

COLUMNS = ["Depot", "Region", "Vans"]


def rows(count: int, first: int = 0) -> list[list[str]]:
    return [[f"D{n}", ("North", "South")[n % 2], str(100 + 3 * n)] for n in range(first, first + count)]


def report(path: Path, pages: int) -> Path:
    pdf = Pdf()
    for number in range(pages):
        pdf.prose().table([COLUMNS, *rows(20, 20 * number)], y=190, title=f"Table {number + 1}").prose(y=600).turn()
    return pdf.save(path)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, teams = Path(scratch), ROOT / "examples/teams.png"
        Pdf().picture(draw_table().image).save(folder / "first.pdf")
        measured([*RELOOK, "read", folder / "first.pdf"], folder / "prepared")  # prepares the OCR networks

        def run(*words: object) -> Measure:
            cache = shutil.copytree(folder / "prepared", Path(tempfile.mkdtemp(dir=folder)), dirs_exist_ok=True)
            return measured([*RELOOK, *words], cache)

        def compare(name: str, usual: Measure, large: Measure) -> None:
            times = f"{large.seconds / usual.seconds:.1f} times as long ({large.seconds:.1f} s, {usual.seconds:.1f} s)"
            memory = f"{large.megabytes / usual.megabytes:.2f} times the memory ({large.megabytes} MB)"
            print(f"{name}: {times}, {memory}", flush=True)

        ask = ["--model", "builtin", "--out", folder / "out"]
        answered = run("ask", report(folder / "100.pdf", 100), "How many vans does D1207 have?", *ask)
        if "Answer: 3721" not in answered.said:
            sys.exit(answered.said)
        compare(
            "A first answer on 100 pages, against one picture",
            run("ask", teams, "Who has the most wins?", *ask),
            answered,
        )
        short, long = (run("read", report(folder / f"{pages}.pdf", pages)) for pages in (50, 500))
        compare("Reading 500 pages, against 50", short, long)
        for count in (40, 400):
            draw_table(COLUMNS, rows(count)).image.save(folder / f"{count}.png")
        compare("A picture of 400 rows, against 40", run("read", folder / "40.png"), run("read", folder / "400.png"))


if __name__ == "__main__":
    main()
