"""Shinar: an open multilingual semantic network, and a disambiguator over it.

import shinar
kb = shinar.open()
kb.synsets("bank", lang="en")
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from shinar.api import KnowledgeBase, Synset
    from shinar.api.remote import RemoteKnowledgeBase
    from shinar.release.errors import InputError, LimitError, NotFoundError, ShinarError
    from shinar.release.settings import Limits

__all__ = [
    "InputError",
    "KnowledgeBase",
    "LimitError",
    "Limits",
    "NotFoundError",
    "ShinarError",
    "Synset",
    "connect",
    "open",
]


def open(
    folder: str | os.PathLike[str] | None = None, *, limits: "Limits | None" = None, automatic: bool = True
) -> "KnowledgeBase":
    """Open the current release of the knowledge base in `folder`, `SHINAR_KB` or the user's data folder."""
    from shinar.api import KnowledgeBase

    return KnowledgeBase(folder, limits=limits, automatic=automatic)


def connect(url: str, *, timeout: float = 120, automatic: bool = True) -> "RemoteKnowledgeBase":
    """The knowledge base that a Shinar server has, with the same methods as one on disk."""
    from shinar.api.remote import RemoteKnowledgeBase

    return RemoteKnowledgeBase(url, timeout, automatic=automatic)


def __getattr__(name: str) -> Any:
    # Lazy, so that a query worker or the sidecar loads only what it uses.
    if name not in __all__:
        raise AttributeError(f"module 'shinar' has no attribute {name!r}")
    module = "release.errors" if name.endswith("Error") else "release.settings" if name == "Limits" else "api"
    return getattr(import_module(f"shinar.{module}"), name)
