"""Recipes, releases and failures, through the real command."""

import os
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import psutil
import pytest
import rdflib
import requests
from running import SHINAR, free_port, refusal, run, serving

import shinar
from shinar.kg.disk import naming_full_disk, require_space
from shinar.release.home import Home
from shinar.release.recipe import Recipe, Source, load_recipe, revise, save_recipe

GERMAN = "# My German\tdeu\thttp://example.org/\tCC BY 4.0\n02084071-n\tlemma\tHund\n"


def releases(home):
    return sorted(path.name for path in (home / "releases").iterdir())


def test_a_server_follows_a_rebuild_without_a_failed_request(own_home, tmp_path):
    (tmp_path / "de.tab").write_text(GERMAN)
    port, done = free_port(), Event()
    with serving(own_home, port) as url, ThreadPoolExecutor(1) as pool:

        def poll():
            statuses = set()
            while not done.wait(0.02):
                statuses.add(requests.get(f"{url}sparql", {"query": "ASK { ?s ?p ?o }"}).status_code)
            return statuses

        before, statuses = requests.get(f"{url}healthz").json()["release"], pool.submit(poll)
        try:
            changes = ["--drop-source", "semcor", "--languages", "default", "--base-iri", url]
            run("build", "--kb", own_home, "--source", f"omw={tmp_path / 'de.tab'}", *changes)
            after = requests.get(f"{url}healthz").json()["release"]
        finally:
            done.set()
        assert statuses.result() == {200}
        assert Home(own_home).history() == [after, before]

        found = requests.post(f"{url}api/disambiguate", json={"text": "die Hunde", "lang": "de"}).json()["annotations"]
        assert (
            rdflib.URIRef(found[0]["iri"]),
            rdflib.SKOS.prefLabel,
            rdflib.Literal("Hund", "de"),
        ) in rdflib.Graph().parse(found[0]["iri"])

    with shinar.open(own_home) as kb:
        # The earlier sources stay, and the extension's thinly covered languages are left out by default.
        assert kb.languages == ["ar", "de", "en", "es", "eu", "fr", "it", "ja"]
        assert "semcor" not in [source["id"] for source in kb.info()["sources"]]
        assert kb.info()["languages"]["en"]["level"] == "lemmas, function words"
        assert [each["text"] for each in kb.disambiguate("The dog was in a river")["annotations"]] == [
            "dog",
            "river",
        ]
    run("build", "--kb", own_home, "--if-needed")
    assert Home(own_home).history() == [after, before]


def test_a_killed_build_leaves_the_release_whole_and_the_next_cleans_up(own_home, kb):
    before = releases(own_home)
    with subprocess.Popen([SHINAR, "build", "--kb", own_home], stderr=subprocess.PIPE, text=True) as build:
        next(line for line in build.stderr if line.startswith("Reading the store back"))
        workers = psutil.Process(build.pid).children()
        build.send_signal(signal.SIGKILL)
    deadline = time.monotonic() + 10
    while any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in workers):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert [each.partition(".")[2] for each in releases(own_home)] == ["", "unfinished", "shinar"]
    with shinar.open(own_home) as survivor:
        assert [survivor.release] == before
        assert survivor.query("ASK { synset:wn:02084071n ?p ?o }")

    run("build", "--kb", own_home)
    assert releases(own_home) == Home(own_home).history()[::-1]
    assert sorted(run("dump", "--kb", own_home).splitlines()) == sorted(
        run("dump", "--kb", kb.home.folder).splitlines()
    )


