"""From a word as it is written to the lemmas that it may stand for."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from unicodedata import combining, normalize

from shinar.disambiguation import english, grammar, semitic
from shinar.release.names import ALIAS, POS, NameIndex, fold, name_key

_SIMPLEMMA_CODES = {"hr": "hbs", "sh": "hbs", "sr": "hbs", "bs": "hbs"}
_ENDINGS = tuple({ending for ending, _, _ in english.DETACHMENTS})

# No word is longer, and a lemmatiser's time grows with the square of the length.
LONGEST_WORD = 80


@cache
def has_lemmatiser(lang: str) -> bool:
    # Imported on demand: it would be a quarter of the start of every look-up, and English ones never need it.
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return _SIMPLEMMA_CODES.get(lang, lang) in SUPPORTED_LANGUAGES


def lemmatise(spelling: str, lang: str) -> str:
    """The folded lemma, in a language that `has_lemmatiser`."""
    return fold(written_lemma(spelling, lang))


def written_lemma(spelling: str, lang: str) -> str:
    from shinar.disambiguation.dictionaries import LEMMATISER

    return LEMMATISER.lemmatize(spelling.encode(errors="ignore").decode(), _SIMPLEMMA_CODES.get(lang, lang))


def is_known(spelling: str, lang: str) -> bool:
    """Whether the dictionary of a language that `has_lemmatiser` has the word."""
    from shinar.disambiguation.dictionaries import LOOKUP

    return LOOKUP.get_lemma(normalize("NFC", spelling), _SIMPLEMMA_CODES.get(lang, lang)) is not None


def base_forms(index: NameIndex, spelling: str, lang: str) -> dict[str, str]:
    """Folded lemmas other than the word itself, each with the parts of speech that it may have."""
    folded = fold(spelling)
    found: dict[str, str] = {}
    if 1 < len(folded) <= LONGEST_WORD and not folded.isdigit():
        for lemma, pos in _guesses(index, spelling, folded, lang):
            if lemma and lemma != folded:
                found.setdefault(lemma, "")
                found[lemma] += pos
    return found


def _guesses(index: NameIndex, spelling: str, folded: str, lang: str) -> Iterator[tuple[str, str]]:
    if lang == "en":
        # simplemma gives one lemma and no part of speech, but "leaves" has two of each. WordNet lists the
        # irregular forms, so that only regular endings are left.
        if not folded.isascii() and name_key(lang, folded) not in index.names:
            # WordNet spells "café" and "naïve" with no accent.
            folded = "".join(each for each in normalize("NFD", folded) if not combining(each))
            yield folded, POS
        for ending, stem, pos in english.DETACHMENTS if folded.endswith(_ENDINGS) else ():
            if folded.endswith(ending) and len(folded) > len(ending) + 1 and not folded.endswith("ss"):
                yield folded.removesuffix(ending) + stem, pos
        return
    lemmas = [lemmatise(each, lang) for each in dict.fromkeys([spelling, spelling.lower()]) if has_lemmatiser(lang)]
    yield from ((lemma, "v" if grammar.is_conjugated(folded, lemma, lang) else POS) for lemma in lemmas)
    # The lemmatiser gives one lemma, and "porta" is both a door and "carries".
    yield from ((verb, "v") for verb in grammar.infinitives(folded, lang) if _is_word(index, lang, verb, "v"))
    if not any(name_key(lang, each) in index.names for each in (folded, *lemmas)):
        yield from islice((each for each in _last_resorts(index, folded, lang) if _is_word(index, lang, *each)), 1)


def _last_resorts(index: NameIndex, folded: str, lang: str) -> Iterator[tuple[str, str]]:
    """For a word that is no name and no form of one, best first."""
    if lang in semitic.AFFIXES:
        yield from semitic.stems(folded, lang)
    elif not has_lemmatiser(lang):
        # The longest name that the word starts with, if what is left could be an ending.
        shortest = 2 if "가" <= folded[0] <= "힣" else max(4, len(folded) - 4)
        yield from ((folded[:length], POS) for length in range(len(folded) - 1, shortest - 1, -1))
    else:
        for verb in grammar.without_enclitics(folded, lang):
            yield lemmatise(verb, lang), "v"
        for modifiers, head in grammar.compound_parts(folded, lang):
            if any(_is_word(index, lang, each, POS) for each in modifiers) or _ends_in_word(index, lang, modifiers[0]):
                yield from ((each, "na") for each in (head, lemmatise(head.capitalize(), lang), lemmatise(head, lang)))


def _ends_in_word(index: NameIndex, lang: str, modifier: str) -> bool:
    """Whether a compound's first part is a compound itself."""
    parts = (part for start in range(3, len(modifier) - 3) for part in (modifier[start:], modifier[start:-1]))
    return any(len(part) > 3 and _is_word(index, lang, part, "n") for part in parts)


def _is_word(index: NameIndex, lang: str, folded: str, pos: str) -> bool:
    name = index.names.get(name_key(lang, folded))
    senses = () if name is None else index.senses(name)
    return any(POS[index.pos.item(synset)] in pos and not flags & ALIAS for synset, _, flags, _, _ in senses)
