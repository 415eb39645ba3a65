"""The Python API, here and over HTTP; the JSON API and its description; the spaCy component."""

import subprocess
import sys
from http.server import BaseHTTPRequestHandler
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import requests
import spacy
from running import free_port, local_site, refusal, run, serving
from scipy.sparse import csgraph, csr_array

import shinar

DOG, BANK = "wn:02084071n", "wn:08420278n"


@pytest.fixture(params=["local", "remote"])
def either(request, merged, merged_server):
    if request.param == "local":
        yield merged
    else:
        with shinar.connect(merged_server) as remote:
            yield remote


def labels(synsets):
    return [each.label() for each in synsets]


def test_a_synset_feels_like_wordnet_s(either):
    [dog] = either.synsets("Dogs", pos="NOUN")
    assert (repr(dog), dog.pos, dog.kind, dog) == (f"Synset('{DOG}', 'dog')", "n", "concept", either.synset("Q1001"))
    assert (dog.lemmas("it"), dog.definition("it"), dog.examples()) == (
        ["cane"],
        "animale che abbaia",
        ["the dog slept"],
    )
    assert (labels(dog.translate("ja")), either.synset(BANK).translate("es")) == (["犬"], [])
    assert (labels(dog.hypernyms()), dog in dog.hypernyms()[0].hyponyms()) == (["animal"], True)
    assert [labels(path) for path in dog.hypernym_paths()] == [["entity", "animal", "dog"]]
    assert (labels(dog.closure("hypernym")), labels(dog.root_hypernyms()), dog.max_depth()) == (
        ["animal", "entity"],
        ["entity"],
        2,
    )
    assert labels(dog.lowest_common_hypernyms(either.synset("mouse.n.01"))) == ["animal"]
    assert labels(either.synset("river.n.01").meronyms()) == ["bank"]
    assert (dog.wikipedia(), dog.categories(), dog.pictures()[0].sources) == ("Dog", ["Pets"], ["wikipedia-en"])
    assert ("http://dbpedia.org/resource/Dog" in dog.links(), "wd:Q1001n" in dog.members()) == (True, True)
    assert dog.translations()["es"] == either.translate("dog", "es")[dog] == ["perro", "can"]
    assert either.translations("dog", ["it", "JA"]) == {dog: {"it": ["cane"], "ja": ["犬"]}}
    with pytest.raises(shinar.InputError, match="`translations` takes several"):
        either.translate("dog", "it,ja")
    assert dog.to_dict()["gloss"] == dog.glosses()[0].text


def test_senses_know_their_sources(either):
    assert [each.lemma for word in ("dogs", "mice", "sat down") for each in either.senses(word)] == [
        "dog",
        "mouse",
        "sit down",
    ]
    [river, *_] = either.senses("River")
    assert (river.key, river.number, river.pronunciations) == ("river%1:17:00::", 1, ["/ˈɹɪvə/"])
    assert either.synset(DOG).senses("es")[0].sources == ["multilingual-central-repository-es", "omw-wiktionary"]


def test_search_and_completion_forgive(either):
    assert labels(either.search("cafe o'neil")) == ["Café O'Neil"] != labels(either.synsets("cafe o'neil", "it"))
    assert (labels(either.search("quill")), labels(either.search("dog.n.01"))) == (["Ada Quill"], ["dog"])
    assert [each.word for each in either.complete("IN", limit=3)] == ["in", "interest", "inch"]
    assert [each.word for each in either.complete("cafe") + either.complete("銀", "ja")] == [
        "Café O'Neil",
        "銀",
        "銀行",
    ]
    assert either.complete("zz") == either.complete(" ") == either.search("zzz") == []


def test_edges_go_both_ways(either):
    ada, town = either.synset("Q1002"), either.synset("Q1003")
    assert (ada.related("P19"), town.related("^P19"), town in ada.relations()["link"]) == ([town], [ada], True)
    assert ada in either.synset("Q5").hyponyms()
    assert [(relation, each.label()) for relation, each in town.shortest_path(either.synset("Q5"), "relations")] == [
        ("^P19", "Ada Quill"),
        ("instance_hypernym", "human"),
    ]
    assert (town.shortest_path(town), town.shortest_path(either.synset("quickly.r.01"))) == ([], None)


def test_shortest_paths_are_shortest_and_true(merged):
    synsets = [merged.synset(merged.index.ids[each]) for each in range(len(merged.index.ids))]
    ends = np.array([(each.number, edge.target.number) for each in synsets for edge in each.edges()]).T
    graph = csr_array((np.ones(ends.shape[1]), tuple(ends)), (len(synsets),) * 2)
    for source, distances in zip(synsets, csgraph.shortest_path(graph, directed=False, unweighted=True), strict=True):
        for target, distance in zip(synsets, distances, strict=True):
            steps = source.shortest_path(target)
            assert (np.inf if steps is None else len(steps)) == distance
            assert all(b.target in a[1].related(b.relation) for a, b in pairwise([("", source), *(steps or ())]))


def test_text_queries_and_errors_are_the_same_on_both(either, merged):
    assert either.disambiguate("The dog", details=True) == merged.disambiguate("The dog", details=True)
    for query in ("ASK {}", f"SELECT * {{ synset:{DOG} ?p ?o }}", f"DESCRIBE synset:{DOG}"):
        assert either.query(query) == merged.query(query)
    assert (either.explain("ASK {}"), either.languages, either.release) == (
        merged.explain("ASK {}"),
        merged.languages,
        merged.release,
    )
    with pytest.raises(shinar.NotFoundError, match="No synset has"):
        either.synset("wn:1n")
    with pytest.raises(shinar.InputError, match="no language"):
        either.synsets("dog", "sv")
    with pytest.raises(shinar.InputError, match="line 1"):
        either.query("ASK {")
    with pytest.raises(shinar.InputError, match="no relation"):
        either.synset(DOG).related("friend")


