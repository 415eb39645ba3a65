"""How well a sense fits the words right beside it, from counts in tagged text.

Only hashes and counts are kept, so the corpus's sentences cannot be read from an export.
"""

import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from shinar.disambiguation.compiled import compiled
from shinar.release.arrays import Array, appending, load_array, save_arrays

if TYPE_CHECKING:
    from shinar.disambiguation.context import Context

LANGUAGE = "en"
# The two tables: from the tagged text, and from the settings of Wikipedia's links.
OF_WORDS, OF_LINKS = "collocations", "link_collocations"
SLOTS = ("form", "before", "after", "two_before", "two_after", "around")

# The corpus as a whole counts as this many occurrences of each synset.
_SMOOTHING = 30.0
_ANY_SYNSET = -1
_ANY_CONTEXT = 0
_BUCKET_BITS = 19
_SHIFT = 64 - _BUCKET_BITS
_KEYS_AT_ONCE = 2_000_000


class Counts(NamedTuple):
    # Sorted hashes of a synset with a context.
    keys: Array
    counts: Array
    # Where the keys with the same top bits start.
    indptr: Array


def word_hash(folded: str) -> int:
    return zlib.crc32(folded.encode())


def keys_of(contexts: Array, synsets: Array) -> Array:
    """From the `contexts_of` some tagged occurrences, and their synsets."""
    contexts = np.column_stack([contexts, np.full(len(contexts), _ANY_CONTEXT)])
    keys = [_key(contexts, synset) for synset in (synsets[:, None].astype(np.int64), np.int64(_ANY_SYNSET))]
    return np.concatenate(keys).ravel()


def save_counts(export: Path, name: str, keys: Array) -> None:
    """Sorts the keys in place, and reads them in parts, so they may be a mapped file."""
    keys.sort()
    sizes = np.zeros(1 + (1 << _BUCKET_BITS), np.int32)
    with appending(export, f"{name}.keys", np.int64) as add_keys, appending(export, f"{name}.counts", np.int32) as add:
        for part in np.split(keys, np.searchsorted(keys, keys[::_KEYS_AT_ONCE])):
            distinct, counts = np.unique(part, return_counts=True)
            np.add.at(sizes[1:], (distinct >> _SHIFT) + (1 << _BUCKET_BITS - 1), np.int32(1))
            add_keys(distinct)
            add(counts)
    save_arrays(export, name, indptr=sizes.cumsum(out=sizes))


def load_counts(export: Path, name: str) -> Counts:
    return Counts(*(load_array(export, f"{name}.{part}") for part in Counts._fields))


@compiled
def _key(context: Any, value: Any) -> Any:
    """Of integers or of arrays, wrapping around at 64 bits."""
    return (context ^ (context >> 29)) * 0x2545F4914F6CDD1D + value * 0x1E3779B97F4A7C15 + 1


@compiled
def contexts_of(words: Array, firsts: Array, lasts: Array) -> Array:
    """A hash for each of SLOTS, for each fragment of a text that is given as the hashes of its words."""
    padded = np.zeros(len(words) + 4, np.int64)
    padded[2:-2] = words
    contexts = np.empty((len(firsts), len(SLOTS)), np.int64)
    for row in range(len(firsts)):
        first, last = firsts[row] + 2, lasts[row] + 2
        before, after = padded[first - 1], padded[last + 1]
        contexts[row, 0] = _key(1, padded[first])
        contexts[row, 1] = _key(2, before)
        contexts[row, 2] = _key(3, after)
        contexts[row, 3] = _key(contexts[row, 1], padded[first - 2])
        contexts[row, 4] = _key(contexts[row, 2], padded[last + 2])
        contexts[row, 5] = _key(_key(4, before), after)
    return contexts


@compiled
def _count(table: Counts, context: int, synset: int) -> int:
    key = _key(context, synset)
    bucket = (key >> _SHIFT) + (1 << _BUCKET_BITS - 1)
    for at in range(table.indptr[bucket], table.indptr[bucket + 1]):
        if table.keys[at] == key:
            return table.counts[at]  # type: ignore[no-any-return]
    return 0


@compiled
def write_fits(table: Counts, context: "Context", words: Array, mentions: Array, columns: Array) -> None:
    """For each candidate and slot, the log of how much likelier the context is with that synset than with any."""
    contexts = contexts_of(words, context.first[mentions], context.last[mentions])
    total = _count(table, _ANY_CONTEXT, _ANY_SYNSET)
    usual = np.empty(len(SLOTS))
    for row, mention in enumerate(mentions):
        for slot in range(len(SLOTS)):
            usual[slot] = _count(table, contexts[row, slot], _ANY_SYNSET) / max(1, total)
        for place in range(context.starts[mention + 1] - context.starts[mention]):
            synset = context.candidates[context.indptr[context.term[mention]] + place].synset
            tagged = _count(table, _ANY_CONTEXT, synset)
            for slot in range(len(SLOTS)):
                if tagged and usual[slot]:
                    together = _count(table, contexts[row, slot], synset)
                    fit = (together / usual[slot] + _SMOOTHING) / (tagged + _SMOOTHING)
                    columns[context.starts[mention] + place, slot] = np.log(fit)
