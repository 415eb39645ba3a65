"""Other services' own clients, unmodified, against a real server."""

import gzip
import json
import subprocess
from urllib.parse import urlsplit

import babelpy.babelfy
import jsonschema
import lxml.etree
import pytest
import rdflib
import referencing
import requests
import spacy
import spotlight
from encyclopedia import MARKUP
from py_babelnet.calls import BabelnetAPI
from running import SHINAR

DOG, BANK = "wn:02084071n", "wn:08420278n"
TEXT = "Ada Quill was in the bank and raised the interest rate quickly"
MATCHES = ("PARTIAL MATCHING", "EXACT_MATCHING")
DBPEDIA = "http://dbpedia.org/resource/"
NIF = rdflib.Namespace("http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#")
ITS = rdflib.Namespace("http://www.w3.org/2005/11/its/rdf#")


@pytest.fixture
def babelfy(merged_server, monkeypatch):
    monkeypatch.setattr(babelpy.babelfy, "BABELFY_API_URL", f"{merged_server}v1/disambiguate")

    def entities(text=TEXT, **parameters):
        client = babelpy.babelfy.BabelfyClient(None, {"lang": "EN", "stray": "x", **parameters})
        client.babelfy(text)
        return client.entities

    return entities


def texts(entities):
    return [each["text"] for each in entities]


def test_babelpy_gets_nested_fragments_with_every_field(babelfy):
    found = {each["text"]: each for each in babelfy()}
    assert {"Ada Quill", "bank", "interest rate", "interest", "rate"} <= found.keys()
    ada = found["Ada Quill"]
    assert (ada["tokenFragment"], ada["charFragment"]) == ({"start": 0, "end": 1}, {"start": 0, "end": 8})
    assert (ada["babelSynsetID"], ada["DBpediaURL"], ada["source"]) == ("wd:Q1002n", f"{DBPEDIA}Ada_Quill", "BABELFY")
    assert (found["quickly"]["DBpediaURL"], 0 < found["bank"]["coherenceScore"] <= 1) == ("", True)
    assert sum(each["globalScore"] for each in found.values()) == pytest.approx(1, abs=0.01)
    assert babelfy("") == []
    assert babelfy("dog. " * 1500)[-1]["tokenFragment"] == {"start": 2998, "end": 2998}


def test_each_of_babelfy_s_parameters_has_its_effect(babelfy):
    assert "bank" not in texts(babelfy(annType="NAMED_ENTITIES")) != []
    assert "Ada Quill" not in texts(babelfy(annType="CONCEPTS")) + texts(babelfy(annRes="WN"))
    assert all(each["DBpediaURL"] for each in babelfy(annRes="WIKI"))
    assert texts(babelfy(cands="ALL")).count("bank") > 1 == texts(babelfy(cands="TOP")).count("bank")
    partial, exact = (texts(babelfy("Ada Quill sat, and Quill fished", match=each)) for each in MATCHES)
    assert ("Quill" in partial, "Quill" in exact, "Ada Quill" in exact) == (True, False, True)
    [backed] = babelfy("the bank", th="1")
    assert (backed["source"], backed["score"], babelfy("the bank", th="1", mcs="OFF")) == ("MCS", 0, [])
    assert "in" in texts(babelfy(MCS="ON_WITH_STOPWORDS")) and "in" not in texts(babelfy(th=".0"))
    assert {each["babelSynsetID"][-1] for each in babelfy("They bank quickly", postag="INPUT_FRAGMENTS_AS_NOUNS")} == {
        "n"
    }
    assert texts(babelfy("銀行", lang="JA", posTag="CHAR_BASED_TOKENIZATION_ALL_NOUN"))[0] == "銀行"
    assert babelfy(dens="true") == babelfy(mode="babelfy") != babelfy(dens="false")
    assert babelfy("cane", lang="AGNOSTIC")[0]["babelSynsetID"] == DOG


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("v1/disambiguate?lang=EN", "`text` is missing"),
        ("v1/disambiguate?text=a&extAIDA=true", "AIDA"),
        ("v1/disambiguate?text=a&th=high", "`th` must be"),
        ("v1/disambiguate?text=a&annType=THINGS", "NAMED_ENTITIES"),
        ("v1/disambiguate?text=dog&posTag=CHAR_BASED_TOKENIZATION_ALL_NOUN", "without spaces"),
        ("v5/getSynset?id=wn:1n", "No synset"),
        ("v9/getSynset?id=bn:00015267n", "BabelNet's id"),
        ("v6/getSynsetIds?lemma=dog", "searchLang"),
        ("v7/getSenses?lemma=dog&searchLang=EN&source=X", "no source"),
        ("v8/getSynsetIdsFromResourceID?id=wn:02084071n&source=WN&wnVersion=WN_21", "wnVersion"),
    ],
)
def test_babel_errors_have_their_shape(merged_server, call, cause):
    response = requests.get(merged_server + call)
    assert (response.status_code, cause in response.json()["message"]) == (400, True), response.text


