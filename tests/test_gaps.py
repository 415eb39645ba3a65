"""`shinar fill`, the senses that it makes, and counts from tagged text."""

import io
import json
import shlex
import shutil

import numpy as np
import pytest
import requests
import sentencepiece
from lexicon import CORPUS
from running import refusal, run, serving
from safetensors.numpy import save_file

import shinar
from shinar.kg.gaps.fill import Filler
from shinar.kg.gaps.links import linked_sentences
from shinar.kg.gaps.pivots import Pivots
from shinar.kg.gaps.translator import Translator
from shinar.kg.progress import Progress
from shinar.kg.sources import filled, tagged
from shinar.release.errors import SourceError
from shinar.release.settings import cache_folder

SHORE, FIRM, MOUSE, DOG = "wn:09213565n", "wn:08420278n", "wn:02330245n", "wn:02084071n"
HEADER = '{"format": 1, "lang": "it", "made_from": []}\n'


def sense(synset, lemma, confidence=0.99):
    return json.dumps({"id": synset, "lemma": lemma, "confidence": confidence, "evidence": 'a "test"'}) + "\n"


@pytest.fixture(scope="module")
def filled_home(home, tmp_path_factory):
    """Filled from a corpus, with some more senses by hand, and with the counts of a projected text."""
    scratch = tmp_path_factory.mktemp("gaps")
    folder = shutil.copytree(home, scratch / "kb")
    rows = ["the mouse sat\til topo sedeva\t0-0 1-1 2-2\n", "two mice\tdue topi\t0-0 1-1\n"] * 4
    (corpus := scratch / "corpus.tsv").write_text("".join(rows) + "a mouse\tun gatto\t1-1\n")
    command = shlex.split(run("fill", "it", "--kb", folder, "--corpus", corpus))
    with (folder / "filled" / "it.jsonl").open("a") as file:
        file.write(sense(DOG, "bau") + sense(DOG, "Cane") + sense(SHORE, "banca", 0.6) + sense(DOG, "gatto"))
    (folder / "corrections.toml").write_text(f'[[wrong_sense]]\nid = "{DOG}"\nlang = "it"\nlemma = "gatto"\n')
    corpus.write_text("dogs\tcani\t0-0\n" * 3 + "water\tfiume\t0-0\nhe\tacqua\t0-0\n")
    (scratch / "text.jsonl").write_text(run("project", corpus, "--kb", folder, "--langs", "en,it"))
    run(*command[1:], "--source", f"tagged={scratch / 'text.jsonl'}")
    return folder


@pytest.fixture(scope="module")
def full(filled_home):
    with shinar.open(filled_home) as opened:
        yield opened


def test_a_corpus_names_a_synset_with_its_commonest_translation(full):
    [(lemma, (confidence, evidence))] = full.synset(MOUSE).automatic_lemmas("it").items()
    assert (lemma, evidence) == ("topo", "the translation in 8 of 9 sentences")
    rows = full.query(f"""SELECT ?confidence ?source {{
        ?sense shinar:automatic true; shinar:confidence ?confidence; shinar:evidence "{evidence}";
            dcterms:source ?source; ontolex:isLexicalizedSenseOf/dcterms:identifier "{MOUSE}" }}""")
    assert [(float(r["confidence"].value), r["source"].value[-9:]) for r in rows] == [(confidence, "filled-it")]
    assert full.disambiguate("i topi", "it")["annotations"][0]["id"] == MOUSE


def test_a_person_s_translation_stays_first_and_stays_theirs(full):
    assert full.synset(DOG).lemmas("it") == ["cane", "bau"]
    assert list(full.synset(DOG).automatic_lemmas("it")) == ["bau"]


