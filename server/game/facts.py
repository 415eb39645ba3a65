"""A synset's facts as items: the sure ones as controls, the doubtful ones, and likely ones that it lacks."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from random import Random
from typing import Any
from urllib.parse import unquote

from shinar.api import KnowledgeBase, Synset
from shinar.ontology.ids import wikipedia_page
from shinar.ontology.iris import sense_path, slug, source_path, synset_path
from shinar.release.names import ALIAS, FORM, fold, name_key
from shinar.server.game.items import FACTS, HYPERNYM, MERGE, PICTURE, WORD, YES, Item, Json

# How often a kind of source is taken to be wrong. These only order the questions, and choose the controls.
_CURATED, _BY_HAND, _AUTOMATIC, _SUGGESTED = 0.01, 0.06, 0.3, 0.25
_SURE = 0.02
_TRUSTED = ("wordnet", "corrections", "players")
# The source of a member's definition, by the prefix of its id.
_SOURCES = {"wp": "wikipedia", "wd": "wikidata", "wikt": "wiktionary", "ow": "omegawiki", "gl": "glossary"}
_LONGEST_WORD = 40
_NO_GENUS = ("of", "or", "and", "for")


class Facts:
    def __init__(self, kb: KnowledgeBase, number: int, lang: str, random: Random) -> None:
        self._kb, self._store, self._number, self._lang, self._random = kb, kb.store, number, lang, random
        self.synset = Synset(kb, number, lang)
        self.form = (self.synset.pos, self.synset.kind)
        # This name is never in question, so no vote can take a synset's last.
        self._label = self.synset.label("en")

    @property
    def shown(self) -> Json:
        return {"label": self._label, "gloss": self.synset.definition(), "pos": self.synset.pos}

    @property
    def playable(self) -> bool:
        """WordNet marks slurs and obscenities with a usage domain."""
        return bool(self.synset.definition()) and not self._store.values(self.synset.id, "wn:exemplifies")

    @cached_property
    def lexfile(self) -> str:
        return "".join(self._store.values(self.synset.id, "shinar:lexicographerFile"))

    @cached_property
    def ancestors(self) -> set[Synset]:
        """With the synset itself."""
        return set(self.synset.ancestors())

    @cached_property
    def names_above(self) -> set[str]:
        return {fold(name) for each in self.ancestors for lang in {"en", self._lang} for name in each.lemmas(lang)}

    @cached_property
    def namesakes(self) -> Counter[int]:
        """The other synsets of its part of speech, by the number of languages in which they share a word with it."""
        index, found = self._kb.index, Counter[int]()
        for lang, lemmas in self.synset.translations().items():
            found.update({other for lemma in lemmas[:8] for other in self._meanings(lemma, lang)})
        pos = index.pos[self._number]
        return Counter({other: n for other, n in found.items() if other != self._number and index.pos[other] == pos})

    @cached_property
    def items(self) -> list[Item]:
        held = [item for kind in FACTS for item in self.held(kind)]
        return [*held, *self._missing_words(), *self._missing_hypernym()]

    def held(self, kind: str) -> Iterator[Item]:
        return {WORD: self._words, HYPERNYM: self._hypernyms, PICTURE: self._pictures, MERGE: self._merges}[kind]()

    def _meanings(self, lemma: str, lang: str) -> list[int]:
        name = self._kb.index.names.get(name_key(lang, fold(lemma)))
        senses = () if name is None else self._kb.index.senses(name)
        return [synset for synset, _, flags, *_ in senses if not flags & (ALIAS | FORM)]

    def _sources(self, node: Any) -> list[str]:
        prefix = self._store.base_iri + source_path("")
        return [each.removeprefix(prefix) for each in self._store.values_of(node, "dcterms:source")]

    def _doubt(self, sources: list[str]) -> float:
        """That all of them are wrong."""

        def of(source: str) -> float:
            automatic = self._store.values_of(self._store.node(source_path(source)), "shinar:automatic") == ["true"]
            return _CURATED if source in _TRUSTED else _AUTOMATIC if automatic else _BY_HAND

        return math.prod(map(of, sources))

    def word(self, lemma: str, **how: Any) -> Item:
        return Item(WORD, lemma, {"text": lemma}, self._lang, **how)

    def _words(self) -> Iterator[Item]:
        for rank, lemma in enumerate(self.synset.lemmas()):
            if fold(lemma) == fold(self._label) or len(lemma) > _LONGEST_WORD:
                continue
            sense = self._store.node(sense_path(self._lang, slug(lemma), self.synset.id))
            sources = self._sources(sense)
            doubt = self._doubt(sources) ** (0.5 if self._store.values_of(sense, "shinar:inexact") else 1)
            usual = self._number in self._meanings(lemma, self._lang)[:1]
            if doubt <= _SURE:
                # A control must be fair: a rare sense of a rare word would fail careful players.
                if self._store.values_of(sense, "shinar:count") or (usual and rank < 3) or rank == 0:
                    yield self.word(lemma, known=YES)
            elif rank == 0 and (len(sources) > 1 or (usual and self._random.random() < 0.5)):
                # Most languages have one source, or only automatic ones, and need controls too.
                yield self.word(lemma, known=YES)
            else:
                yield self.word(lemma, doubt=doubt)

    def _missing_words(self) -> Iterator[Item]:
        """Where many languages use one word for two synsets, this language may well do so too."""
        had = {fold(name) for name in (self._label, *self.synset.lemmas())}
        needed = max(2, len(self.synset.translations()) // 3)
        for other, languages in self.namesakes.most_common(2):
            for lemma in self._kb.index.lemmas(other, self._lang)[:1]:
                if languages >= needed and fold(lemma) not in had and len(lemma) <= _LONGEST_WORD:
                    had.add(fold(lemma))
                    yield self.word(lemma, held=False, doubt=_SUGGESTED)

    def _hypernym(self, broader: Synset, **how: Any) -> Item:
        return Item(HYPERNYM, broader.id, {"text": broader.label(), "detail": broader.definition()}, **how)

    def _hypernyms(self) -> Iterator[Item]:
        stated = {}
        for node in self._parts("shinar:statement"):
            if self._store.values_of(node, "rdf:predicate")[0].endswith("hypernym"):
                confidence = self._store.values_of(node, "shinar:confidence")
                doubt = 1 - float(confidence[0]) if confidence else self._doubt(self._sources(node))
                stated[self._store.values_of(node, "rdf:object")[0]] = doubt
        definition = f" {fold(self.synset.definition('en'))} "
        for broader in self.synset.hypernyms():
            # An edge with no statement is WordNet's or Wikidata's.
            by_wordnet = self.synset.id.startswith("wn:") and broader.id.startswith("wn:")
            doubt = stated.get(broader.iri, _CURATED if by_wordnet else _BY_HAND)
            if doubt > _SURE:
                yield self._hypernym(broader, doubt=doubt)
            elif any(f" {fold(name)} " in definition for name in broader.lemmas("en")):
                yield self._hypernym(broader, known=YES)

    def _missing_hypernym(self) -> Iterator[Item]:
        """A definition's first noun, its genus, where the taxonomy has nothing of that name above the synset."""
        if self.synset.pos != "n":
            return
        text = self.synset.definition("en")
        nouns = [each for each in self._kb.disambiguate(text, "en", mode="fast")["annotations"] if each["pos"] == "n"]
        for noun in nouns:
            before, after = text[: noun["start"]].lower().split(), text[noun["end"] :].split()
            if any(noun["start"] <= other["start"] <= noun["end"] + 1 < other["end"] for other in nouns):
                continue
            plain = len(before) <= 4 and set(before + after[:1]).isdisjoint(_NO_GENUS) and "(" not in "".join(before)
            if (
                plain
                and noun["kind"] == "concept"
                and self.names_above.isdisjoint((fold(noun["text"]), fold(noun["label"])))
            ):
                genus = Facts(self._kb, self._kb.index.resolve(noun["id"]), self._lang, self._random)
                if self.synset not in genus.ancestors and genus.lexfile in (self.lexfile, "noun.Tops"):
                    yield self._hypernym(genus.synset, held=False, doubt=_SUGGESTED)
            return

    def _pictures(self) -> Iterator[Item]:
        for node in self._parts("foaf:depiction"):
            file = unquote(node.value.partition("Special:FilePath/")[2]).replace("_", " ")
            page = "".join(self._store.values_of(node, "foaf:page"))
            shown = {"image": f"{node.value}?width=330", "page": page}
            # Half of the likeliest stay questions, or a file's name would give a control away.
            likely = "wikidata" in self._sources(node) or fold(self._label) in fold(file)
            known = YES if likely and self._random.random() < 0.5 else None
            yield Item(PICTURE, file, shown, doubt=_BY_HAND if likely else _AUTOMATIC, known=known)

    def _merges(self) -> Iterator[Item]:
        """Each member that was joined to the first, by its own definition."""
        merges = [each for each in self.synset.merges() if self.synset.id in each.ids and each.method != "correction"]
        glosses = [gloss for lang in {"en", self._lang} for gloss in self.synset.glosses(lang)] if merges else []
        for merge in merges:
            other = next(each for each in merge.ids if each != self.synset.id)
            prefix = other.partition(":")[0]
            own = [
                gloss.text
                for gloss in glosses
                if gloss.text != self.synset.definition(gloss.lang)
                and any(source.startswith(_SOURCES.get(prefix, prefix)) for source in gloss.sources)
            ]
            if len(own) == 1:
                shown = {"text": wikipedia_page(other)[1] if prefix == "wp" else "", "detail": own[0]}
                doubt = 1 - merge.confidence
                yield Item(MERGE, other, shown, doubt=doubt, known=YES if doubt <= _SURE else None)

    def _parts(self, predicate: str) -> list[Any]:
        return [quad.object for quad in self._store.about(self._store.node(synset_path(self.synset.id)), predicate)]
