"""Translation memories in TMX."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from shinar.disambiguation.parallel.lines import elements, line_of
from shinar.disambiguation.parallel.pairs import Pair
from shinar.ontology.languages import language_tag
from shinar.release.errors import InputError

# These hold the original file's markup, not its text.
_CODES = ("{*}bpt", "{*}ept", "{*}it", "{*}ph", "{*}ut")


def _code(variant: etree._Element) -> str:
    # TMX 1.1 had no namespace on it.
    return variant.get("{http://www.w3.org/XML/1998/namespace}lang") or variant.get("lang") or ""


def languages(path: Path) -> list[tuple[int, str]]:
    """Those of the first unit that has several, the source's first, each with its line."""
    source = None
    for element in elements(path, "{*}header", "{*}tu"):
        source = language_tag(element.get("srclang", "")) or source
        if len(found := [(line_of(each), _code(each)) for each in element.iter("{*}tuv")]) > 1:
            return sorted(found, key=lambda each: language_tag(each[1]) != source)
    return []


def pairs(path: Path, langs: tuple[str, str]) -> Iterator[Pair]:
    """A pair for each unit. A side that the unit lacks is empty."""
    seen = set[str]()
    for unit in elements(path, "{*}tu"):
        etree.strip_elements(unit, *_CODES, with_tail=False)
        texts: dict[str, str] = {}
        for variant in unit.iter("{*}tuv"):
            if (lang := language_tag(_code(variant))) is None:
                raise InputError(f"{path}, line {variant.sourceline}: {_code(variant)[:40]!r} is no language code.")
            for segment in variant.iter("{*}seg"):
                texts.setdefault(lang, " ".join("".join(map(str, segment.itertext())).split()))
        seen.update(texts)
        yield Pair(texts.get(langs[0], ""), texts.get(langs[1], ""), id=unit.get("tuid"), line=line_of(unit))
    if lacking := [lang for lang in langs if lang not in seen]:
        raise InputError(f"{path} has no unit in {lacking[0]!r}. It has: {', '.join(sorted(seen)) or 'none'}.")
