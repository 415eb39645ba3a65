"""Language tags: BCP 47 inside, any common spelling outside."""

from functools import lru_cache

CAPITALISES_NOUNS = frozenset({"de", "gsw", "lb", "bar", "nds", "ksh", "pfl", "pdc", "frr", "stq", "vmf"})

# Individual languages that users know by their macrolanguage's tag, and tags that langcodes
# would replace with one that lexicons do not use.
_PREFERRED = {
    "als": "sq",
    "arb": "ar",
    "cmn": "zh",
    "fil": "tl",
    "hbs": "sh",
    "no": "nb",
    "nor": "nb",
    "pes": "fa",
    "sh": "sh",
    "swh": "sw",
    "tgl": "tl",
    "tl": "tl",
    "zsm": "ms",
}


@lru_cache(maxsize=4096)
def language_tag(code: str) -> str | None:
    """The tag under which Shinar files a language, or None if the code names no language.

    >>> [language_tag(code) for code in ("EN", "eng", "en-US", "cmn", "roa-x-tar", "klingon")]
    ['en', 'en', 'en', 'zh', 'roa-x-tar', None]
    """
    import langcodes

    code = code.strip().lower().replace("_", "-")
    if not langcodes.tag_is_valid(code):
        return None
    primary = code.partition("-")[0]
    tag = _PREFERRED.get(primary) or langcodes.Language.get(code).language
    if tag is None:
        return None
    # A private-use part is all that tells apart the languages filed under one family's code.
    return code if code.startswith(f"{primary}-x-") else _PREFERRED.get(tag, tag)


# Wikimedia's codes that mean something else, or nothing, in BCP 47.
_WIKIMEDIA = {
    "als": "gsw",
    "bat-smg": "sgs",
    "bh": "bho",
    "fiu-vro": "vro",
    "map-bms": "jv-x-bms",
    "minnan": "nan",
    "nrm": "nrf",
    "roa-rup": "rup",
    "roa-tara": "nap-x-tara",
    "simple": "en",
    "zh-classical": "lzh",
    "zh-min-nan": "nan",
    "zh-yue": "yue",
}


@lru_cache(maxsize=4096)
def wikimedia_tag(code: str) -> str | None:
    """The tag of a Wikipedia's, Wiktionary's or Wikidata's language code.

    >>> wikimedia_tag("als"), wikimedia_tag("simple"), wikimedia_tag("zh_yue")
    ('gsw', 'en', 'yue')
    """
    code = code.lower().replace("_", "-")
    return _WIKIMEDIA.get(code) or language_tag(code)


@lru_cache(maxsize=4096)
def language_name(tag: str) -> str:
    """In English.

    >>> language_name("it"), language_name("roa-x-tar")
    ('Italian', 'roa-x-tar')
    """
    import langcodes

    return tag if "-x-" in tag else langcodes.Language.get(tag, normalize=False).language_name()
