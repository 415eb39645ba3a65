"""An item's names in each language, and whether they are proper names."""

import re
from functools import cache

import langcodes

from shinar.kg.sources.wikidata_json import Entity, Terms
from shinar.ontology.languages import CAPITALISES_NOUNS, wikimedia_tag

_RENAMED_WIKIS = {"be-x-old": "be-tarask"}
_RETIRED_CODES = {"eml": "egl", "tokipona": "tok"}
_NO_LANGUAGE = ("mul", "mis", "und", "zxx")
# These write a common noun small even where English does not: christianisme, inglés, gennaio.
_SPARING_CAPITALS = ("fr", "es", "it", "pt")
_BRACKETED = re.compile(r" \([^()]*\)$")


@cache
def term_language(code: str) -> str | None:
    """
    >>> [term_language(code) for code in ("pt-br", "sr-el", "de-x-Q188", "als", "mul")]
    ['pt', 'sr', 'de', 'gsw', None]
    """
    code = code.partition("-x-")[0]
    tag = _RETIRED_CODES.get(code) or wikimedia_tag(code) or wikimedia_tag(code.partition("-")[0])
    return None if tag in _NO_LANGUAGE else tag


@cache
def wikipedia_of(site: str) -> tuple[str, str] | None:
    """The subdomain and language of a sitelink's site, if it is a Wikipedia.

    >>> wikipedia_of("zh_yuewiki"), wikipedia_of("commonswiki"), wikipedia_of("enwikiquote")
    (('zh-yue', 'yue'), None, None)
    """
    subdomain = site.removesuffix("wiki").replace("_", "-")
    lang = term_language(subdomain) if site.endswith("wiki") else None
    return (_RENAMED_WIKIS.get(subdomain, subdomain), lang) if lang else None


@cache
def _in_latin_script(lang: str) -> bool:
    return langcodes.Language.get(lang).maximize().script == "Latn"


def by_language(terms: Terms) -> dict[str, list[str]]:
    """Each language's own term, then those of its regional and script variants."""
    found: dict[str, list[str]] = {}
    for code, term in (terms or {}).items():
        if (lang := term_language(code)) and (text := term.value.strip()):
            if lang not in found:
                found[lang] = [text]
            else:
                found[lang].insert(0 if code == lang else len(found[lang]), text)
    return found


def labels_of(entity: Entity, also: set[str]) -> dict[str, list[str]]:
    """Labels, then aliases. `mul` stands in for a missing label in English, and in `also` where its script fits."""
    names = by_language(entity.labels)
    aliases = entity.aliases or {}
    if entity.labels and (term := entity.labels.get("mul")) and (default := term.value.strip()):
        for lang in ("en", *sorted(also)):
            if lang not in names and _in_latin_script(lang):
                names[lang] = [default]
        for group in names.values():
            if group[0] == default:
                group += (alias.value.strip() for alias in aliases.get("mul", ()))
    for code, terms in aliases.items():
        if language := term_language(code):
            names.setdefault(language, []).extend(alias.value.strip() for alias in terms)
    return {lang: kept for lang, group in names.items() if (kept := list(dict.fromkeys(filter(None, group))))}


def add_title(names: list[str], title: str) -> None:
    """A page's title is a last name. Its first capital is MediaWiki's, so the label decides on it."""
    if title in names:
        return
    name = _BRACKETED.sub("", title).strip()
    if not name or name.casefold() in map(str.casefold, names):
        return
    small = names and names[0].islower() and name[1:].islower()
    names.append(name[0].lower() + name[1:] if small else name)


def is_proper_name(names: dict[str, list[str]]) -> bool | None:
    """By its capitals, or None if it has no label in a language where they tell.

    >>> [is_proper_name({"en": [name]}) for name in ("eBay", "2008 Olympics", "vitamin C", "1984")]
    [True, True, False, None]
    """
    small = [names[lang][0].islower() for lang in _SPARING_CAPITALS if lang in names]
    if sum(small) > max(1, len(small) / 2):
        return False
    for lang in ["en"] if "en" in names else sorted(names.keys() - CAPITALISES_NOUNS):
        for word in names[lang][0].split():
            if word.lower() != word.upper():
                return not word.islower()
    return None
