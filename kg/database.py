"""The build's scratch database, which spills to disk rather than outgrow its memory."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa

from shinar.kg.executor import Resources
from shinar.kg.tables import SCHEMAS, empty_table
from shinar.release.arrays import Array
from shinar.release.errors import ShinarError
from shinar.release.settings import cores

Database = duckdb.DuckDBPyConnection

# Each thread needs its share of the memory.
_THREAD_BYTES = 350_000_000


@contextmanager
def open_database(
    scratch: Path, table_folders: Sequence[Path], memory: int = Resources().database_bytes
) -> Iterator[Database]:
    """With every reader's tables as the views `read_senses`, `read_glosses` and so on."""
    config: dict[str, Any] = {
        "memory_limit": f"{memory}B",
        "threads": max(1, min(cores(), memory // _THREAD_BYTES)),
        "temp_directory": str(scratch / "spill"),
        "autoinstall_known_extensions": False,
    }
    with duckdb.connect(config=config) as db:
        db.execute("SET enable_progress_bar = false")
        for name in SCHEMAS:
            files = [str(path) for folder in table_folders for path in sorted(folder.glob(f"{name}.*.parquet"))]
            if files:
                db.read_parquet(files).create_view(f"read_{name}")
            else:
                db.register(f"read_{name}", empty_table(name))
        try:
            yield db
        except duckdb.OutOfMemoryException as error:
            raise ShinarError(
                f"The build needs more than the {memory / 1e9:.1f} GB that its database may use. "
                "Run it again with more, such as --memory 16GB."
            ) from error


def run_script(db: Database, name: str) -> None:
    db.execute(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def define_function(db: Database, name: str, function: Callable[[str], Any], returns: str = "VARCHAR") -> None:
    """Let SQL call a Python function of one string, so that its logic is written once."""

    kind = {"VARCHAR": pa.string(), "BIGINT": pa.int64()}[returns]

    def over_column(column: pa.ChunkedArray) -> pa.Array:
        return pa.array([None if value is None else function(value) for value in column.to_pylist()], kind)

    types = [db.sqltype("VARCHAR")], db.sqltype(returns)
    db.create_function(name, over_column, *types, type="arrow", null_handling="special")  # type: ignore[call-overload]


def scalar(db: Database, query: str) -> Any:
    return db.execute(query).fetchall()[0][0]


def columns(db: Database, query: str) -> dict[str, Array]:
    return {name: np.asarray(column) for name, column in db.sql(query).fetchnumpy().items()}
