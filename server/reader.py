"""What a page's reader has chosen, which the URL holds, and synsets as that reader sees them."""

from functools import cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import quote, urlencode

from flask import request

from shinar.api import KnowledgeBase, Synset
from shinar.ontology.iris import source_path
from shinar.ontology.languages import language_name
from shinar.release.manifest import Credit

_USUAL = ("en", "es", "fr", "zh", "ar", "it", "de", "ja")
_SHOWN_BY_DEFAULT, _MOST_SHOWN = 3, 12
_COMMAS = {"ar": "، ", "fa": "، ", "ur": "، ", "ja": "、", "zh": "、"}
_COMMONS = "https://commons.wikimedia.org/wiki/"


class Text(NamedTuple):
    text: str
    lang: str


class Image(NamedTuple):
    url: str
    page: str


@lru_cache(4)
def _named(tags: tuple[str, ...]) -> dict[str, str]:
    return dict(sorted(((tag, language_name(tag)) for tag in tags), key=lambda pair: pair[1]))


class Reader:
    def __init__(self, kb: KnowledgeBase, root: str, *, lenient: bool = False) -> None:
        """A page that tells of an error must be `lenient`, for the error may be in these very choices."""
        self.kb, self.root = kb, root
        self._args = args = request.args if not lenient else type(request.args)()
        self.lang = kb.index.language(args.get("lang") or "en")
        self.languages = _named(tuple(kb.languages))
        self.pictures = args.get("pictures") != "off"
        # The sources that the page has cited so far.
        self.cited: dict[str, Credit] = {}

    @cached_property
    def chosen(self) -> list[str] | None:
        """The languages to translate into, if the reader has picked them."""
        listed = [tag for each in self._args.getlist("to") for tag in each.split(",") if tag]
        return list(dict.fromkeys(map(self.kb.index.language, listed[:_MOST_SHOWN]))) if "to" in self._args else None

    @cached_property
    def others(self) -> list[str]:
        usual = [tag for tag in _USUAL if tag in self.languages and tag != self.lang][:_SHOWN_BY_DEFAULT]
        return usual if self.chosen is None else [tag for tag in self.chosen if tag != self.lang]

    @cached_property
    def state(self) -> dict[str, str]:
        state = {"lang": self.lang} if self.lang != "en" else {}
        state |= {} if self.chosen is None else {"to": ",".join(self.chosen)}
        state |= {} if self.kb.index.automatic else {"automatic": "false"}
        return state | ({} if self.pictures else {"pictures": "off"})

    @cached_property
    def _query(self) -> str:
        return "?" + urlencode(self.state, safe=",") if self.state else ""

    def href(self, path: str = "", **more: str) -> str:
        """Of a page of ours, with the reader's choices."""
        query = "?" + urlencode(self.state | more, safe=",:") if more else self._query
        return self.root + quote(path, safe="/:~") + query

    def here(self, **changed: str) -> str:
        """This page with other choices."""
        return "?" + urlencode(
            self._args.to_dict(flat=False) | {name: [value] for name, value in changed.items()}, True
        )

    @staticmethod
    def comma(lang: str) -> str:
        return _COMMAS.get(lang, ", ")

    def label(self, synset: Synset) -> Text:
        lang = next((tag for tag in (synset.lang, "en") if synset.lemmas(tag)), None) or next(
            iter(synset.translations())
        )
        return Text(synset.label(lang), lang)

    def gloss(self, synset: Synset) -> Text:
        return Text(*self.kb.index.gloss_with_language(synset.number, synset.lang))

    def image(self, synset: Synset) -> Image | None:
        """From Commons alone, which unlike a wiki's own files are all free."""
        if not (self.pictures and self.kb.has_pictures and (pictures := synset.pictures())):
            return None
        name = pictures[0].url.partition("/Special:FilePath/")[2]
        return Image(f"{_COMMONS}Special:FilePath/{name}?width=330", f"{_COMMONS}File:{name}")

    def credits(self, source_ids: list[str]) -> list[tuple[Credit, str]]:
        """Each with the address of its page."""
        found = {each: self.kb.credits[each] for each in source_ids if each in self.kb.credits}
        self.cited |= found
        return [(credit, self.root + source_path(name)) for name, credit in found.items()]

    @property
    def has_filled_gaps(self) -> bool:
        return any(each.automatic for each in self.kb.index.header.languages.values())

    def is_automatic(self, source_ids: list[str]) -> bool:
        return bool(source_ids) and self._automatic.issuperset(source_ids)

    @cached_property
    def _automatic(self) -> set[str]:
        return {name for name, credit in self.kb.credits.items() if credit.automatic}
