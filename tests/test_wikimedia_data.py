"""The `simple` and `full` presets' downloads, from a site on loopback."""

import bz2
import gzip
import hashlib
import json
from http.server import BaseHTTPRequestHandler

import pytest
from running import free_port, local_site, run

import shinar
from shinar.kg import disk, wikimedia_data
from shinar.kg.download import Remote, download
from shinar.kg.progress import Progress
from shinar.kg.sources import wikidata, wiktionary
from shinar.kg.wikimedia_data import fetch, plan, without_wikipedia
from shinar.release.errors import InputError, ShinarError, SourceError

CONTENT = bytes(range(256)) * 1000
ARTICLES = "/dumps/simplewiki/20260101/simplewiki-20260101-pages-articles-multistream.xml.bz2"
ENTITIES = "/dumps/wikidatawiki/entities/"


def sha1(content):
    return hashlib.sha1(content).hexdigest()


def listing(*dates):
    return "".join(f'<a href="{date}/">{date}/</a>\n' for date in ("..", *dates, "latest")).encode()


def publish_wiki(files, database, articles=CONTENT, properties=CONTENT):
    files[f"/dumps/{database}/"] = listing("20251220", "20260101", "20260120", "20260201")
    for date, status in (("20251220", "done"), ("20260101", "done"), ("20260120", "in-progress")):
        jobs = {"abstracts": {"status": "skipped"}}
        for job, name, state in (
            ("articlesmultistreamdumprecombine", "pages-articles-multistream.xml.bz2", status),
            ("articlesmultistreamdump", "pages-articles-multistream1.xml-p1p9.bz2", "done"),
            ("pagepropstable", "page_props.sql.gz", "done"),
        ):
            name = f"{database}-{date}-{name}"
            content = files[f"/dumps/{database}/{date}/{name}"] = articles if ".xml" in name else properties
            jobs[job] = {"status": state, "files": {name: {"size": len(content), "sha1": sha1(content)}}}
        files[f"/dumps/{database}/{date}/dumpstatus.json"] = json.dumps({"jobs": jobs}).encode()


def publish_entities(files, date, kind, content=CONTENT):
    name = f"wikidata-{date}-{kind}.json.gz"
    files[f"{ENTITIES}{date}/{name}"] = content
    files[f"{ENTITIES}{date}/wikidata-{date}-sha1sums.txt"] = f"{sha1(content)}  {name}\n".encode()


@pytest.fixture
def site(monkeypatch):
    class Site(BaseHTTPRequestHandler):
        def do_GET(self):
            self.requests.append((self.path, self.headers))
            if (content := self.files.get(self.path)) is None or self.refusal:
                self.send_error(self.refusal or 404)
                return
            tag = f'"{sha1(content)}"'
            start = int(self.headers.get("Range", "=0-").partition("=")[2][:-1])
            start *= self.headers.get("If-Range", tag) == tag or not self.heeds_if_range
            self.send_response(206 if start else 200)
            self.send_header("Content-Length", str(len(content) - start))
            if self.tags:
                self.send_header("ETag", tag)
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(content[start : self.cuts.get(self.path)])

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    Site.files, Site.cuts, Site.requests, Site.refusal, Site.tags, Site.heeds_if_range = {}, {}, [], 0, True, True
    for database in ("simplewiki", "enwiki", "itwiki", "nowiki"):
        publish_wiki(Site.files, database)
    Site.files[ENTITIES] = listing("20260105", "20260107", "20260112")
    publish_entities(Site.files, "20260105", "all")
    publish_entities(Site.files, "20260107", "lexemes")
    Site.files["/kaikki/raw-wiktextract-data.jsonl.gz"] = Site.files["/cili/ili-map-pwn31.tab"] = CONTENT
    Site.files["/kaikki/downloads/it/it-extract.jsonl.gz"] = CONTENT
    with local_site(Site) as Site.url:
        for name, folder in (("WIKIMEDIA", "dumps"), ("KAIKKI", "kaikki/"), ("CILI", "cili")):
            monkeypatch.setenv(f"SHINAR_{name}_SITE", Site.url + folder)
        yield Site


