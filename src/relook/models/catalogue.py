"""The small models that relook itself chooses. Naming them needs no torch."""

import os
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class StockModel:
    source: str
    """Its id on the Hugging Face hub."""
    megabytes: int | None
    purpose: str


# A knowledge base records these two, since its vectors mean nothing to any other model.
TEXT_EMBEDDER = StockModel("sentence-transformers/all-MiniLM-L6-v2", 90, "searching text")
MATCHER = StockModel("google/siglip-base-patch16-224", 815, "matching pictures")

RERANKER = StockModel("cross-encoder/ms-marco-MiniLM-L6-v2", 90, "ordering passages")
READER = StockModel("google/flan-t5-base", 990, "reading passages")
DETECTOR = StockModel("google/owlvit-base-patch32", 615, "finding objects")
SMOLVLM = "HuggingFaceTB/SmolVLM-500M-Instruct"


def vision_model() -> StockModel:
    named = os.environ.get("RELOOK_VISION_MODEL", "").strip()
    return StockModel(named or SMOLVLM, None if named else 1020, "looking at photos")


def stock_models() -> list[StockModel]:
    return [TEXT_EMBEDDER, RERANKER, MATCHER, READER, DETECTOR, vision_model()]