def test_a_wrong_address_is_named(merged_server):
    with shinar.connect(f"127.0.0.1:{free_port()}") as nobody, pytest.raises(shinar.ShinarError, match="not answer"):
        nobody.synsets("dog")
    with shinar.connect(f"{merged_server}elsewhere") as lost, pytest.raises(shinar.ShinarError, match="Shinar server"):
        lost.synsets("dog")


def test_a_proxy_and_a_password_are_used_and_a_broken_answer_is_named(monkeypatch):
    seen = []

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append((self.path, self.headers["Authorization"]))
            self.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n{\r\n")

    with local_site(Proxy) as proxy:
        monkeypatch.setenv("http_proxy", proxy)
        monkeypatch.setenv("no_proxy", "elsewhere")
        address = f"127.0.0.1:{free_port()}"
        with shinar.connect(f"a:b@{address}") as remote, pytest.raises(shinar.LimitError, match="broke its answer"):
            remote.senses("é")
    assert seen == [(f"http://{address}/api/senses?q=%C3%A9&lang=en", "Basic YTpi")]


def test_a_batch_keeps_its_order_and_its_limit(merged_server):
    url, texts = f"{merged_server}api/disambiguate/batch", [{"text": "dog", "id": 1}, {"text": "x", "lang": "sv"}]
    answer = requests.post(url, json={"requests": texts}).json()
    assert (answer["results"][0]["id"], answer["results"][1], answer["errors"][0]) == (1, None, None)
    assert "no language 'sv'" in answer["errors"][1]
    refused = requests.post(url, json={"requests": texts * 501})
    assert (refused.status_code, "SHINAR_BATCH_ITEMS" in refused.json()["error"]) == (413, True)


def test_schemathesis_finds_no_breach(merged_server, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{merged_server}api/openapi.json",
        "--checks",
        checks,
    ]
    done = subprocess.run(
        [*command, "--max-examples", "15", "--seed", "0"], capture_output=True, text=True, cwd=tmp_path
    )
    assert (done.returncode, "passed" in done.stdout) == (0, True), done.stdout


@pytest.mark.parametrize("remote", [False, True])
def test_the_spacy_component(merged, merged_server, remote):
    nlp = spacy.blank("en")
    nlp.add_pipe("shinar", config={"kb": merged_server if remote else str(merged.home.folder)})
    doc = spacy.tokens.Doc(nlp.vocab).from_bytes(nlp("🐕 Ada Quill pays the interest rate").to_bytes())
    assert [(span.text, span.kb_id_) for span in doc.spans["shinar"]] == [
        ("Ada Quill", "wd:Q1002n"),
        ("interest rate", "wn:13319032n"),
    ]
    assert ([each.kb_id_ for each in doc.ents], doc[-1]._.shinar["label"], doc[0]._.shinar) == (
        ["wd:Q1002n"],
        "interest rate",
        None,
    )
    if remote:
        nlp.get_pipe("shinar").kb.close()


@pytest.mark.parametrize(
    "table",
    [
        "bn:00015267n\twn:02084071n\nbn:00008364n\twn:08420278n\twn:02310855v\n",
        '\ufeffOur ids\r\n\r\nWordNet;Word;BabelNet\r\n"02084071-N";dog;BN:00015267N\r\neng-30-08420278-n;bank;bn:00008364n\r\n',
        "bn:00015267n,dog%1:05:00::\nbn:00008364n,8420278n",
    ],
    ids=range(3),
)
def test_a_table_of_babelnet_ids_makes_them_resolve(own_home, tmp_path, table):
    (tmp_path / "ids.txt").write_text(table, encoding="utf-8")
    with shinar.open(own_home) as kb:
        with pytest.raises(shinar.NotFoundError, match="shinar babelnet-ids"):
            kb.synset("bn:00015267n")
        assert run("babelnet-ids", tmp_path / "ids.txt", "--kb", own_home) == "2 BabelNet ids now resolve.\n"
        assert (kb.synset("bn:00015267n").id, kb.synset("http://babelnet.org/rdf/s00008364n").id) == (DOG, BANK)


def test_babelnet_ids_work_in_each_protocol_and_a_bad_table_changes_nothing(own_home):
    run("babelnet-ids", "-", "--kb", own_home, stdin="bn:00015267n wn:02084071n")
    assert "another numbering" in refusal("babelnet-ids", "-", "--kb", own_home, stdin="bn:00015267n wn:02086723n")
    assert "Line 2 has no WordNet" in refusal("babelnet-ids", "-", "--kb", own_home, stdin="\nbn:00015267n dog")
    with serving(own_home) as url:
        assert requests.get(f"{url}v9/getSynset?id=bn:00015267n").json()["wnOffsets"][0]["id"] == DOG
        assert requests.get(f"{url}synset/bn:00015267n").url == f"{url}synset/{DOG}"
        for query in (
            'ASK { bn:s00015267n bn-lemon:synsetID "bn:00015267n" }',
            "PREFIX b: <http://babelnet.org/rdf/s> ASK { <http://babelnet.org/rdf/cane_IT/s00015267n> lemon:reference b:00015267n }",
            'ASK FROM <http://babelnet.org/rdf/> { bn:s00015267n_Gloss1_IT lemon:language "IT" }',
        ):
            assert requests.get(f"{url}babelnet/sparql", {"query": query}).json()["boolean"] is True