def test_babelfy_zips_exactly_when_asked(merged_server):
    response = requests.post(f"{merged_server}v1/disambiguate", {"text": "dog"}, headers={"Accept-Encoding": None})
    assert ("Content-Encoding" in response.headers, response.json()[0]["babelSynsetID"]) == (False, DOG)


@pytest.mark.parametrize("version", ["v5", "v9"])
def test_py_babelnet_makes_all_six_calls(merged_server, version):
    api = BabelnetAPI("key", url=merged_server + version)
    assert api.get_version()["version"].startswith("V")
    assert api.get_synset_ids(lemma="cane", searchLang="IT") == [{"id": DOG, "pos": "NOUN", "source": "BABELNET"}]
    assert [each["pos"] for each in api.get_synset_ids(lemma="bank", searchLang="EN", pos="VERB")] == ["VERB"]
    assert api.get_synset_ids(lemma="Ada_Quill", searchLang="EN", source="WN") == []
    synset = api.get_synset(id=DOG, targetLang=["EN", "IT"])
    first = synset["senses"][0]
    assert (first["type"], first["properties"]["senseKey"]) == ("WordNetSense", "dog%1:05:00::")
    assert {"WN", "WIKI", "WIKIDATA", "OMWN_IT"} <= {each["properties"]["source"] for each in synset["senses"]}
    assert {(each["source"], each["language"]) for each in synset["glosses"]} == {
        ("WN", "EN"),
        ("WIKI", "EN"),
        ("OMWN_IT", "IT"),
    }
    assert (synset["categories"], len(synset["images"])) == ([{"category": "Pets", "language": "EN"}], 1)
    senses = api.get_senses(lemma="dog", searchLang="EN", targetLang="ES", source="OMWN")
    assert [each["properties"]["simpleLemma"] for each in senses] == ["perro"]
    for key, source in (("Dog", "WIKI"), ("Q1001", "WIKIDATA"), ("wn:02084071n", "WN")):
        assert api.get_synset_ids_from_resource_id(id=key, source=source, searchLang="EN")[0]["id"] == DOG
    assert api.get_synset_ids_from_resource_id(id="Nothing", source="WIKI") == []
    edges = api.get_outgoing_edges(id="wd:Q1002n")
    assert {"@i", "r", "wdp19"} <= {each["pointer"]["fSymbol"] for each in edges}
    assert all(api.get_synset(id=each["target"])["senses"] for each in edges)


