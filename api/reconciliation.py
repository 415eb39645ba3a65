"""Which synsets a table's cell may name, given its column's type and the row's other cells."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from shinar.api.synset import Synset
from shinar.release.errors import InputError
from shinar.release.names import ALIAS, ANCHOR, FORM, fold, plain

if TYPE_CHECKING:
    from shinar.api.knowledge_base import KnowledgeBase

KINDS = {"concept": "Concept", "entity": "Named entity"}
# A cell that is any text about the row.
CONTEXT = "context"
FACTS = {
    "label": "Name",
    "lemmas": "All names",
    "definition": "Definition",
    "pos": "Part of speech",
    "kind": "Concept or entity",
    "wikipedia": "Wikipedia title",
    "wikidata": "Wikidata item",
    "ili": "Interlingual Index",
}

# How well a cell spells a name: exactly, in another form, as a part of it, or nearly. These are set by judgement.
_EXACT, _INFLECTED, _PARTIAL, _NEAR = 1.0, 0.9, 0.7, 0.5
# What each property that holds, or fails, multiplies a candidate's odds by.
_HOLDS, _FAILS = 30.0, 0.5
_SURE = 0.9
_MOST_CANDIDATES = 200
_QUALIFIED = re.compile(r"(.+?)\s*(?:\((.+)\)|,\s*(.+))\s*", re.DOTALL)


class Candidate(NamedTuple):
    synset: Synset
    # From 0 to 100.
    score: float
    # Whether nobody need check it.
    sure: bool


def values(synset: Synset, name: str) -> Sequence[str | Synset]:
    """A synset's values for one of FACTS, which may end in a language as in `label:it`, or for a relation."""
    fact, _, lang = name.partition(":")
    synset = synset.in_language(lang) if lang else synset
    match fact:
        case "label" | "lemmas":
            return synset.lemmas()[: 1 if fact == "label" else None]
        case "definition":
            return [gloss.text for gloss in synset.glosses()[:1]]
        case "wikipedia":
            return list(filter(None, [synset.wikipedia()]))
        case "pos" | "kind":
            return [getattr(synset, fact)]
        case "wikidata" | "ili":
            return [each.rpartition("/")[2] for each in synset.links() if re.match(rf"http://(www\.)?{fact}\.", each)]
    return synset.hypernyms() if fact == "hypernym" else synset.related(fact)


def reconcile(
    kb: "KnowledgeBase",
    text: str,
    lang: str = "en",
    *,
    types: Sequence[str] = (),
    strictness: str = "any",
    properties: Sequence[tuple[str, Sequence[str]]] = (),
) -> list[Candidate]:
    """Best first. A type is a synset or one of KINDS, of which a candidate must have `any` or `all`, or `should`."""
    lang, properties = kb.index.language(lang), list(properties)
    named = _named(kb, text, lang)
    if not named and (qualified := _QUALIFIED.fullmatch(text[:300])):
        named = _named(kb, qualified[1], lang)
        properties.append((CONTEXT, [qualified[2] or qualified[3]]))
    if not text.strip():
        named = _by_properties(kb, properties)
    elif not named:
        near = kb.words.corrections(text, lang, 3) + kb.words.completions(text, lang, 5)
        named = {each: (_NEAR, prior) for word, _ in near for each, (_, prior) in _named(kb, word, lang).items()}
    wanted = [each if each in KINDS else kb.index.resolve(each) for each in types]
    odds = {}
    for number, (spelling, prior) in list(named.items())[:_MOST_CANDIDATES]:
        synset = Synset(kb, number, lang)
        has = [each in (synset.kind, *kb.network.ancestors(number)) for each in wanted]
        if not has or strictness == "should" or (all if strictness == "all" else any)(has):
            # What the row says counts for more than how common a meaning is.
            odds[synset] = spelling**4 * prior ** (0.3 if properties else 1) * (_HOLDS if any(has) else 1)
    failed = set()
    for synset in odds:
        for name, given in properties:
            holds = _holds(kb, synset, name, given)
            odds[synset] *= _HOLDS**holds if holds else _FAILS
            failed |= {synset} if not holds else set()
    candidates = []
    for synset in sorted(odds, key=lambda each: -odds[each]):
        share, spelling = odds[synset] / sum(odds.values()), named[synset.number][0]
        sure = share >= _SURE and spelling >= _INFLECTED and synset not in failed
        candidates.append(Candidate(synset, round(spelling * (50 + 50 * share), 1), sure))
    return sorted(candidates, key=lambda each: -each.score)


def _named(kb: "KnowledgeBase", text: str, lang: str) -> dict[int, tuple[float, float]]:
    """How well the text spells each synset's name, and how common that meaning is."""
    if (identified := kb.index.find(text)) is not None:
        # A column of codes may well have an "I1" or a "Q3".
        return {identified: (_PARTIAL if text.strip().isalnum() else _EXACT, 1.0)}
    found = {}
    for name in reversed(kb.words.spelt_alike(text, lang)):
        for synset, prior, flags, *_ in kb.index.senses(name):
            spelling = _PARTIAL if flags & (ALIAS | ANCHOR) else _INFLECTED if flags & FORM else _EXACT
            found[synset] = spelling, prior + 0.1
    for place, synset in enumerate(kb.words.meanings(text, lang, "nvar"), 1):
        found.setdefault(synset, (_INFLECTED, 1 / place))
    # A column of names is far more often of nouns.
    return {each: (spelling, prior * (0.1 if kb.index.pos[each] else 1)) for each, (spelling, prior) in found.items()}


def _by_properties(
    kb: "KnowledgeBase", properties: Sequence[tuple[str, Sequence[str]]]
) -> dict[int, tuple[float, float]]:
    found: list[Synset] = []
    for name, given in properties:
        fact, _, lang = name.partition(":")
        cited = [each for text in given for each in kb.search(text, lang or "en")]
        if fact in ("label", "lemmas", "wikidata", "ili"):
            found += cited
        elif fact not in (*FACTS, CONTEXT):
            found += [each for other in cited for each in other.related(f"^{fact}".replace("^^", ""))]
    return {each.number: (_EXACT, each.uses) for each in found}


def _holds(kb: "KnowledgeBase", synset: Synset, name: str, given: Sequence[str]) -> float:
    """From 0 to 1."""
    if name == CONTEXT:
        around = [*synset.ancestors()[:6], *(edge.target for edge in synset.edges()[:50])]
        known = _words(
            " ".join(
                [
                    synset.definition(),
                    synset.wikipedia() or "",
                    *(name for each in around for name in each.lemmas()[:3]),
                ]
            )
        )
        return min(1.0, 0.7 * len(_words(" ".join(given)) & known))
    try:
        own = (
            [*synset.ancestors()[1:]]
            if name == "hypernym"
            else values(synset, "lemmas" + name[5:] if name.startswith("label") else name)
        )
    except InputError as error:
        raise InputError(f"The property {name[:40]!r} is none of {', '.join(FACTS)} or {CONTEXT}. {error}") from error
    spellings = {plain(fold(text)) for each in own for text in ([each] if isinstance(each, str) else each.lemmas())}
    numbers = {each.number for each in own if isinstance(each, Synset)}
    return float(any(plain(fold(each)) in spellings or kb.index.find(each) in numbers for each in given))


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w{3,}", plain(fold(text)))} - {"the", "and", "for"}
