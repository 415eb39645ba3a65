"""The sense-annotated Wikipedia that SEW leaves in the export."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from shinar.release.arrays import load_array
from shinar.release.errors import NotFoundError
from shinar.release.files import damaged

# Why a mention is marked. The first is an editor's own link.
HEURISTICS = (
    "link",
    "surface",
    "title",
    "lemma",
    "person",
    "inlink",
    "neighbour",
    "category",
    "monosemous",
    "dominant",
)

SCHEMA = pa.schema(
    {
        "concept": pa.string(),
        "lang": pa.string(),
        "source": pa.string(),
        "synset": pa.int32(),
        "text": pa.string(),
        "starts": pa.list_(pa.int32()),
        "ends": pa.list_(pa.int32()),
        "synsets": pa.list_(pa.int32()),
        "heuristics": pa.list_(pa.uint8()),
    }
)
_PAGES_AT_ONCE = 100


class Article(NamedTuple):
    # The page's own id, and the number of its synset.
    concept: str
    lang: str
    source: str
    synset: int
    text: str
    # Of each mention, in the order of the text. They never overlap.
    starts: list[int]
    ends: list[int]
    synsets: list[int]
    heuristics: list[int]


def corpus_file(export: Path) -> Path:
    """In a folder of its own, which a sidecar may leave out."""
    return export / "corpus" / "sew.parquet"


def articles(export: Path, languages: Collection[str] = ()) -> Iterator[Article]:
    file = _open(export)
    if languages and not set(languages) & (held := set(file.read(["lang"])["lang"].unique().to_pylist())):
        raise NotFoundError(
            f"The corpus has no article in {', '.join(sorted(languages))}. Give one of its languages: "
            f"{', '.join(sorted(held))}."
        )
    every = (article for batch in file.iter_batches(_PAGES_AT_ONCE) for article in _rows(batch))
    return (article for article in every if not languages or article.lang in languages)


def row_groups_about(export: Path, synset: int) -> list[int]:
    if not (folder := corpus_file(export).parent).exists():
        return []
    rows = load_array(folder, "groups.synsets").searchsorted([synset, synset + 1])
    return sorted(set(load_array(folder, "groups.numbers")[slice(*rows)].tolist()))


def articles_about(export: Path, synset: int) -> list[Article]:
    """One from each Wikipedia that has it."""
    table = _open(export).read_row_groups(row_groups_about(export, synset), use_threads=False)
    return list(_rows(table.filter(table["synset"].to_numpy() == synset)))


def _open(export: Path) -> pq.ParquetFile:
    if not (path := corpus_file(export)).parent.exists():
        raise NotFoundError(
            "This knowledge base has no annotated corpus, which is made from the text of a Wikipedia. "
            "Add one with `shinar build --source wikipedia=DUMP`."
        )
    try:
        return pq.ParquetFile(path)
    except (OSError, pa.ArrowInvalid) as error:
        raise damaged(path, error) from error


def _rows(table: pa.Table | pa.RecordBatch) -> Iterator[Article]:
    return (Article(*row) for row in zip(*table.to_pydict().values(), strict=True))