def test_a_key_is_never_logged(home):
    command = [SHINAR, "serve", "--kb", str(home), "--port", "0", "--workers", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        url = process.stdout.readline().split()[4]
        for call in ("v9/getVersion", "v9/getSynset", "v1/disambiguate", "v9/nothing"):
            assert "s3cret" not in requests.get(f"{url}{call}?key=s3cret").text
        process.terminate()
        assert "s3cret" not in process.stdout.read()


def test_pyspotlight(merged_server):
    url = f"{merged_server}rest/annotate"
    found = spotlight.annotate(url, "Ada Quill has a dog", confidence=0.1)
    assert [(each["URI"], each["offset"]) for each in found] == [(f"{DBPEDIA}Ada_Quill", 0), (f"{DBPEDIA}Dog", 16)]
    assert "DBpedia:Animal" in found[1]["types"]
    for policy, kept in (("whitelist", found[1:]), ("blacklist", found[:1])):
        filters = {"types": "DBpedia:Animal", "policy": policy}
        assert spotlight.annotate(url, "Ada Quill has a dog", confidence=0.1, filters=filters) == kept
    assert spotlight.annotate(url, "Ada Quill has a dog", support=found[1]["support"]) == found[1:]
    assert spotlight.annotate(url, "quickly") == []
    assert spotlight.candidates(f"{merged_server}it/candidates", "il cane")[0]["resource"]["uri"] == "Dog"
    spots = '<annotation text="Ada Quill, a dog"><surfaceForm name="dog" offset="13"/></annotation>'
    assert [each["offset"] for each in spotlight.annotate(url, spots, spotter="SpotXmlParser")] == [13]
    for refused in ({"sparql": "SELECT * {}"}, {"types": "DBpedia:Nothing"}, {"url": "file:///x"}):
        with pytest.raises(requests.HTTPError, match="400"):
            spotlight.annotate(url, "dog", filters=refused)


def test_spotlight_s_other_formats_keep_text_as_text(merged_server):
    def answer(accept):
        return requests.get(
            f"{merged_server}en/annotate", {"text": f"dog {MARKUP}\x01"}, headers={"Accept": accept}
        ).content

    root = lxml.etree.fromstring(answer("text/xml"))
    assert (root.get("text"), root.find("Resources/Resource").get("URI")) == (f"dog {MARKUP} ", f"{DBPEDIA}Dog")
    assert (None, NIF.isString, rdflib.Literal(f"dog {MARKUP}\x01")) in rdflib.Graph().parse(data=answer("text/turtle"))


@pytest.mark.parametrize("process", ["annotate", "spot", "candidates"])
def test_the_spacy_client_s_128_requests_at_once(merged_server, process):
    nlp = spacy.blank("en")
    nlp.add_pipe("dbpedia_spotlight", config={"dbpedia_rest_endpoint": f"{merged_server}rest", "process": process})
    docs = list(nlp.pipe([f"Ada Quill has {number} cats" for number in range(127)] + ["quickly"], batch_size=128))
    expected = [("Ada Quill", "" if process == "spot" else f"{DBPEDIA}Ada_Quill")]
    assert [[(each.text, each.kb_id_) for each in doc.ents] for doc in docs] == [expected] * 127 + [[]]


def gerbil(server, text, bounds=(), number=0):
    """The links in the reply to a document, sent as GERBIL sends it."""
    graph, stem = rdflib.Graph(), f"http://www.aksw.org/gerbil/NifWebService/request_{number}#char="
    context = rdflib.URIRef(f"{stem}0,{len(text)}")
    graph.add((context, rdflib.RDF.type, NIF.Context)).add((context, NIF.isString, rdflib.Literal(text)))
    for start, end in bounds:
        node = rdflib.URIRef(f"{stem}{start},{end}")
        graph.add((node, NIF.referenceContext, context)).add((node, NIF.anchorOf, rdflib.Literal(text[start:end])))
        for name, place in ((NIF.beginIndex, start), (NIF.endIndex, end)):
            graph.add((node, name, rdflib.Literal(place, datatype=rdflib.XSD.nonNegativeInteger)))
    headers = {"Content-Type": "text/turtle;charset=UTF-8", "Accept": "text/turtle, application/x-turtle"}
    response = requests.post(f"{server}nif", graph.serialize().encode(), headers=headers)
    reply = rdflib.Graph().parse(data=response.content, format="turtle")
    assert not graph - reply
    links = {}
    for node, iri in reply.subject_objects(ITS.taIdentRef):
        start, end = (int(reply.value(node, each)) for each in (NIF.beginIndex, NIF.endIndex))
        assert (str(reply.value(node, NIF.anchorOf)), reply.value(node, NIF.referenceContext)) == (
            text[start:end],
            context,
        )
        links[start, end] = str(iri)
    return links


def test_nif_finds_mentions_or_links_those_given(merged_server):
    text = '🐕 "Ada Quill"\nhas a dog\\'
    assert gerbil(merged_server, text) == {(3, 12): f"{DBPEDIA}Ada_Quill", (20, 23): f"{DBPEDIA}Dog"}
    assert gerbil(merged_server, text, [(7, 12), (14, 17)]) == {(7, 12): f"{DBPEDIA}Ada_Quill"}
    assert gerbil(merged_server, "dog") == {(0, 3): f"{DBPEDIA}Dog"}


@pytest.mark.parametrize("name", ["kore50", "dbpedia-spotlight"])
def test_nif_corpora(merged_server, samples, name):
    content = gzip.decompress((samples / f"linking/{name}-nif.ttl.gz").read_bytes())
    corpus, linked = rdflib.Graph().parse(data=content, format="turtle"), 0
    for number, (context, text) in enumerate(corpus.subject_objects(NIF.isString)):
        phrases = (
            each for each in corpus.subjects(NIF.referenceContext, context) if (each, ITS.taIdentRef, None) in corpus
        )
        bounds = {tuple(int(corpus.value(each, end)) for end in (NIF.beginIndex, NIF.endIndex)) for each in phrases}
        bounds = {each for each in bounds if each[1] <= len(text)}
        assert not bounds or gerbil(merged_server, str(text), bounds, number).keys() <= bounds
        linked += gerbil(merged_server, str(text), (), number) is not None
    assert linked >= 50


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("<a> <b> ", 400, "not valid Turtle"),
        ("<a> <b> <c> .", 400, "nif:isString"),
        (f'<a> <{NIF.isString}> "dog". <b> <{NIF.referenceContext}> <a> .', 400, "beginIndex"),
        (
            f'@prefix : <{NIF}>. <a> :isString "a b". <b> :referenceContext <a>; :anchorOf "b"; :beginIndex 0; :endIndex 1.',
            400,
            "anchored",
        ),
        ("<a> <b> " + "<<( <a> <b> " * 60_000, 413, "SHINAR_QUERY_LEVELS"),
    ],
    ids=range(5),
)
def test_bad_nif_gets_its_cause(merged_server, body, status, cause):
    response = requests.post(f"{merged_server}nif", body, headers={"Content-Type": "application/x-turtle"})
    assert (response.status_code, cause in response.text) == (status, True), response.text


