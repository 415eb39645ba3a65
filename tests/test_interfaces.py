"""The Python API and the command line."""

import json

import pytest
from running import refusal, run

import shinar

DATA = """<corpus lang="en"><text id="d0"><sentence>
<wf>The</wf><instance id="d0.s0.t0" lemma="bank" pos="NOUN">bank</instance><wf>raised</wf>
<instance id="d0.s0.t1" lemma="interest_rate" pos="NOUN">interest rates</instance><wf>on</wf><wf>loans</wf>
<instance id="d0.s0.t2" lemma="yesterday" pos="ADV">yesterday</instance></sentence></text></corpus>"""
GOLD = "d0.s0.t0 bank%1:14:00::\nd0.s0.t1 wn:05682950n interest_rate%1:21:00::\nd0.s0.t2 yesterday%4:02:00::\n"


def ids(synsets):
    return [synset.id for synset in synsets]


def test_words_give_their_synsets_commonest_first(kb):
    assert ids(kb.synsets("bank")) == ["wn:09213565n", "wn:08420278n", "wn:02310855v"]
    assert ids(kb.synsets(" BANKS ", pos="VERB")) == ["wn:02310855v"]
    assert ids(kb.synsets("was")) == ["wn:02604760v"]
    assert ids(kb.synsets("mice")) == ["wn:02330245n"]
    assert kb.synsets("Interest_Rate") == kb.synsets("tasso di interesse", "it-IT") != []
    assert kb.synsets("كلب", "arb") == kb.synsets("cani", "it") == [kb.synset("dog.n.01")]
    assert kb.synsets("Mario") == kb.synsets("the") == kb.synsets("") == []


@pytest.mark.parametrize(
    "identifier",
    [
        "wn:01123879a",
        "http://localhost:8000/synset/wn:01123879a",
        "good%5:00:00::",
        "great.s.01",
        "good.a.02",
    ],
)
def test_every_kind_of_id_resolves(kb, identifier):
    assert repr(kb.synset(identifier)) == "Synset('wn:01123879a', 'great')"


def test_a_synset_describes_itself(kb):
    [dog] = kb.synsets("cane", "it")
    assert (dog.label(), dog.lemmas("en"), dog.definition()) == (
        "cane",
        ["dog", "domestic dog"],
        "animale che abbaia",
    )
    assert (dog.examples("en"), dog.pos, dog.kind) == (["the dog slept"], "n", "concept")
    assert dog in dog.hypernyms()[0].hyponyms()
    assert ids(kb.synset("bank.n.01").related("holo_part")) == ["wn:09411430n"]
    assert ids(kb.synset("good.a.01").related("antonym")) == ["wn:01125429a"]
    with pytest.raises(shinar.NotFoundError, match="wn:1n"):
        kb.synset("wn:1n")


def test_each_form_of_query_has_its_python_type(kb):
    [row] = kb.query('SELECT ?l ?none { synset:wn:02084071n skos:prefLabel ?l FILTER (lang(?l) = "it") }')
    assert (row["l"].value, row["l"].language, row["none"]) == ("cane", "it", None)
    assert kb.query("ASK { ?s ?p 12345 }") is False
    assert [triple.object.value for triple in kb.query("CONSTRUCT { <a:a> <a:b> 1 } {}")] == ["1"]


def test_lookup_translate_query_and_info(home, tmp_path):
    assert (
        run("lookup", "dog", "--kb", home)
        == "wn:02084071n  dog, domestic dog: a tame animal that barks; kept as a pet\n"
    )
    assert "  hypernym: animal (wn:00015388n)\n" in run("lookup", "dog.n.01", SHINAR_KB=str(home))
    translations = json.loads(run("translate", "bank", "--to", "FR", "--format", "json", "--kb", home))
    assert [each["translations"] for each in translations] == [{"fr": ["rive", "banque"]}, {"fr": ["banque"]}]
    both = run("translate", "dog", "--to", "it,JA", "--to", "ita", "--kb", home)
    assert both == "wn:02084071n  [it] cane [ja] 犬: a tame animal that barks; kept as a pet\n"
    (tmp_path / "q.rq").write_text('\ufeffSELECT ?l { ?e rdfs:label "犬"@ja; lime:language ?l }')
    assert run("query", tmp_path / "q.rq", "--kb", home) == '?l\n"ja"\n'
    assert json.loads(run("query", "ASK {}", "--format", "json", "--kb", home))["boolean"] is True
    levels = {
        tag: it["level"] for tag, it in json.loads(run("info", "--format", "json", "--kb", home))["languages"].items()
    }
    assert [levels[tag] for tag in ("en", "it", "ja", "nrf")] == [
        "tagger, lemmas, function words",
        "lemmas, function words",
        "function words",
        "longest match",
    ]
    assert "CeCILL-C" in run("info", "--kb", home)


def test_disambiguate_reads_text_and_json_lines(home, tmp_path):
    assert run("disambiguate", "--lang", "it", "--kb", home, stdin="il cane").split()[:3] == [
        "3-7",
        "cane",
        "wn:02084071n",
    ]
    lines = ['{"id": 1, "text": "a dog"}', "", '{"id": 2, "text": "il cane", "lang": "it"}']
    (tmp_path / "in.jsonl").write_text("\ufeff" + "\r\n".join(lines))
    answers = map(json.loads, run("disambiguate", tmp_path / "in.jsonl", "--kb", home).splitlines())
    assert [(each["id"], each["annotations"][0]["label"]) for each in answers] == [(1, "dog"), (2, "cane")]
    assert "line 2" in refusal("disambiguate", "--jsonl", "--kb", home, stdin=f"{lines[0]}\nnonsense\n{lines[2]}")


def test_the_unified_format_is_answered_and_scored(home, tmp_path):
    (data := tmp_path / "tiny.data.xml").write_text(DATA)
    (tmp_path / "tiny.gold.key.txt").write_text(GOLD)
    assert run("disambiguate", data, "--kb", home) == "d0.s0.t0 wn:08420278n\nd0.s0.t1 wn:13319032n\n"
    assert json.loads(run("evaluate", data, "--format", "json", "--kb", home))["all"] == {
        "instances": 3,
        "coverage": 66.67,
        "precision": 100,
        "recall": 66.67,
        "f1": 80,
        "first_sense_f1": 40,
        "first_sense_precision": 50,
    }
    (tmp_path / "wrong.txt").write_text("d0.s0.t0 bank%1:17:00::\n")
    scored = run("evaluate", data, "--predictions", tmp_path / "wrong.txt", "--kb", home)
    assert scored.splitlines()[-1].split()[:6] == ["all", "3", "33.3", "0.0", "0.0", "0.0"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["lookup", "xyzzy"], "No synset is named 'xyzzy'"),
        (["lookup", "wn:1n"], "No synset has the id"),
        (["translate", "dog", "--to", "sv"], "no language 'sv'"),
        (["translate", "inch", "--to", "it"], "has a name in it"),
        (["query", "SELEC"], "line 1, column"),
        (["query", "missing.rq"], "no file missing.rq"),
        (["disambiguate", "some words"], "no file 'some words'"),
    ],
)
def test_mistakes_get_one_message(home, arguments, cause):
    assert cause in refusal(*arguments, "--kb", home)


def test_no_knowledge_base_and_a_bad_limit_say_what_to_do(home):
    assert "Run `shinar build`" in refusal("serve")
    assert "SHINAR_QUERY_SECONDS" in refusal("info", "--kb", home, SHINAR_QUERY_SECONDS="soon")
