"""English language data: regular inflection, and the tagger's states."""

# An ending, what replaces it in the lemma, and the lemma's part of speech.
DETACHMENTS = (
    *((ending, stem, "n") for ending, stem in (("s", ""), ("ies", "y"), ("men", "man"), ("ves", "f"))),
    *((ending + "es", ending, pos) for ending in ("s", "x", "z", "ch", "sh", "o") for pos in "nv"),
    *((ending, stem, "v") for ending, stem in (("s", ""), ("ies", "y"), ("ied", "y"))),
    *((ending, stem, "v") for ending in ("ed", "ing") for stem in ("", "e")),
    *((ending, stem, "a") for ending in ("er", "est") for stem in ("", "e")),
)

NEGATION = "n't"
# Function words that the stop list lacks.
CLITICS = frozenset({NEGATION, "'s", "'re", "'ve", "'ll", "'d", "'m", "cannot", "according"})
CHAT = frozenset(
    [
        "ur",
        "im",
        "ive",
        "dont",
        "cant",
        "didnt",
        "isnt",
        "ya",
        "yo",
        "lol",
        "lmao",
        "omg",
        "btw",
        "thx",
        "pls",
        "idk",
        "imo",
        "tbh",
        "gonna",
        "wanna",
        "gotta",
    ]
)

_OPEN_TAGS = {"NN": "n", "NP": "n", "VB": "v", "JJ": "a", "RB": "r"}
_INFLECTED_TAGS = ("NNS", "NNPS", "VBD", "VBG", "VBN", "VBZ")

# The words that say most about the next one's part of speech each get a state.
_OWN_STATES = {
    **dict.fromkeys(("am", "are", "is", "was", "were", "be", "been", "being", "'re", "'m"), "v:be"),
    **dict.fromkeys(("have", "has", "had", "having", "'ve"), "v:have"),
    **dict.fromkeys(("do", "does", "did"), "v:do"),
    **dict.fromkeys(("not", NEGATION), "not"),
    **dict.fromkeys(("he", "she"), "he"),
    **dict.fromkeys(("i", "we", "they"), "we"),
    **dict.fromkeys(("me", "him", "us", "them"), "them"),
    **dict.fromkeys(("a", "an"), "an"),
    "no": "DT",
    **dict.fromkeys(("very", "too"), "r:degree"),
    **dict.fromkeys((".", "!", "?"), "."),
    **{word: word for word in ("the", "of", ",")},
}
BOUNDARY = "."
PUNCTUATION = "punctuation"
NUMBER = "CD"


def open_state(pos: str, word: str, inflected: bool) -> str:
    """The state of a content word. Every such state starts with its part of speech and a colon.

    >>> open_state("v", "sat", inflected=True)
    'v:ed'
    """
    if not inflected or pos in "ar":
        return f"{pos}:"
    return f"{pos}:s" if pos == "n" or word.endswith("s") else "v:ing" if word.endswith("ing") else "v:ed"


def tagged_state(word: str, tag: str, lemma: str | None) -> str:
    """The state of a lower-case token with a Penn tag. SemCor drops the inflection from a sense's tag."""
    if word in _OWN_STATES:
        return _OWN_STATES[word]
    if pos := _OPEN_TAGS.get(tag[:2]):
        head = word.partition(" ")[0] if pos == "v" else word
        differs = lemma is not None and head != (lemma.partition(" ")[0] if pos == "v" else lemma)
        return open_state(pos, head, tag in _INFLECTED_TAGS or (differs and (pos == "v" or word.endswith("s"))))
    return PUNCTUATION if tag in (".", "") else tag


DETERMINERS = frozenset(
    [
        "the",
        "a",
        "an",
        "this",
        "that",
        "these",
        "those",
        "my",
        "your",
        "his",
        "her",
        "its",
        "our",
        "their",
        "'s",
        "no",
        "any",
        "each",
        "every",
    ]
)
# After the first word of a sentence, these make it a verb.
OBJECTS = frozenset(["the", "a", "an", "your", "it", "them", "each", "all", "with"])
REPORTING = frozenset(["said", "says", "announced", "told"])
SPEAKERS = frozenset(
    [
        "police",
        "people",
        "staff",
        "management",
        "mother",
        "father",
        "mom",
        "mum",
        "dad",
        "research",
        "science",
        "history",
    ]
)
# "Good day" is a greeting, and "a good day" is not.
GREETING_OPENERS = frozenset({"good"})
TIMES_OF_DAY = frozenset(["morning", "afternoon", "day", "evening", "night"])

# They stand before a name, and are no part of it. Those of address go with people whom no lexicon has.
FORMS_OF_ADDRESS = frozenset(["mr", "mrs", "ms", "miss", "dr"])
TITLES = FORMS_OF_ADDRESS | frozenset(
    [
        "doctor",
        "prof",
        "professor",
        "president",
        "vice",
        "prime",
        "minister",
        "chancellor",
        "secretary",
        "senator",
        "sen",
        "governor",
        "gov",
        "mayor",
        "representative",
        "rep",
        "congressman",
        "judge",
        "justice",
        "chairman",
        "chairwoman",
        "director",
        "chief",
        "officer",
        "coach",
        "captain",
        "capt",
        "general",
        "gen",
        "colonel",
        "col",
        "lieutenant",
        "lt",
        "sergeant",
        "sgt",
        "admiral",
        "king",
        "queen",
        "prince",
        "princess",
        "emperor",
        "pope",
        "bishop",
        "reverend",
        "rev",
        "father",
        "sir",
        "lord",
        "lady",
        "uncle",
        "aunt",
        "dear",
    ]
)
