"""Fits disambiguation/weights.json.

python bench/train.py CORE_KB WSD_FOLDER WIKIPEDIA_KB LINKS.jsonl PPR_KB PPRforNED.tar.xz

Senses are fitted on a seventh of SemCor and of WordNet's examples, against an export that was built without them, and
on Senseval-2 and SemEval-2007. Names are fitted on the even lines of LINKS and on PPRforNED's tuning documents.
"""

import copy
import random
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import ppr
from msgspec.structs import replace

import shinar
from shinar.disambiguation import collocations, evaluation, features
from shinar.disambiguation.candidates import LOWER, NOTHING, Candidates, pack
from shinar.disambiguation.corpora import Corpus, Document, read_corpus
from shinar.disambiguation.disambiguator import Disambiguator
from shinar.disambiguation.encoder import ENGLISH, MULTILINGUAL
from shinar.disambiguation.ranker import (
    ENCODER,
    ENGLISH_WORDS,
    GRAPH,
    LEVELS,
    LISTED_NAMES,
    NAMES,
    OTHER_WORDS,
    PARTS,
    VECTORS,
    Weights,
)
from shinar.disambiguation.request import ALL, WIKIPEDIA, Request, Span
from shinar.disambiguation.spotting import Mention
from shinar.disambiguation.training import Examples, examples_of, fit, mixed, save_weights, with_presence
from shinar.kg.held_out import held_out_export
from shinar.kg.progress import Progress
from shinar.kg.tagged import Tagged
from shinar.release.home import Home
from shinar.release.names import POS, NameIndex, fold
from shinar.release.settings import Limits, cache_folder

LANGUAGES = ("es", "it", "fr", "pt", "nl", "fi", "pl", "de")
WORD_FEATURES = ("prior", "degree", "miscased", "near", "sentences", "passage", "repeated")
NAME_FEATURES = (
    "prior",
    "degree",
    "fame",
    *features.NAME,
    *features.ECHOES,
    "near",
    "sentences",
    "passage",
    "adjacent",
    "supporters",
    "elsewhere",
    "cocited",
    "cocited_most",
)
PRESENCE_FEATURES = (
    "prior",
    "weight",
    "partial",
    "alias",
    "anchored",
    "sentences",
    "passage",
    "adjacent",
    "supporters",
    "cocited_most",
)
# Each set's share in each kind's weights. WordNet's examples are mostly of rare senses, and keep the ranker from
# trusting the counts too far.
MIXES = {
    ENGLISH_WORDS: {
        "semcor": 1,
        "examples": 0.3,
        "senseval2": 0.5,
        "semeval2007": 0.1,
        "senseval2 bare": 0.3,
        "semeval2007 bare": 0.06,
    },
    OTHER_WORDS: {"translated": 1, "uncounted": 1},
    NAMES: {"links": 1, "names": 0.5},
    PARTS: {"shortened": 1, "names parts": 0.5},
    LISTED_NAMES: {"ppr": 1, "links": 0.3},
}

# By level.
Gathered = dict[str, Examples]
# Changes a mention's candidates, given its right synsets if it has any.
Rewrite = Callable[[Mention, list[int]], None]


def is_word(candidates: Candidates) -> bool:
    return not candidates.linked


def is_name(candidates: Candidates) -> bool:
    return candidates.linked


def is_part(candidates: Candidates) -> bool:
    return candidates.linked and candidates.row().partial and not candidates.row().anchored


