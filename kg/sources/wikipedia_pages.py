"""The rows that each kind of page gives."""

import re
from collections import defaultdict

from shinar.kg.sources import wikipedia_rules as rules
from shinar.kg.sources.wikipedia_entities import classify
from shinar.kg.sources.wikipedia_lead import read_lead
from shinar.kg.sources.wikipedia_links import LINK, Links
from shinar.kg.sources.wikipedia_markup import margins, visible
from shinar.kg.sources.wikipedia_site import ARTICLE, CATEGORY, FILE, INTERLANGUAGE, Place, Site
from shinar.kg.sources.wikipedia_text import read_text
from shinar.kg.sources.wikipedia_titles import normal_title, title_label, title_name, unescape
from shinar.kg.sources.wikipedia_xml import Page
from shinar.kg.tables import Tables
from shinar.ontology.ids import wikipedia_id
from shinar.ontology.languages import wikimedia_tag

# The keyword is translated, so exports that do not flag redirects are judged by its place and its capitals.
_REDIRECT = re.compile(r"\s*#([^\s\[\]:#]+)[ :]*\n?\[\[([^\[\]|\n]+)")
_TEMPLATE = re.compile(r"\{\{([^{}|]{2,60}+)[|}]")
_HEADING = re.compile(r"\n==")
_ITEM = re.compile(r"^[*#][*#:]*(.{0,500})", re.MULTILINE)
_IMAGE = re.compile(r"\.(?:jpe?g|png|svg|gif|tiff?|webp)(?=\s*[|\]}\n])", re.IGNORECASE)
_IMAGE_START = re.compile(r".*(?:\[\[|=)([^=\[\]{}|\n]+)", re.DOTALL)
_ICON = re.compile(r"[^\[\]\n]*\|\s*x?[1-5]?\d ?px")
_LATIN = re.compile("[A-Za-z]")


class PageReader:
    """Reads the pages of one part. Anchors are summed until `finish`."""

    def __init__(self, site: Site, tables: Tables) -> None:
        self._site = site
        self._tables = tables
        self._links = Links(site)

    def read(self, page: Page) -> None:
        if page.namespace == CATEGORY:
            self._category(page)
        elif page.namespace != ARTICLE:
            self._tables.skipped["Wikipedia pages outside the articles and categories"] += 1
        elif not (title := normal_title(page.title)):
            self._tables.skipped["Wikipedia pages with a title that MediaWiki forbids"] += 1
        else:
            self._main_page(page, title)

    def finish(self) -> None:
        lang, source = self._site.lang, self._site.source
        self._tables.names.extend(
            [
                (target, lang, text, "anchor", count, source)
                for (target, text), count in self._links.anchors().items()
                if text and type(target) is str
            ]
        )

    def _main_page(self, page: Page, title: str) -> None:
        concept = wikipedia_id(self._site.wiki, title)
        if page.number is not None:
            self._tables.pages.add(self._site.wiki, page.number, concept)
        text = visible(page.text)
        written = _REDIRECT.match(text)
        if written and (page.redirect is not None or _is_keyword(written[1])):
            self._redirect(concept, title, written[2])
        elif page.redirect is not None:
            self._redirect(concept, title, page.redirect)
        elif _is_disambiguation(title, margins(text)):
            self._disambiguation(concept, title, text)
        elif not text.strip():
            self._tables.redirects.add(concept, None)
            self._tables.skipped["empty Wikipedia pages"] += 1
        else:
            self._article(concept, title, text)

    def _redirect(self, page: str, title: str, written: str) -> None:
        target = self._links.targets.article(written)
        self._tables.redirects.add(page, target if target and target != page else None)
        # A redirect to a section names something narrower than the article.
        if target and target != page and not unescape(written).partition("#")[2].strip():
            self._tables.names.add(target, self._site.lang, title_name(title), "redirect", None, self._site.source)

    def _disambiguation(self, page: str, title: str, text: str) -> None:
        self._tables.redirects.add(page, None)
        name = title_name(title)
        meanings = (self._meaning(name, item) for item in _ITEM.findall(rules.SEE_ALSO.split(text)[0]))
        for concept in dict.fromkeys(meanings):
            if concept and concept != page:
                self._tables.names.add(concept, self._site.lang, name, "disambiguation", None, self._site.source)

    def _meaning(self, name: str, item: str) -> str | None:
        """The page that a list item is about. In "Mercury, a song by [[Bloc Party]]" there is none."""
        for link in LINK.finditer(item):
            opens = not any(map(str.isalnum, item[: link.start()].lower().removeprefix(" the")))
            named = name.lower() in f"{link[1]} {link[2] or ''}".lower() or _abbreviates(name, link[1])
            # "[[Chemistry]]: a bond" only gives the field.
            field = item[link.end() :].lstrip("' ").startswith(":") and "[[" in item[link.end() :]
            if named or (opens and not field):
                other = title_label(link[1]).lower() in rules.DISAMBIGUATION_LABELS
                return None if other or "#" in link[1] else self._links.targets.article(link[1])
        return None

    def _category(self, page: Page) -> None:
        name = normal_title(page.title.partition(":")[2])
        places = (self._site.locate(target) for target, _, _ in LINK.findall(visible(page.text)))
        if name and page.redirect is None:
            parents = dict.fromkeys(title for namespace, _, title in places if namespace == CATEGORY)
            self._tables.categories.extend((None, name, up, self._site.wiki) for up in parents if up and up != name)

    def _article(self, concept: str, title: str, text: str) -> None:
        site, tables = self._site, self._tables
        linked = self._links.read(text)
        tables.links.extend([(concept, target) for target in linked if type(target) is str and target != concept])
        tables.link_settings.extend(self._links.settings(text))
        tables.texts.add(concept, site.lang, *read_text(text, site, title, self._links.targets), site.source)
        places = [target for target in linked if type(target) is tuple]
        categories = [name for namespace, _, name in places if namespace == CATEGORY and name]
        tables.categories.extend((concept, None, category, site.wiki) for category in categories)

        section = text[: heading.start()] if (heading := _HEADING.search(text)) else text
        lead = read_lead(section, site, title)
        if lead.gloss:
            tables.glosses.add(concept, site.lang, lead.gloss, False, 0, site.source)
        else:
            tables.skipped["Wikipedia glosses, for want of a clean first sentence"] += 1
        if image := self._image(section):
            tables.media.add(concept, image, site.host, site.source)

        entity, name = classify(title, text, lead, categories, site.lang)
        tables.concepts.add(concept, entity, None, site.source)
        small = entity is False and name[0].islower()
        for position, lemma in enumerate(_lemmas(name, entity, lead.names, small and not lead.before), 1):
            tables.senses.add(concept, site.lang, lemma, site.source, False, position, None, None, None)
        self._translations(concept, places, small)

    def _translations(self, concept: str, places: list[Place], small: bool) -> None:
        titles = defaultdict(list)
        for namespace, wiki, title in places:
            if namespace == INTERLANGUAGE and title:
                titles[wiki].append(title)
        # Two pages of one wiki each cover only a part of this one.
        pages = [(wiki, found[0]) for wiki, found in titles.items() if len(found) == 1]
        self._tables.xrefs.extend([(concept, "same", wikipedia_id(wiki, title)) for wiki, title in pages])
        own, source = self._site.lang, self._site.source
        names = [(wikimedia_tag(wiki), title_name(title)) for wiki, title in pages]
        if small:
            names = [(lang, name if lang in rules.CAPITALISED_NOUNS else _small(name)) for lang, name in names]
        self._tables.senses.extend(
            [
                (concept, lang, name, source, False, None if lang == own else 1, None, None, None)
                for lang, name in names
                if lang
            ]
        )

    def _image(self, section: str) -> str:
        """The first picture, in a link or an infobox, that is not an icon."""
        for extension in _IMAGE.finditer(section):
            found = _IMAGE_START.fullmatch(section, max(0, extension.start() - 255), extension.end())
            if found and "/" not in found[1] and not _ICON.match(section, extension.end(), extension.end() + 40):
                namespace, _, file = self._site.locate(found[1])
                if file and namespace in (FILE, ARTICLE):
                    return file
        return ""


