"""A request's parameters as real clients spell them."""

from collections.abc import Collection

from flask import request

from shinar.release.errors import InputError
from shinar.server.responses import FORMS

_TRUTHS = {"TRUE": True, "1": True, "FALSE": False, "0": False}


class Parameters:
    """The case of a name does not matter, an empty value is none, and names that nobody asks for are ignored."""

    def __init__(self) -> None:
        self._values: dict[str, list[str]] = {}
        for name, values in (request.values if request.mimetype in FORMS else request.args).lists():
            self._values.setdefault(name.lower(), []).extend(values)

    def all(self, *names: str) -> list[str]:
        """Under any of its names."""
        # Some clients send Python's None.
        return [each for name in names for each in self._values.get(name.lower(), ()) if each not in ("", "None")]

    def listed(self, *names: str) -> list[str]:
        """Repeated or with commas, or as a client that cannot repeat one prints its list."""
        return [item for each in self.all(*names) for part in each.split(",") if (item := part.strip("[]()'\" "))]

    def get(self, *names: str) -> str | None:
        return next(iter(self.all(*names)), None)

    def required(self, *names: str) -> str:
        """A text, which may be empty."""
        for name in names:
            if name.lower() in self._values:
                return self._values[name.lower()][0]
        raise InputError(f"The parameter `{names[0]}` is missing.")

    def choice(self, name: str, choices: Collection[str]) -> str:
        """The first is the default."""
        given = self.get(name)
        chosen = next(iter(choices)) if given is None else given.strip().upper().replace(" ", "_")
        if chosen not in choices:
            raise InputError(f"`{name}` cannot be {chosen[:40]!r} here. Choose from: {', '.join(choices)}.")
        return chosen

    def truth(self, name: str) -> bool | None:
        return None if self.get(name) is None else _TRUTHS[self.choice(name, _TRUTHS)]

    def number(self, name: str, low: float, high: float) -> float | None:
        if (given := self.get(name)) is None:
            return None
        try:
            if low <= float(given) <= high:
                return float(given)
        except ValueError:
            pass
        raise InputError(f"`{name}` must be a number from {low:g} to {high:g}, not {given[:40]!r}.")
