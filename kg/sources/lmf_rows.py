"""Resolves the ids by which WN-LMF's records cite each other, and makes rows of them."""

import re
from collections.abc import Iterable

from shinar.kg.sources.lmf_keys import entry_word, position_in_synset, sense_key
from shinar.kg.sources.lmf_xml import POS, Gloss, Lexicon, Resource, Sense, Synset, Word
from shinar.kg.tables import Tables
from shinar.ontology.ids import keyed_id, wikidata_id

_POS_IN_ID = re.compile(r"-([nvasr])$")


def add_sources(lexicons: Iterable[Lexicon], notice: str, tables: Tables) -> None:
    for lexicon in lexicons:
        text = "\n\n".join(filter(None, (lexicon.citation, notice)))
        tables.sources.add(lexicon.source, lexicon.title, lexicon.url, lexicon.licence, text, False, 1.0, True)


def add_rows(resource: Resource, tables: Tables) -> None:
    rows = _Rows(resource, tables)
    rows.add_spellings()
    rows.add_senses()
    rows.add_sense_details()
    rows.add_synsets()


class _Rows:
    def __init__(self, resource: Resource, tables: Tables) -> None:
        self._resource, self._tables = resource, tables
        self._declared = {synset.id: synset for synset in resource.synsets if not synset.external}
        self._words = resource.words
        for sense in resource.senses:
            if sense.entry not in self._words and (word := entry_word(sense.entry, sense.lexicon.extends)):
                self._words[sense.entry] = Word(*word)
        # The concept of each synset met so far, or None if its part of speech is left out.
        self._concepts: dict[str, str | None] = {}
        self._worded: set[str] = set()
        self._kept: dict[str, Sense] = {}

    def _concept(self, synset_id: str, citing: Lexicon, likely_pos: str) -> str | None:
        """A synset of another file gets the id that reading that file gives it."""
        if synset_id not in self._concepts:
            declared, suffix = self._declared.get(synset_id), _POS_IN_ID.search(synset_id)
            pos = POS.get((declared.pos if declared else "") or (suffix[1] if suffix else likely_pos))
            lexicon = declared.lexicon if declared else citing
            # An id such as s1 is unique only in its own file.
            prefixed = synset_id.startswith((lexicon.id, *lexicon.requires))
            owner = () if prefixed else (lexicon.id if declared else lexicon.extends or lexicon.id,)
            self._concepts[synset_id] = keyed_id("lmf", pos, *owner, synset_id) if pos else None
        return self._concepts[synset_id]

    def add_spellings(self) -> None:
        for lexicon, entry, text, spoken in self._resource.spellings:
            if (word := self._words.get(entry)) and word.pos in POS:
                table = self._tables.pronunciations if spoken else self._tables.forms
                table.add(lexicon.lang, word.lemma, word.pos, text, lexicon.source)

    def add_senses(self) -> None:
        tables = self._tables
        for sense in self._resource.senses:
            if not sense.synset:
                continue
            lexicon = sense.lexicon
            if not (word := self._words.get(sense.entry)):
                tables.skipped[f"WN-LMF senses of entries in {lexicon.extends}, which is not beside its extension"] += 1
                continue
            if not (concept := self._concept(sense.synset, lexicon, word.pos)):
                tables.skipped["WN-LMF senses of other parts of speech"] += 1
                continue
            if sense.synset not in self._declared and sense.synset not in self._worded:
                tables.concepts.add(concept, None, None, lexicon.source)
            self._worded.add(sense.synset)
            self._kept[sense.id] = sense
            if key := sense_key(sense.id, sense.identifier, word.lemma):
                tables.xrefs.add(concept, "sense_key", key)
            position, number = self._position(sense), _number(sense, keyed=bool(key))
            tables.senses.add(
                concept, lexicon.lang, word.lemma, lexicon.source, False, position, number, sense.tagged, None
            )

    def _position(self, sense: Sense) -> int | None:
        synset = self._declared.get(sense.synset)
        # The standard lists senses here, and Open English WordNet lists entries.
        for position, member in enumerate(synset.members.split() if synset else (), 1):
            if member in (sense.id, sense.entry):
                return position
        return position_in_synset(sense.id)

    def add_sense_details(self) -> None:
        for sense in self._resource.senses:
            subject = self._kept.get(sense.id)
            if subject and sense.glosses:
                # They follow the synset's own examples.
                synset = self._declared.get(subject.synset)
                first = len(synset.glosses) if synset else 0
                self._add_glosses(self._concepts[subject.synset], sense.glosses, first, sense.lexicon)
            for relation, target_id in sense.relations:
                target = self._kept.get(target_id)
                if not (subject and target and subject.lexicon.lang == target.lexicon.lang):
                    self._tables.skipped["WN-LMF sense relations to a synset, another file or another language"] += 1
                    continue
                ends = self._concepts[subject.synset], relation, self._concepts[target.synset]
                lemmas = self._words[subject.entry].lemma, self._words[target.entry].lemma
                self._tables.relations.add(*ends, subject.lexicon.lang, *lemmas, sense.lexicon.source)

    def add_synsets(self) -> None:
        targets = {target for synset in self._resource.synsets for _, target in synset.relations}
        for synset in self._resource.synsets:
            informative = synset.glosses or synset.relations or synset.id in targets
            if not (concept := self._concept(synset.id, synset.lexicon, "n")):
                self._tables.skipped["WN-LMF synsets of other parts of speech"] += 1
                continue
            if not synset.external:
                if not (synset.id in self._worded or (synset.ili and informative)):
                    self._tables.skipped["WN-LMF synsets with no word, and nothing to add to an ILI's synset"] += 1
                    continue
                self._add_concept(concept, synset)
            self._add_glosses(concept, synset.glosses, 0, synset.lexicon)
            for relation, target in synset.relations:
                if other := self._concept(target, synset.lexicon, concept[-1]):
                    self._tables.relations.add(concept, relation, other, None, None, None, synset.lexicon.source)

    def _add_concept(self, concept: str, synset: Synset) -> None:
        relations = {relation for relation, _ in synset.relations}
        known = concept[-1] != "n" or "hypernym" in relations
        entity = "instance_hypernym" in relations or (False if known else None)
        self._tables.concepts.add(concept, entity, synset.lexfile, synset.lexicon.source)
        if synset.ili:
            self._tables.xrefs.add(concept, "ili", synset.ili)
        if concept[-1] == "n":
            self._tables.xrefs.extend((concept, "same", wikidata_id(item)) for item in dict.fromkeys(synset.items))

    def _add_glosses(self, concept: str | None, glosses: Iterable[Gloss], first: int, lexicon: Lexicon) -> None:
        for position, (lang, text, example) in enumerate(glosses, first):
            self._tables.glosses.add(concept, lang, text, example, position, lexicon.source)


def _number(sense: Sense, *, keyed: bool) -> int | None:
    if sense.number is not None:
        return sense.number + 1 - sense.lexicon.first_number
    # But for Princeton's, OMW's lexicons are made from tab files that do not order a word's senses.
    return None if sense.lexicon.id.startswith("omw-") and not keyed else sense.place
