"""The Parquet tables that every reader fills, and the only thing that later stages know of a source."""

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

_TEXT, _NUMBER, _FLAG = pa.string(), pa.int32(), pa.bool_()

SCHEMAS = {
    "sources": {
        "id": _TEXT,
        "title": _TEXT,
        "url": _TEXT,
        "licence": _TEXT,
        "notice": _TEXT,
        "automatic": _FLAG,
        # The source's vote when senses are ranked.
        "weight": pa.float64(),
        # False if its languages join a default build only where they are well covered.
        "core": _FLAG,
    },
    # `entity` is null where the source cannot tell.
    "concepts": {"id": _TEXT, "entity": _FLAG, "lexfile": _TEXT, "source": _TEXT},
    "senses": {
        "concept": _TEXT,
        "lang": _TEXT,
        "lemma": _TEXT,
        "source": _TEXT,
        "inexact": _FLAG,
        # The rest only where the source has them: the word's place in the concept, and the reverse.
        "position": _NUMBER,
        "number": _NUMBER,
        "count": _NUMBER,
        "key": _TEXT,
    },
    # Senses that gap filling made. They count only where no other source has them.
    "automatic_senses": {
        "concept": _TEXT,
        "lang": _TEXT,
        "lemma": _TEXT,
        "confidence": pa.float64(),
        "evidence": _TEXT,
        "source": _TEXT,
    },
    # How often a corpus has a sense. They add no sense.
    "sense_counts": {"concept": _TEXT, "lang": _TEXT, "lemma": _TEXT, "count": _NUMBER, "source": _TEXT},
    # Weaker names than senses. `role` is redirect, disambiguation or anchor; only anchors have a count.
    "names": {"concept": _TEXT, "lang": _TEXT, "name": _TEXT, "role": _TEXT, "count": _NUMBER, "source": _TEXT},
    "pronunciations": {"lang": _TEXT, "lemma": _TEXT, "pos": _TEXT, "ipa": _TEXT, "source": _TEXT},
    "forms": {"lang": _TEXT, "lemma": _TEXT, "pos": _TEXT, "form": _TEXT, "source": _TEXT},
    "glosses": {
        "concept": _TEXT,
        "lang": _TEXT,
        "text": _TEXT,
        "example": _FLAG,
        "position": _NUMBER,
        "source": _TEXT,
    },
    # `relation` is one of RELATIONS, or a Wikidata property such as P31. With lemmas, it holds between two senses.
    "relations": {
        "subject": _TEXT,
        "relation": _TEXT,
        "object": _TEXT,
        "lang": _TEXT,
        "subject_lemma": _TEXT,
        "object_lemma": _TEXT,
        "source": _TEXT,
    },
    # One of RELATIONS, from a concept to a word whose sense the source does not give.
    "word_relations": {"subject": _TEXT, "relation": _TEXT, "lang": _TEXT, "lemma": _TEXT, "source": _TEXT},
    # Page links. Like `names`, they may cite a redirect, or a page that the dump lacks.
    "links": {"subject": _TEXT, "object": _TEXT},
    # An article as plain text. Its links' offsets count code points, and their targets are like those of `links`.
    "texts": {
        "concept": _TEXT,
        "lang": _TEXT,
        "text": _TEXT,
        "starts": pa.list_(_NUMBER),
        "ends": pa.list_(_NUMBER),
        "targets": pa.list_(_TEXT),
        "source": _TEXT,
    },
    # Some links' one-word texts, each with the word or mark on either side.
    "link_settings": {"object": _TEXT, "before": _TEXT, "word": _TEXT, "after": _TEXT},
    # The labels of Wikidata's properties.
    "properties": {"id": _TEXT, "lang": _TEXT, "label": _TEXT},
    # `scheme` is one of:
    #   same       the id of the same concept in another source, which need not be in the build
    #   ili        an Interlingual Index id, such as i46360
    #   wn31       a WordNet 3.1 offset, such as 02086723n
    #   sense_key  a WordNet sense key
    #   nltk       NLTK's name
    #   iri        the concept's IRI at its source
    "xrefs": {"concept": _TEXT, "scheme": _TEXT, "value": _TEXT},
    # The ILI of each value of a scheme, such as wn31.
    "ili_map": {"scheme": _TEXT, "value": _TEXT, "ili": _TEXT},
    # `target` is null for a page that is no concept and leads to none, such as a disambiguation page.
    "redirects": {"page": _TEXT, "target": _TEXT},
    # Wikipedia's SQL tables cite pages by number. In `page_facts`, `scheme` is same or redirect.
    "pages": {"wiki": _TEXT, "number": _NUMBER, "page": _TEXT},
    "page_facts": {"wiki": _TEXT, "number": _NUMBER, "scheme": _TEXT, "value": _TEXT},
    # Either `concept` or `subcategory` is in `category`. Names have no namespace prefix.
    "categories": {"concept": _TEXT, "subcategory": _TEXT, "category": _TEXT, "wiki": _TEXT},
    # `wiki` is the host that has the file's page, such as commons.wikimedia.org.
    "media": {"concept": _TEXT, "file": _TEXT, "wiki": _TEXT, "source": _TEXT},
    # Tagged text, a token a row. Only counts and edges made from it reach a release.
    "tokens": {
        "document": _TEXT,
        "sentence": _NUMBER,
        "position": _NUMBER,
        "lang": _TEXT,
        "word": _TEXT,
        "tag": _TEXT,
        "lemma": _TEXT,
        "key": _TEXT,
    },
    "skipped": {"cause": _TEXT, "rows": _NUMBER},
}

