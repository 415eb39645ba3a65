"""Language data for languages with no tagger: compounds, enclitics, and the words that hint at a part of speech."""

import re
from collections.abc import Iterator

# With a full stop, before a name.
ABBREVIATED_TITLES = frozenset(
    [
        "mr",
        "mrs",
        "ms",
        "dr",
        "prof",
        "sen",
        "rep",
        "gov",
        "gen",
        "col",
        "capt",
        "lt",
        "sgt",
        "rev",
        "sr",
        "sra",
        "sig",
        "dott",
        "mme",
        "hr",
    ]
)

# What may join the parts of a compound.
_LINKS = {
    "de": ("", "s", "es", "n", "en", "er", "e"),
    "nl": ("", "s", "en", "e"),
    **dict.fromkeys(("da", "nb", "nn", "sv"), ("", "s", "e")),
    "is": ("", "s", "a", "ar", "u"),
    **dict.fromkeys(("et", "fi", "hu"), ("", "n")),
}
COMPOUNDING = frozenset(_LINKS)
_SHORTEST_MODIFIER, _SHORTEST_HEAD = 3, 4
# Endings that are also nouns.
_NO_HEADS = ("schaft", "heit", "keit", "ungen", "innen", "lich", "isch", "ende", "tion", "ning", "heid", "lijk")

_ENCLITICS = {
    "it": re.compile("(?:(?:me|te|se|ce|ve|glie)?(?:l[oaie]|ne)|[mtscv]i|gli)$"),
    "es": re.compile("(?:(?:me|te|se|nos|os)?l[oae]s?|me|te|se|nos|os)$"),
}
_UNSTRESSED = str.maketrans("áéíóú", "aeiou")

# The ending of the third person, and those of the infinitives that it may be of.
_PRESENT: dict[str, dict[str, tuple[str, ...]]] = {
    "it": {"a": ("are",), "e": ("ere", "ire")},
    "es": {"a": ("ar",), "e": ("er", "ir")},
    "pt": {"a": ("ar",), "e": ("er", "ir")},
    "fr": {"e": ("er",), "ent": ("er",)},
}

# Their inflected forms are grammar. Wiktionary lists them under the English "can" and "will", as in tins and estates.
AUXILIARIES = {
    "it": frozenset({"potere", "dovere", "essere", "avere"}),
    "es": frozenset({"poder", "deber", "ser", "haber", "estar"}),
    "pt": frozenset({"poder", "dever", "ser", "haver", "estar"}),
    "fr": frozenset({"pouvoir", "devoir", "être", "avoir"}),
    "de": frozenset({"können", "müssen", "sollen", "dürfen", "werden"}),
    "nl": frozenset({"kunnen", "moeten", "zullen", "mogen", "worden"}),
}
# Function words that the stop lists lack, or that also name something.
FUNCTION_WORDS = {"he": "ליד בין תחת מול לפני אחרי", "th": "ฉัน ผม คุณ เขา เรา"}

# How much likelier a noun, a verb, an adjective and an adverb are than their priors say.
Odds = tuple[float, float, float, float]
EVEN: Odds = (1.0, 1.0, 1.0, 1.0)
NOT_NOUN: Odds = (0.02, 1.0, 1.0, 1.0)
NOMINAL: Odds = (1.0, 0.02, 0.5, 0.05)
_MOSTLY_NOMINAL: Odds = (1.0, 0.15, 0.5, 0.1)
_VERBAL: Odds = (0.05, 1.0, 0.3, 0.5)

# Determiners, and then subject pronouns, reflexives and auxiliaries.
_BEFORE = {
    "es": (
        "el un una unos unas del al su sus mi mis tu tus este esta estos estas ese esa cada nuestro nuestra",
        "yo tú él ella nosotros ellos ellas se me te nos he has ha hemos han había habían",
    ),
    "fr": (
        "un une des du au aux ce cet cette ces son sa ses mon ma mes ton ta tes notre votre leurs chaque",
        "je j tu il elle on nous vous ils elles se s me m te ne n ai avons avez ont avait avaient qui",
    ),
    "it": (
        "il i un uno una del dello della dei degli delle dell al allo alla ai agli alle all dal dallo dalla dai dagli "
        "dalle dall nel nello nella nei negli nelle nell sul sullo sulla sui sugli sulle sull ogni suo sua suoi sue "
        "mio mia questa quel quella",
        "io tu lui lei noi voi si mi ti ci vi non ho hai ha abbiamo avete hanno aveva avevano",
    ),
    "pt": (
        "um uma uns umas do da dos das no na nas ao aos à às pelo pela seu sua meu minha este esta cada",
        "eu tu ele ela nós eles elas você vocês se me te não",
    ),
    "nl": ("de een deze mijn onze elke", "ik jij hij zij wij we ze jullie te"),
}
# These are pronouns before a verb too, but far more often articles.
_ARTICLES = {"es": "la los las", "fr": "le la les l leur", "it": "lo la le gli l", "pt": "o a os as"}
# The odds of the word after each of these.
HINTS = {
    lang: dict.fromkeys(nominal.split(), NOMINAL)
    | dict.fromkeys(verbal.split(), _VERBAL)
    | dict.fromkeys(_ARTICLES.get(lang, "").split(), _MOSTLY_NOMINAL)
    for lang, (nominal, verbal) in _BEFORE.items()
}


def compound_parts(folded: str, lang: str) -> Iterator[tuple[list[str], str]]:
    """Each way to cut a word, longest head first: what the first part is without its linking letters, and the head.

    >>> (["arbeits", "arbeit"], "markt") in compound_parts("arbeitsmarkt", "de")
    True
    """
    for cut in range(_SHORTEST_MODIFIER, len(folded) - _SHORTEST_HEAD + 1) if lang in _LINKS else ():
        first, head = folded[:cut], folded[cut:]
        if not head.startswith(_NO_HEADS):
            bare = (first.removesuffix(link) for link in _LINKS[lang] if first.endswith(link))
            yield [each for each in bare if len(each) >= _SHORTEST_MODIFIER], head


def infinitives(folded: str, lang: str) -> Iterator[str]:
    for ending, replacements in _PRESENT.get(lang, {}).items():
        if folded.endswith(ending) and len(folded) > len(ending) + 2:
            yield from (folded.removesuffix(ending) + each for each in replacements)


def is_conjugated(folded: str, lemma: str, lang: str) -> bool:
    """Whether a word can only be a form of a verb, though its infinitive may be a noun too.

    >>> is_conjugated("deve", "dovere", "it"), is_conjugated("doveri", "dovere", "it")
    (True, False)
    """
    if lang == "it":
        return lemma.endswith(("are", "ere", "ire")) and not folded.startswith(lemma[:-1])
    return lang in _PRESENT and lemma.endswith(("ar", "er", "ir")) and not folded.replace("è", "e").startswith(lemma)


def without_enclitics(folded: str, lang: str) -> Iterator[str]:
    """
    >>> [*without_enclitics("dámelo", "es")], [*without_enclitics("mangiarlo", "it")]
    (['da'], ['mangiare'])
    """
    if lang in _ENCLITICS and (match := _ENCLITICS[lang].search(folded, 2)):
        verb = folded[: match.start()].translate(_UNSTRESSED)
        yield verb + "e" if lang == "it" and verb.endswith("r") else verb
