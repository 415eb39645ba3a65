"""The paths of the IRIs that Shinar mints, relative to a release's base IRI."""

import re
from urllib.parse import quote, unquote

DEFAULT_BASE_IRI = "http://localhost:8000/"

DATASET_PATH = "dataset"
# The first segment of each path. Forms and glosses are fragments of their entry or synset.
COLLECTIONS = ("synset", "entry", "sense", "source", "category", "lexicon")

# Beside ASCII's punctuation, these are the code points that an IRI may not hold or that hide in one.
_UNSAFE = re.compile(
    "[^A-Za-z0-9 .\\-\u00a1-\u00ac\u00ae-\u1fff\u2010-\u2027\u2070-\u2fff\u3001-\ud7ff"
    "\uf900-\ufdcf\ufdf0-\ufefe\uff00-\uffef\U00010000-\U0001fffd\U00020000-\U0002fffd]"
)


def slug(name: str) -> str:
    """A name as one path segment.

    Escapes use `~`, because proxies and WSGI decode `%2F` before a route sees it.

    >>> slug("km/h"), slug("interest rate"), slug("犬")
    ('km~2Fh', 'interest_rate', '犬')
    """
    escaped = _UNSAFE.sub(lambda match: "".join(f"~{byte:02X}" for byte in match[0].encode()), name)
    # Clients would take these two for steps.
    return escaped.replace(".", "~2E") if name in (".", "..") else escaped.replace(" ", "_")


def unslug(segment: str) -> str:
    """The inverse of `slug`."""
    return unquote(segment.replace("_", " ").replace("~", "%"))


def iri_path(title: str) -> str:
    """A title as Wikipedia and DBpedia write it in an address."""
    return _UNSAFE.sub(lambda match: quote(match[0], safe="!$&'()*+,/:;=@_~"), title).replace(" ", "_")


def category_path(wiki: str, name_slug: str) -> str:
    # The suffix keeps a name such as "Notes.ttl" from being read as a format.
    return f"category/{wiki}/{name_slug}-c"


def synset_path(synset_id: str) -> str:
    return f"synset/{synset_id}"


def entry_path(lang: str, lemma_slug: str, pos: str) -> str:
    return f"entry/{lang}/{lemma_slug}-{pos}"


def sense_path(lang: str, lemma_slug: str, synset_id: str) -> str:
    return f"sense/{lang}/{lemma_slug}/{synset_id}"


def lexicon_path(lang: str) -> str:
    return f"lexicon/{lang}"


def source_path(source_id: str) -> str:
    return f"source/{source_id}"
