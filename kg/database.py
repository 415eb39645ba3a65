"""The build's scratch database, which spills to disk rather than outgrow its memory."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike

from shinar.kg.resources import Resources
from shinar.kg.tables import SCHEMAS, empty_table
from shinar.ontology.languages import CAPITALISES_NOUNS
from shinar.release.arrays import Array, appending, save_arrays
from shinar.release.errors import ShinarError
from shinar.release.settings import cores

Database = duckdb.DuckDBPyConnection

# Each thread needs its share of the memory.
_THREAD_BYTES = 350_000_000
_ROWS_AT_ONCE = 200_000


@contextmanager
def open_database(scratch: Path, table_folders: Sequence[Path], resources: Resources) -> Iterator[Database]:
    """With every reader's tables as the views `read_senses`, `read_glosses` and so on."""
    config: dict[str, Any] = {
        "temp_directory": str(scratch / "spill"),
        "autoinstall_known_extensions": False,
    }
    table_folders = list(dict.fromkeys(table_folders))
    with duckdb.connect(config=config) as db:
        db.execute("SET enable_progress_bar = false")
        limit_memory(db, resources.database_bytes)
        db.execute(f"CREATE MACRO capitalises_nouns(lang) AS lang IN {tuple(sorted(CAPITALISES_NOUNS))}")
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
                f"These sources do not fit in {resources.memory / 1e9:.1f} GB. Run the build again with more, such as "
                f"--memory {2 * resources.memory / 1e9:.0f}GB. It resumes at this stage."
            ) from error


def limit_memory(db: Database, memory: int) -> None:
    db.execute(f"SET threads = {max(1, min(cores(), memory // _THREAD_BYTES))}; SET memory_limit = '{memory}B'")


def scratch_folder(db: Database) -> Path:
    return Path(scalar(db, "SELECT current_setting('temp_directory')")).parent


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


def count(db: Database, table: str) -> int:
    rows: int = scalar(db, f"SELECT count(*) FROM {table}")
    return rows


def row_batches(db: Database, query: str, size: int) -> Iterator[list[Any]]:
    """Another query would end this one, and so it would `column_batches`."""
    return iter(partial(db.execute(query).fetchmany, size), [])


def column_batches(db: Database, query: str) -> Iterator[tuple[Array, ...]]:
    for batch in db.sql(query).to_arrow_reader(_ROWS_AT_ONCE):
        yield tuple(column.to_numpy(zero_copy_only=False) for column in batch.columns)


def save_columns(db: Database, query: str, folder: Path, group: str, **kinds: DTypeLike) -> None:
    """Each column of a query as an array, with the name and type at its place in `kinds`."""
    with ExitStack() as files:
        arrays = [files.enter_context(appending(folder, f"{group}.{name}", kind)) for name, kind in kinds.items()]
        for batch in column_batches(db, query):
            for append, column in zip(arrays, batch, strict=True):
                append(column)


def save_row_pointers(db: Database, rows: str, size: int, folder: Path, group: str) -> None:
    """From a query for the row of each entry."""
    indptr = np.zeros(size + 1, np.int64)
    for (some,) in column_batches(db, rows):
        np.add.at(indptr[1:], some, 1)
    save_arrays(folder, group, indptr=indptr.cumsum(out=indptr))
