"""What a ranker knows of each candidate from the lexicon and the graph, as the columns of a row."""

from typing import NamedTuple

import numpy as np

from shinar.disambiguation import collocations
from shinar.disambiguation.compiled import compiled, inlined
from shinar.disambiguation.context import Context
from shinar.disambiguation.matrices import Csr
from shinar.disambiguation.signatures import RESTART
from shinar.release.arrays import Array

OWN = ("bias", "prior", "tag", "weight", "rare", "degree", "fame", "entity")
NAME = ("capital", "miscased", "partial", "alias", "anchored", "recalled")
# Whether the candidate's title is the mention as written, and its other words right beside it or not in its passage.
ECHOES = ("titled", "beside", "unechoed")
GRAPH = ("near", "sentences", "passage", "adjacent", "supporters", "elsewhere", "cocited", "cocited_most", "repeated")
VECTORS = ("neighbours", "near_fit", "wide_fit", "topic_fit")
ENCODED = ("encoder", "usage", "setting")
FEATURES = (*OWN, *NAME, *ECHOES, *GRAPH, *collocations.SLOTS, *VECTORS, *ENCODED)

BIAS, PRIOR, TAG, WEIGHT, RARE, DEGREE, FAME, ENTITY = range(len(OWN))
CAPITAL, MISCASED, PARTIAL, ALIAS, ANCHORED, RECALLED = map(FEATURES.index, NAME)
TITLED, BESIDE, UNECHOED = map(FEATURES.index, ECHOES)
NEAR, SENTENCES, PASSAGE, ADJACENT, SUPPORTERS, ELSEWHERE, COCITED, COCITED_MOST, REPEATED = map(FEATURES.index, GRAPH)
NEIGHBOURS, NEAR_FIT, WIDE_FIT, TOPIC_FIT = map(FEATURES.index, VECTORS)
COLLOCATIONS = slice(REPEATED + 1, NEIGHBOURS)
ENCODER, USAGE, SETTING = map(FEATURES.index, ENCODED)
WIDTH = len(FEATURES)

_NEAR_MENTIONS = 3
_NEAR_SENTENCES = 1
# However long the sentences are.
FARTHEST_MENTION = 40
_LEAST_VOTE = 0.02
# From near, from the sentences around and from the passage. Beyond these, more votes count less and less.
USUAL_VOTES = (1e-5, 3e-5, 3e-4)
_RECALLED_LOGIT = 3.0


class Network(NamedTuple):
    signatures: Csr
    graph: Csr
    # By synset.
    pos: Array
    is_entity: Array
    uses: Array


class Voters(NamedTuple):
    """The likely candidates of a passage, as a list for each synset."""

    # By a synset's low bits: the first of a list, numbered from 1. It is small, to stay in the processor's cache.
    head: Array
    # By candidate.
    following: Array
    term: Array
    belief: Array
    vote: Array


@compiled
def own_rows(context: Context, network: Network, odds: Array, tagged: bool) -> Array:
    """With the columns that need no context, but for each mention's `odds` of each part of speech."""
    rows = np.zeros((context.starts[-1], WIDTH), np.float32)
    edges, mass, chance = network.graph.indptr, np.zeros(4), np.zeros(4)
    for mention, term in enumerate(context.term):
        own = context.candidates[context.indptr[term] : context.indptr[term + 1]]
        mass[:] = 0.0
        for each in own:
            mass[network.pos[each.synset]] += each.prior
        for pos in range(4):
            chance[pos] = (odds[mention, pos] + 1e-3) * (mass[pos] > 0 if tagged else mass[pos])
        total = chance.sum()
        for place, each in enumerate(own):
            row, pos = rows[context.starts[mention] + place], network.pos[each.synset]
            row[BIAS], row[PRIOR], row[TAG] = each.bias, np.log(each.prior / mass[pos]), np.log(chance[pos] / total)
            row[WEIGHT], row[RARE] = (
                np.log1p(context.weight[term] * mass[pos]),
                each.prior * context.weight[term] < 1.01,
            )
            row[DEGREE] = np.log1p(edges[each.synset + 1] - edges[each.synset])
            row[FAME], row[ENTITY] = np.log(network.uses[each.synset]), network.is_entity[each.synset]
            row[CAPITAL], row[MISCASED], row[PARTIAL] = each.capital, each.miscased, each.partial
            row[ALIAS], row[ANCHORED], row[RECALLED] = each.alias, each.anchored, each.recalled
    return rows


@compiled
def first_logits(context: Context, rows: Array) -> Array:
    """A first guess, from which the words vote. The weights are those that the heads were trained with."""
    logits = np.empty(len(rows), np.float32)
    for mention, term in enumerate(context.term):
        for at in range(context.starts[mention], context.starts[mention + 1]):
            row = rows[at]
            logits[at] = row[BIAS] + row[PRIOR] + row[TAG] + _RECALLED_LOGIT * row[RECALLED]
            if not context.linked[term]:
                logits[at] += row[ENCODER] - row[PRIOR] / 2 if row[ENCODER] else row[NEIGHBOURS] / 2
    return logits


@compiled
def softmax(logits: Array, starts: Array) -> Array:
    shares = np.empty_like(logits)
    for mention in range(len(starts) - 1):
        most, total = -np.inf, 0.0
        for row in range(starts[mention], starts[mention + 1]):
            most = max(most, logits[row])
        for row in range(starts[mention], starts[mention + 1]):
            shares[row] = np.exp(logits[row] - most)
            total += shares[row]
        for row in range(starts[mention], starts[mention + 1]):
            shares[row] /= total
    return shares


