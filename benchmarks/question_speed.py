"""The processor time of a question on files that were read before, against a peer in the same run.

    python benchmarks/question_speed.py SUITE COUNT PEER.py

`PEER.py SUITE READ.jsonl` answers a suite's questions from the output of `relook read --json`. Each side is run on the
first question alone and on the first COUNT, and the difference is taken, so that loading its models does not count.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import RELOOK, measured


def spent(command: list, cache: Path) -> tuple[float, int]:
    """Seconds of processor time, and the peak in MB."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = measured(command, cache).megabytes
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, megabytes


def main(suite: Path, count: int, peer: str, work: Path) -> None:
    questions = list(map(json.loads, (suite / "questions.jsonl").read_text(encoding="utf-8").splitlines()))[:count]
    questions = [question | {"image": str((suite / question["image"]).resolve())} for question in questions]
    cache = Path(os.environ.get("RELOOK_CACHE") or work / "cache")
    with (work / "read.jsonl").open("w") as read:
        files = dict.fromkeys(question["image"] for question in questions)
        subprocess.run([*RELOOK, "read", *files, "--json"], stdout=read, env=os.environ | {"RELOOK_CACHE": str(cache)})
    runs = {}
    for name, size in (("warm", 1), ("one", 1), ("all", len(questions))):
        (folder := work / name).mkdir()
        (folder / "questions.jsonl").write_text("".join(json.dumps(question) + "\n" for question in questions[:size]))
        runs["relook", name] = spent([*RELOOK, "batch", folder, "--out", folder / "out.jsonl"], cache)
        runs["peer", name] = spent([sys.executable, peer, folder, work / "read.jsonl"], cache)
    each = {side: (runs[side, "all"][0] - runs[side, "one"][0]) / (len(questions) - 1) for side in ("relook", "peer")}
    for side, seconds in each.items():
        print(f"{side}: {seconds:.2f} s a question, {runs[side, 'all'][1]} MB")
    print(f"ratio: {each['relook'] / each['peer']:.2f}")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3], Path(scratch))