def _is_keyword(word: str) -> bool:
    return word.lower().startswith("redirect") or (word == word.upper() and word.isalpha())


def _is_disambiguation(title: str, text: str) -> bool:
    if title_label(title).lower() in rules.DISAMBIGUATION_LABELS or "__DISAMBIG__" in text:
        return True
    names = {name.rpartition(":")[2].replace("_", " ").strip().lower() for name in set(_TEMPLATE.findall(text))}
    return any(name in rules.DISAMBIGUATION_TEMPLATES or name.endswith(" disambiguation") for name in names)


def _abbreviates(name: str, title: str) -> bool:
    """Whether the title's words begin with the letters of the name, in order."""
    initials = iter(word[0] for word in title_name(title).upper().replace("-", " ").split())
    return len(name) > 1 and name.isupper() and all(letter in initials for letter in name)


def _small(name: str) -> str:
    """Without the capital that only its place in a title or sentence gave it."""
    return name[0].lower()[0] + name[1:] if name[1:].islower() else name


def _lemmas(name: str, entity: bool | None, bold: list[str], opens_sentence: bool) -> list[str]:
    lemmas = [name]
    place, comma, region = name.partition(", ")
    if comma and entity is not False and region[:1].isupper() and not re.search(r",| and | & ", region):
        lemmas.append(place)
    if bold and opens_sentence:
        bold = [_small(bold[0]), *bold[1:]]
    # Native spellings are often bold too, but are no words of this language.
    lemmas += [lemma for lemma in bold if _LATIN.search(lemma) or not _LATIN.search(name)]
    distinct: dict[str, str] = {}
    for lemma in lemmas:
        # "Beavers are rodents" gives no second name.
        if lemma.lower() not in (f"{name}s".lower(), f"{name}es".lower()):
            distinct.setdefault(lemma.lower(), lemma)
    return list(distinct.values())