def test_a_failed_build_changes_nothing(own_home, tmp_path):
    before = releases(own_home), (own_home / "shinar.toml").read_text()
    (tmp_path / "new.tab").write_text(GERMAN.replace("02084071", "02086723") + "02086724-n\tlemma\tKöter\n")
    assert "another numbering" in refusal("build", "--kb", own_home, "--source", f"omw={tmp_path / 'new.tab'}")
    assert "No source has words in sv" in refusal("build", "--kb", own_home, "--languages", "en,sv")
    assert (releases(own_home), (own_home / "shinar.toml").read_text()) == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--languages", "en,klingon"], "'klingon' is no language code"),
        (["--source", "omw"], "KIND=PATH"),
        (["--source", "owl=x"], "no kind of source"),
        (["--source", "omw=missing.tab"], "does not exist"),
        (["--base-iri", "http://x/> a <b"], "base IRI"),
        (["--drop-source", "wordnet"], "--source wordnet=PATH"),
        (["--nltk-data", "."], "has no corpus wordnet"),
    ],
)
def test_bad_options_are_named(own_home, options, cause):
    assert cause in refusal("build", "--kb", own_home, *options)


def test_two_builds_do_not_share_a_folder(own_home):
    with Home(own_home).lock():
        assert "Another build is running" in refusal("build", "--kb", own_home)


def test_an_old_release_is_deleted_once_nobody_reads_it(own_home):
    home = Home(own_home)
    (own_home / "releases/my notes").mkdir()

    def publish():
        with home.lock(), home.draft() as (_, folder):
            (folder / "export").mkdir()

    reader = shinar.open(own_home)
    for _ in range(3):
        publish()
    assert set(releases(own_home)) == {reader.release, *home.history(), "my notes"}
    assert reader.query("ASK { ?s ?p ?o }")
    reader.close()
    publish()
    assert set(releases(own_home)) == {*home.history(), "my notes"}
    assert "Freed" in run("clean", "--kb", own_home, SHINAR_CACHE=str(own_home / "cache"))
    assert set(releases(own_home)) == {home.history()[0], "my notes"}


def test_a_newer_format_and_a_damaged_file_are_refused(own_home):
    [export] = own_home.glob("releases/*/export")
    os.truncate(export / "signatures.indices.npy", 200)
    assert "signatures.indices.npy should have" in refusal("serve", "--kb", own_home, "--port", "0")
    assert "signatures.indices.npy is missing or damaged" in refusal("disambiguate", "--kb", own_home, stdin="dog")
    (export / "export.json").write_text('{"format": 999}')
    assert "format 999" in refusal("info", "--kb", own_home)


def test_a_full_disk_is_named(tmp_path):
    with pytest.raises(shinar.ShinarError, match="B free"):
        require_space(tmp_path / "not yet made", shutil.disk_usage(tmp_path).total * 2, "The build")
    if not Path("/dev/full").exists():
        pytest.skip("needs /dev/full")
    with (
        pytest.raises(shinar.ShinarError, match="is full"),
        naming_full_disk(tmp_path),
        Path("/dev/full").open("wb", 0) as full,
    ):
        full.write(b"x")


def test_options_revise_a_recipe_and_keep_the_rest(tmp_path):
    recipe = revise(Recipe(), add=["omw=/a", "OMW=/b", "wordnet=/c"], languages="IT; fra", drop=["semcor"])
    recipe = revise(recipe, add=["wordnet=/d", "omw=/b"], drop=["omw=/a"])
    assert recipe.sources == (Source("wordnet", "/d"), Source("omw", "/b"))
    assert (recipe.languages, recipe.without) == (("en", "fr", "it"), ("semcor",))
    save_recipe(tmp_path / "shinar.toml", recipe)
    assert load_recipe(tmp_path / "shinar.toml") == recipe


def test_an_edited_recipe_is_read_kindly_or_refused_clearly(tmp_path):
    (path := tmp_path / "shinar.toml").write_text('languages = "EN, ita"\n[[sources]]\nkind = "omw"\npath = "a.tab"')
    assert load_recipe(path) == Recipe(languages=("en", "it"), sources=(Source("omw", str(tmp_path / "a.tab")),))
    path.write_text('langauges = ["it"]')
    with pytest.raises(shinar.InputError, match=r"shinar\.toml.*langauges"):
        load_recipe(path)
