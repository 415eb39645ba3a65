"""The home page, and the page of sources and licences."""

from flask import Blueprint, Response, request

from shinar.disambiguation.request import Annotation
from shinar.ontology.iris import source_path, synset_path
from shinar.ontology.languages import language_name
from shinar.release.errors import InputError
from shinar.server.current import current_kb
from shinar.server.errors import status_of
from shinar.server.responses import page

blueprint = Blueprint("pages", __name__)

_EXAMPLE = "He sat on the bank of the river and fished."
# A browser chokes on the page long before the disambiguator does on the text.
_LONGEST_TEXT = 200_000


@blueprint.route("/", methods=["GET", "POST"])
def home() -> Response:
    kb = current_kb()
    form = {"text": _EXAMPLE, "lang": "", "mode": "", **request.values.to_dict()}
    languages = sorted(((tag, language_name(tag)) for tag in kb.languages), key=lambda pair: pair[1])
    values = {"form": form, "languages": languages, "modes": kb.disambiguator.modes("en"), "synset_path": synset_path}
    if "text" not in request.values:
        return page("home.html", 200, **values)
    try:
        if len(form["text"]) > _LONGEST_TEXT:
            raise InputError(f"This page takes up to {_LONGEST_TEXT:,} characters. Send more to /api/disambiguate.")
        result = kb.disambiguate(form["text"], form["lang"], mode=form["mode"])
    except InputError as error:
        return page("home.html", status_of(error), message=str(error), **values)
    return page("home.html", 200, result=result, pieces=_pieces(form["text"], result["annotations"]), **values)


def _pieces(text: str, annotations: list[Annotation]) -> list[tuple[str, Annotation | None]]:
    """The text cut at its annotations. Of overlapping ones, the longest is marked."""
    pieces: list[tuple[str, Annotation | None]] = []
    done = 0
    for annotation in sorted(annotations, key=lambda each: (each["start"], -each["end"])):
        if annotation["start"] >= done:
            pieces += [(text[done : annotation["start"]], None), (annotation["text"], annotation)]
            done = annotation["end"]
    return [*pieces, (text[done:], None)]


@blueprint.get("/sources")
def sources() -> Response:
    return page("sources.html", about=current_kb().info(), source_path=source_path)