def reconciled(server, path="reconcile", **query):
    answer = requests.post(server + path, {"queries": json.dumps({"q0": query})}).json()
    return [(each["id"], each["match"]) for each in answer["q0"]["result"]]


def test_reconciliation_is_sure_only_with_reason(merged_server):
    town, film = "wd:Q1003n", "wp:en:Port_Vesper_~28film~29n"
    assert (
        reconciled(merged_server, query=" DOGS ")
        == reconciled(merged_server, "it/reconcile", query="cane")
        == [(DOG, True)]
    )
    assert reconciled(merged_server, query="dgo") == [(DOG, False)]
    assert reconciled(merged_server, query="dog (car)") == reconciled(merged_server, query="Q1001") == [(DOG, False)]
    assert reconciled(merged_server, query="dog", type="Q515") == []
    assert reconciled(merged_server, query=town) == [(town, True)]
    assert [sure for _, sure in reconciled(merged_server, query="bank", limit=2)] == [False, False]
    assert reconciled(merged_server, query="bank", properties=[{"pid": "label:it", "v": "banca"}])[0] == (BANK, True)
    assert reconciled(merged_server, query="Port Vesper (1999 film)")[0][0] == film
    assert reconciled(merged_server, query="Port Vesper", properties=[{"pid": "^P19", "v": {"id": "Q1002"}}])[0] == (
        town,
        True,
    )
    assert reconciled(merged_server, properties=[{"pid": "P19", "v": ["Port Vesper"]}]) == [("wd:Q1002n", True)]
    assert (
        reconciled(merged_server, query="dog", type="animal.n.01"),
        reconciled(merged_server, query="dog", type="entity"),
    ) == (
        [(DOG, True)],
        [],
    )
    for queries, status in (
        ("{", 400),
        ('{"a": {}}', 400),
        (json.dumps({n: {"query": "a"} for n in range(1001)}), 413),
    ):
        response = requests.post(f"{merged_server}reconcile", {"queries": queries})
        assert (response.status_code, response.json()["status"]) == (status, "error")