def test_the_filter_gives_the_knowledge_base_as_it_was(full, kb):
    assert len(full.synsets("banca", "it")) == 2
    for word in ("topo", "topi", "banca", "bau"):
        assert full.attested.synsets(word, "it") == kb.synsets(word, "it")
    for synset in (MOUSE, DOG, SHORE):
        assert full.attested.synset(synset).translations() == kb.synset(synset).translations()
        assert full.attested.synset(synset).label("it") == kb.synset(synset).label("it")
    assert [each["id"] for each in full.attested.disambiguate("topi bau banca", "it")["annotations"]] == [FIRM]
    dumps = io.BytesIO(), io.BytesIO()
    full.dump(dumps[0])
    full.attested.dump(dumps[1])
    assert [(b"topo" in each.getvalue(), b'"cane"' in each.getvalue()) for each in dumps] == [(1, 1), (0, 1)]


def test_the_filter_on_the_command_line_and_over_http(filled_home):
    asked = "disambiguate", "--kb", filled_home, "--lang", "it"
    assert (MOUSE in run(*asked, stdin="topo"), run(*asked, "--no-automatic", stdin="topo")) == (True, "")
    with serving(filled_home) as url:
        for query, count in {"": 1, "?automatic=false": 0}.items():
            answer = requests.post(f"{url}api/disambiguate{query}", json={"text": "topo", "lang": "it"}, timeout=60)
            assert len(answer.json()["annotations"]) == count
            with shinar.connect(url, automatic=not query) as remote:
                assert len(remote.complete("top", "it")) == len(remote.synset(MOUSE).automatic_lemmas("it")) == count
            found = requests.get(f"{url}{query}", {"q": "mouse", "to": "it"}, timeout=60).text
            assert (found.count('title="Automatic, confidence'), "automatic translations" in found) == (count, True)


def test_commands_mark_automatic_names_or_leave_them_out(filled_home):
    for asked in (["lookup", "cane", "--lang", "it"], ["lookup", DOG], ["translate", "dog", "--to", "it"]):
        assert "cane, bau (automatic)" in run(*asked, "--kb", filled_home)
    compared = "similarity", "bau", "cane", "--lang", "it", "--kb", filled_home
    assert (run(*compared).count(DOG), run(*compared, "--no-automatic")) == (2, "null\n")
    near = "neighbours", "bau", "--lang", "it", "--kb", filled_home
    assert run(*near).startswith(DOG)
    assert "No synset" in refusal(*near, "--no-automatic")


def test_projected_text_gives_counts_but_no_sense_and_no_unaided_guess(full):
    rows = full.query("""SELECT ?word ?count { ?entry lime:language "it"; rdfs:label ?word; ontolex:sense ?sense.
        ?sense shinar:count ?count }""")
    assert [(row["word"].value, row["count"].value) for row in rows] == [("cane", "3")]
    assert len(full.synsets("fiume", "it")) == 1


def test_counts_from_the_unified_format(read, tmp_path):
    token = '<instance id="t{}" lemma="tasso_di_interesse" pos="NOUN">tassi</instance>'
    data = f'<corpus lang="ita"><text><sentence>{token.format(1)}{token.format(2)}</sentence></text></corpus>'
    (tmp_path / "a.data.xml").write_text(data)
    with pytest.raises(SourceError, match="needs its key"):
        read(tagged, tmp_path)
    (tmp_path / "a.gold.key.txt").write_text("t1 wn:13319032n\nt2 wn:13319032n\n")
    [row] = read(tagged, tmp_path)("sense_counts")
    assert list(row.values()) == ["wn:13319032n", "it", "tasso di interesse", 2, "tagged-a-data"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (sense(DOG, "x"), "not the header"),
        (HEADER.replace("1", "2"), "format 2"),
        (HEADER + sense(DOG, "x", 7), "line 2"),
    ],
)
def test_a_damaged_file_is_refused(read_saved, content, message):
    with pytest.raises(SourceError, match=message):
        read_saved(filled, content, "it.jsonl")


def test_pivots_go_by_a_name_s_other_synsets(kb):
    support, languages = Pivots(kb.index, "it").support(kb.index.find(SHORE))
    assert ({word: sorted(langs) for word, langs in support.items()}, languages) == ({"banca": ["en", "fr"]}, 2)


