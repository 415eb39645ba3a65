"""The one emitter: merged tables to OntoLex-Lemon, written as Turtle by SQL and streamed into the store."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path

import numpy as np
import pyoxigraph as ox

from shinar.kg.database import Database, count, define_function
from shinar.kg.progress import Advance, Progress
from shinar.ontology import ids, iris, languages
from shinar.ontology.vocabulary import IS_A, ONTOLOGY, PARTS_OF_SPEECH, prefixes
from shinar.release.files import Chunks

_CREATIVE_COMMONS = re.compile(r"CC[ -]BY([ -]SA)? (\d\.\d)")
_LICENCES = {
    "Apache 2.0": "https://www.apache.org/licenses/LICENSE-2.0",
    "CC0 1.0": "https://creativecommons.org/publicdomain/zero/1.0/",
    "CeCILL-C": "https://spdx.org/licenses/CECILL-C",
    "MIT": "https://spdx.org/licenses/MIT",
    "ODC-BY 1.0": "https://opendatacommons.org/licenses/by/1-0/",
    "WordNet 3.0 licence": "https://spdx.org/licenses/WordNet",
}
_WEB_ADDRESS = r"""https?://[A-Za-z0-9.-]+(/[A-Za-z0-9._~/?=&+-]*)?(#[A-Za-z0-9._~-]*)?"""

