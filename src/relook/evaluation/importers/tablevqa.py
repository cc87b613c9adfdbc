"""TableVQA-Bench, from the Parquet files of its Hugging Face data set."""

import hashlib
import io
from collections.abc import Iterator

from PIL import Image

from relook.errors import require
from relook.evaluation.importers.source import Download, SuiteLine

ROWS_AT_ONCE = 50


def read(source: Download) -> Iterator[SuiteLine]:
    require("TableVQA-Bench comes as Parquet, which", "pyarrow")
    from pyarrow.parquet import ParquetFile

    pattern = f"{source.split}-*.parquet"
    seen: set[str] = set()
    for path in source.files(pattern) or [source.file(pattern)]:
        for row in (row for rows in ParquetFile(path).iter_batches(ROWS_AT_ONCE) for row in rows.to_pylist()):
            question, truth, id = row["question"], str(row["gt"]), str(row["qa_id"])
            if source.split == "vtabfact":
                question, answer = f"True or false: {question}", {"1": "True", "0": "False"}[truth]
            else:
                answer = " || ".join(item.replace(r"\n", " ").replace(r"\p", "|") for item in truth.split("|"))
            id += f"-{len(seen)}" if id in seen else ""
            seen.add(id)
            image, table = _saved(row["image"]["bytes"], source), row.get("text_markdown_table")
            yield SuiteLine(id=id, image=image, question=question, answers=[answer], table=table)


def _saved(picture: bytes, source: Download) -> str:
    """Under a name from its content, so that the questions about one table share it."""
    with Image.open(io.BytesIO(picture)) as opened:
        name = f"images/{hashlib.sha256(picture).hexdigest()[:16]}.{str(opened.format).lower()}"
    (source.out / "images").mkdir(parents=True, exist_ok=True)
    (source.out / name).write_bytes(picture)
    return name
