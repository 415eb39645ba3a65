"""What the vectors and the taxonomy answer, here or on a server."""

from typing import Any, Generic, NamedTuple

from shinar.api.base import S
from shinar.ontology.iris import category_path, slug

STATED = "stated"


class Similarity(NamedTuple, Generic[S]):
    # None if it cannot be told, and then `reason` says why.
    score: float | None
    # The two senses that were chosen.
    first: S | None
    second: S | None
    method: str
    reason: str | None = None

    def to_dict(self) -> dict[str, Any]:
        senses = [
            {"id": each.id, "label": each.label(), "gloss": each.definition()}
            for each in (self.first, self.second)
            if each
        ]
        return {"score": self.score, "method": self.method, "senses": senses or None, "reason": self.reason}


class Weighted(NamedTuple, Generic[S]):
    """A neighbour with its cosine, or a dimension of an explicit vector with its weight."""

    synset: S
    score: float

    def to_dict(self) -> dict[str, Any]:
        synset = self.synset
        return {"id": synset.id, "label": synset.label(), "gloss": synset.definition(), "score": self.score}


class Inference(NamedTuple):
    """How an is-a edge came about. `method` is "stated", with a confidence of 1, for one that a source gives."""

    method: str = STATED
    confidence: float = 1.0
    source: str | None = None


class Hypernym(NamedTuple, Generic[S]):
    synset: S
    # `hypernym` or `instance_hypernym`.
    relation: str
    method: str
    confidence: float
    # The Wikipedia from which it was inferred.
    source: str | None

    @property
    def inferred(self) -> bool:
        return self.method != STATED

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.synset.id, "label": self.synset.label()} | dict(list(self._asdict().items())[1:])


class Category(NamedTuple):
    wiki: str
    name: str

    @property
    def path(self) -> str:
        """That of its IRI, under the base."""
        return category_path(self.wiki, slug(self.name))