def test_wikipedia_s_links_tag_their_sentences(tmp_path):
    class Index:
        has_page = (True,)
        find = {"wp:en:Dogn": 0}.get

    text = "{{box|a=[[dog]]}}\nIt rained. Many '''old''' [[dog]]s chase a [[cat|kitten]].<ref>x</ref>\n"
    text += "* A [[dog]] is in a list."
    (dump := tmp_path / "enwiki.xml").write_text(
        '<mediawiki xml:lang="en"><siteinfo><dbname>enwiki</dbname></siteinfo><page><title>Pet</title><ns>0</ns>'
        f"<revision><text>{text.replace('<', '&lt;')}</text></revision></page></mediawiki>"
    )
    assert list(linked_sentences(dump, Index(), [0], 5)) == [("Many old dogs chase a kitten.", ((9, 13, 0),))]


@pytest.fixture(scope="module")
def t5(tmp_path_factory):
    """With random weights, in the files that the Hugging Face Hub has."""
    folder, random, width, size = tmp_path_factory.mktemp("t5"), np.random.default_rng(0), 16, 90
    with (folder / "spiece.model").open("wb") as model:
        ids = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1}
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(CORPUS), model_writer=model, vocab_size=size, minloglevel=2, **ids
        )
    shapes = {"shared": (size, width)}
    for side, layers in {"encoder": ["SelfAttention"], "decoder": ["SelfAttention", "EncDecAttention"]}.items():
        block = f"{side}.block.0.layer"
        shapes |= {f"{block}.{n}.{name}.{part}": (width, width) for n, name in enumerate(layers) for part in "qkvo"}
        shapes |= {f"{block}.{len(layers)}.DenseReluDense.{part}": (width, width) for part in ("wi", "wo")}
        shapes |= {f"{block}.{n}.layer_norm": width for n in range(len(layers) + 1)}
        shapes |= {f"{side}.final_layer_norm": width, f"{block}.0.SelfAttention.relative_attention_bias": (32, 2)}
    weights = {f"{name}.weight": random.normal(size=shape).astype(np.float32) for name, shape in shapes.items()}
    save_file(weights, folder / "model.safetensors")
    config = {"model_type": "t5", "num_layers": 1, "num_heads": 2, "d_model": width, "decoder_start_token_id": 0}
    tasks = {"task_specific_params": {"translation_en_to_it": {"prefix": "in Italian: "}}}
    (folder / "config.json").write_text(json.dumps(config | tasks))
    return folder


def test_an_interrupted_translation_resumes_and_takes_the_commonest_first(kb, t5, monkeypatch):
    batches, real = [], Translator._run

    def interrupted(self, sentences):
        batches.append(sentences)
        if len(batches) == 3:
            raise KeyboardInterrupt
        return real(self, sentences)

    def translate():
        filler = Filler(kb.home.open(), kb.index, "it", cache_folder(), Progress())
        filler.translate(filler.commonest(synonyms=True), Translator(str(t5), "it", cache_folder(), 1))
        return filler

    monkeypatch.setattr(Translator, "_run", interrupted)
    monkeypatch.setattr("shinar.kg.gaps.fill._STEP", 4)
    with pytest.raises(KeyboardInterrupt):
        translate()
    filler = translate()
    assert batches[3] == batches[2]
    done = [sentence for batch in batches[:2] + batches[3:] for sentence in batch]
    assert len(done) == len(set(done))
    assert done.index("The dog sat on the bank of a river.") < done.index("the mouse: a small animal with a long tail")
    assert filler.tally[kb.index.find(DOG)].sentences == 3


def test_what_cannot_be_filled_is_refused(home, t5, tmp_path):
    asked = "fill", "--kb", home, "--output", tmp_path / "out.jsonl"
    assert "translates into it, not into French" in refusal(*asked, "fr", "--translator", t5)
    assert "Cannot use the translator" in refusal(*asked, "it", "--translator", tmp_path)
    assert "no language 'tlh'" in refusal(*asked, "tlh")
