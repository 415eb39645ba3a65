"""Answers from the real data. `make check-core` builds it and sets SHINAR_TEST_CORE."""

import json
import os

import pytest
import rdflib
import SPARQLWrapper
from running import run, serving

import shinar

CORE = os.environ.get("SHINAR_TEST_CORE")
pytestmark = pytest.mark.skipif(not CORE, reason="needs a real build: make check-core")


@pytest.fixture(scope="module")
def core():
    with shinar.open(CORE) as kb:
        yield kb


@pytest.fixture(params=["accurate", "fast"])
def mode(request, core):
    if request.param not in core.disambiguator.modes("en"):
        pytest.skip("needs an encoder: make check-core ENCODER=default")
    return request.param


@pytest.fixture(scope="module")
def url():
    with serving(CORE) as address:
        yield address


def names(url, synset, lang):
    client = SPARQLWrapper.SPARQLWrapper(f"{url}sparql", returnFormat=SPARQLWrapper.JSON)
    client.setQuery(f"""SELECT ?word {{ {synset}
        ?sense ontolex:isLexicalizedSenseOf ?synset ; shinar:rank ?rank .
        ?other ontolex:sense ?sense ; rdfs:label ?word . FILTER (lang(?word) = "{lang}") }} ORDER BY ?rank""")
    return [row["word"]["value"] for row in client.queryAndConvert()["results"]["bindings"]]


@pytest.mark.parametrize(
    ("text", "bank"),
    [
        ("He sat on the bank of the river and fished", "wn:09213565n"),
        ("The bank raised its interest rates on loans", "wn:08420278n"),
    ],
)
def test_the_two_banks(core, text, bank, mode):
    assert [each["id"] for each in core.disambiguate(text, mode=mode)["annotations"] if each["text"] == "bank"] == [
        bank
    ]


@pytest.mark.parametrize(
    ("text", "word", "sense"),
    [
        ("Beat the eggs and fold in the flour.", "Beat", "beat.v.10"),
        ("Simmer the bones for an hour to make stock for the soup.", "stock", "broth.n.01"),
        ("Click the left button of the mouse to open the file.", "mouse", "mouse.n.04"),
    ],
)
@pytest.mark.parametrize("mode", ["accurate"], indirect=True)
def test_rare_senses_can_win(core, text, word, sense, mode):
    result = core.disambiguate(text)
    assert result["mode"] == mode
    assert [each["id"] for each in result["annotations"] if each["text"] == word] == [core.synset(sense).id]


def test_names_are_not_taken_for_their_namesakes(core):
    result = core.disambiguate(
        "Apple said Sarah Miller would lecture on Einstein in Paris. Miller agreed.", unknown=True
    )
    assert [each["text"] for each in result["unknown"]] == ["Apple", "Sarah Miller", "Miller"]
    assert [each["label"] for each in result["annotations"] if each["kind"] == "entity"] == ["Einstein", "Paris"]


def test_the_standard_sets(samples, mode):
    report = run("evaluate", samples / "wsd/ALL.data.xml", "--mode", mode, "--format", "json", "--kb", CORE)
    assert json.loads(report)["all"]["f1"] >= {"accurate": 75, "fast": 70}[mode]


@pytest.mark.parametrize("encoder", ["default", "Xenova/all-MiniLM-L6-v2"])
def test_the_hub_s_models_in_both_formats(nltk_data, tmp_path, encoder):
    run("build", "--kb", tmp_path, "--nltk-data", nltk_data, "--encoder", encoder)
    with shinar.open(tmp_path) as kb:
        for text, bank in (
            ("He fished from the bank", "wn:09213565n"),
            ("La banque prête de l'argent au chien", "wn:08420278n"),
        ):
            result = kb.disambiguate(text)
            assert (result["mode"], bank in [each["id"] for each in result["annotations"]]) == ("accurate", True)


def test_function_words_get_no_senses(core):
    annotations = core.disambiguate("It was in the can, and I can't say who won.")["annotations"]
    assert [each["text"] for each in annotations] == ["can", "say", "won"]


def test_dog_translates_without_other_languages_words(url):
    dog = '?entry rdfs:label "dog"@en ; ontolex:sense/ontolex:isLexicalizedSenseOf ?synset .'
    spanish, japanese, arabic = (names(url, dog, lang) for lang in ("es", "ja", "ar"))
    assert ("perro" in spanish, "qen" in spanish) == (True, False)
    assert "犬" in japanese
    assert ("كلب" in arabic, "xewa" in arabic) == (True, False)


def test_the_river_bank_is_rive_first(url, core):
    assert names(url, "VALUES ?synset { synset:wn:09213565n }", "fr")[0] == "rive"
    assert core.translate("bank", "fr")[core.synset("wn:09213565n")][0] == "rive"


def test_rdflib_fetches_a_synset(url, core):
    graph = rdflib.Graph().parse(f"{url}synset/wn:02084071n")
    assert rdflib.Literal("犬", "ja") in graph.objects(rdflib.URIRef(core.synset("i46360").iri), rdflib.SKOS.prefLabel)


def test_all_of_wordnet_is_there(core):
    counts = core.info()["counts"]
    assert (counts["synsets"], core.info()["languages"]["en"]["senses"]) == (117_659, 206_978)
