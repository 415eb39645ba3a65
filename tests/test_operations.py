"""Releases that are swapped, moved, damaged or killed halfway, and a server that is told to stop."""

import json
import logging
import os
import random
import shutil
import signal
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import takewhile

import psutil
import pyarrow.parquet as pq
import pytest
import requests
from distributed import Client
from prometheus_client.parser import text_string_to_metric_families
from running import SHINAR, free_port, refusal, run, server_process, serving

import shinar
from shinar.api import KnowledgeBase
from shinar.kg.build import build
from shinar.kg.progress import Progress
from shinar.kg.read import fill
from shinar.kg.resources import LEAST_MEMORY, Resources
from shinar.release.home import Home
from shinar.release.recipe import load_recipe, revise
from shinar.release.settings import cache_folder
from shinar.server.app import create_app

DOG, OLD, NEW = "wn:02084071n", "http://localhost:8000/", "https://example.org/kb/"


def triples(home):
    return sorted(run("dump", "--kb", home).split("\n"))


def current(home):
    return home / "releases" / (home / "current").read_text().split()[0]


def test_a_rebased_release_is_what_a_build_would_give(own_home, home):
    run("rebase", NEW.rstrip("/"), "--kb", own_home)
    assert triples(own_home) == sorted(line.replace(f"<{OLD}", f"<{NEW}") for line in triples(home))
    run("info", "--verify", "--kb", own_home)
    with shinar.open(own_home) as kb:
        [row] = kb.query('SELECT ?e { ?e rdfs:label ?l; ontolex:sense/shinar:rank 1 FILTER (LCASE(?l) = "dog"@en) }')
        assert (row["e"].value, kb.disambiguate("dog")["annotations"][0]["iri"]) == (
            f"{NEW}entry/en/dog-n",
            f"{NEW}synset/{DOG}",
        )
    assert NEW in (own_home / "shinar.toml").read_text()
    assert "plain address" in refusal("rebase", "no address", "--kb", own_home)


def test_releases_swap_under_load_with_no_failed_or_mixed_answer(own_home):
    assert "no earlier release" in refusal("rollback", "--kb", own_home)
    run("rebase", NEW, "--kb", own_home)
    done, seen = threading.Event(), []

    def client(url):
        with requests.Session() as session:
            while not done.is_set():
                for path in (f"synset/{DOG}.nt", f"api/synset?id={DOG}", f"sparql?query=DESCRIBE+synset:{DOG}"):
                    response = session.get(url + path)
                    seen.append((response.status_code, OLD in response.text, NEW in response.text))

    with server_process(own_home, "--workers", "2") as (_, url), ThreadPoolExecutor(4) as pool:
        clients = [pool.submit(client, url) for _ in range(4)]
        try:
            for expected in (OLD, NEW, OLD):
                run("rollback", "--kb", own_home)
                assert expected in requests.get(f"{url}api/synset?id={DOG}").text
                enough = len(seen) + 60
                while len(seen) < enough and not any(each.done() for each in clients):
                    time.sleep(0.05)
        finally:
            done.set()
        assert [each.result() for each in clients] == [None] * 4
    assert set(seen) == {(200, True, False), (200, False, True)}


@pytest.mark.parametrize("options", [[], ["--export-only"]])
def test_a_packed_release_is_served_elsewhere(own_home, tmp_path, options):
    run("pack", tmp_path / "kb.tar", "--kb", own_home, *options)
    shutil.rmtree(own_home)
    run("unpack", tmp_path / "kb.tar", "--kb", tmp_path / "there")
    run("rebase", NEW, "--kb", tmp_path / "there")
    with serving(tmp_path / "there") as url:
        assert (
            requests.post(f"{url}api/disambiguate", json={"text": "dog"})
            .json()["annotations"][0]["iri"]
            .startswith(NEW)
        )
        assert [
            requests.get(url + each).status_code for each in ("?q=dog", "about", "explore/neighbours?id=dog.n.01")
        ] == [200] * 3
        assert requests.get(f"{url}synset/{DOG}").status_code == (404 if options else 200)


