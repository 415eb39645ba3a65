"""What a build may use, and how its parts share that. None of it changes the result."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from shinar.release.errors import ShinarError
from shinar.release.settings import cores

LEAST_MEMORY = 2.5e9

# Past this the build waits on its serial stages.
_MOST_WORKERS = 12
_WORKER_BYTES = 600e6
# The main process's libraries, and the blocks that it works on.
_FIXED_BYTES = 0.9e9
# Of the rest. DuckDB overshoots its limit, and the name index is made beside it.
_DATABASE, _SIDE_DATABASE, _WORKERS = 0.7, 0.25, 0.6
# What the store's loader takes for a byte of Turtle.
_LOADER_FACTOR = 14
# What cannot be spilled: the tries of names while they are made, and the arrays by synset.
_BYTES_PER_ENTRY, _BYTES_PER_SYNSET = 100, 200


def default_memory() -> float:
    """Half of the machine's, or of its container's."""
    machine, container = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), Path("/sys/fs/cgroup/memory.max")
    if container.exists() and (limit := container.read_text(encoding="ascii").strip()).isdecimal():
        machine = min(machine, int(limit))
    return max(LEAST_MEMORY, machine / 2)


@dataclass(frozen=True)
class Resources:
    # In bytes.
    memory: float = field(default_factory=default_memory)
    # The address of a Dask scheduler.
    cluster: str | None = None

    @property
    def workers(self) -> int:
        return max(1, min(cores(), _MOST_WORKERS, int(self._share(_WORKERS) / _WORKER_BYTES)))

    @property
    def database_bytes(self) -> int:
        """While the database works alone. It spills to disk past this."""
        return self._share(_DATABASE)

    @property
    def side_database_bytes(self) -> int:
        """While it feeds the workers or the loader."""
        return self._share(_SIDE_DATABASE)

    @property
    def turtle_bytes(self) -> int:
        """How much the store's loader may be given at once."""
        return self._share(1 - _SIDE_DATABASE) // _LOADER_FACTOR

    def require_room(self, synsets: int, entries: int) -> None:
        """Stop now, rather than outgrow the memory hours later."""
        held = synsets * _BYTES_PER_SYNSET + entries * _BYTES_PER_ENTRY
        if held > self._share(1 - _DATABASE):
            raise ShinarError(
                f"{synsets:,} synsets and {entries:,} entries do not fit in {self.memory / 1e9:.1f} GB. Run the build "
                f"again with --memory {(_FIXED_BYTES + held / (1 - _DATABASE)) // 1e9 + 1:.0f}GB, or fewer --languages."
            )

    def _share(self, part: float) -> int:
        return int(part * (self.memory - _FIXED_BYTES))
