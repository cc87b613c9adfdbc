"""Time `relook read` beside a peer: whole processes, one after the other, on the same files and cores.

    python benchmarks/speed.py FOLDER... [--first N] [--everything]

The peer is pymupdf4llm for a folder of PDFs, and img2table with RapidOCR for one of pictures. They need other builds
of some libraries, so the first run installs them into .venv-peer. Linux only.
"""

import argparse
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from measuring import RELOOK, ROOT, measured

PEERS = ["img2table==2.0.*", "rapidocr==3.10.*", "onnxruntime", "pymupdf4llm"]
SCRIPTS = {
    "pymupdf4llm": "import sys, pymupdf4llm\nfor path in sys.argv[1:]: pymupdf4llm.to_markdown(path, use_ocr=False)",
    "img2table": "import sys\nfrom img2table.document import Image\nfrom img2table.ocr import RapidOCR\n"
    "ocr = RapidOCR()\nfor path in sys.argv[1:]: Image(path).extract_tables(ocr=ocr, borderless_tables=True)",
}


def peer_python() -> Path:
    folder = ROOT / ".venv-peer"
    if not (folder / "ready").exists():
        venv.create(folder, clear=True, with_pip=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", *PEERS], check=True)
        (folder / "ready").touch()
    return folder / "bin/python"


def compare(name: str, files: list[Path], options: list[str]) -> None:
    peer = "pymupdf4llm" if files[0].suffix.lower() == ".pdf" else "img2table"
    with tempfile.TemporaryDirectory() as cache:
        measured([*RELOOK, "read", ROOT / "examples/teams.png"], cache)  # the first run prepares the OCR networks
        ours = measured([*RELOOK, "read", *files, *options, "--json"], cache)
        theirs = measured([peer_python(), "-c", SCRIPTS[peer], *files], cache)
    times = f"{ours.seconds:.1f} | {theirs.seconds:.1f} | {theirs.seconds / ours.seconds:.1f}"
    print(f"| {name} | {len(files)} | {peer} | {times} | {ours.megabytes} | {theirs.megabytes} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, help="folders that hold only PDFs, or only pictures")
    parser.add_argument("--first", type=int, help="how many files to take from each")
    parser.add_argument("--everything", action="store_true", help="have relook read charts and prose too")
    given = parser.parse_args()
    for folder in given.folders:
        if not folder.is_dir() or not any(folder.iterdir()):
            sys.exit(f"{folder} is not a folder of files.")
    print("| files | count | peer | relook, s | peer, s | times faster | relook, MB | peer, MB |\n" + "|---" * 8 + "|")
    for folder in given.folders:
        options = [] if given.everything else ["--only", "tables"]
        compare("/".join(folder.parts[-2:]), sorted(folder.iterdir())[: given.first], options)


if __name__ == "__main__":
    main()
