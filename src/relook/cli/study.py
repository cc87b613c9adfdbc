"""`relook study`"""

import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from relook.cli.options import answering
from relook.cli.terminal import complain, printable
from relook.errors import InputError, disk_errors
from relook.files.disk import write_whole
from relook.files.urls import without_secrets

if TYPE_CHECKING:
    from relook.answering.options import Options

study = Typer(no_args_is_help=True, help="Record people's choices of tool, and build a transition graph from them.")


@study.command()
@answering(without=("strategy", "min_confidence", "fallback", "graph", "examples", "max_steps", "max_tokens"))
def record(
    questions: Annotated[Path, Argument(help="JSONL, CSV or Excel with image and question.")],
    options: "Options",
    out: Annotated[Path, Option(metavar="DIR", help="The folder of recordings. A rerun carries on.")],
) -> None:
    """Answer questions yourself with the agent's tools. Each choice, and whether it helped, is recorded."""
    from relook.answering.asker import Asker
    from relook.answering.sources import library_of
    from relook.answering.study import study as study_one
    from relook.batch.questions import read_questions
    from relook.cli.person import TerminalPerson
    from relook.files.loading import read_file
    from relook.seek.study.recording import read_recordings

    if out.is_file():
        raise InputError(f"--out needs a folder, and {out} is a file. Choose another name.")
    asker, asked = Asker(options), list(read_questions(questions))
    done = {(r.image, r.question) for r in (read_recordings(out) if out.exists() else []) if r.is_finished}
    with tempfile.TemporaryDirectory(prefix="relook-") as scratch:
        person = TerminalPerson(Path(scratch) / "view.png")
        for number, question in enumerate(asked, 1):
            try:
                if question.fault:
                    raise InputError(question.fault)
                file = read_file(question.source)
                place = asker.context(library := library_of(file, question.page), question.text).place
            except InputError as error:
                complain(error)
                continue
            image = _label(question.image, file.data, place.page if place.document.page_count > 1 else None)
            if (image, question.text.strip()) in done:
                continue
            print(printable(f"\nQuestion {number} of {len(asked)}: {question.text}\nPicture: {image}"))
            try:
                study_one(person, asker, library, image, question.text, out)
            except (EOFError, KeyboardInterrupt):
                print("\nStopped. The same command carries on.", file=sys.stderr)
                break
    print(f"The recordings are in {out}. Next: relook study build {out} --out FOLDER")


@study.command()
def build(
    recordings: Annotated[list[Path], Argument(help="Folders of recordings, or single ones.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where graph.json and examples.json go.")],
    min_count: Annotated[int, Option(metavar="N", min=1, help="Allow only actions taken this often.")] = 1,
) -> None:
    """Build a transition graph and a pool of examples, for --graph and --examples."""
    from relook.seek.examples import load_examples
    from relook.seek.graph import TransitionGraph
    from relook.seek.study import building
    from relook.seek.study.recording import read_recordings

    made = [recording for place in recordings for recording in read_recordings(place)]
    for name, load in ((building.GRAPH_FILE, TransitionGraph.load), (building.EXAMPLES_FILE, load_examples)):
        try:
            if (path := out / name).is_file():
                load(path)
        except InputError:
            raise InputError(f"This would overwrite {path}, which is not relook's. Choose another --out.") from None
    with disk_errors(f"Cannot save to {out}", "Choose another folder."):
        for name, text in building.files_from(made, min_count).items():
            out.mkdir(parents=True, exist_ok=True)
            write_whole(out / name, text)
    for state, actions in building.graph_from(made, min_count).states.items():
        print(printable(f"{state} -> {', '.join(actions)}"))
    print("Use the graph and the examples with:")
    print(f"  --graph {out / building.GRAPH_FILE} --examples {out / building.EXAMPLES_FILE}")


def _label(image: str, data: bytes, page: int | None) -> str:
    """What a recording calls its picture. A URL's query is not kept, so a digest tells such pictures apart."""
    from relook.batch.inputs import digest

    name = without_secrets(image)
    return name + (f"#{digest(data)}" if name != image else "") + (f"#page={page}" if page else "")
