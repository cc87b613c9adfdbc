"""Make the word vectors: a sentence encoder reads each word of its vocabulary alone."""

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from relook.retrieval.vectors import DIMENSIONS, FILE_NAME, WEIGHTS

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
WORDS_A_BATCH = 512


def distil_vectors() -> None:
    tokenizer, encoder = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER).eval()
    words = sorted(word for word in tokenizer.get_vocab() if word.isascii() and word.isalpha())
    batches = (words[start : start + WORDS_A_BATCH] for start in range(0, len(words), WORDS_A_BATCH))
    with torch.no_grad():
        read = [encoder(**tokenizer(batch, return_tensors="pt")).last_hidden_state.mean(1) for batch in batches]
    table = torch.nn.functional.normalize(torch.cat(read)).numpy()
    table -= table.mean(axis=0)
    _, _, axes = np.linalg.svd(table, full_matrices=False)
    table = table @ axes[:DIMENSIONS].T
    # A byte a number: only each row's direction is used.
    scaled = np.round(127 * table / np.abs(table).max(axis=1, keepdims=True)).astype(np.int8)
    np.savez_compressed(WEIGHTS / FILE_NAME, words=np.frombuffer(" ".join(words).encode(), np.uint8), table=scaled)


if __name__ == "__main__":
    distil_vectors()
