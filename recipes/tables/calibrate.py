"""Fit the confidence to how often the exported ranker is right on questions that it was not trained on."""

from recipes.tables.choices import ChoiceLesson
from recipes.tables.examples import Searched
from relook.tableqa.ranker import Ranker

# Holds the weights near zero where there are few examples.
RIDGE = 1.0


def try_out(ranker: Ranker, example: Searched) -> ChoiceLesson:
    """The lesson is a choice between the ranker's answer and none."""
    vote = ranker.vote(example.features, example.answers)
    is_right = bool(example.right[example.answers == example.answers[vote.program]].any())
    return ChoiceLesson([vote.traits(is_verdict=bool(example.is_claim[vote.program])), {}], [is_right, not is_right])
