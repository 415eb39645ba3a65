"""Cuts a word into an encoder's word pieces."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

SENTENCEPIECE = "sentencepiece.bpe.model"


class Vocabulary(NamedTuple):
    split: Callable[[str], list[int]]
    # The ids around a text, and that of a piece which only marks a word's start, if there is one.
    opening: int
    closing: int
    space: int | None


def load_vocabulary(graph: Path) -> Vocabulary:
    """From the files beside a model's graph."""
    if graph.with_suffix(".ids.npy").exists():
        from sentencepiece import SentencePieceProcessor

        processor, ids = SentencePieceProcessor(str(graph.with_suffix(".spm"))), np.load(graph.with_suffix(".ids.npy"))
        return Vocabulary(lambda word: ids[processor.encode(word)].tolist(), *ids[-3:].tolist())

    from tokenizers import Tokenizer

    loaded = Tokenizer.from_file(str(graph.with_suffix(".json")))
    loaded.padding = loaded.truncation = None
    tokenizer = loaded.compile()
    opening, closing = tokenizer.encode("").ids

    def split(word: str) -> list[int]:
        return list(tokenizer.encode(word, add_special_tokens=False, encode_special_tokens=True).ids)

    return Vocabulary(split, opening, closing, tokenizer.token_to_id("▁"))


def use_sentencepiece(graph: Path, model: Path) -> None:
    """A multilingual vocabulary takes 380 MB in `tokenizers` and 60 MB in this library, with other numbers."""
    from sentencepiece import SentencePieceProcessor
    from tokenizers import Tokenizer

    _, *marks = load_vocabulary(graph)
    known = Tokenizer.from_file(str(graph.with_suffix(".json"))).compile().get_vocab()
    processor = SentencePieceProcessor(str(model))
    ids = [known[processor.id_to_piece(piece)] for piece in range(len(processor))]
    graph.with_suffix(".spm").write_bytes(model.read_bytes())
    np.save(graph.with_suffix(".ids.npy"), np.array([*ids, *marks], np.int32))
    graph.with_suffix(".json").unlink()
