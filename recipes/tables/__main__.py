"""Retrain the networks that rank programs over tables.

    python -m recipes.tables WikiTableQuestions Table-Fact-Checking --out src/relook/tableqa/weights

Each corpus is a checkout of one of those data sets, or JSONL of {columns, rows, questions: [{question, answers}]}.
"""

import argparse
import gc
import sys
from pathlib import Path

from relook.errors import InputError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--out", type=Path, required=True, help="the folder for the weights")
    parser.add_argument(
        "--networks", type=int, default=3, help="how many to train and average; 0 keeps them (default: 3)"
    )
    parser.add_argument("--epochs", type=int, default=8, help="for each network (default: 8)")
    parser.add_argument("--cache", type=Path, help="a folder of your own, in which a stopped run's work is kept")
    parser.add_argument("--filings", type=Path, help="TAT-QA as JSONL, for statements and the confidence")
    options = parser.parse_args()
    if options.networks < 0 or options.epochs < 1:
        parser.error("--networks must be at least 0, and --epochs at least 1.")
    try:
        from recipes.tables.recipe import retrain
    except ImportError as missing:
        parser.error(f'Training needs {missing.name}. Install it with: pip install ".[train]"')
    gc.set_threshold(100_000)  # the search makes millions of tuples, and no cycles
    try:
        sizes = {"networks": options.networks, "epochs": options.epochs}
        for line in retrain(options.corpora, options.out, filings=options.filings, cache=options.cache, **sizes):
            print(line, file=sys.stderr, flush=True)
    except (InputError, OSError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
