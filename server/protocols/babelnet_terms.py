"""BabelNet's names for parts of speech, sources and relations."""

import re
from functools import lru_cache
from typing import Any

POS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}

# Its sources that Shinar lacks may be asked for too, and have nothing.
WANTED_SOURCES = re.compile(
    r"BABELNET|WN(TR|2020)?|OEWN|OMWN(_[\w-]+)?|OMWIKI|WIKT(LB)?|WIKI(RED|DIS|CAT|TR|QU|QUREDI|DATA(_ALIAS)?)?"
    r"|GEONM|FRAMENET|VERBNET|VERBATLAS|MSTERM|MCR_\w+|IWN|WONEF|SALDO|ICEWN"
)
_SOURCES = {
    "wordnet": "WN",
    "wikipedia": "WIKI",
    "wikidata": "WIKIDATA",
    "wiktionary": "WIKT",
    "omw-wiktionary": "WIKT",
    "omegawiki": "OMWIKI",
    "lmf-oewn": "OEWN",
}
_OWN = ("glossary-", "rdf-", "lmf-")

# WordNet's symbol, its name, and BabelNet's short name and group.
_POINTERS = {
    "hypernym": ("@", "Hypernym", "is-a", "HYPERNYM"),
    "instance_hypernym": ("@i", "Instance hypernym", "is-a", "HYPERNYM"),
    "hyponym": ("~", "Hyponym", "has-kind", "HYPONYM"),
    "instance_hyponym": ("~i", "Instance hyponym", "has-instance", "HYPONYM"),
    "holo_member": ("#m", "Member holonym", "member-of", "HOLONYM"),
    "holo_part": ("#p", "Part holonym", "part-of", "HOLONYM"),
    "holo_substance": ("#s", "Substance holonym", "substance-of", "HOLONYM"),
    "mero_member": ("%m", "Member meronym", "has-member", "MERONYM"),
    "mero_part": ("%p", "Part meronym", "has-part", "MERONYM"),
    "mero_substance": ("%s", "Substance meronym", "has-substance", "MERONYM"),
    "antonym": ("!", "Antonym", "antonym", "OTHER"),
    "similar": ("&", "Similar To", "sim", "OTHER"),
    "also": ("^", "Also See", "also-see", "OTHER"),
    "attribute": ("=", "Attribute", "attrib", "OTHER"),
    "entails": ("*", "Entailment", "entails", "OTHER"),
    "causes": (">", "Cause", "cause", "OTHER"),
    "derivation": ("+", "Derivationally related form", "deriv", "OTHER"),
    "pertainym": ("\\", "Pertainym", "pertains-to", "OTHER"),
    "participle": ("<", "Participle", "participle", "OTHER"),
    "domain_topic": (";c", "Domain of synset - TOPIC", "domain", "OTHER"),
    "domain_region": (";r", "Domain of synset - REGION", "domain", "OTHER"),
    "exemplifies": (";u", "Domain of synset - USAGE", "domain", "OTHER"),
    "has_domain_topic": ("-c", "Member of this domain - TOPIC", "domain-member", "OTHER"),
    "has_domain_region": ("-r", "Member of this domain - REGION", "domain-member", "OTHER"),
    "is_exemplified_by": ("-u", "Member of this domain - USAGE", "domain-member", "OTHER"),
    "link": ("r", "Semantically related form", "related", "OTHER"),
}


@lru_cache(4096)
def source_name(source_id: str, lang: str = "", inexact: bool = False) -> str:
    """
    >>> source_name("wikipedia-en"), source_name("multiwordnet-it", "it"), source_name("glossary-acme")
    ('WIKI', 'OMWN_IT', 'GLOSSARY-ACME')
    """
    for start, name in _SOURCES.items():
        if source_id == start or (start != "wordnet" and source_id.startswith(f"{start}-")):
            return "WIKIRED" if name == "WIKI" and inexact else name
    return source_id.upper() if source_id.startswith(_OWN) else f"OMWN_{lang.upper()}"


@lru_cache(4096)
def pointer(relation: str) -> dict[str, Any]:
    symbol, name, short, group = _POINTERS.get(relation) or (f"wd{relation.lower()}", relation, relation, "OTHER")
    about = {"fSymbol": symbol, "name": name, "shortName": short, "relationGroup": group, "isAutomatic": False}
    return {"language": "MUL" if relation.startswith("P") else "EN", "pointer": about}