def test_simple_takes_the_newest_finished_dump_and_says_its_size_first(site, tmp_path, capsys):
    downloads = plan("simple", "default", tmp_path)
    assert downloads[0].remote == Remote(site.url + ARTICLES[1:], len(CONTENT), "sha1", sha1(CONTENT))
    assert downloads[1].target == tmp_path / "downloads/simplewiki-20260101-page_props.sql.gz"
    fetch(downloads, Progress())
    assert [one.target.read_bytes() for one in downloads] == [CONTENT] * 2
    said = capsys.readouterr().err
    assert said.startswith("The preset downloads 0.5 MB")
    assert "SHINAR_CONTACT is not set" in said
    assert plan("core", "default", tmp_path) == []


def test_full_is_planned_again_without_the_network(site, tmp_path):
    languages = ("it", "nb", "grc")
    downloads = plan("full", languages, tmp_path)
    assert [(one.kind, one.target.name.removesuffix(".gz")) for one in downloads if "props" not in one.target.name] == [
        ("wikipedia", "itwiki-20260101-pages-articles-multistream.xml.bz2"),
        ("wikipedia", "nowiki-20260101-pages-articles-multistream.xml.bz2"),
        ("wikidata", "wikidata-20260105-all.json"),
        ("wikidata", "wikidata-20260107-lexemes.json"),
        ("wiktionary", "raw-wiktextract-data.jsonl"),
        ("wiktionary", "it-extract.jsonl"),
        ("lmf", "ili-map-pwn31.tab"),
    ]
    assert without_wikipedia(languages, downloads) == ["Ancient Greek"]
    fetch(downloads, Progress())
    site.requests.clear()
    assert plan("full", languages, tmp_path) == downloads
    fetch(downloads, Progress())
    assert site.requests == []


def test_all_languages_are_the_sites_wikipedias(site, tmp_path, monkeypatch):
    monkeypatch.setattr(wikimedia_data, "EDITIONS", ("en", "it"))
    databases = ("itwiki", "commonswiki", "enwiktionary", "enwiki")
    site.files["/dumps/backup-index.html"] = "".join(f'<a href="{name}/20260101">' for name in databases).encode()
    downloads = plan("full", "all", tmp_path)
    assert {one.target.name[:6] for one in downloads if one.kind == "wikipedia"} == {"enwiki", "itwiki"}


def test_a_begun_dump_is_kept_to_and_resumed(site, tmp_path):
    site.cuts[ARTICLES] = 150_000
    with pytest.raises(SourceError, match=r"cut off.*resume"):
        fetch(plan("simple", "default", tmp_path), Progress())
    assert [path for path, _ in site.requests].count(ARTICLES) == 2
    site.cuts.clear()
    site.requests.clear()
    downloads = plan("simple", "default", tmp_path)
    assert site.requests == []
    fetch(downloads, Progress())
    assert int(site.requests[0][1]["Range"][6:-1]) > 100_000
    assert downloads[0].target.read_bytes() == CONTENT


def test_a_dump_that_left_the_server_gives_way_to_another(site, tmp_path):
    site.cuts[ARTICLES] = 150_000
    with pytest.raises(SourceError):
        fetch(plan("simple", "default", tmp_path), Progress())
    site.files = {path: content for path, content in site.files.items() if "20260101" not in path}
    with pytest.raises(SourceError, match="not on the server"):
        fetch(plan("simple", "default", tmp_path), Progress())
    assert "20251220" in plan("simple", "default", tmp_path)[0].target.name


@pytest.mark.parametrize("later", [CONTENT, CONTENT[::-1], CONTENT[::-1] * 2], ids=["same", "changed", "grown"])
@pytest.mark.parametrize(("tags", "heeds_if_range"), [(True, True), (True, False), (False, False)])
def test_a_file_with_no_checksum_resumes_only_if_it_is_the_same(site, tmp_path, later, tags, heeds_if_range):
    site.tags, site.heeds_if_range = tags, heeds_if_range
    site.files["/file"], site.cuts["/file"] = CONTENT, 150_000
    remote = Remote(f"{site.url}file", len(CONTENT))
    with pytest.raises(SourceError, match="cut off"):
        download(remote, tmp_path / "file", Progress())
    site.files["/file"], site.cuts = later, {}
    download(remote, tmp_path / "file", Progress())
    assert (tmp_path / "file").read_bytes() == later
    assert ("If-Range" in site.requests[1][1]) == ("Range" in site.requests[1][1]) == tags
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@pytest.mark.parametrize(("served", "fault"), [(CONTENT[::-1], "checksum"), (CONTENT * 2, "size")], ids=["sum", "size"])
def test_a_wrong_file_is_not_kept(site, tmp_path, served, fault):
    site.files[ARTICLES] = served
    with pytest.raises(SourceError, match=f"wrong {fault}"):
        fetch(plan("simple", "default", tmp_path), Progress())
    assert not list(tmp_path.glob("downloads/*.bz2*"))


