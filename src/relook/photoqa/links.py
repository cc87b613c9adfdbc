"""Where to read next, when the answer may lie with something that a passage names."""

import re
from collections.abc import Collection, Sequence

from relook.knowledge.results import Passage
from relook.knowledge.titles import is_named_in, title_key
from relook.models.local.sentences import embed
from relook.photoqa.english import FUNCTION_WORDS
from relook.photoqa.reading import Excerpt, Extraction
from relook.text.sentences import sentence_spans

MAX_LINKS_WEIGHED = 40

_NAME = re.compile(r"(?<=[a-z,:] )[A-ZÀ-Þ][\w'’-]+(?: (?:of |de |van |von )?[A-ZÀ-Þ][\w'’-]+)*")


def links_from(
    passages: Sequence[Passage], question: str, reading: Extraction | None, visited: Collection[str]
) -> list[tuple[str, Excerpt]]:
    """Titles, each with the sentence that names it. First the one that the reader took for the answer, if any."""
    found: dict[str, Excerpt] = {}
    for passage in passages:
        # A page from the web has no titles to link to, so its proper names stand in.
        titles = passage.links or (
            _NAME.findall(passage.text) if passage.url.startswith("http") and passage.id == passage.url else ()
        )
        for start, stop in sentence_spans(passage.text):
            sentence = passage.text[start:stop].strip()
            named = [
                title for title in titles if is_named_in(title, sentence) and title_key(title) not in FUNCTION_WORDS
            ]
            for title in named:
                is_part_of_a_name = any(
                    title != other and is_named_in(title, other) for other in (*named, passage.title)
                )
                if not is_part_of_a_name and title_key(title) not in visited and len(found) < MAX_LINKS_WEIGHED:
                    found.setdefault(title, Excerpt(passage, sentence))
    if len(found) < 2:
        return list(found.items())
    asked, *sentences = embed([question, *(evidence.sentence for evidence in found.values())])
    fit = dict(zip(found, (float(sentence @ asked) for sentence in sentences), strict=True))
    taken = {title for title in found if reading and reading.is_about(title)}
    proper = {title for title, evidence in found.items() if title.split()[-1] in evidence.sentence}
    return sorted(found.items(), key=lambda link: (link[0] not in taken, link[0] not in proper, -fit[link[0]]))
