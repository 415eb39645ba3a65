"""Parallel text."""

from flask import Blueprint

from shinar.api import wire
from shinar.release.errors import TooLargeError
from shinar.server.current import current_kb
from shinar.server.openapi import operation

blueprint = Blueprint("parallel", __name__)

_EXAMPLE = {"langs": ["en", "it"], "pairs": [{"source": "the bank of the river", "target": "la riva del fiume"}]}
# An empty pair is not free: its record is about as long as that of a pair with this many characters.
_LEAST_CHARACTERS = 20


@operation(blueprint, "POST", "/api/project", example=_EXAMPLE)
def project(asked: wire.ParallelText) -> wire.Projection:
    """Annotate sentences and their translations, each with the other's help."""
    from shinar.disambiguation.parallel.projector import Summary

    kb = current_kb()
    size = sum(max(_LEAST_CHARACTERS, len(pair.source) + len(pair.target)) for pair in asked.pairs)
    if size > kb.limits.parallel_characters:
        limit = kb.limits.cite("parallel_characters")
        raise TooLargeError(f"The pairs count as {size:,} characters, over {limit}. Send them in parts.")
    records, summary = list(kb.project(asked.pairs, asked.langs, method=asked.method, mode=asked.mode)), Summary()
    for record in records:
        summary.count(record)
    return {"pairs": records, "summary": dict(summary)}