# concat() skips nulls and || spreads them, so an optional property is written with ||.
_STATEMENTS = {
    "sources": f"""concat(
        source_iri(id), ' a shinar:Source; dcterms:title ', literal(title), '; shinar:automatic ', automatic,
        '; shinar:weight ', weight::DECIMAL(4, 2), '; shinar:notice ' || literal(nullif(notice, '')),
        CASE WHEN regexp_full_match(url, '{_WEB_ADDRESS}') THEN '; foaf:homepage <' || url || '>' END,
        '; dcterms:license ', licence_iri(id, licence), '. ',
        licence_iri(id, licence), ' rdfs:label ', literal(licence))""",
    "synsets": """concat(
        synset_iri(id), ' a ontolex:LexicalConcept', if(entity, ', shinar:NamedEntity', ''),
        '; dcterms:identifier ', literal(id), '; wn:partOfSpeech wn:', pos_name(pos),
        '; shinar:lexicographerFile ' || literal(lexfile), '; dcterms:source ', source_iris(sources))""",
    "xrefs": """concat(synset_iri(synset), CASE scheme
        WHEN 'ili' THEN ' wn:ili ili:' || value
        WHEN 'wikidata' THEN ' skos:exactMatch wd:' || value
        WHEN 'iri' THEN ' skos:exactMatch <' || value || '>'
        ELSE concat(' shinar:', scheme, ' ', literal(value)) END)""",
    "pages": """concat(
        synset_iri(synset), ' foaf:isPrimaryTopicOf <', wikipedia_url(concept), '>',
        if(wiki = 'simple', '', '; skos:exactMatch <' || dbpedia_iri(concept) || '>'))""",
    "merges": """concat(
        synset_iri(synset), ' shinar:merge ', part_iri(synset, 'merge', number), '. ',
        part_iri(synset, 'merge', number), ' a shinar:Merge; shinar:joins ', literal(a), ', ', literal(b),
        '; shinar:method ', literal(method), '; shinar:confidence ', confidence::DECIMAL(4, 3),
        '; dcterms:source ', source_iri(source))""",
    "relations": f"""concat(
        end_iri(lang, subject_slug, subject), ' wn:', relation, ' ', end_iri(lang, object_slug, object),
        if(subject_slug IS NULL AND relation IN {IS_A}, '; skos:broader ' || synset_iri(object), ''))""",
    "statements": """concat(
        synset_iri(subject), ' shinar:statement ', part_iri(subject, 'statement', number), '. ',
        part_iri(subject, 'statement', number), ' rdf:subject ', end_iri(lang, subject_slug, subject),
        '; rdf:predicate wn:', relation, '; rdf:object ', end_iri(lang, object_slug, object),
        '; dcterms:source ', source_iris(sources))""",
    "inferred": """concat(
        synset_iri(subject), ' shinar:statement ', part_iri(subject, 'inferred', number), '. ',
        part_iri(subject, 'inferred', number), inference(synset_iri(subject), 'wn:' || relation, synset_iri(object),
            method, confidence, source))""",
    "category_hypernyms": """concat(
        category_iri(wiki, child), ' shinar:broaderCategory ', category_iri(wiki, parent),
        '; shinar:statement ', category_part_iri(wiki, child), '. ',
        category_part_iri(wiki, child), inference(category_iri(wiki, child), 'shinar:broaderCategory',
            category_iri(wiki, parent), method, confidence, 'wikipedia-' || wiki))""",
    "word_relations": """concat(
        synset_iri(subject), ' shinar:wordRelation ', part_iri(subject, 'word', number), '. ',
        part_iri(subject, 'word', number), ' rdf:predicate wn:', relation, '; rdfs:label ', tagged(lemma, lang),
        '; dcterms:source ', source_iri(source))""",
    "claims": "concat(synset_iri(subject), ' wdt:', property, ' ', synset_iri(object))",
    "properties": "concat('wdt:', id, ' rdfs:label ', tagged(name, lang))",
    "page_links": "concat(synset_iri(subject), ' dbo:wikiPageWikiLink ', synset_iri(object))",
    "categories": """concat(
        category_iri(wiki, name), ' a shinar:Category; rdfs:label ', tagged(unslug(name), lang),
        '; dcterms:source ', source_iri('wikipedia-' || wiki))""",
    "categorised": """concat(
        if(synset IS NULL, category_iri(wiki, child) || ' shinar:superCategory ',
            synset_iri(synset) || ' dcterms:subject '),
        category_iri(wiki, parent))""",
    "media": """concat(
        synset_iri(synset), ' foaf:depiction ', file_iri(wiki, 'Special:FilePath/', file), '. ',
        file_iri(wiki, 'Special:FilePath/', file), ' foaf:page ', file_iri(wiki, 'File:', file),
        '; dcterms:source ', source_iri(source))""",
    "pronunciations": """concat(
        entry_iri(lang, slug, pos, '#form'), ' ontolex:phoneticRep ',
        tagged(sound, split_part(lang, '-', 1) || '-fonipa'), '; dcterms:source ', source_iris(sources))""",
    "glosses": """concat(
        synset_iri(synset),
        if(example, ' shinar:example ', ' skos:definition ' || tagged(value, lang) || '; shinar:gloss '),
        gloss_iri(synset, example, lang, number), '. ', gloss_iri(synset, example, lang, number),
        ' rdf:value ', tagged(value, lang), '; dcterms:source ', source_iris(string_split(sources, ' ')))""",
    "lexicons": """concat(
        lexicon_iri(lang), ' a lime:Lexicon; lime:language "', lang, '"; lime:lexicalEntries ', entries,
        '; dcterms:title ', tagged(language_name(lang) || ' lexicon', 'en'),
        '; dcterms:source ', source_iris(sources))""",
    "entries": """concat(
        lexicon_iri(lang), ' lime:entry ', entry_iri(lang, slug, pos, ''), '. ',
        entry_iri(lang, slug, pos, ''), ' a ontolex:LexicalEntry; rdfs:label ', tagged(lemma, lang),
        '; lime:language "', lang, '"; lexinfo:partOfSpeech lexinfo:', pos_name(pos),
        '; ontolex:canonicalForm ', entry_iri(lang, slug, pos, '#form'), '. ',
        entry_iri(lang, slug, pos, '#form'), ' ontolex:writtenRep ', tagged(lemma, lang))""",
    "forms": """concat(
        entry_iri(lang, slug, pos, ''), ' ontolex:otherForm ', entry_iri(lang, slug, pos, '#form-' || slug(form)), '. ',
        entry_iri(lang, slug, pos, '#form-' || slug(form)), ' ontolex:writtenRep ', tagged(form, lang),
        '; dcterms:source ', source_iris(sources))""",
    "senses": """concat(
        entry_iri(lang, slug, pos, ''), ' ontolex:sense ', sense_iri(lang, slug, synset), '. ',
        sense_iri(lang, slug, synset), ' a ontolex:LexicalSense; ontolex:isLexicalizedSenseOf ', synset_iri(synset),
        '; shinar:rank ', rank, '; dcterms:source ', source_iris(string_split(sources, ' ')),
        '; shinar:senseNumber ' || number, '; shinar:count ' || nullif(count, 0),
        '; shinar:senseKey ' || literal(key), if(inexact, '; shinar:inexact true', ''),
        '; shinar:automatic true; shinar:confidence ' || confidence::DECIMAL(4, 3),
        '; shinar:evidence ' || literal(evidence),
        if(rank = 1, concat('. ', synset_iri(synset), ' skos:prefLabel ', tagged(lemma, lang)), ''))""",
}


def load_store(db: Database, path: Path, base_iri: str, at_once: int, progress: Progress) -> None:
    """The loader has no limit on its memory, so it gets only `at_once` bytes in a call."""
    _define_macros(db, base_iri)
    rows = sum(count(db, table) for table in _STATEMENTS)
    store = ox.Store(path)
    try:
        store.load(path=ONTOLOGY, base_iri=base_iri)
        with progress.stage("Loading the store", rows) as advance:
            header = "".join(f"@prefix {p}: <{iri}>.\n" for p, iri in prefixes(base_iri).items()).encode()
            for part in _parts(_turtle(db, advance), at_once):
                turtle = io.BufferedReader(Chunks(chain([memoryview(header)], part)), 1 << 20)
                # Lenient skips checking IRIs that `slug` has just made valid.
                store.bulk_load(turtle, ox.RdfFormat.TURTLE, lenient=True)
        with progress.stage("Compacting the store"):
            store.optimize()
    finally:
        # Readers may open the store only once its writer is closed.
        del store


