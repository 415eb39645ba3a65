"""Which words are grammar and get no senses."""

import stopwordsiso
from bm25s import stopwords

from shinar.disambiguation import english, grammar
from shinar.disambiguation.lemmas import has_lemmatiser, lemmatise
from shinar.disambiguation.tokens import UNSPACED
from shinar.kg.database import Database
from shinar.release.names import fold

# Snowball's lists, which hold closed classes only.
STRICT = {
    "da": stopwords.STOPWORDS_DANISH,
    "de": stopwords.STOPWORDS_GERMAN,
    "en": stopwords.STOPWORDS_EN_PLUS,
    "es": stopwords.STOPWORDS_SPANISH,
    "fr": stopwords.STOPWORDS_FRENCH,
    "it": stopwords.STOPWORDS_ITALIAN,
    "nb": stopwords.STOPWORDS_NORWEGIAN,
    "nl": stopwords.STOPWORDS_DUTCH,
    "nn": stopwords.STOPWORDS_NORWEGIAN,
    "pt": stopwords.STOPWORDS_PORTUGUESE,
    "ru": stopwords.STOPWORDS_RUSSIAN,
    "sv": stopwords.STOPWORDS_SWEDISH,
}
_ISO_CODES = {"nb": "no", "nn": "no", "sh": "hr"}
# How often a synset must be tagged for its name to be plainly a content word.
_COMMON = 8


def function_words(db: Database, lang: str, *, tagged: bool) -> set[str]:
    """Folded. With a tagger the strict list is enough, since the tagger knows the other closed classes."""
    strict = {fold(word) for word in (*STRICT.get(lang, ()), *grammar.FUNCTION_WORDS.get(lang, "").split())}
    if lang == "en":
        # The list also has the halves of its contractions, which are words here: "won", "don", "haven".
        strict = (
            {word for word in strict if "'" not in word and f"{word}'t" not in strict} | english.CLITICS | english.CHAT
        )
    if tagged:
        return strict
    # Stopwords ISO covers 58 languages, but was made for search: it lists "world" and "house" too.
    broad = {fold(word) for word in stopwordsiso.stopwords(_ISO_CODES.get(lang, lang))} - strict - {""}
    content = _content_words(db, lang) - strict if broad else set()
    # Loading a lemmatiser takes up to seconds, and only the strict lists' languages list inflections.
    inflects = lang in STRICT and has_lemmatiser(lang)
    rescued = {word for word in broad if word in content or (inflects and lemmatise(word, lang) in content)}
    return strict | (broad - {word for word in rescued if len(word) > 2 or UNSPACED.match(word)})


def _content_words(db: Database, lang: str) -> set[str]:
    """The best names of common nouns, verbs and adjectives that English does not count as grammar."""
    query = """
        SELECT DISTINCT folded FROM export_senses
        WHERE lang = $lang AND rank <= 2 AND pos != 'r' AND synset IN (
            SELECT synset FROM export_senses WHERE lang = 'en' GROUP BY synset
            HAVING sum(prior) >= $common AND NOT list_has_any(list(folded), $grammar)
        )"""
    values = {"lang": lang, "common": _COMMON, "grammar": list(STRICT["en"])}
    return {word for (word,) in db.execute(query, values).fetchall()}
