"""Score an answer from 0 to 1, as each benchmark defines it."""

from collections.abc import Callable, Sequence
from functools import partial

from relook.batch.scoring import chartqa, forgiving, infoseek, mmlongbench, tables, tatqa, vqa

Metric = Callable[[str, Sequence[str]], float]
"""Of an answer and the right ones."""

JUDGE = "judge"
METRICS: dict[str, Metric] = {
    "exact": forgiving.matches,
    "near": partial(forgiving.matches, tolerance=chartqa.TOLERANCE),
    "wtq": tables.same_denotation,
    "tabfact": tables.same_verdict,
    "chartqa": chartqa.relaxed_match,
    "vqa": vqa.agreement,
    "infoseek": infoseek.matches,
    "mmlongbench": mmlongbench.agreement,
    "tatqa": tatqa.exact_match,
}