def gather(
    disambiguator: Disambiguator,
    corpus: Corpus,
    *,
    wanted: Callable[[Candidates], bool] = is_word,
    role: str | None = ENGLISH,
    rewrite: Rewrite | None = None,
) -> Gathered:
    """The rows of the wanted mentions, as each level's ranker would get them."""
    index, without_vectors = disambiguator.index, copy.copy(disambiguator.ranker)
    without_vectors.vectors = None
    rankers = {
        GRAPH: (without_vectors, None),
        VECTORS: (disambiguator.ranker, None),
        ENCODER: (disambiguator.ranker, role),
    }
    found = defaultdict(list)
    for document in corpus.documents:
        for spotter, mentions in disambiguator.mentions(disambiguator.prepare(document.request)):
            mentions = [each for each in mentions if each.candidates is not NOTHING]
            ids = [corpus.key.get(document.instances.get((each.start, each.end))) for each in mentions]
            answers = [its and [index.find(each) for each in its] for its in ids]
            for mention, gold in zip(mentions, answers, strict=True) if rewrite else ():
                rewrite(mention, gold)
            for level, (ranker, its_role) in rankers.items() if any(answers) else ():
                context, _, _, rows = ranker.evidence(spotter, mentions, its_role)
                for number, (mention, gold) in enumerate(zip(mentions, answers, strict=True)):
                    if gold and wanted(mention.candidates):
                        right = [synset in gold for synset in mention.candidates.synsets]
                        found[level].append((rows[context.starts[number] : context.starts[number + 1]], right))
    return {level: examples_of(mentions) for level, mentions in found.items()}


def corpus_of(texts: Iterable[Tagged], index: NameIndex) -> Corpus:
    corpus = Corpus([])
    for number, text in enumerate(texts):
        instances = {(span.start, span.end): f"{number}.{span.start}" for span in text.spans}
        corpus.key |= {each: [index.ids[synset]] for each, synset in zip(instances.values(), text.synsets, strict=True)}
        spans = [
            replace(span, pos=index.ids[synset][-1]) for span, synset in zip(text.spans, text.synsets, strict=True)
        ]
        corpus.documents.append(Document(Request(text.text, "en", spans=spans), instances))
    return corpus


def some_bare(corpus: Corpus, every: int) -> Corpus:
    return Corpus(
        [evaluation.bare(each) if n % every == 0 else each for n, each in enumerate(corpus.documents)], corpus.key
    )


def translator(disambiguator: Disambiguator) -> Rewrite:
    """Gives each word the candidates of one of its synset's names in another language, a better name more often."""
    index, chooser, chosen = disambiguator.index, random.Random(0), {}
    languages = [lang for lang in LANGUAGES if lang in index.header.languages]

    def rewrite(mention: Mention, gold: list[int]) -> None:
        synset = gold[0] if gold else mention.candidates.synsets[0]
        if synset not in chosen:
            lexicon = disambiguator.lexicon(chooser.choice(languages))
            names, chosen[synset] = index.lemmas(synset, lexicon.lang), None
            for name in chooser.choices(names, [rank**-2 for rank in range(1, len(names) + 1)]) if names else ():
                if (number := lexicon.name(fold(name))) is not None:
                    chosen[synset] = lexicon.candidates(((number, POS),), LOWER).get(index.ids[synset][-1])
        if chosen[synset]:
            mention.candidates = chosen[synset]

    return rewrite


def uncounted(index: NameIndex) -> Rewrite:
    """Leaves a word its English candidates, but with the prior of a language that has no counts of its own."""
    made = {}

    def rewrite(mention: Mention, _: list[int]) -> None:
        if (old := mention.candidates) not in made:
            rows = [row._replace(prior=float(index.uses[row.synset]) ** 0.6) for row in old.rows()]
            made[old] = pack(rows, old.lemma, linked=old.linked)
        mention.candidates = made[old]

    return rewrite


def gather_senses(
    core: Disambiguator, held: Disambiguator, documents: list[Tagged], examples: list[Tagged], sets: Path
) -> dict[str, Gathered]:
    corpus = corpus_of(documents, held.index)
    found = {
        "semcor": gather(held, some_bare(corpus, 3)),
        "examples": gather(held, some_bare(corpus_of(examples[::2], held.index), 3)),
    }
    for name in ("senseval2", "semeval2007"):
        tuning = read_corpus(sets / f"{name}.data.xml", core.index)
        found[name], found[f"{name} bare"] = gather(core, tuning), gather(core, some_bare(tuning, 1))
    full = [each for each in corpus.documents if len(each.instances) > 500]
    found["translated"] = gather(held, Corpus(full[::2], corpus.key), role=MULTILINGUAL, rewrite=translator(held))
    found["uncounted"] = gather(held, Corpus(full[1::2], corpus.key), role=MULTILINGUAL, rewrite=uncounted(held.index))
    return found


