"""Makes rows of a graph's OntoLex entries and SKOS concepts."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad

from shinar.kg.sources.rdf_graph import Description, Graph, Node, Term, is_a, statement
from shinar.kg.sources.rdf_ids import cited, concept_id
from shinar.kg.sources.rdf_syntax import RELATIVE
from shinar.kg.sources.rdf_terms import PARTS_OF_SPEECH, PROPERTIES, local_name
from shinar.kg.tables import Tables
from shinar.ontology.ids import digest, keyed_id
from shinar.ontology.languages import language_tag
from shinar.ontology.vocabulary import RELATIONS

_CACHED = 10_000


class _Text(NamedTuple):
    lang: str
    text: str


class _Entry(NamedTuple):
    lang: str
    lemmas: list[_Text]
    # None where the file does not say, and empty for one that Shinar leaves out.
    pos: str | None


def stated_language(descriptions: Iterable[Description]) -> str | None:
    """The language that they state, as a code or as an IRI that ends in one, if there is just one."""
    tags = {language_tag(local_name(term.value)) for found in descriptions for term in found["language"]} - {None}
    return tags.pop() if len(tags) == 1 else None


def _stated_pos(terms: list[Term]) -> str | None:
    found = {PARTS_OF_SPEECH.get(local_name(term.value).lower().replace("_", ""), "") for term in terms}
    return max(found, default=None)


def _nodes(terms: list[Term]) -> list[Node]:
    return [term for term in terms if not isinstance(term, Literal)]


class Lexicon:
    def __init__(self, graph: Graph, name: str, lang: str, tables: Tables) -> None:
        self._graph, self._name, self._lang, self._tables = graph, name, lang, tables
        self.source = f"rdf-{name}"
        self.concepts = 0
        self._lexicon_language = lru_cache(_CACHED)(lambda node: stated_language([graph.describe(node)]))
        self._ids = lru_cache(_CACHED)(self._find_ids)

    def add_rows(self) -> None:
        graph = self._graph
        # Entries come first, as it is they that give most concepts their words and part of speech.
        graph.add(note for node in graph.nodes(kinds=["entry"], having=["lemma"]) for note in self._add_entry(node))
        for node in graph.nodes(kinds=["concept"], having=["preferred", "worded"]):
            self._add_concept(node)
        for node in graph.nodes(having=["category"]):
            self._add_reified(graph.describe(node))

    def _texts(self, terms: list[Term], lang: str, *, count: bool = True) -> list[_Text]:
        """Of literals, and of the nodes that wrap one. Sorted, because RDF has no order."""
        texts = set()
        for term in terms:
            for value in [term] if isinstance(term, Literal) else self._graph.objects(term, "value"):
                if isinstance(value, Literal) and value.value.strip():
                    if tag := language_tag(value.language or lang):
                        texts.add(_Text(tag, value.value))
                    elif count:
                        self._tables.skipped["RDF labels and notes in no known language"] += 1
        return sorted(texts)

    def _entry(self, node: Node, about: Description) -> _Entry:
        lexicons = (self._lexicon_language(lexicon) for lexicon in self._graph.subjects("entry", node))
        lang = stated_language([about]) or next(filter(None, lexicons), self._lang)
        lemmas = self._texts(about["lemma"], lang, count=False) or self._texts(about["label"] or about["form"], lang)
        return _Entry(lemmas[0].lang if lemmas else lang, lemmas, _stated_pos(about["pos"]))

    def _meanings(self, sense: Node, about: Description, entry: Description) -> list[Node]:
        """A dictionary's sense that points at nothing is a concept of its own."""
        sole = (entry["evokes"] or entry["denotes"]) if len(entry["sense"]) == 1 else []
        return _nodes(about["concept"] or about["reference"] or sole) or [sense]

    def _entry_meanings(self, node: Node, about: Description) -> Iterator[tuple[Node, Node, Description]]:
        """Each concept of an entry, with the sense that leads to it, or else with the entry."""
        found = set()
        for sense in _nodes(about["sense"]):
            details = self._graph.describe(sense)
            for concept in self._meanings(sense, details, about):
                found.update([concept, *details["reference"]])
                yield concept, sense, details
        for concept in _nodes(about["evokes"] or about["denotes"]):
            if concept not in found:
                found.add(concept)
                only = about["denotes"] if len(about["evokes"]) == 1 else []
                yield concept, node, Description(list, reference=only)
        if not found and about["definition"]:
            yield node, node, about

    def _add_entry(self, node: Node) -> Iterator[Quad]:
        """Yields a note of the part of speech and language that it gives each of its concepts."""
        tables, about = self._tables, self._graph.describe(node)
        entry = self._entry(node, about)
        if entry.pos == "" or not entry.lemmas:
            tables.skipped["RDF entries with no written form, or of other parts of speech"] += 1
            return
        used = set()
        for concept, sense, details in self._entry_meanings(node, about):
            if not (pos := self._pos(concept, entry)):
                tables.skipped["RDF senses of concepts that are deprecated, or of other parts of speech"] += 1
                continue
            used.add(pos)
            key = self._id(concept, pos)
            yield statement(concept, "worded", Literal(f"{pos} {entry.lang}"))
            for lang, lemma in entry.lemmas:
                tables.senses.add(key, lang, lemma, self.source, False, None, None, None, None)
            if sense != concept:
                self._add_glosses(key, details, entry.lang, first=100)
                self._add_xrefs(key, [term for term in details["reference"] if term != concept], known_only=True)
                for relation in RELATIONS:
                    for target in _nodes(details.get(relation, [])):
                        self._add_sense_relation(sense, relation, target)
        if not used:
            tables.skipped["RDF entries with no sense"] += 1
        for pos in used:
            self._add_forms(entry, about, pos)

    def _add_forms(self, entry: _Entry, about: Description, pos: str) -> None:
        lemmas = dict(reversed(entry.lemmas))
        for lang, form in self._texts(about["form"], entry.lang):
            if lang in lemmas:
                self._tables.forms.add(lang, lemmas[lang], pos, form, self.source)
        sounds = [sound for form in about["lemma"] for sound in self._graph.objects(form, "sound")]
        for _, ipa in self._texts(sounds, entry.lang):
            self._tables.pronunciations.add(entry.lang, lemmas[entry.lang], pos, ipa, self.source)

    def _pos(self, concept: Node, entry: _Entry) -> str:
        if _is_true(self._graph.objects(concept, "deprecated")):
            return ""
        own = _stated_pos(self._graph.objects(concept, "pos"))
        return entry.pos or "n" if own is None else own

    def _id(self, node: Node, pos: str) -> str:
        if isinstance(node, NamedNode):
            return concept_id(node.value, pos)
        # A blank node has nothing permanent but what is said of it.
        about = self._graph.describe(node)
        words = self._texts(about["preferred"] or about["label"], self._lang, count=False) or self._lemmas_of(node)
        meaning = self._texts(about["definition"], self._lang, count=False)
        return keyed_id("rdf", pos, self._name, *(text for _, text in words[:1]), digest(repr([*map(tuple, meaning)])))

    def _lemmas_of(self, concept: Node) -> list[_Text]:
        graph = self._graph
        senses = [concept, *graph.subjects("concept", concept), *graph.subjects("reference", concept)]
        entries = [concept, *graph.subjects("evokes", concept), *graph.subjects("denotes", concept)]
        entries += [entry for sense in senses for entry in graph.subjects("sense", sense)]
        return self._texts([form for entry in entries for form in graph.objects(entry, "lemma")], "en", count=False)

    def _find_ids(self, node: Node) -> list[str]:
        """One for each part of speech, since a noun and a verb may denote one thing. None if it is no concept."""
        about = self._graph.describe(node)
        if about["worded"]:
            return [self._id(node, pos) for pos in sorted({note.value[0] for note in about["worded"]})]
        pos = _stated_pos(about["pos"])
        if pos == "" or _is_true(about["deprecated"]) or not _is_concept(about):
            return []
        named = self._texts(about["preferred"] + about["alternative"] + about["label"], self._lang, count=False)
        return [self._id(node, pos or "n")] if named else []

    def _add_concept(self, node: Node) -> None:
        tables, about = self._tables, self._graph.describe(node)
        if not (keys := self._ids(node)) and _is_concept(about):
            tables.skipped["RDF concepts that have no label, are deprecated, or are of other parts of speech"] += 1
        languages = {note.value[2:] for note in about["worded"]}
        # Untagged text on a concept is in the language of its entries.
        lang = languages.pop() if len(languages) == 1 else self._lang
        for key in keys:
            self.concepts += 1
            tables.concepts.add(key, bool(about["instance_hypernym"]) or None, None, self.source)
            self._add_labels(key, about, lang)
            self._add_glosses(key, about, lang, first=0)
            if isinstance(node, NamedNode) and not node.value.startswith(RELATIVE):
                tables.xrefs.add(key, "iri", node.value)
            self._add_xrefs(key, [node], known_only=True)
            self._add_xrefs(key, about["same"], known_only=False)
            for relation in RELATIONS:
                for target in about.get(relation, []):
                    self._add_relation(key, relation, target, lang)
        if keys and about["close"]:
            tables.skipped["skos:closeMatch links, which do not join synsets"] += len(about["close"])

    def _add_labels(self, key: str, about: Description, untagged: str) -> None:
        # A wordnet's rdfs:label is often a list of the synset's words.
        preferred = self._texts(about["preferred"] or ([] if about["worded"] else about["label"]), untagged)
        places: Counter[str] = Counter()
        for label in dict.fromkeys([*preferred, *self._texts(about["alternative"], untagged)]):
            places[label.lang] += 1
            position = places[label.lang] if label in preferred else None
            self._tables.senses.add(key, *label, self.source, False, position, None, None, None)
        for label in self._texts(about["hidden"], untagged):
            self._tables.names.add(key, *label, "redirect", None, self.source)

    def _add_glosses(self, key: str, about: Description, untagged: str, first: int) -> None:
        definitions = self._texts(about["definition"] or about["comment"], untagged)
        for position, (lang, text) in enumerate(definitions + self._texts(about["note"], untagged), first):
            self._tables.glosses.add(key, lang, text, False, position, self.source)
        for position, (lang, text) in enumerate(self._texts(about["example"], untagged), first):
            self._tables.glosses.add(key, lang, text, True, position, self.source)

    def _add_xrefs(self, key: str, terms: Iterable[Term], *, known_only: bool) -> None:
        for term in terms:
            if known := cited(term.value):
                if known.pos == key[-1]:
                    self._tables.xrefs.add(key, known.scheme, known.value)
                else:
                    self._tables.skipped["RDF matches with a synset of another part of speech"] += 1
            elif isinstance(term, NamedNode) and not known_only and local_name(term.value) != "in":
                self._tables.xrefs.add(key, "same", concept_id(term.value, key[-1]))
                if not term.value.startswith(RELATIVE):
                    self._tables.xrefs.add(key, "iri", term.value)

    def _add_relation(self, key: str, relation: str, target: Term, untagged: str) -> None:
        others = [] if isinstance(target, Literal) else self._ids(target)
        if others:
            other = min(others, key=lambda other: other[-1] != key[-1])
        elif known := cited(target.value):
            other = known.concept
        elif isinstance(target, Literal):
            for word in self._texts([target], untagged):
                self._tables.word_relations.add(key, relation, *word, self.source)
            return
        else:
            other = self._id(target, key[-1])
        self._tables.relations.add(key, relation, other, None, None, None, self.source)

    def _words(self, sense: Node) -> Iterator[tuple[str, _Text]]:
        """A sense's concepts and lemma."""
        for node in self._graph.subjects("sense", sense):
            about = self._graph.describe(node)
            entry = self._entry(node, about)
            for concept in self._meanings(sense, self._graph.describe(sense), about):
                if entry.pos != "" and entry.lemmas and (pos := self._pos(concept, entry)):
                    yield self._id(concept, pos), entry.lemmas[0]

    def _add_sense_relation(self, sense: Node, relation: str, target: Node) -> None:
        pairs = [(a, b) for a in self._words(sense) for b in self._words(target) if a[1].lang == b[1].lang]
        for (key, word), (other, other_word) in pairs:
            self._tables.relations.add(key, relation, other, word.lang, word.text, other_word.text, self.source)
        if not pairs:
            self._tables.skipped["RDF sense relations that do not lead to a sense of the same language"] += 1

    def _add_reified(self, about: Description) -> None:
        relation = PROPERTIES.get(about["category"][0].value, "")
        if relation not in RELATIONS:
            self._tables.skipped["RDF relations of a type that Shinar does not publish"] += 1
            return
        for source in _nodes(about["source"]):
            for target in _nodes(about["target"]):
                for key in self._ids(source):
                    self._add_relation(key, relation, target, self._lang)
                    if relation == "instance_hypernym":
                        self._tables.concepts.add(key, True, None, self.source)
                if not self._ids(source):
                    self._add_sense_relation(source, relation, target)


def _is_true(terms: list[Term]) -> bool:
    return any(term.value.lower() in ("true", "1") for term in terms)


def _is_concept(about: Description) -> bool:
    unlike = any(is_a(about, kind) for kind in ("scheme", "entry", "other"))
    return is_a(about, "concept") or bool(about["preferred"] and not unlike)