def test_a_small_disk_stops_it_before_it_starts(site, tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "free_space", lambda _: 1000)
    with pytest.raises(ShinarError, match="The download needs"):
        fetch(plan("simple", "default", tmp_path), Progress())
    assert ARTICLES not in [path for path, _ in site.requests]


def test_every_request_carries_the_contact(site, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("SHINAR_CONTACT", "ada@example.org")
    fetch(plan("simple", "default", tmp_path), Progress())
    (agent,) = {headers["User-Agent"] for _, headers in site.requests}
    assert agent.startswith("Shinar/") and " (ada@example.org; " in agent
    assert "SHINAR_CONTACT" not in capsys.readouterr().err
    monkeypatch.setenv("SHINAR_CONTACT", "two\nlines")
    with pytest.raises(InputError, match="SHINAR_CONTACT"):
        plan("full", "default", tmp_path)


def test_sites_that_fail_are_named(site, tmp_path, monkeypatch):
    with pytest.raises(SourceError, match="has no dumps of grcwiki"):
        plan("full", ("grc",), tmp_path)
    site.files["/dumps/simplewiki/"] = listing("20260120")
    with pytest.raises(SourceError, match="no finished dump of simplewiki"):
        plan("simple", "default", tmp_path)
    site.refusal = 403
    with pytest.raises(SourceError, match=r"HTTP 403.*SHINAR_CONTACT"):
        plan("simple", "default", tmp_path)
    monkeypatch.setenv("SHINAR_WIKIMEDIA_SITE", f"http://127.0.0.1:{free_port()}/")
    with pytest.raises(SourceError, match=r"no connection.*SHINAR_WIKIMEDIA_SITE"):
        plan("simple", "default", tmp_path)


def test_real_files_arrive_under_names_that_their_readers_take(site, tmp_path, samples, read):
    publish_entities(site.files, "20260107", "lexemes", (samples / "wikidata/L42.json.gz").read_bytes())
    site.files["/kaikki/raw-wiktextract-data.jsonl.gz"] = (samples / "wiktionary/en-en-extract.jsonl.gz").read_bytes()
    fetch(downloads := plan("full", "default", tmp_path), Progress())
    assert read(wikidata, downloads[3].target)("senses")[0]["lemma"] == "answer"
    assert read(wiktionary, downloads[4].target)("sources")[0]["id"] == "wiktionary-en"


def test_a_full_build_from_the_real_files(site, samples, nltk_data, tmp_path):
    def real(name):
        return (samples / name).read_bytes()

    articles, properties = "wikipedia/enwiki-2016-head.xml.bz2", "wikipedia/sql/enwiki-20210701-page_props.sql.gz"
    publish_wiki(site.files, "enwiki", real(articles), real(properties))
    items = gzip.compress(bz2.decompress(real("wikidata/dump-20151109-1000.json.bz2")), 1)
    publish_entities(site.files, "20260105", "all", items)
    publish_entities(site.files, "20260107", "lexemes", real("wikidata/L42.json.gz"))
    site.files["/kaikki/raw-wiktextract-data.jsonl.gz"] = real("wiktionary/en-en-extract.jsonl.gz")
    site.files["/cili/ili-map-pwn31.tab"] = gzip.decompress(real("wordnet/ili-map-pwn31.tab.gz"))

    options = ["--kb", tmp_path, "--preset", "full", "--nltk-data", nltk_data]
    run("build", *options, SHINAR_CACHE=str(tmp_path / "cache"))
    with shinar.open(tmp_path) as kb:
        assert {"wikipedia-en", "wikidata", "wiktionary-en", "cili"} <= {each["id"] for each in kb.info()["sources"]}
        assert kb.synset("Anarchism").definition().startswith("Anarchism is a political philosophy")
        assert any(synset.id.startswith("wikt:") for synset in kb.synsets("falcon"))
        assert 0 < kb.info()["skipped"]["Wikidata items with no article in the chosen languages"] < 500
