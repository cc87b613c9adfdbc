from random import Random
from statistics import fmean

import relook
from recipes.engine import everyday
from recipes.engine.printing import as_pdf
from recipes.tables.examples import is_right


def test_kinds_of_document_that_the_ranker_never_saw_are_mostly_answered_rightly():
    chance, found, given = Random(2026), [], []
    for kind in everyday.kinds(held_out=True):
        lessons = everyday.draw(kind, chance)
        document = relook.read(as_pdf(lessons[0].elements))
        for lesson in chance.sample(lessons, 7):
            answer = relook.ask(document, lesson.question, max_turns=1)
            guess = answer.text or answer.best_guess
            is_good = bool(lesson.answer and guess and is_right(guess, lesson.answer))
            found += [is_good] * bool(lesson.answer)
            given += [is_good] * bool(answer.text)
    assert len(found) > 50 and len(given) > 35
    assert fmean(found) >= 0.55 and fmean(given) >= 0.65
