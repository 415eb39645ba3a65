"""Folders and limits, each declared once and settable from the environment."""

import os
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

import platformdirs

from shinar.release.errors import InputError, TooLargeError


def kb_folder(given: str | os.PathLike[str] | None = None) -> Path:
    chosen = given or os.environ.get("SHINAR_KB") or platformdirs.user_data_path("shinar")
    return Path(chosen).expanduser().absolute()


def cache_folder() -> Path:
    return Path(os.environ.get("SHINAR_CACHE") or platformdirs.user_cache_path("shinar")).expanduser().absolute()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _limit(default: int, meaning: str) -> Any:
    return field(default=default, metadata={"meaning": meaning})


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What one request may cost. `SHINAR_QUERY_SECONDS` sets `query_seconds`, and so on."""

    text_characters: int = _limit(5_000_000, "length of a text to disambiguate")
    batch_items: int = _limit(1000, "texts or queries in one request")
    parallel_characters: int = _limit(500_000, "length of the sentence pairs in one HTTP request")
    body_megabytes: int = _limit(32, "size of an HTTP request's body")
    client_seconds: int = _limit(20, "time that a client may stall while it sends or reads")
    similarity_pairs: int = _limit(50_000, "pairs of words in an HTTP request")
    query_characters: int = _limit(1_000_000, "length of a SPARQL query")
    query_levels: int = _limit(100, "depth of a SPARQL query's brackets")
    query_seconds: int = _limit(30, "time that a query may run")
    query_megabytes: int = _limit(1024, "memory that a query may take")
    result_megabytes: int = _limit(256, "size of a query's result")
    query_workers: int = _limit(2, "slow queries, and look-ups, that each server process runs at once")
    query_queue: int = _limit(12, "slow queries that may wait in each server process")
    game_requests: int = _limit(240, "requests that one player may make in a minute")
    game_players: int = _limit(30, "new players from one address in a minute, in each server process")

    @classmethod
    def from_environment(cls) -> Self:
        values = {}
        for limit in fields(cls):
            name = cls.variable(limit.name)
            if text := os.environ.get(name, "").strip():
                if not (text.isascii() and text.isdigit() and 0 < int(text) < 2**31):
                    meaning = limit.metadata["meaning"]
                    raise InputError(f"{name} ({meaning}) must be a whole number above 0, not {text!r}.")
                values[limit.name] = int(text)
        return cls(**values)

    @staticmethod
    def variable(limit: str) -> str:
        return f"SHINAR_{limit.upper()}"

    def require_batch(self, items: int) -> None:
        if items > self.batch_items:
            raise TooLargeError(f"The request has {items:,} items, over {self.cite('batch_items')}. Send it in parts.")

    def cite(self, limit: str) -> str:
        """A limit as an error message names it."""
        return f"the limit of {getattr(self, limit):,} {limit.rpartition('_')[2]} ({self.variable(limit)})"
