"""Which of a passage's words speak for an answer."""

import numpy as np

from shinar.disambiguation import features, vectors
from shinar.disambiguation.ranker import Evidence, Ranker

_MOST_REASONS = 3
_LEAST_SUPPORT = 0.3
# A cosine between two words counts this many times a vote's logarithm.
_LIKENESS = 5.0


def deciding_mentions(ranker: Ranker, evidence: Evidence, mention: int, chosen: int, rival: int) -> list[int]:
    """The mentions whose own senses most favour one candidate over another, by signature and by vector."""
    context, term = evidence.context, evidence.context.term[mention]
    around = np.arange(
        max(0, mention - features.FARTHEST_MENTION), min(len(context.term), mention + features.FARTHEST_MENTION + 1)
    )
    around = around[context.lemma[context.term[around]] != context.lemma[term]]
    terms, mass, support = context.term[around], np.zeros(len(context.lemma), np.float32), []
    for synset in (chosen, rival):
        features.signature_votes(context, ranker.network, evidence.voters, term, synset, mass)
        support.append(np.log1p(mass[terms] / features.USUAL_VOTES[0]))
        if ranker.vectors is not None and evidence.terms is not None:
            support[-1] += evidence.terms[terms] @ ranker.vectors[synset, : vectors.READ] * (_LIKENESS / vectors.SCALE)
    margins = (support[0] - support[1]) / (1 + abs(context.sentence[around] - context.sentence[mention]))
    # Of a repeated word, the nearest mention.
    order = np.lexsort((abs(around - mention), -margins))
    best = {terms[each]: around[each] for each in reversed(order[margins[order] > _LEAST_SUPPORT])}
    return [int(each) for each in around[order] if each in best.values()][:_MOST_REASONS]
