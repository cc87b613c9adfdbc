"""Make the word vectors: a sentence encoder reads each word of its vocabulary alone."""

from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from relook.retrieval.vectors import DIMENSIONS, save_vectors

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
WORDS_A_BATCH = 512


def distil_vectors(folder: Path) -> None:
    tokenizer, encoder = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER).eval()
    words = sorted(word for word in tokenizer.get_vocab() if word.isascii() and word.isalpha())
    batches = (words[start : start + WORDS_A_BATCH] for start in range(0, len(words), WORDS_A_BATCH))
    with torch.no_grad():
        read = [encoder(**tokenizer(batch, return_tensors="pt")).last_hidden_state.mean(1) for batch in batches]
    table = torch.nn.functional.normalize(torch.cat(read)).numpy()
    table -= table.mean(axis=0)
    _, _, axes = np.linalg.svd(table, full_matrices=False)
    save_vectors(folder, words, table @ axes[:DIMENSIONS].T)
