"""InfoSeek, with its pictures from OVEN, and OK-VQA, with its pictures from COCO 2014."""

from collections.abc import Iterator

from relook.evaluation.importers.source import Download, SuiteLine, read_json, read_lines


def read_infoseek(source: Download) -> Iterator[SuiteLine]:
    typed = source.files(f"infoseek_{source.split}_qtype.jsonl")
    kinds = {row["data_id"]: row["question_type"].lower() for path in typed for row in read_lines(path)}
    for row in read_lines(source.file(f"infoseek_{source.split}.jsonl")):
        if not (accepted := row.get("answer_eval")):
            continue
        first = accepted[0] if isinstance(accepted, list) else accepted
        is_quantity = isinstance(first, dict)
        yield SuiteLine(
            id=row["data_id"],
            image=source.picture(row["image_id"]),
            question=row["question"],
            answers=list(map(str, row["answer"] if is_quantity else accepted)),
            range=first["range"][:2] if is_quantity else None,
            tags=list(filter(None, [row["data_split"].removeprefix(f"{source.split}_"), kinds.get(row["data_id"])])),
        )


def read_okvqa(source: Download) -> Iterator[SuiteLine]:
    part = f"{source.split}2014"
    marked = read_json(source.file(f"mscoco_{part}_annotations.json"))
    annotations, topics = {row["question_id"]: row for row in marked["annotations"]}, marked.get("question_types", {})
    for row in read_json(source.file(f"OpenEnded_mscoco_{part}_questions.json"))["questions"]:
        annotation = annotations[row["question_id"]]
        yield SuiteLine(
            id=row["question_id"],
            image=source.picture(f"COCO_{part}_{row['image_id']:012d}"),
            question=row["question"],
            answers=[each["answer"] for each in annotation["answers"]],
            tags=[topics.get(annotation["question_type"], annotation["question_type"])],
        )
