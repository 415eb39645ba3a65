"""The rows of one entry: a word in one language and part of speech, with its senses."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from shinar.kg.sources.wiktionary_attribution import Attribution
from shinar.kg.sources.wiktionary_json import Entry, Sense, Word
from shinar.kg.sources.wiktionary_languages import word_language
from shinar.kg.sources.wiktionary_words import inflected_forms, words_in
from shinar.kg.tables import Tables
from shinar.ontology.ids import digest, keyed_id, titled_id, wikidata_id
from shinar.ontology.languages import wikimedia_tag

_PARTS_OF_SPEECH = {"noun": "n", "name": "n", "verb": "v", "adj": "a", "adj_noun": "a", "adv": "r"}
_RELATIONS = {
    "antonyms": "antonym",
    "hypernyms": "hypernym",
    "hyponyms": "hyponym",
    "troponyms": "hyponym",
    "meronyms": "mero_part",
    "holonyms": "holo_part",
    "derived": "derivation",
    "related": "also",
}
_LONGEST_EXAMPLE = 200
# "bank" or "A surname." can gloss several senses of one word.
_SHORT_GLOSS_WORDS = 3

_ITEM = re.compile(r"Q[1-9][0-9]*")
_PAGE = re.compile(r"(?:([a-z][a-z-]*):)?(([^#:]+?)(?: \([^()#]*\))?)")
_IPA = re.compile(r"[/\\]([^/\\]+)[/\\]|\[[^\[\]]+\]|[^/\\\[\]]+")


@dataclass(frozen=True)
class Edition:
    # The subdomain, and the language of the glosses.
    code: str
    lang: str

    @property
    def source(self) -> str:
        return f"wiktionary-{self.code}"


def add_entry(entry: Entry, edition: Edition, tables: Tables) -> None:
    if not entry.word:
        tables.skipped["Wiktionary redirects"] += 1
    elif not (pos := _PARTS_OF_SPEECH.get(entry.pos)):
        tables.skipped["Wiktionary entries of other parts of speech"] += 1
    elif not (lang := word_language(entry.lang_code)):
        tables.skipped["Wiktionary entries in reconstructed or unknown languages"] += 1
    else:
        _Rows(entry, lang, pos, edition, tables).add()


def _is_form(sense: Sense, entry: Entry) -> bool:
    # wiktextract files "agent noun of fahren; driver" with the inflections, but it is a word of its own.
    if "agent" in sense.tags:
        return False
    tags = (*sense.tags, *entry.tags) if len(entry.senses) == 1 else sense.tags
    return bool(sense.form_of or sense.alt_of or "form-of" in tags or "alt-of" in tags or "form-of" in entry.tags)


def _gloss(sense: Sense) -> str:
    """The most specific one. A sub-sense that only states a construction, in brackets, keeps its parent's."""
    texts = [text.strip() for text in sense.glosses if text.strip()]
    if len(texts) > 1 and texts[-1].startswith("[") and texts[-1].endswith("]"):
        return " ".join(texts[-2:])
    return "".join(texts[-1:])