def shortened(document: Document, word: int) -> Document:
    """With each link that reads like a person's name cut down to one of its words."""
    text, pieces, spans, instances, done, length = document.request.text, [], [], {}, 0, 0
    for span in document.request.spans:
        if span.start >= done and re.fullmatch(r"[A-Z][a-z]+( [A-Z][a-z.]+){1,2}", text[span.start : span.end]):
            pieces += [text[done : span.start], text[span.start : span.end].split()[word]]
            start, length, done = length + len(pieces[-2]), length + len(pieces[-2]) + len(pieces[-1]), span.end
            spans.append(Span(start, length))
            instances[start, length] = document.instances[span.start, span.end]
    return Document(Request("".join(pieces) + text[done:], "en", spans=spans), instances)


def gather_names(wikipedia: Disambiguator, links: Path, entities: Disambiguator, archive: Path) -> dict[str, Gathered]:
    corpus, found = read_corpus(links, wikipedia.index), {}
    tuning = corpus.documents[1::2]
    for name, inventory, documents, wanted in (
        ("links", WIKIPEDIA, tuning, is_name),
        ("names", ALL, tuning, lambda each: is_name(each) and not is_part(each)),
        ("names parts", ALL, tuning, is_part),
        ("shortened", ALL, [shortened(each, word) for each in tuning for word in (0, -1)], is_part),
    ):
        asked = [Document(replace(each.request, inventory=inventory), each.instances) for each in documents]
        found[name] = gather(wikipedia, Corpus(asked, corpus.key), wanted=wanted)
        # Editors link a page once, so its other mentions would seem to speak against it.
        for level, examples in found[name].items():
            found[name][level] = examples.where(
                np.add.reduceat(examples.rows[:, features.RECALLED], examples.starts) == 0
            )
            found[name][level].rows[:, features.ELSEWHERE] = 0
    found["ppr"] = gather(entities, ppr.read(archive)[1], wanted=is_name, role=None)
    return found


def fit_all(found: dict[str, Gathered]) -> dict[tuple[str, str], Weights]:
    fitted = {}
    for level in LEVELS:
        added = {GRAPH: (), VECTORS: features.VECTORS, ENCODER: (*features.VECTORS, *features.ENCODED)}[level]
        sets = {kind: mixed((found[name][level], share) for name, share in mix.items()) for kind, mix in MIXES.items()}
        if level == ENCODER:
            # The encoder reads the English word, which tells it more than a translation of that word would.
            sets[OTHER_WORDS] = found["uncounted"][level]
        counted = ("weight", "rare", "fame", "tag", "entity", *collocations.SLOTS)
        words = fit(sets[ENGLISH_WORDS], (*WORD_FEATURES, *counted, *added), units=6)
        fitted[level, ENGLISH_WORDS] = with_presence(words, sets[ENGLISH_WORDS], ())
        fitted[level, OTHER_WORDS] = fit(sets[OTHER_WORDS], (*WORD_FEATURES, *added), fixed=["tag"])
        # Parts of names have a tenth of the examples, and no counts of the words beside them.
        for kind, beside, ridge in ((NAMES, ("before", "after"), 3e-4), (PARTS, (), 1e-3)):
            names = fit(sets[kind], (*NAME_FEATURES, *beside, *added), ridge=ridge, fixed=["tag"])
            fitted[level, kind] = with_presence(names, sets[kind], PRESENCE_FEATURES)
        listed = fit(sets[LISTED_NAMES], (*NAME_FEATURES, "weight", *added), units=6, fixed=["tag"])
        fitted[level, LISTED_NAMES] = listed._replace(present=fitted[level, NAMES].present)
    return fitted


def main(core: str, sets: str, wikipedia: str, links: str, entities: str, archive: str) -> None:
    ppr.build(ppr.read(Path(archive))[0], Path(entities))
    with tempfile.TemporaryDirectory() as scratch:
        export, *texts = held_out_export(Home(Path(core)).open(), Path(scratch), cache_folder(), Progress())
        held = Disambiguator(export, NameIndex(export), Limits())
        found = gather_senses(shinar.open(core).disambiguator, held, *texts, Path(sets))
    found |= gather_names(
        shinar.open(wikipedia).disambiguator, Path(links), shinar.open(entities).disambiguator, Path(archive)
    )
    save_weights(fit_all(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
