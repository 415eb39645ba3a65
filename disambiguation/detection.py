"""Which of the knowledge base's languages a text is in."""

from functools import cache
from math import log
from typing import Any

import numpy as np

from shinar.disambiguation.candidates import TITLE
from shinar.disambiguation.lemmas import has_lemmatiser, lemmatise
from shinar.disambiguation.lexicon import Lexicon
from shinar.disambiguation.tokens import passages
from shinar.disambiguation.unpacked import unpacked
from shinar.ontology.languages import language_name, language_tag
from shinar.release.errors import InputError
from shinar.release.names import NameIndex, name_key

_SAMPLE = 400
# In the identifier's log probabilities: what English starts with, and what each word that a language has adds.
_ENGLISH_BONUS = 6.0
_WORD_BONUS = 4.0
# For a language that has every word.
_WHOLE_BONUS = 6.0
_RIVALS = 5
_FEW_WORDS = 2
# A text is refused only if it has this many different words, and a language that we lack is this far ahead.
_ENOUGH_WORDS = 6
_FAR_AHEAD = 40.0


def detect(text: str, english: Lexicon, *, strict: bool = True) -> str:
    """English where nothing speaks against it. With `strict`, a language that we plainly lack is an error."""
    index = english.index
    step = max(_SAMPLE, len(text) // 3)
    sample = " ".join(text[start : start + _SAMPLE] for start in range(0, len(text), step))
    words = [word for passage in passages(sample) for word in english.words(passage.spellings) if word.is_lexical]
    # Most texts are English, and these need no model.
    grammar = sum(word.is_function for word in words)
    unknown = sum(not (word.readings or word.is_function) for word in words)
    if unknown <= len(words) // 8 and grammar >= (len(words) > 1) * max(1, len(words) // 6):
        return "en"

    folded = {word.folded for word in words}
    # A name by itself is the same in many languages, and English has the most of them.
    if sample.isascii() and 1 < len(words) < _ENOUGH_WORDS and all(word.case == TITLE for word in words):
        return "en"

    @cache
    def known(lang: str) -> float:
        """How many of the words the language has. Names are the same in many, and English borrows from all."""
        if lang == "en":
            return sum(1 if english.is_common(word) else bool(word.readings) / 2 for word in set(words))
        found = (index.names.get(name_key(lang, word)) for word in folded)
        return sum(
            name is not None and not any(index.is_entity[each[0]] for each in index.senses(name)[:1]) for name in found
        )

    ranked = [(_tag(code), score) for code, score in _identifier().rank(sample.encode(errors="ignore"))]
    ours = [(lang, score) for lang, score in ranked if lang in index.header.languages]
    # Of a word or two the model can say little, and the names must decide.
    few = len(folded) <= _FEW_WORDS
    rivals = dict(ours if few else [*ours[:_RIVALS], *(each for each in ours if each[0] == "en")])

    def standing(lang: str, count: float) -> tuple[bool, float, bool]:
        whole = len(folded) > 1 and (not unknown if lang == "en" else count == len(folded))
        bonus = _WORD_BONUS * count + _WHOLE_BONUS * whole + _ENGLISH_BONUS * (lang == "en")
        return few and count > 0, rivals[lang] + _commonness(lang) + bonus, lang == "en"

    best, *others = sorted(rivals, key=lambda lang: standing(lang, known(lang)), reverse=True)
    # Names are lemmas, so a language with many endings seems to lack words that its neighbour happens to have.
    # Its dictionary is opened only where that could decide.
    if others and 1 < len(folded) < _ENOUGH_WORDS and standing(others[0], len(folded)) > standing(best, known(best)):
        best = max(best, others[0], key=lambda lang: standing(lang, known(lang) + _inflected(index, folded, lang)))
    if sample.isascii() and len(folded) < _ENOUGH_WORDS and not (known(best) or _inflected(index, folded, best)):
        return "en"
    lacking = ranked[0][0] and ranked[0][1] - ours[0][1] > _FAR_AHEAD and known(best) < len(folded) / 3
    if strict and lacking and len(folded) >= _ENOUGH_WORDS:
        raise InputError(
            f"The text seems to be in {language_name(ranked[0][0])} ({ranked[0][0]}), which this knowledge base lacks. "
            "Add it with `shinar build --languages`, or give the text's `lang`."
        )
    return best


def _inflected(index: NameIndex, words: set[str], lang: str) -> int:
    """How many of the words are no name in the language, but a form of one. English's count as known already."""
    if lang == "en" or not has_lemmatiser(lang):
        return 0
    lacking = (word for word in words if name_key(lang, word) not in index.names)
    return sum(name_key(lang, lemmatise(word, lang)) in index.names for word in lacking)


@cache
def _commonness(lang: str) -> float:
    """Between two languages that are close, the one that more people write."""
    import langcodes

    return log(max(1e6, min(2e8, langcodes.Language.get(lang).writing_population())) / 2e8)


@cache
def _tag(code: str) -> str:
    return {"no": "nb", "zxx": ""}.get(code, language_tag(code) or "")


@cache
def _identifier() -> Any:
    import py3langid
    from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier
    from py3langid.modelio import load_model

    name, model = f"py3langid-{py3langid.__version__}", MODEL_DIR / MODEL_FILE
    weights, priors, codes, moves, rows, outputs = unpacked(name, 6, lambda: list(map(np.asarray, load_model(model))))
    return LanguageIdentifier(weights, priors, codes.tolist(), moves.data, outputs.data, tk_row=rows.data)
