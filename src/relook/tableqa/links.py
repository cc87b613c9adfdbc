"""Where a question's words meet a table: the headers that they resemble, and the cells that they name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Prefix

from relook.retrieval.vectors import Floats, load_vectors
from relook.tableqa.columns import Column, mask_of, members, union
from relook.tableqa.question import TableQuestion
from relook.tableqa.table import QueryTable
from relook.text.dates import with_month_named
from relook.text.words import FILLER, stem, stems_of, words_of

# Of rapidfuzz's 100: one slip in a word of six letters passes, as OCR and typing make them.
MIN_SPELLING_LIKENESS, MIN_MISSPELT_LENGTH = 80, 4
# `French` and `France` reach the first, which needs the same start; `Dutch` and `Netherlands` the second.
MIN_KINDRED_COSINE, MIN_SYNONYM_COSINE = 0.6, 0.7
# A column of codes such as W, D and L has no more different ones than this.
MAX_CODES = 4
MAX_SYNONYM_CELLS, MAX_ABBREVIATED_LENGTH = 400, 40
# A word as near to several cells as to the nearest, like Germany among other countries, is none of them.
MIN_SYNONYM_LEAD = 0.1
# Portugal is near to Spain, but is another of its kind. Only the word for a people stands for a different name.
MIN_SIBLING_COSINE = 0.45
_VOWELS = frozenset("aeiou")
_OF_PEOPLES = ("ish", "ch", "ss", "ese", "an", "ans", "i", "ic", "holland", "britain", "america")
_WEIGHTS = {"exact": 1.0, "misspelt": 0.8, "kindred": 0.7, "synonym": 0.4, "initial": 0.5, "abbreviated": 0.9}


@dataclass(frozen=True, slots=True, eq=False)
class Heading:
    """How a question bears on a column as a whole."""

    words: int
    """The question's words that are in its header."""
    share: float
    """Of the header's words."""
    likeness: Floats
    """For each word of the question: whether it is in the header, and its cosines with the header and the cells."""
    meaning: Floats
    """The vectors of the header and of the cells, end to end."""
    strength: float


@dataclass(frozen=True, slots=True, eq=False)
class Mention:
    """Some words of the question, and the cells of one column that hold them."""

    column: Column
    words: int
    rows: int
    share: float
    """Of the cell's words."""
    manner: str
    """That of its loosest word: a key of the weights above."""
    strength: float


@dataclass(frozen=True, slots=True)
class _Profile:
    """What is kept of a column from one question to the next."""

    header: tuple[str, ...]
    header_vectors: Floats
    meaning: Floats
    spellings: list[str]
    words: list[str]
    word_vectors: Floats


def find_headings(question: TableQuestion, table: QueryTable) -> dict[Column, Heading]:
    asked = load_vectors().of(question.words)
    headings, spelt, spelt_out = {}, _other_spellings(question), _spelt_out(question, set())
    for column in table.columns:
        profile = _profile(column)
        header, likeness = profile.header, np.zeros((len(asked), 3), np.float32)
        found: dict[str, float] = {}
        for place, word in enumerate(question.stems):
            for header_word in header:
                if_respelt = 0.8 if spelt.get(place) == header_word else 0.0
                weight = _resemblance(word, header_word) if word[0] == header_word[0] else if_respelt
                if weight > likeness[place, 0]:
                    likeness[place, 0], found[header_word] = weight, max(weight, found.get(header_word, 0))
        for header_word in set(header).difference(found).intersection(spelt_out):
            likeness[members(spelt_out[header_word]), 0] = found[header_word] = _WEIGHTS["abbreviated"]
        if len(profile.header_vectors):
            likeness[:, 1] = (asked @ profile.header_vectors.T).max(axis=1)
        likeness[:, 2] = asked @ profile.meaning[asked.shape[1] :]
        # A question need not say the heading that stands over several columns.
        parts = set(header), set(header).difference(stems_of(column.heading))
        share = max(sum(found.get(word, 0) for word in part) / max(len(part), 1) for part in parts)
        cosines = (likeness[place, 1] for place, word in enumerate(question.stems) if word not in FILLER)
        strength = share + 0.3 * sum(found.values()) + float(max(cosines, default=0))
        words = mask_of(np.flatnonzero(likeness[:, 0]).tolist())
        headings[column] = Heading(words, share, likeness, profile.meaning, strength)
    return headings


