"""Time relook beside its peer, in one run on the same pictures and cores.

    python benchmarks/speed.py [FOLDER]... [--first N]

Without a folder it draws its own tables. The peer, img2table with RapidOCR, needs another build of OpenCV, so the first
run installs it into .venv-peer. Needs the `test` extra, and Linux or macOS.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PEER = ["img2table==2.0.*", "rapidocr==3.10.*", "onnxruntime"]
sys.path.insert(0, str(ROOT / "tests"))

from drawings.tables import WORDS, draw_table, random_table  # noqa: E402


def peer_python() -> Path:
    folder = ROOT / ".venv-peer"
    if not (folder / "ready").exists():
        venv.create(folder, clear=True, with_pip=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", *PEER], check=True)
        (folder / "ready").touch()
    return folder / "bin/python"


def timed(reader: str, pictures: list[Path]) -> tuple[list[float], float]:
    """The seconds for each picture, and the peak memory in MB."""
    python = peer_python() if reader == "peer" else sys.executable
    with tempfile.TemporaryDirectory() as empty:
        command = [python, ROOT / "benchmarks/time_reader.py", reader, ROOT / "examples/teams.png", *pictures]
        result = subprocess.run(command, env=os.environ | {"RELOOK_CACHE": empty}, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"{reader} failed:\n{result.stderr}")
    return tuple(json.loads(result.stdout.splitlines()[-1]))


def compare(name: str, pictures: list[Path]) -> None:
    (ours, our_peak), (theirs, their_peak) = timed("relook", pictures), timed("peer", pictures)
    means = f"{statistics.mean(ours):.2f} | {statistics.mean(theirs):.2f} | {sum(theirs) / sum(ours):.1f}"
    print(f"| {name} | {len(pictures)} | {means} | {our_peak:.0f} | {their_peak:.0f} |", flush=True)


def saved(image, folder: Path, name: str) -> Path:
    image.save(folder / f"{name}.png")
    return folder / f"{name}.png"


def growth(folder: Path) -> None:
    """No two cells are alike, since those would be read once."""
    times = []
    for length in (40, 400):
        tables = []
        for start in (1000, 2000, 3000):
            numbers = range(start, start + length)
            rows = [[f"{WORDS[n % len(WORDS)]} {n}", f"{n * 37:,}", f"{n / 7:.2f}", f"{n / 10}%"] for n in numbers]
            tables.append(saved(draw_table(rows=rows).image, folder, f"{length}-{start}"))
        times.append(statistics.median(timed("relook", tables)[0]))
    print(f"\n400 rows take {times[1] / times[0]:.1f} times as long as 40 ({times[1]:.2f} s, {times[0]:.2f} s).")


def start_up() -> None:
    def seconds(*command: object) -> float:
        started = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - started

    commands = [(Path(sys.executable).with_name("relook"), "--help"), (sys.executable, "-c", "import typer")]
    rounds = [[seconds(*command) for command in commands] for _ in range(20)]
    ours, typer = map(statistics.median, zip(*rounds, strict=True))
    print(f"relook --help takes {ours / typer:.1f} times as long as importing typer ({ours:.3f} s, {typer:.3f} s).")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, help="folders that hold only pictures of tables")
    parser.add_argument("--first", type=int, default=40, help="how many pictures to take from each")
    options = parser.parse_args()
    for folder in options.folders:
        if not folder.is_dir() or not any(folder.iterdir()):
            parser.error(f"{folder} is not a folder of pictures")
    print("| pictures | count | relook, s | peer, s | times faster | relook, MB | peer, MB |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for folder in options.folders:
            compare("/".join(folder.parts[-2:]), sorted(folder.iterdir())[: options.first])
        if not options.folders:
            compare("drawn", [saved(random_table(n).image, Path(scratch), str(n)) for n in range(options.first)])
        growth(Path(scratch))
    start_up()


if __name__ == "__main__":
    main()