@pytest.fixture
def answers(merged_server):
    """Every service that the manifest names, by its schema's name."""
    manifest = requests.get(f"{merged_server}reconcile").json()

    def service(about, **parameters):
        assert urlsplit(about["service_url"]).netloc == urlsplit(merged_server).netloc
        return requests.get(about["service_url"] + about["service_path"], parameters).json()

    proposed = service(manifest["extend"]["propose_properties"], type="concept")
    columns = [{"id": each["id"]} for each in proposed["properties"]] + [
        {"id": "lemmas", "settings": {"lang": "es", "limit": "1"}}
    ]
    extension = json.dumps({"ids": [DOG, "wd:Q1002n", "gone"], "properties": columns})
    return {
        "manifest": manifest,
        "reconciliation-result-batch": requests.get(
            f"{merged_server}reconcile", {"queries": '{"a": {"query": "bank"}}'}
        ).json(),
        "suggest-entities-response": service(manifest["suggest"]["entity"], prefix="ba"),
        "suggest-types-response": service(manifest["suggest"]["type"], prefix="ani"),
        "suggest-properties-response": service(manifest["suggest"]["property"], prefix="italian"),
        "data-extension-property-proposal": proposed,
        "data-extension-response": requests.post(f"{merged_server}reconcile", {"extend": extension}).json(),
    }


def test_suggest_preview_and_extend(answers, merged):
    assert [
        answers[f"suggest-{kind}-response"]["result"][0]["name"] for kind in ("entities", "types", "properties")
    ] == [
        "bad",
        "animal",
        "Name in Italian",
    ]
    rows = answers["data-extension-response"]["rows"]
    assert (rows[DOG]["lemmas"], rows[DOG]["wikidata"], rows["gone"]["label"]) == (
        [{"str": "perro"}],
        [{"str": "Q1001"}],
        [],
    )
    assert rows["wd:Q1002n"]["P19"] == [{"id": "wd:Q1003n", "name": "Port Vesper"}]
    preview = requests.get(answers["manifest"]["preview"]["url"].replace("{{id}}", merged.synsets(MARKUP)[0].id)).text
    assert ("&lt;img" in preview, "<img" in preview, "<script" in preview) == (True, False, False)


def test_the_answers_pass_the_specification_s_schemas(answers, samples):
    schemas = {
        path.stem: json.loads(path.read_text()) for path in (samples / "conformance/reconciliation-0.2").iterdir()
    }
    resource = referencing.jsonschema.DRAFT7.create_resource
    registry = referencing.Registry(
        retrieve=lambda uri: resource(schemas[uri.rpartition("/")[2].removesuffix(".json")])
    )
    for name, answer in answers.items():
        jsonschema.Draft7Validator(schemas[name], registry=registry).validate(answer)