def _resemblance(word: str, other: str) -> float:
    if word == other:
        return 1.0
    if word in FILLER or not word.isalpha():
        return 0.0
    if len(word) > MIN_MISSPELT_LENGTH and fuzz.ratio(word, other) >= MIN_SPELLING_LIKENESS:
        return 0.8
    shared = Prefix.similarity(word, other)
    if shared >= 5 or shared == min(len(word), len(other)) >= 3:
        return 0.6
    return 0.3 if len(other) == 1 else 0.5 if _is_shortened(word, other) else 0.0


def _is_shortened(word: str, other: str) -> bool:
    """Whether the other is a few of the word's consonants, as `hp`, `wt` and `mfr` are."""
    letters = iter(word)
    return len(other) <= 4 < len(word) and _VOWELS.isdisjoint(other[1:]) and all(letter in letters for letter in other)


def find_mentions(question: TableQuestion, table: QueryTable, headings: dict[Column, Heading]) -> list[Mention]:
    """Find the cells that the question names, the strongest mention first."""
    spelt = _other_spellings(question)
    in_headers = union(heading.words for heading in headings.values() if heading.share > 0.9)
    known = {word for word in question.stems if any(word in column.index for column in table.columns)}
    mentions: list[Mention] = []
    for column in (column for column in table.columns if column.is_printed):
        readings = []
        for place, word in enumerate(question.stems):
            if column.role == "value" and not word[0].isdigit():
                readings.append(("", ""))
            elif word in column.index:
                readings.append((word, "exact"))
            elif spelt.get(place) in column.index and (
                word.isalpha() or (word not in known and column.role != "value" and column.kind != "bare")
            ):
                readings.append((spelt[place], "exact" if word.isalpha() else "kindred"))
            elif word in known or word in FILLER or not word.isalpha():
                readings.append(("", ""))
            else:
                readings.append(_loose_reading(question.words[place], column, question.names))
        mentions += _mentions_in(column, readings, question, headings[column].words, in_headers)
        mentions += _abbreviations(question, column, known)
    return sorted(mentions, key=lambda mention: -mention.strength)


def _other_spellings(question: TableQuestion) -> dict[int, str]:
    """Return other spellings by their word's place: `third` may be printed as 3, and 2019 as '19."""
    return {
        stated.words.bit_length() - 1: f"{stated.value % 100 if stated.kind == 'year' else stated.value:.0f}"
        for stated in question.stated
        if stated.kind == "year" or (stated.text.isalpha() and not stated.day)
    }


def _abbreviations(question: TableQuestion, column: Column, known: set[str]) -> Iterator[Mention]:
    """`UK` for the cell United Kingdom, and the other way round."""
    if column.kind != "text" or column.role == "colour" or len(column.groups) > MAX_SYNONYM_CELLS:
        return
    asked = {word: 1 << place for place, word in enumerate(question.stems) if word not in known and word not in FILLER}
    spelt_out = _spelt_out(question, known)
    for text, rows in column.groups.items():
        stems = stems_of(text) if len(text) < MAX_ABBREVIATED_LENGTH else ()
        is_short = len(stems) == 1 and text.isupper()
        words = spelt_out.get(stems[0]) if is_short else asked.get(_initials(stems)) if len(stems) > 1 else None
        if words:
            yield Mention(column, words, rows, 1.0, "abbreviated", _WEIGHTS["abbreviated"])


def _spelt_out(question: TableQuestion, known: set[str]) -> dict[str, int]:
    """Return the question's runs of two or three words, keyed by their initials."""
    return {
        _initials(run): (1 << len(run)) - 1 << place
        for place in range(len(question.stems))
        for run in (question.stems[place : place + 2], question.stems[place : place + 3])
        if FILLER.isdisjoint(run) and known.isdisjoint(run) and len(run) > 1
    }


def _initials(stems: Sequence[str]) -> str:
    letters = "".join(word[0] for word in stems if word not in FILLER)
    return letters if len(letters) > 1 and letters.isalpha() else ""


