"""Scores answers against a corpus's key, beside the first sense."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from shinar.disambiguation.corpora import Corpus, Document, Key
from shinar.disambiguation.disambiguator import Disambiguator
from shinar.disambiguation.request import Span
from shinar.release.names import NameIndex

# Instance ids to synset ids.
Answers = dict[str, str]


@dataclass
class Score:
    """In percent, over the instances of the gold key."""

    instances: int
    coverage: float
    precision: float
    recall: float
    f1: float
    first_sense_f1: float
    # On the instances that the system answered.
    first_sense_precision: float


def bare(document: Document) -> Document:
    """Without the lemmas and parts of speech."""
    spans = [Span(span.start, span.end, candidates=span.candidates) for span in document.request.spans or ()]
    return Document(replace(document.request, spans=spans), document.instances)


def predict(
    disambiguator: Disambiguator, documents: Iterable[Document], mode: str | None
) -> Iterator[tuple[str, str, float]]:
    """Each instance's id, synset and score."""
    for document in documents:
        for found in disambiguator.disambiguate(replace(document.request, mode=mode))["annotations"]:
            if instance := document.instances.get((found["start"], found["end"])):
                yield instance, found["id"], found["score"]


def first_senses(disambiguator: Disambiguator, documents: Iterable[Document]) -> Answers:
    """The commonest sense of a word, or target of a link."""
    answers = {}
    for document in documents:
        for _, mentions in disambiguator.mentions(job := disambiguator.prepare(document.request)):
            for mention in mentions:
                where = job.fragment(mention)
                if (
                    mention.wanted
                    and mention.candidates.synsets
                    and (instance := document.instances.get((where["start"], where["end"])))
                ):
                    answers[instance] = disambiguator.index.ids[mention.candidates.synsets[0]]
    return answers


def score(answers: Answers, first: Answers, gold: Key) -> Score:
    def right(given: Answers, instances: Iterable[str]) -> int:
        return sum(given.get(instance) in gold[instance] for instance in instances)

    def percent(part: int, whole: int) -> float:
        return round(100 * part / max(1, whole), 2)

    answered = gold.keys() & answers.keys()
    return Score(
        instances=len(gold),
        coverage=percent(len(answered), len(gold)),
        precision=percent(right(answers, gold), len(answered)),
        recall=percent(right(answers, gold), len(gold)),
        f1=percent(2 * right(answers, gold), len(answered) + len(gold)),
        first_sense_f1=percent(2 * right(first, gold), len(gold.keys() & first.keys()) + len(gold)),
        first_sense_precision=percent(right(first, answered), len(answered)),
    )


def report(answers: Answers, first: Answers, corpus: Corpus, index: NameIndex) -> dict[str, Score]:
    """The score of each of the corpus's sets, of the answers `known` to the knowledge base, and of `all`."""
    sets = dict(corpus.sets) if len(corpus.sets) > 1 else {}
    known = [instance for instance, ids in corpus.key.items() if any(index.find(each) is not None for each in ids)]
    if len(known) < len(corpus.key):
        sets["known"] = known
    sets["all"] = list(corpus.key)
    return {name: score(answers, first, {each: corpus.key[each] for each in part}) for name, part in sets.items()}
