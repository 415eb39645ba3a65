"""The spaCy component: `nlp.add_pipe("shinar")`. spaCy finds it by the package's entry point."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import filter_spans

import shinar

if TYPE_CHECKING:
    from shinar.api.base import BaseKnowledgeBase

GROUP = "shinar"


def _of_token(token: Token) -> Any:
    return token.doc.user_data.get(f"{GROUP} {token.i}")


# Plain data, so that a Doc can still be saved or sent to another process.
Span.set_extension("shinar", default=None, force=True)
Token.set_extension("shinar", getter=_of_token, force=True)


class Linker:
    def __init__(self, kb: str | None, request: dict[str, Any]) -> None:
        self._address = kb
        self._request = request

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "kb"}

    @cached_property
    def kb(self) -> "BaseKnowledgeBase[Any]":
        """Opened at first use, which is after `nlp.pipe` has started its processes."""
        return shinar.connect(self._address) if self._address and "://" in self._address else shinar.open(self._address)

    def __call__(self, doc: Doc) -> Doc:
        spans = []
        for annotation in self.kb.disambiguate({**self._request, "text": doc.text})["annotations"]:
            label, synset_id = annotation["kind"].upper(), annotation["id"]
            span = doc.char_span(annotation["start"], annotation["end"], label, synset_id, alignment_mode="expand")
            if span is not None:
                span._.shinar = annotation
                spans.append(span)
        doc.spans[GROUP] = spans
        longest = filter_spans(spans)
        doc.user_data.update({f"{GROUP} {token.i}": span._.shinar for span in longest for token in span})
        if not doc.has_annotation("ENT_IOB"):
            doc.set_ents([span for span in longest if span.label_ == "ENTITY"])
        ids = {(span.start, span.end): span.kb_id for span in spans}
        for entity in doc.ents:
            for token in entity if not entity.kb_id else ():
                token.ent_kb_id = ids.get((entity.start, entity.end), 0)
        return doc


@Language.factory(
    "shinar",
    default_config={"kb": None, "lang": None, "mode": None, "options": {}},
    assigns=["doc.spans", "doc.ents", "token.ent_kb_id"],
)
def make_linker(
    nlp: Language, name: str, kb: str | None, lang: str | None, mode: str | None, options: dict[str, Any]
) -> Linker:
    """`kb` is a folder or a server's URL. `options` are a request's other fields."""
    return Linker(kb, {"lang": lang or (nlp.lang if nlp.lang != "xx" else None), "mode": mode, **options})