def test_a_damaged_pack_changes_nothing(own_home, tmp_path):
    run("pack", tmp_path / "kb.tar", "--kb", own_home)
    content, before = (tmp_path / "kb.tar").read_bytes(), current(own_home)
    for damaged, cause in (
        (content[: len(content) // 2], "shinar pack"),
        (content.replace(b"sloping ground", b"sloping grOund"), "has changed"),
        (b"no tar", "shinar pack"),
    ):
        (tmp_path / "bad.tar").write_bytes(damaged)
        assert cause in refusal("unpack", tmp_path / "bad.tar", "--kb", own_home)
    assert list((own_home / "releases").iterdir()) == [before] == [current(own_home)]


def test_verify_finds_one_changed_bit(own_home):
    for path in (next(current(own_home).glob("store/*.sst")), current(own_home) / "export/senses.prior.npy"):
        content = bytearray(path.read_bytes())
        content[-1] ^= 1
        path.write_bytes(content)
        assert f"{path.name} has changed" in refusal("info", "--verify", "--kb", own_home)


def test_sigterm_finishes_requests_and_leaves_nothing(home):
    endless = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c. ?d ?e ?f. ?g ?h ?i. ?j ?k ?l }"
    with (
        server_process(home, "--workers", "1", SHINAR_QUERY_SECONDS="4") as (process, url),
        ThreadPoolExecutor() as pool,
    ):
        slow = pool.submit(requests.get, f"{url}sparql", {"query": endless})
        while len(family := psutil.Process(process.pid).children(recursive=True)) < 3:
            time.sleep(0.05)
        process.terminate()
        assert (slow.result().status_code, process.wait(60)) == (422, 0)
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in psutil.wait_procs(family, timeout=5)[1])


def test_an_idle_connection_does_not_keep_a_server(home):
    with server_process(home, SHINAR_QUERY_SECONDS="600") as (process, url), requests.Session() as session:
        session.get(f"{url}healthz")
        process.terminate()
        assert process.wait(25) == 0


def test_metrics_sum_over_the_workers_and_hold_no_user_text(home):
    with server_process(home, "--workers", "2") as (_, url):
        for path in ["api/search?q=secret"] * 6 + ["secret", "entry/en/secret-n"]:
            requests.get(url + path)
        text = requests.get(f"{url}metrics").text
    [family] = text_string_to_metric_families(text)
    counts = {tuple(each.labels.values()): each.value for each in family.samples if each.name.endswith("_count")}
    assert (counts["/api", "200"], counts["/other", "404"], counts["/entry", "404"], "secret" in text) == (
        6,
        1,
        1,
        False,
    )


def test_a_failure_is_logged_without_the_user_s_text(home, monkeypatch, caplog):
    monkeypatch.setattr(KnowledgeBase, "describe", lambda _, path, **__: {}[path])
    with caplog.at_level(logging.INFO):
        assert create_app(home).test_client().get("/entry/en/s3cret-n?key=s3cret").status_code == 500
    assert ("KeyError" in caplog.text, "linked_data.py" in caplog.text, "s3cret" in caplog.text) == (True, True, False)


def test_a_build_killed_at_any_moment_harms_nothing(own_home, home):
    command, chance = [SHINAR, "build", "--kb", str(own_home)], random.Random(0)
    started = time.monotonic()
    run(*command[1:])
    whole = time.monotonic() - started
    with serving(own_home) as url:
        for _ in range(20):
            with subprocess.Popen(command, stderr=subprocess.DEVNULL) as build:
                time.sleep(chance.uniform(0.1, 1) * whole)
                build.send_signal(signal.SIGKILL)
            assert requests.get(f"{url}sparql", {"query": 'ASK { ?e rdfs:label "dog"@en }'}).json()["boolean"]
            with shinar.open(own_home) as kb:
                kb.check(quickly=False)
    run(*command[1:])
    assert sorted(each.name for each in (own_home / "releases").iterdir()) == sorted(
        (own_home / "current").read_text().split()
    )
    assert triples(own_home) == triples(home)


def test_a_build_resumes_with_the_store_that_it_loaded(own_home, home):
    def build(*options, until=None):
        with subprocess.Popen([SHINAR, "build", "--kb", own_home, *options], stderr=subprocess.PIPE, text=True) as it:
            said = list(takewhile(lambda line: not (until and line.startswith(until)), it.stderr))
            it.kill()
        return [any(line.startswith(start) for line in said) for start in ("Merging", "Resuming")]

    assert build("--languages", "it", until="Indexing names") == [True, False]
    assert build(until="Indexing names") == [True, False]
    assert build() == [False, True]
    assert (triples(own_home), exported(own_home)) == (triples(home), exported(home))
    assert len(list((own_home / "releases").iterdir())) == 2


class Impatient(Progress):
    def __init__(self, until=None):
        super().__init__()
        self.until, self.said = until, []

    def say(self, message):
        self.said.append(message.partition(":")[0])
        if self.said[-1] == self.until:
            raise KeyboardInterrupt


class Cramped(Resources):
    turtle_bytes = 5000