@compiled
def voters_of(context: Context, network: Network, shares: Array, rows: Array) -> Voters:
    """A term's belief is the mean of its mentions' shares. Fills in what a word's other mentions make of it."""
    size = len(context.candidates)
    belief, uses = np.zeros(size, np.float32), np.bincount(context.term)
    for mention, term in enumerate(context.term):
        for place in range(context.indptr[term + 1] - context.indptr[term]):
            belief[context.indptr[term] + place] += shares[context.starts[mention] + place] / uses[term]
    for mention, term in enumerate(context.term):
        for place in range(context.indptr[term + 1] - context.indptr[term] if uses[term] > 1 else 0):
            row, candidate = context.starts[mention] + place, context.indptr[term] + place
            others, prior = max(0.0, belief[candidate] * uses[term] - shares[row]), context.candidates[candidate].prior
            rows[row, REPEATED] = np.log((others + prior + 0.02) / uses[term] / (prior + 0.02))

    head = np.zeros(1 << min(20, int(np.log2(size)) + 6), np.int32)
    voters = Voters(head, np.empty(size, np.int32), np.empty(size, np.int32), belief, np.empty(size, np.float32))
    edges = network.graph.indptr
    for term in range(len(context.lemma)):
        for voter in range(context.indptr[term], context.indptr[term + 1]):
            if belief[voter] >= _LEAST_VOTE:
                synset = context.candidates[voter].synset
                voters.following[voter], voters.term[voter] = head[synset & len(head) - 1], term
                head[synset & len(head) - 1] = voter + 1
                voters.vote[voter] = belief[voter] / max(1, edges[synset + 1] - edges[synset])
    return voters


@inlined
def _gather(
    context: Context, voters: Voters, term: int, synset: int, weight: float, votes: Array, mass: Array
) -> float:
    """Adds to each other term's mass the votes that it has for a synset, and returns their sum."""
    total, voter = 0.0, voters.head[synset & len(voters.head) - 1] - 1
    while voter >= 0:
        if context.candidates[voter].synset == synset and context.lemma[voters.term[voter]] != context.lemma[term]:
            mass[voters.term[voter]] += weight * votes[voter]
            total += weight * votes[voter]
        voter = voters.following[voter] - 1
    return total


@compiled
def signature_votes(context: Context, network: Network, voters: Voters, term: int, synset: int, mass: Array) -> float:
    """Sets each term's vote for a candidate of another, through its signature, and returns their sum."""
    indptr, indices, weights = network.signatures
    scale = np.sqrt(max(1, network.graph.indptr[synset + 1] - network.graph.indptr[synset]))
    mass[:] = 0.0
    # A name votes for itself too, so that a full name settles the short one.
    total = _gather(context, voters, term, synset, RESTART * scale * network.is_entity[synset], voters.vote, mass)
    head, mask = voters.head, len(voters.head) - 1
    for entry in range(indptr[synset], indptr[synset + 1]):
        if head[indices[entry] & mask]:
            total += _gather(context, voters, term, indices[entry], weights[entry] * scale, voters.vote, mass)
    return total


@compiled
def write_votes(context: Context, network: Network, voters: Voters, asked: Array, rows: Array) -> None:
    """Fills in the graph's columns for some mentions."""
    mentions, terms = len(context.term), len(context.lemma)
    first_mention, next_mention = np.full(terms, -1, np.int32), np.empty(mentions, np.int32)
    for mention in asked:
        next_mention[mention], first_mention[context.term[mention]] = first_mention[context.term[mention]], mention
    mass, sentence = np.zeros(terms, np.float32), context.sentence
    lows = np.searchsorted(sentence, sentence - _NEAR_SENTENCES)
    highs = np.searchsorted(sentence, sentence + _NEAR_SENTENCES, "right")
    edges, neighbours, mask = network.graph.indptr, network.graph.indices, len(voters.head) - 1
    for term in range(terms):
        for place in range(context.indptr[term + 1] - context.indptr[term] if first_mention[term] >= 0 else 0):
            synset = context.candidates[context.indptr[term] + place].synset
            adjacent = supporters = elsewhere = 0.0
            if context.linked[term]:
                elsewhere = min(1.0, _gather(context, voters, term, synset, 1.0, voters.belief, mass))
                mass[:] = 0.0
                for edge in range(edges[synset], edges[synset + 1]):
                    if voters.head[neighbours[edge] & mask]:
                        adjacent += _gather(context, voters, term, neighbours[edge], 1.0, voters.belief, mass)
                # As in Babelfy, many words with one link each count for more than one word with many.
                supporters = np.log1p((mass > 0).sum())
            everywhere = signature_votes(context, network, voters, term, synset, mass)
            mention = first_mention[term]
            while mention >= 0:
                near = around = 0.0
                for other in range(
                    max(lows[mention], mention - FARTHEST_MENTION), min(highs[mention], mention + FARTHEST_MENTION + 1)
                ):
                    around += mass[context.term[other]]
                for other in range(max(0, mention - _NEAR_MENTIONS), min(mentions, mention + _NEAR_MENTIONS + 1)):
                    near += mass[context.term[other]] * (sentence[other] == sentence[mention])
                row = rows[context.starts[mention] + place]
                row[NEAR], row[SENTENCES] = np.log1p(near / USUAL_VOTES[0]), np.log1p(around / USUAL_VOTES[1])
                row[PASSAGE] = np.log1p(everywhere / USUAL_VOTES[2])
                row[ADJACENT], row[SUPPORTERS], row[ELSEWHERE] = np.log1p(2 * adjacent), supporters, elsewhere
                mention = next_mention[mention]
