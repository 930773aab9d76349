"""The sentence transformers that the static table learns from."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MOST_TOKENS = 64
BATCH_TOKENS = 1024


def encode(teacher: str, texts: Sequence[str]) -> NDArray[np.float16]:
    """Mean-pooled unit vectors. Batches hold texts of one length, so no time goes on padding."""
    model = AutoModel.from_pretrained(teacher).eval()
    model = torch.ao.quantization.quantize_dynamic(
        model, {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
    )
    tokens = AutoTokenizer.from_pretrained(teacher)(list(texts), truncation=True, max_length=MOST_TOKENS)["input_ids"]
    lengths = np.array([len(row) for row in tokens])
    vectors = np.zeros((len(texts), model.config.hidden_size), np.float16)
    with torch.inference_mode(), tqdm(total=int(lengths.sum()), unit="token", mininterval=10) as progress:
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            for batch in np.array_split(rows, 1 + len(rows) * length // BATCH_TOKENS):
                states = model(input_ids=torch.tensor([tokens[row] for row in batch])).last_hidden_state
                vectors[batch] = torch.nn.functional.normalize(states.mean(1)).numpy()
                progress.update(int(length) * len(batch))
    return vectors