def _turtle(db: Database, advance: Advance) -> Iterator[memoryview]:
    for table, statement in _STATEMENTS.items():
        for batch in db.sql(f"SELECT {statement} || E'.\\n' FROM {table}").to_arrow_reader(20_000):
            _, offsets, text = batch.column(0).buffers()
            yield memoryview(text)[: np.frombuffer(offsets, np.int32)[len(batch)]].cast("B")
            advance(len(batch))


def _parts(chunks: Iterable[memoryview], size: int) -> Iterator[Iterator[memoryview]]:
    done = 0

    def number(chunk: memoryview) -> int:
        nonlocal done
        done += len(chunk)
        return done // size

    return (part for _, part in groupby(chunks, number))


def _standard_licence(name: str) -> str:
    """The IRI of a well-known licence. The others are nodes of their source, which carries their text."""
    if found := _CREATIVE_COMMONS.fullmatch(name):
        return f"https://creativecommons.org/licenses/by{'-sa' if found[1] else ''}/{found[2]}/"
    return name if re.fullmatch(_WEB_ADDRESS, name) else _LICENCES.get(name, "")


def _define_macros(db: Database, base_iri: str) -> None:
    def iri(path: str, fragment: str = "''") -> str:
        """SQL for an IRI, from a path with `{columns}` in it."""
        return f"""concat('<{base_iri}{path.replace("{", "', ").replace("}", ", '")}', {fragment}, '>')"""

    for function in (ids.wikipedia_url, ids.dbpedia_iri, iris.iri_path, iris.unslug, languages.language_name):
        define_function(db, function.__name__, function)
    define_function(db, "standard_licence", _standard_licence)
    pos_names = " ".join(f"WHEN '{letter}' THEN '{name}'" for letter, name in PARTS_OF_SPEECH.items())
    gloss = "concat('#', if(example, 'example', 'gloss'), '-', lang, '-', number)"
    db.execute(rf"""
        CREATE MACRO literal(text) AS '"' || replace(replace(replace(replace(
            text, '\', '\\'), '"', '\"'), chr(10), '\n'), chr(13), '\r') || '"';
        CREATE MACRO tagged(text, lang) AS literal(text) || '@' || lang;
        CREATE MACRO pos_name(pos) AS CASE pos {pos_names} END;
        CREATE MACRO synset_iri(id) AS {iri(iris.synset_path("{id}"))};
        CREATE MACRO gloss_iri(id, example, lang, number) AS {iri(iris.synset_path("{id}"), gloss)};
        CREATE MACRO entry_iri(lang, name, pos, part) AS {iri(iris.entry_path("{lang}", "{name}", "{pos}"), "part")};
        CREATE MACRO sense_iri(lang, name, id) AS {iri(iris.sense_path("{lang}", "{name}", "{id}"))};
        CREATE MACRO end_iri(lang, name, id) AS if(name IS NULL, synset_iri(id), sense_iri(lang, name, id));
        CREATE MACRO part_iri(id, kind, n) AS {iri(iris.synset_path("{id}"), "concat('#', kind, '-', n)")};
        CREATE MACRO category_iri(wiki, name) AS {iri(iris.category_path("{wiki}", "{name}"))};
        CREATE MACRO category_part_iri(wiki, name) AS {iri(iris.category_path("{wiki}", "{name}"), "'#inferred'")};
        CREATE MACRO file_iri(wiki, page, file) AS
            concat('<https://', wiki, '/wiki/', page, replace(iri_path(file), ',', '%2C'), '>');
        CREATE MACRO lexicon_iri(lang) AS {iri(iris.lexicon_path("{lang}"))};
        CREATE MACRO source_iri(id) AS {iri(iris.source_path("{id}"))};
        CREATE MACRO source_iris(ids) AS array_to_string([source_iri(each) FOR each IN ids], ', ');
        CREATE MACRO inference(subject, predicate, object, method, confidence, source) AS concat(
            ' a shinar:Inference; rdf:subject ', subject, '; rdf:predicate ', predicate, '; rdf:object ', object,
            '; shinar:method ', literal(method), '; shinar:confidence ', confidence::DECIMAL(4, 3),
            '; dcterms:source ', source_iri(source));
        CREATE MACRO licence_iri(id, name) AS coalesce(
            '<' || nullif(standard_licence(name), '') || '>', {iri(iris.source_path("{id}"), "'#licence'")});
    """)