_BATCH_ROWS = 100_000


def empty_table(name: str) -> pa.Table:
    return pa.schema(SCHEMAS[name]).empty_table()


class Table:
    def __init__(self, path: Path, name: str) -> None:
        self._path = path
        self._schema = pa.schema(SCHEMAS[name])
        self._rows: list[tuple[object, ...]] = []
        self._writer: pq.ParquetWriter | None = None

    def add(self, *row: object) -> None:
        self._rows.append(row)
        if len(self._rows) >= _BATCH_ROWS:
            self._flush()

    def extend(self, rows: Iterable[tuple[object, ...]]) -> None:
        self._rows += rows
        if len(self._rows) >= _BATCH_ROWS:
            self._flush()

    def _flush(self) -> None:
        self._writer = self._writer or pq.ParquetWriter(self._path, self._schema)
        self._writer.write_batch(pa.record_batch(list(zip(*self._rows, strict=True)), schema=self._schema))
        self._rows.clear()

    def close(self) -> None:
        if self._rows:
            self._flush()
        if self._writer:
            self._writer.close()


class Tables:
    """One part of one source. Each table's `add` takes its columns in the order of `SCHEMAS`."""

    def __init__(self, folder: Path, part: int) -> None:
        self._all = {name: Table(folder / f"{name}.{part:06}.parquet", name) for name in SCHEMAS}
        self.sources = self._all["sources"]
        self.concepts = self._all["concepts"]
        self.senses = self._all["senses"]
        self.automatic_senses = self._all["automatic_senses"]
        self.sense_counts = self._all["sense_counts"]
        self.forms = self._all["forms"]
        self.glosses = self._all["glosses"]
        self.relations = self._all["relations"]
        self.xrefs = self._all["xrefs"]
        self.tokens = self._all["tokens"]
        self.names = self._all["names"]
        self.pronunciations = self._all["pronunciations"]
        self.word_relations = self._all["word_relations"]
        self.links = self._all["links"]
        self.texts = self._all["texts"]
        self.link_settings = self._all["link_settings"]
        self.properties = self._all["properties"]
        self.ili_map = self._all["ili_map"]
        self.redirects = self._all["redirects"]
        self.pages = self._all["pages"]
        self.page_facts = self._all["page_facts"]
        self.categories = self._all["categories"]
        self.media = self._all["media"]
        # Rows left out on purpose, by cause.
        self.skipped: Counter[str] = Counter()
        # How many pages or lines were seen, and the place and fault of each that could not be read.
        self.records = 0
        self.malformed: list[str] = []

    def close(self) -> None:
        for cause, rows in self.skipped.items():
            self._all["skipped"].add(cause, rows)
        for table in self._all.values():
            table.close()


# A reader splits its source into parts, which can be pickled and run anywhere.
Part = Callable[[Tables], None]
