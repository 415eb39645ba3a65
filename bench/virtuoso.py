"""Virtuoso 7 on loopback, holding a knowledge base's triples. It needs Debian's virtuoso-opensource-7-bin."""

import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from measure import SHINAR

GRAPH = "urn:shinar"
_SETTINGS = """[Database]
DatabaseFile = {folder}/virtuoso.db
ErrorLogFile = {folder}/virtuoso.log
TransactionFile = {folder}/virtuoso.trx
xa_persistent_file = {folder}/virtuoso.pxa
LockFile = {folder}/virtuoso.lck
[TempDatabase]
DatabaseFile = {folder}/temp.db
TransactionFile = {folder}/temp.trx
[Parameters]
ServerPort = 127.0.0.1:{sql}
DirsAllowed = {folder}
NumberOfBuffers = 400000
MaxDirtyBuffers = 300000
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerThreads = 10
MaxKeepAlives = 10
KeepAliveTimeout = 60
[SPARQL]
ResultSetMaxRows = 1000000
"""


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def virtuoso(kb: str, folder: Path) -> Iterator[tuple[int, int]]:
    """Its process id and HTTP port. The first run loads a dump into `folder`."""
    folder, sql, http = folder.absolute(), _free_port(), _free_port()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "virtuoso.ini").write_text(_SETTINGS.format(folder=folder, sql=sql, http=http))
    with subprocess.Popen(["virtuoso-t", "-f", "-c", folder / "virtuoso.ini"], stderr=subprocess.DEVNULL) as server:
        try:
            isql = ["isql-vt", f"127.0.0.1:{sql}", "dba", "dba"]
            while subprocess.run([*isql, "exec=select 1;"], capture_output=True).returncode and server.poll() is None:
                time.sleep(0.5)
            if not (folder / "loaded").exists():
                with (folder / "dump.nt").open("wb") as dump:
                    subprocess.run([SHINAR, "dump", "--kb", kb], stdout=dump, check=True)
                load = f"exec=ld_dir('{folder}', 'dump.nt', '{GRAPH}'); rdf_loader_run(); checkpoint;"
                subprocess.run([*isql, load], check=True, stdout=subprocess.DEVNULL)
                (folder / "dump.nt").unlink()
                (folder / "loaded").touch()
            yield server.pid, http
        finally:
            server.terminate()
