"""The release in service, which follows the pointer without dropping a request."""

import logging
import threading
from pathlib import Path

from flask import request

from shinar.api import KnowledgeBase
from shinar.release.errors import ReleaseError
from shinar.release.home import Home
from shinar.release.settings import Limits

# In the environment: one release for the whole of a request.
KB = "shinar.kb"

_log = logging.getLogger(__name__)


class Current:
    def __init__(self, folder: Path, limits: Limits) -> None:
        self._folder = folder
        self._limits = limits
        self._swapping = threading.Lock()
        self._followed = next(iter(Home(folder).history()), None)
        self._kb = self._open()
        self._stamp: object = None

    def get(self) -> KnowledgeBase:
        """Requests in flight keep the old release, whose lease and workers end with the last of them."""
        if (stamp := self._kb.home.pointer_stamp()) == self._stamp:
            return self._kb
        names = self._kb.home.history()
        if names and names[0] != self._followed:
            with self._swapping:
                if names[0] != self._followed:
                    try:
                        self._kb = self._open()
                    except ReleaseError as error:
                        _log.error("Staying on release %s: %s", self._kb.release, error)
                    self._followed = names[0]
        self._stamp = stamp
        return self._kb

    def _open(self) -> KnowledgeBase:
        kb = KnowledgeBase(self._folder, limits=self._limits)
        kb.check()
        kb.disambiguator.warm_up()
        return kb


def current_kb() -> KnowledgeBase:
    kb: KnowledgeBase = request.environ[KB]
    return kb.attested if request.args.get("automatic", "").lower() in ("false", "0", "no") else kb
