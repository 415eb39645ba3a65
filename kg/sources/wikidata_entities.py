"""The rows of Wikidata's items, properties and lexemes."""

import re

from shinar.kg.sources import wikidata_classes as classes
from shinar.kg.sources.wikidata_json import Claims, Entity, Sense, qualifier_strings, references, statements, strings
from shinar.kg.sources.wikidata_names import add_title, by_language, is_proper_name, labels_of, wikipedia_of
from shinar.kg.tables import Tables
from shinar.ontology.ids import keyed_id, wikidata_id, wikipedia_id

SOURCE = "wikidata"

_INSTANCE_OF, _SUBCLASS_OF, _PARENT_TAXON = "P31", "P279", "P171"
_IMAGE, _WORDNET_31, _ILI, _OMEGAWIKI = "P18", "P8814", "P5063", "P1245"
_ITEM_FOR_SENSE, _IPA, _PRONUNCIATION = "P5137", "P898", "P7243"
_SENSE_RELATIONS = {"P5973": "similar", "P5974": "antonym", "P6593": "hypernym"}

_OFFSET = re.compile(r"([0-9]{8})-([nvasr])")
_ILI_ID = re.compile(r"i[0-9]+")


def add_entity(entity: Entity, tables: Tables) -> None:
    match entity.id[0]:
        case "Q":
            _add_item(entity, tables)
        case "L":
            _add_lexeme(entity, tables)
        case "P":
            labels = by_language(entity.labels)
            tables.properties.extend((entity.id, lang, texts[0]) for lang, texts in labels.items())
        case _:
            tables.skipped["Wikidata entities that are no item, property or lexeme"] += 1


def _add_item(item: Entity, tables: Tables) -> None:
    edges = dict.fromkeys(references(item.claims))
    types = {target for relation, target in edges if relation == _INSTANCE_OF}
    pages = [(*wiki, link) for site, link in (item.sitelinks or {}).items() if (wiki := wikipedia_of(site))]
    articles = [
        wikipedia_id(wiki, link.title) for wiki, _, link in pages if classes.REDIRECT_BADGES.isdisjoint(link.badges)
    ]
    if types & classes.HOUSEKEEPING:
        tables.skipped["Wikidata items for Wikimedia's own pages"] += 1
        if types & classes.DISAMBIGUATION:
            tables.redirects.extend((article, None) for article in articles)
        return

    descriptions = by_language(item.descriptions)
    names = labels_of(item, also={*descriptions, *(lang for _, lang, _ in pages)})
    entity = _is_entity({relation for relation, _ in edges}, types, names)
    for _, lang, link in pages:
        add_title(names.setdefault(lang, []), link.title)
    if not any(names.values()):
        tables.skipped["Wikidata items with no name"] += 1
        return

    concept = wikidata_id(item.id)
    tables.concepts.add(concept, entity, None, SOURCE)
    tables.senses.extend(
        (concept, lang, name, SOURCE, False, position, None, None, None)
        for lang, group in names.items()
        for position, name in enumerate(group, 1)
    )
    tables.glosses.extend((concept, lang, texts[0], False, 0, SOURCE) for lang, texts in descriptions.items())
    tables.xrefs.extend((concept, "same", article) for article in articles)
    _add_claims(concept, [edge for edge in edges if edge[1] != item.id], item.claims, tables)


def _is_entity(relations: set[str], types: set[str], names: dict[str, list[str]]) -> bool | None:
    if classes.HUMAN in types:
        return True
    # A taxon is an instance of "taxon" with a capital in its name, and yet a class of living things.
    if _SUBCLASS_OF in relations or _PARENT_TAXON in relations:
        return False
    return is_proper_name(names) if types else None


def _add_claims(concept: str, edges: list[tuple[str, str]], claims: Claims, tables: Tables) -> None:
    tables.relations.extend(
        (concept, relation, wikidata_id(target), None, None, None, SOURCE) for relation, target in edges
    )
    for file in dict.fromkeys(strings(claims, _IMAGE)):
        tables.media.add(concept, file, "commons.wikimedia.org", SOURCE)
    for offset in filter(None, map(_OFFSET.fullmatch, strings(claims, _WORDNET_31))):
        tables.xrefs.add(concept, "wn31", offset[1] + offset[2].replace("s", "a"))
    for ili in filter(_ILI_ID.fullmatch, strings(claims, _ILI)):
        tables.xrefs.add(concept, "ili", ili)
    for meaning in filter(str.isdecimal, strings(claims, _OMEGAWIKI)):
        tables.xrefs.add(concept, "same", keyed_id("ow", "n", meaning))


def _add_lexeme(lexeme: Entity, tables: Tables) -> None:
    if not (pos := classes.LEXICAL_CATEGORIES.get(lexeme.lexical_category)):
        tables.skipped["Wikidata lexemes of other parts of speech"] += 1
        return
    if not (lemmas := by_language(lexeme.lemmas)):
        tables.skipped["Wikidata lexemes with no known language"] += 1
        return
    for lang, spellings in lemmas.items():
        _add_forms(lexeme, lang, spellings, pos, tables)
    words = list(dict.fromkeys((lang, lemma) for lang, spellings in lemmas.items() for lemma in spellings))
    for number, sense in enumerate(lexeme.senses, 1):
        # Items are nouns, so a verb's or adjective's sense only points at its item.
        items = [item for relation, item in references(sense.claims) if relation == _ITEM_FOR_SENSE and pos == "n"]
        concepts = [*map(wikidata_id, dict.fromkeys(items))] or [_add_own_concept(lexeme, sense, pos, tables)]
        position = None if items else 1
        tables.senses.extend(
            (concept, lang, lemma, SOURCE, False, position, number, None, None)
            for concept in concepts
            for lang, lemma in words
        )


def _add_own_concept(lexeme: Entity, sense: Sense, pos: str, tables: Tables) -> str:
    concept = keyed_id("wd", pos, sense.id)
    tables.concepts.add(concept, lexeme.lexical_category == classes.PROPER_NOUN, None, SOURCE)
    for lang, texts in by_language(sense.glosses).items():
        tables.glosses.add(concept, lang, texts[0], False, 0, SOURCE)
    _add_claims(concept, list(dict.fromkeys(references(sense.claims))), sense.claims, tables)
    for property_id, other in references(sense.claims, "sense"):
        if relation := _SENSE_RELATIONS.get(property_id):
            tables.relations.add(concept, relation, keyed_id("wd", pos, other), None, None, None, SOURCE)
    return concept


def _add_forms(lexeme: Entity, lang: str, lemmas: list[str], pos: str, tables: Tables) -> None:
    forms: list[str] = []
    sounds = _ipa(lexeme.claims)
    for form in lexeme.forms:
        spellings = by_language(form.representations).get(lang, [])
        forms += spellings
        if lemmas[0] in spellings:
            sounds += _ipa(form.claims)
    tables.forms.extend((lang, lemmas[0], pos, form, SOURCE) for form in dict.fromkeys(forms) if form not in lemmas)
    tables.pronunciations.extend((lang, lemmas[0], pos, ipa, SOURCE) for ipa in dict.fromkeys(sounds))


def _ipa(claims: Claims) -> list[str]:
    qualified = [ipa for claim in statements(claims, _PRONUNCIATION) for ipa in qualifier_strings(claim, _IPA)]
    return strings(claims, _IPA) + qualified
