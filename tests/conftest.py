import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import hypothesis
import pyarrow.parquet as pq
import pytest
from encoder import write_model
from encyclopedia import add_encyclopedia
from lexicon import write_nltk_data
from running import run, serving
from wiki import write_sources

import shinar
from shinar.kg.progress import Progress
from shinar.kg.read import fill
from shinar.kg.sources.files import find_files

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _isolated(tmp_path_factory):
    """No test sees the user's own knowledge base, cache or limits."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("SHINAR_") and "_TEST_" not in name]:
            patch.delenv(name)
        patch.setenv("SHINAR_CACHE", str(tmp_path_factory.mktemp("cache")))
        # No test downloads a model. `encoded` has one that the tests write themselves.
        patch.setenv("SHINAR_ENCODER", "none")
        patch.setenv("SHINAR_KB", str(tmp_path_factory.mktemp("no-kb")))
        yield


@pytest.fixture(scope="session")
def nltk_data(tmp_path_factory):
    return write_nltk_data(tmp_path_factory.mktemp("nltk data"))


@pytest.fixture(scope="session")
def home(_isolated, tmp_path_factory, nltk_data):
    folder = tmp_path_factory.mktemp("it's a kb")
    run("build", "--kb", folder, "--nltk-data", nltk_data, "--languages", "all")
    return folder


@pytest.fixture
def own_home(home, tmp_path):
    """A copy that a test may change."""
    return shutil.copytree(home, tmp_path / "kb")


@pytest.fixture(scope="session")
def kb(home):
    with shinar.open(home) as opened:
        yield opened


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    return write_model(tmp_path_factory.mktemp("tiny model"))


@pytest.fixture(scope="session")
def encoded_home(_isolated, tmp_path_factory, nltk_data, model):
    folder = tmp_path_factory.mktemp("encoded")
    encoders = ["--encoder", model, "--multilingual-encoder", model]
    run("build", "--kb", folder, "--nltk-data", nltk_data, "--languages", "all", *encoders)
    return folder


@pytest.fixture(scope="session")
def encoded(encoded_home):
    with shinar.open(encoded_home) as opened:
        yield opened


@pytest.fixture(scope="session")
def server(home):
    limits = {
        "SHINAR_QUERY_SECONDS": "2",
        "SHINAR_RESULT_MEGABYTES": "1",
        "SHINAR_TEXT_CHARACTERS": "10000",
        "SHINAR_BODY_MEGABYTES": "1",
    }
    with serving(home, **limits) as url:
        yield url


@pytest.fixture(scope="session")
def wiki_home(_isolated, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wiki")
    run("build", "--kb", folder, "--sensembed", *write_sources(tmp_path_factory.mktemp("wiki sources")))
    return folder


@pytest.fixture(scope="session")
def wiki(wiki_home):
    with shinar.open(wiki_home) as opened:
        yield opened


@pytest.fixture(scope="session")
def wiki_server(wiki_home):
    with serving(wiki_home, SHINAR_SIMILARITY_PAIRS="2000") as url:
        yield url


@pytest.fixture
def read(tmp_path_factory):
    """Runs a reader, and gives a function from a table's name to its rows."""

    def run_reader(reader, path):
        folder = tmp_path_factory.mktemp("tables") / "filled"
        with ThreadPoolExecutor(1) as executor:
            fill(folder, reader.parts(find_files(path, reader.PATTERNS)), executor, Progress(), path.name)
        return lambda table: [
            row for file in sorted(folder.glob(f"{table}.*")) for row in pq.read_table(file).to_pylist()
        ]

    return run_reader


@pytest.fixture(scope="session")
def samples():
    """Real dumps and evaluation sets, which are not part of the project."""
    if not (folder := os.environ.get("SHINAR_TEST_SAMPLES")):
        pytest.skip("needs real samples: set SHINAR_TEST_SAMPLES")
    return Path(folder)


@pytest.fixture
def read_saved(read, tmp_path):
    """Saves some content and reads it, and gives a function from a table and columns to tuples."""

    def of(reader, content, name):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        table = read(reader, tmp_path / name)
        return lambda name, *columns: [tuple(row[column] for column in columns or row) for row in table(name)]

    return of


@pytest.fixture(scope="session")
def merged(home, tmp_path_factory):
    folder = tmp_path_factory.mktemp("merged")
    with shinar.open(add_encyclopedia(shutil.copytree(home, folder / "kb"), folder)) as opened:
        yield opened


@pytest.fixture(scope="session")
def merged_server(merged):
    with serving(merged.home.folder) as url:
        yield url
