"""The sense-annotated Wikipedia and its weighted network, in the formats in which they are handed out."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import IO, TYPE_CHECKING, Any
from xml.sax.saxutils import escape, quoteattr

import msgspec
import numpy as np
import pyoxigraph as ox

from shinar.api.synset import Synset
from shinar.disambiguation.corpus import HEURISTICS, Article, articles, articles_about, row_groups_about
from shinar.disambiguation.lemmas import base_forms
from shinar.ontology.ids import wikipedia_page, wikipedia_url
from shinar.ontology.iris import source_path
from shinar.ontology.vocabulary import prefixes
from shinar.release.errors import NotFoundError
from shinar.release.names import POS, fold

if TYPE_CHECKING:
    from shinar.api.knowledge_base import KnowledgeBase

LICENCE = "CC BY-SA 4.0"
_TAGS = dict(zip(POS, ("NOUN", "VERB", "ADJ", "ADV"), strict=True))
_TOKEN = re.compile(r"\w+|\S|\n")
_ENDS = (".", "!", "?", "。")
_CACHED = 1 << 18


class Corpus:
    """`kb.corpus`. Each method raises NotFoundError if the knowledge base has no Wikipedia."""

    def __init__(self, kb: "KnowledgeBase") -> None:
        self._kb = kb
        self._id = lru_cache(_CACHED)(kb.index.ids.__getitem__)
        self._attributes = lru_cache(_CACHED)(self._lemma_and_tag)

    def articles(self, languages: Sequence[str] = ()) -> Iterator[dict[str, Any]]:
        """Each with its text and its annotations, which have the shape of the disambiguator's."""
        return map(self._as_dict, self._read(languages))

    def has_article(self, synset: Synset) -> bool:
        return bool(row_groups_about(self._kb.export, synset.number))

    def article(self, synset: Synset) -> dict[str, Any]:
        """The one about a synset, in its language if there are several."""
        if not (found := articles_about(self._kb.export, self._kb.index.resolve(synset.id))):
            raise NotFoundError(f"The corpus has no article about {synset.label()!r} ({synset.id}).")
        return self._as_dict(max(found, key=lambda article: (article.lang == synset.lang, article.lang == "en")))

    def network(self, languages: Sequence[str] = ()) -> Iterator[tuple[str, str, int, str]]:
        """An article's synset, another that it mentions, how often, and the Wikipedia that has the article."""
        for article in self._read(languages):
            synsets, counts = np.unique(np.array(article.synsets, np.int64), return_counts=True)
            for synset, count in zip(synsets.tolist(), counts.tolist(), strict=True):
                if synset != article.synset:
                    yield self._id(article.synset), self._id(synset), count, article.source

    def write_lines(self, output: IO[bytes], languages: Sequence[str] = ()) -> None:
        output.writelines(msgspec.json.encode(article) + b"\n" for article in self.articles(languages))

    def write_network(
        self, output: IO[bytes], format: ox.RdfFormat | None = None, languages: Sequence[str] = ()
    ) -> None:
        """As tab-separated values, or as RDF."""
        edges = self.network(languages)
        if format is None:
            output.writelines(f"{one}\t{other}\t{count}\t{source}\n".encode() for one, other, count, source in edges)
        else:
            ox.serialize(self._triples(edges), output, format, prefixes=self._prefixes)

    def write_unified(self, output: IO[bytes], lang: str = "en") -> None:
        """The `.data.xml` file of the unified WSD format, which holds one language."""
        lang, found = self._kb.index.language(lang), self._read([lang])
        output.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<corpus lang="{lang}" source="sew" '.encode())
        output.write(f'licence="{LICENCE}">\n'.encode())
        for number, article in enumerate(found):
            lines = [f'<text id="d{number:03}" source={quoteattr(wikipedia_url(article.concept))}>']
            for place, sentence in enumerate(_sentences(article)):
                lines.append(f'<sentence id="d{number:03}.s{place:03}">')
                instances = 0
                for word, synset in sentence:
                    attributes = self._attributes(word, synset, lang)
                    if synset < 0:
                        lines.append(f"<wf {attributes}</wf>")
                    else:
                        lines.append(f'<instance id="d{number:03}.s{place:03}.t{instances:03}" {attributes}</instance>')
                        instances += 1
                lines.append("</sentence>")
            output.write("\n".join([*lines, "</text>\n"]).encode())
        output.write(b"</corpus>\n")

    def write_key(self, output: IO[bytes], lang: str = "en") -> None:
        """The `.gold.key.txt` file that goes with `write_unified`'s."""
        for number, article in enumerate(self._read([lang])):
            lines = [
                f"d{number:03}.s{place:03}.t{instance:03} {self._id(synset)}\n"
                for place, sentence in enumerate(_sentences(article))
                for instance, synset in enumerate(synset for _, synset in sentence if synset >= 0)
            ]
            output.write("".join(lines).encode())

    def _read(self, languages: Sequence[str]) -> Iterator[Article]:
        return articles(self._kb.export, set(map(self._kb.index.language, languages)))

    def _as_dict(self, article: Article) -> dict[str, Any]:
        mentions = zip(article.starts, article.ends, article.synsets, article.heuristics, strict=True)
        return {
            "id": self._id(article.synset),
            "title": wikipedia_page(article.concept)[1],
            "url": wikipedia_url(article.concept),
            "licence": LICENCE,
            "lang": article.lang,
            "text": article.text,
            "annotations": [
                {
                    "start": start,
                    "end": end,
                    "text": article.text[start:end],
                    "id": self._id(synset),
                    "heuristic": HEURISTICS[why],
                }
                for start, end, synset, why in mentions
            ],
        }

    def _lemma_and_tag(self, word: str, synset: int, lang: str) -> str:
        """A token's element from its attributes to its text. Only an instance has a true lemma and part of speech."""
        index, lemma, tag = self._kb.index, word.lower(), "X" if word[0].isalnum() else "."
        if synset >= 0:
            names, tag = [fold(name) for name in index.lemmas(synset, lang)], _TAGS[POS[index.pos[synset]]]
            guesses = [fold(word), *(() if fold(word) in names else base_forms(index, word, lang)), *names[:1]]
            lemma = next((guess for guess in guesses if guess in names), lemma).replace(" ", "_")
        return f'lemma={quoteattr(lemma)} pos="{tag}">{escape(word)}'

    @cached_property
    def _prefixes(self) -> dict[str, str]:
        return prefixes(self._kb.base_iri)

    def _triples(self, edges: Iterator[tuple[str, str, int, str]]) -> Iterator[ox.Triple]:
        names = ("shinar:mention", "shinar:mentioned", "shinar:frequency", "dcterms:source")
        has, mentioned, frequency, cited = (
            ox.NamedNode(self._prefixes[it.split(":")[0]] + it.split(":")[1]) for it in names
        )
        synsets = self._prefixes["synset"]
        for one, other, count, source in edges:
            node = ox.NamedNode(f"{synsets}{one}#mention-{source}-{other}")
            yield ox.Triple(ox.NamedNode(synsets + one), has, node)
            yield ox.Triple(node, mentioned, ox.NamedNode(synsets + other))
            yield ox.Triple(node, frequency, ox.Literal(count))
            yield ox.Triple(node, cited, ox.NamedNode(self._kb.base_iri + source_path(source)))


def _sentences(article: Article) -> list[list[tuple[str, int]]]:
    """Tokens with their synsets, or -1. A mention is one token."""
    text, tokens, done = article.text, list[tuple[str, int]](), 0
    for start, end, synset in zip(article.starts, article.ends, article.synsets, strict=True):
        tokens += [(word, -1) for word in _TOKEN.findall(text, done, start)]
        tokens += [(word, synset)] if (word := " ".join(text[start:end].split())) else []
        done = end
    tokens += [(word, -1) for word in _TOKEN.findall(text, done)]
    sentences: list[list[tuple[str, int]]] = [[]]
    for token in tokens:
        word, last = token[0], sentences[-1]
        # A full stop after an initial, or before a small letter, ends nothing.
        if word == "\n" or (
            len(last) > 1
            and last[-1][0] in _ENDS
            and len(last[-2][0]) != 1
            and word[0].isalpha()
            and not word[0].islower()
        ):
            sentences.append([])
        if word != "\n":
            sentences[-1].append(token)
    return [sentence for sentence in sentences if sentence]