def _loose_reading(word: str, column: Column, names: frozenset[str]) -> tuple[str, str]:
    """Return the column's stem that a word may stand for, and in what manner."""
    profile, stemmed, vectors = _profile(column), stem(word), load_vectors()
    if len(stemmed) >= MIN_MISSPELT_LENGTH and profile.spellings:
        near = process.extractOne(stemmed, profile.spellings, scorer=fuzz.ratio, score_cutoff=MIN_SPELLING_LIKENESS)
        if near and max(len(stemmed), len(near[0])) > MIN_MISSPELT_LENGTH:
            return near[0], "misspelt"
    if stemmed in ("win", "lose", "draw", "tie") and stemmed[0] in column.index:
        codes = {wording[0] for wording in column.wordings if wording}
        if stemmed[0] in codes and len(codes) <= MAX_CODES:
            return stemmed[0], "initial"
    if profile.words and column.role != "colour":
        cosines = profile.word_vectors @ vectors.table[vectors.places.get(word, 0)]
        best = int(cosines.argmax())
        other = stem(profile.words[best])
        if other in column.index and cosines[best] >= MIN_KINDRED_COSINE:
            if other[:2] == stemmed[:2]:
                return other, "kindred"
            is_sibling = not word.endswith(_OF_PEOPLES) and (word in names or (cosines > MIN_SIBLING_COSINE).sum() > 2)
            is_clear = (cosines > cosines[best] - MIN_SYNONYM_LEAD).sum() == 1 and not is_sibling
            if cosines[best] >= MIN_SYNONYM_COSINE and is_clear:
                return other, "synonym"
    return "", ""


def _mentions_in(
    column: Column, readings: Sequence[tuple[str, str]], question: TableQuestion, header: int, in_headers: int
) -> Iterator[Mention]:
    """Yield each longest run of words that a cell holds. Cells that say more than the run are a second mention."""
    reached = 0
    for start, (first, _) in enumerate(readings):
        if not first:
            continue
        places, wordings = _run_from(start, column, readings, question)
        words, said = mask_of(places), tuple(readings[place][0] for place in places)
        shares = {wording: _share(said, wording) for wording in wordings}
        best = max(shares.values())
        content = [place for place in places if question.stems[place] not in FILLER]
        if best < 1 and (not words & ~reached or not content or (column.role == "value" and best < 0.3)):
            continue
        reached |= words
        manner = min((readings[place][1] for place in places), key=_WEIGHTS.__getitem__)
        weight = sum(_WEIGHTS[readings[p][1]] * (0.5 if in_headers >> p & 1 else 1) for p in content) or 0.2
        is_by_header = bool(header & ~words & (words << 1 | words << 2 | words << 3 | words >> 1 | words >> 2))
        strength = weight * (0.5 + best) + 0.6 * is_by_header
        fullest = sum(column.wordings[wording] for wording in wordings if shares[wording] == best)
        every = sum(column.wordings[wording] for wording in wordings)
        if column.role == "colour":
            yield Mention(column, words, fullest, 1.0, manner, 1.5 * weight)
            continue
        if best >= 0.99 and fullest != every:
            yield Mention(column, words, fullest, best, manner, strength)
            best, strength = 0.5, strength / 2
        yield Mention(column, words, every, best, manner, strength)


def _run_from(
    start: int, column: Column, readings: Sequence[tuple[str, str]], question: TableQuestion
) -> tuple[list[int], list[tuple[str, ...]]]:
    """A run may step over filler, and over one other word."""
    places, wordings, skipped = [start], column.index[readings[start][0]], 0
    for place in range(start + 1, len(readings)):
        word = readings[place][0]
        repeats = sum(readings[earlier][0] == word for earlier in places)
        if word and (narrower := [wording for wording in wordings if wording.count(word) > repeats]):
            places.append(place)
            wordings = narrower
            continue
        is_filler = question.stems[place] in FILLER
        skipped += 1 if is_filler else 2
        if skipped > 2 or (word and not is_filler) or question.stems[place] in ("and", "or", "than"):
            break
    return places, wordings


def _share(said: tuple[str, ...], wording: tuple[str, ...]) -> float:
    """Return the share of a cell that is said. It is 1 only if the order agrees, which tells 3-1 from 1-3."""
    if said == wording:
        return 1.0
    missing = sum(word not in said and word not in FILLER and word != "percent" for word in wording)
    return min(len(said) / (len(said) + missing), 0.99)


@lru_cache(maxsize=256)
def _profile(column: Column) -> _Profile:
    vectors, every = load_vectors(), words_of(with_month_named(column.name))
    header = [word for word in every if stem(word) not in FILLER] or every
    sampled = [word for cell in column.sample for word in words_of(cell)[:6]]
    texts = list(column.groups)[:MAX_SYNONYM_CELLS] if column.kind in ("text", "embedded") else []
    words = sorted({word for cell in texts for word in words_of(cell) if len(word) > 1 and word in vectors.places})
    meaning = np.concatenate([vectors.centre(header), vectors.centre(sampled)])
    spellings = [word for word in column.index if len(word) >= MIN_MISSPELT_LENGTH and word.isalpha()]
    return _Profile(tuple(map(stem, header)), vectors.of(header), meaning, spellings, words, vectors.of(words))