def test_a_build_resumes_after_each_stage_with_the_same_result(merged, model, tmp_path):
    whole, resumed = (Home(shutil.copytree(merged.home.folder, tmp_path / name)) for name in ("whole", "resumed"))
    recipe = revise(load_recipe(whole.recipe), encoder=str(model), multilingual_encoder=str(model))
    build(whole, recipe, cache_folder(), Progress(), Resources())
    stops, said = ["Indexing names", "Computing signatures", "Training the heads", "Checking the release"], []
    for stop in stops:
        with pytest.raises(KeyboardInterrupt):
            build(resumed, recipe, cache_folder(), progress := Impatient(stop), Cramped(LEAST_MEMORY))
        said += progress.said
    build(resumed, recipe, cache_folder(), progress := Impatient(), Resources())
    done = Counter(said + progress.said)
    once = ["Merging", "Reading the store back", "Spreading links", "Computing vectors for similarity"]
    assert [done[stage] for stage in once + stops] == [1] * 4 + [2] * 4
    assert (triples(resumed.folder), exported(resumed.folder)) == (triples(whole.folder), exported(whole.folder))
    assert shinar.open(resumed.folder).index.header.release == resumed.history()[0]


def exported(home):
    files = json.loads((current(home) / "manifest.json").read_text())["files"]
    return {name: about for name, about in files.items() if name.startswith("export/") and name != "export/export.json"}


def test_a_cluster_builds_the_same_though_a_worker_is_killed(merged, tmp_path):
    dask, address = SHINAR.removesuffix("shinar") + "dask", f"tcp://127.0.0.1:{free_port()}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    commands = [
        [dask, "scheduler", *local, "--port", address.rpartition(":")[2]],
        *[[dask, "worker", address, *local, "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path]] * 2,
    ]
    home = shutil.copytree(merged.home.folder, tmp_path / "kb")
    with ExitStack() as running:
        for command in commands:
            worker = running.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            running.callback(worker.kill)
        with Client(address, timeout=60) as client:
            client.wait_for_workers(2, 60)
            command, cache = (
                [SHINAR, "build", "--kb", home, "--cluster", address],
                {"SHINAR_CACHE": str(tmp_path / "new")},
            )
            with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | cache) as build:
                [doomed] = [name for name, pid in client.run(os.getpid).items() if pid == worker.pid]
                while not client.processing()[doomed] and build.poll() is None:
                    time.sleep(0.005)
                worker.kill()
                assert build.poll() is None
                assert "is ready" in build.stderr.read()
    assert (triples(home), exported(home)) == (triples(merged.home.folder), exported(merged.home.folder))


def test_bad_resources_are_named(own_home):
    assert "at least 2.5GB" in refusal("build", "--kb", own_home, "--memory", "4")
    assert "No Dask scheduler" in refusal("build", "--kb", own_home, "--cluster", "nonsense://x")


def write_rows(word, runs, tables):
    with runs.open("a") as file:
        file.write(f"{word}\n")
    if word == "fails":
        raise KeyboardInterrupt
    tables.forms.add("en", word, "n", word, "test")


def test_reading_resumes_after_the_parts_that_were_done(tmp_path):
    def read(*words):
        parts = [partial(write_rows, word, tmp_path / "runs") for word in words]
        with ThreadPoolExecutor(1) as executor:
            fill(tmp_path / "tables", parts, executor, Progress(), "test")

    with pytest.raises(KeyboardInterrupt):
        read("one", "two", "three", "four", "fails")
    read("one", "other", "three")
    assert (tmp_path / "runs").read_text().split()[5:] == ["other"]
    assert sorted(pq.read_table(tmp_path / "tables")["form"].to_pylist()) == ["one", "other", "three"]


FILLING = """
mount -t tmpfs -o size=60m tmpfs "$1" && cp -R "$2"/. "$1" || exit 77
for free in 400 1500 4000; do
    head -c $(( ($(df --output=avail "$1" | tail -1) - free) * 1024 )) /dev/zero > "$1/filler"
    "$3" build --kb "$1" 2>&1 | tail -1
    "$3" info --verify --kb "$1" > /dev/null 2>&1 || exit 1
    rm "$1/filler"
done
"$3" build --kb "$1" 2>&1 | tail -1 && ls "$1/releases" | wc -l
"""


def test_a_build_that_fills_its_disk_harms_nothing(home, tmp_path):
    private = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*private, "true"], capture_output=True).returncode:
        pytest.skip("needs a mount namespace, for a small disk of its own")
    done = subprocess.run([*private, "sh", "-c", FILLING, "sh", tmp_path, home, SHINAR], capture_output=True, text=True)
    *failures, success, releases = done.stdout.splitlines()
    assert ["is full. Nothing in service has changed" in each for each in failures] == [True] * 3, done.stdout
    assert (done.returncode, "is ready" in success, releases) == (0, True, "2")