@dataclass
class _Rows:
    entry: Entry
    lang: str
    pos: str
    edition: Edition
    tables: Tables

    def add(self) -> None:
        word, tables = self.entry.word, self.tables
        concepts: dict[int, str] = {}
        lemmas: list[str] = []
        for place, sense in enumerate(self.entry.senses):
            if _is_form(sense, self.entry):
                lemmas += self._lemmas(sense)
            elif _gloss(sense):
                concepts[place] = self._id(sense, set(concepts.values()))
                self._add_concept(concepts[place], sense, len(concepts))
            else:
                tables.skipped["Wiktionary senses with no gloss"] += 1
        lang, pos, source = self.lang, self.pos, self.edition.source
        tables.forms.extend((lang, lemma, pos, word, source) for lemma in dict.fromkeys(lemmas) if lemma != word)
        if concepts:
            forms = dict.fromkeys(inflected_forms(self.entry, self.lang, self.pos))
            tables.forms.extend((lang, word, pos, form, source) for form in forms if form != word)
            tables.pronunciations.extend((lang, word, pos, ipa, source) for ipa in dict.fromkeys(self._ipa()))
            self._add_linked_words(concepts)
            self._add_xrefs(concepts)

    def _lemmas(self, sense: Sense) -> list[str]:
        if "misspelling" in sense.tags or "romanization" in sense.tags:
            self.tables.skipped["Wiktionary misspellings and romanisations"] += 1
            return []
        targets = sense.form_of or sense.alt_of or self.entry.form_of or self.entry.alt_of
        # What follows the first is often the rest of the gloss, cut at its commas.
        texts = [target.word for place, target in enumerate(targets) if not place or " " not in target.word]
        return [lemma for text in texts for lemma in words_in(text, self.lang)]

    def _id(self, sense: Sense, taken: set[str]) -> str:
        """From the gloss and not the sense's place, which changes whenever an editor adds one above it."""
        entry = self.entry
        key = ["name"] * (entry.pos == "name") + list(sense.glosses)
        if len(" ".join(sense.glosses).split()) <= _SHORT_GLOSS_WORDS:
            key += [*sense.raw_glosses, *sense.raw_tags, str(entry.etymology_number or 1)]
        while True:
            concept = keyed_id("wikt", self.pos, self.edition.code, entry.lang_code, entry.word, digest("\n".join(key)))
            if concept not in taken:
                return concept
            key += ["", *sense.raw_glosses, *sense.raw_tags, *sense.tags]

    def _add_concept(self, concept: str, sense: Sense, number: int) -> None:
        tables, source = self.tables, self.edition.source
        tables.concepts.add(concept, self.entry.pos == "name", None, source)
        tables.senses.add(concept, self.lang, self.entry.word, source, False, 1, number, None, None)
        tables.glosses.add(concept, self.edition.lang, _gloss(sense), False, 0, source)
        examples = [
            text
            for example in sense.examples
            if not example.ref and not example.type.startswith("quot")
            if 0 < len(text := " ".join(example.text.split())) <= _LONGEST_EXAMPLE
        ]
        tables.glosses.extend((concept, self.lang, text, True, place, source) for place, text in enumerate(examples))

    def _ipa(self) -> Iterator[str]:
        for sound in self.entry.sounds:
            # Beside a recording, it transcribes one speaker, often with an article.
            if sound.audio and any(other.ipa and not other.audio for other in self.entry.sounds):
                continue
            for text in [sound.ipa] if isinstance(sound.ipa, str) else sound.ipa:
                match = _IPA.fullmatch(text.strip())
                if match and "…" not in text and not text.lstrip("/[\\").startswith("-"):
                    yield f"/{match[1]}/" if match[1] else match[0]

    def _attributed(self, field: str, concepts: dict[int, str], attribution: Attribution) -> Iterator[tuple[str, Word]]:
        unplaced: list[Word] = list(getattr(self.entry, field))
        for place, sense in enumerate(self.entry.senses):
            for word in getattr(sense, field):
                if word.guess:
                    unplaced.append(word)
                elif place in concepts:
                    yield concepts[place], word
        for word in unplaced:
            if not (places := [place for place in attribution.senses_of(word) if place in concepts]):
                kind = field if field in ("translations", "synonyms") else "related words"
                self.tables.skipped[f"Wiktionary {kind} whose sense is not clear"] += 1
            for place in places:
                yield concepts[place], word

    def _add_linked_words(self, concepts: dict[int, str]) -> None:
        attribution = Attribution(self.entry.senses, self.edition.lang)
        names: list[tuple[str, str, str]] = []
        related: list[tuple[str, str, str]] = []
        for concept, word in self._attributed("translations", concepts, attribution):
            if lang := word_language(word.lang_code or word.code or ""):
                names += ((concept, lang, text) for text in words_in(word.word, lang))
        for concept, word in self._attributed("synonyms", concepts, attribution):
            texts = words_in(word.word, self.lang)
            # A thesaurus page gathers words far more loosely than an entry does.
            if word.source.startswith("Thesaurus:"):
                related += ((concept, "similar", text) for text in texts)
            else:
                names += ((concept, self.lang, text) for text in texts)
        for field, relation in _RELATIONS.items():
            for concept, word in self._attributed(field, concepts, attribution):
                related += ((concept, relation, text) for text in words_in(word.word, self.lang))
        source, headword = self.edition.source, self.entry.word
        self.tables.senses.extend(
            (concept, lang, text, source, False, None, None, None, None)
            for concept, lang, text in dict.fromkeys(names)
            if (lang, text) != (self.lang, headword)
        )
        self.tables.word_relations.extend(
            (concept, relation, self.lang, text, source)
            for concept, relation, text in dict.fromkeys(related)
            if text != headword
        )

    def _add_xrefs(self, concepts: dict[int, str]) -> None:
        """Items and articles are nouns. One that several senses cite is only their topic."""
        if self.pos != "n":
            return
        cited = [
            (concept, same) for place, concept in concepts.items() for same in self._same(self.entry.senses[place])
        ]
        uses = Counter(same for _, same in cited)
        self.tables.xrefs.extend((concept, "same", same) for concept, same in cited if uses[same] == 1)

    def _same(self, sense: Sense) -> Iterator[str]:
        if len(items := set(sense.wikidata)) == 1:
            yield from map(wikidata_id, filter(_ITEM.fullmatch, items))
        # A sense also lists the articles that its gloss or its quotations mention.
        for page in filter(None, map(_PAGE.fullmatch, dict.fromkeys(sense.wikipedia))):
            wiki, title, name = page[1] or self.edition.code, page[2], page[3]
            if name.casefold() == self.entry.word.casefold() and wikimedia_tag(wiki) == self.lang:
                yield titled_id(wiki, title)
