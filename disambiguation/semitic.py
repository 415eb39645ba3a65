"""Arabic and Hebrew language data: the clitics and endings that are written as one word with a stem."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import regex

from shinar.release.names import POS


class Affixes(NamedTuple):
    # Each with the parts of speech that it goes with. An ending also has what replaces it in the lemma.
    prefixes: dict[str, str]
    endings: tuple[tuple[str, str, str], ...]


def _prefixes(conjunctions: str, *groups: tuple[str, str]) -> dict[str, str]:
    own = [("", POS), *((prefix, pos) for listed, pos in groups for prefix in listed.split())]
    found: dict[str, str] = {}
    for conjunction, (prefix, pos) in product(["", *conjunctions.split()], own):
        found[conjunction + prefix] = found.get(conjunction + prefix, "") + pos
    return found


def _endings(*groups: tuple[str, str, str]) -> tuple[tuple[str, str, str], ...]:
    return (("", "", POS), *((ending, stem, pos) for listed, stem, pos in groups for ending in listed.split()))


_PRONOUNS = "ه ها هم هما هن ك كم كما ي نا"
AFFIXES = {
    "ar": Affixes(
        _prefixes("و ف", ("ال بال كال لل ب ل ك", "na"), ("ي ت ن ا سي ست سن سا لي لت", "v")),
        _endings(
            (_PRONOUNS, "", "nv"),
            (" ".join("ت" + pronoun for pronoun in _PRONOUNS.split()), "ة", "n"),
            ("ات تان تين اتها اته اتهم اتنا", "ة", "n"),
            ("ات ون ين ان ا ة", "", "na"),
            ("ت وا ون تم", "", "v"),
        ),
    ),
    "he": Affixes(
        _prefixes("ו ש וש כש", ("ה ב ל כ מ מה", "na"), ("י ת נ א מ ל", "v")),
        _endings(
            ("ים ות י יים", "", "na"),
            ("ות ת תו תה תי תם ים", "ה", "n"),
            ("יות", "ית", "n"),
            ("ו ה ם נו יו יה יהם", "", "n"),
            ("ה ת", "", "a"),
            ("תי ת ה ו נו תם ים ות", "", "v"),
            ("תה ו יתי ינו", "ה", "v"),
        ),
    ),
}
_FINAL_LETTERS = dict(zip("כמנפצ", "ךםןףץ", strict=True))


def stems(folded: str, lang: str) -> Iterator[tuple[str, str]]:
    """What is left of a word without its affixes, longest first, with the parts of speech that it may have.

    >>> ("مدرسة", "n") in stems("ومدرستهم", "ar"), ("מלך", "na") in stems("והמלכים", "he")
    (True, True)
    """
    prefixes, endings = AFFIXES[lang]
    found = []
    for prefix in (prefix for prefix in prefixes if folded.startswith(prefix)):
        for ending, replacement, pos in endings:
            if folded.endswith(ending) and len(stem := folded[len(prefix) : len(folded) - len(ending)]) >= 2:
                stem = stem + replacement if replacement else stem[:-1] + _FINAL_LETTERS.get(stem[-1], stem[-1])
                if shared := "".join(each for each in POS if each in pos and each in prefixes[prefix]):
                    found.append((stem, shared))
    yield from sorted(found, key=lambda each: -len(each[0]))


_MARKS = "[\u05b0-\u05c2]*"
# Holam and qubuts that no vav carries, and hiriq in an open syllable that no yod follows.
_O_OR_U = regex.compile(rf"(?<!ו{_MARKS})[\u05b9\u05bb]{_MARKS}+(?![וא]|ה\b)")
_I = regex.compile(rf"\u05b4{_MARKS}+(?=[א-טכ-ת]\p{{M}}*\u05bc)(?!.\p{{M}}*\u05b0)")


def unpointed(pointed: str) -> str:
    """A dictionary's pointed Hebrew, with the letters that ordinary text writes for its vowels.

    >>> from shinar.release.names import fold
    >>> [fold(unpointed(word)) for word in ("שֻׁלְחָן", "דִּבֵּר", "בֹּקֶר", "כֶּלֶב")]
    ['שולחן', 'דיבר', 'בוקר', 'כלב']
    """
    return _I.sub("י", _O_OR_U.sub("ו", pointed))
