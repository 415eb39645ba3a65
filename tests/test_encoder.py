"""Encoders, the heads over them, and mode `accurate`. tests/test_core.py has the real models."""

import json
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
import requests
from encoder import WIDTH, WORDS, plain_states
from hypothesis import given, settings
from hypothesis import strategies as st
from running import refusal, run, serving

import shinar
from shinar.disambiguation.encoder import ENGLISH, Encoder, Marked
from shinar.disambiguation.vectors import DIMENSIONS
from shinar.kg import heads
from shinar.kg.held_out import held_out_export
from shinar.kg.linear import principal_components, quantised
from shinar.kg.progress import Progress
from shinar.kg.uses import Uses
from shinar.release.home import Home
from shinar.release.names import NameIndex
from shinar.release.settings import cache_folder

MONEY = "The bank raised its interest rates on loans"


@pytest.fixture(scope="module")
def encoder(encoded):
    return Encoder(encoded.export, ENGLISH)


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


@settings(max_examples=30)
@given(st.lists(st.sampled_from(WORDS), min_size=2, max_size=12))
def test_the_converted_model_is_bert(encoder, model, words):
    plain = plain_states(model, words)
    first, rest = encoder.encode(Marked(words, [0] * len(words), [0, 1], [0, len(words) - 1]))
    assert cosine(first[:WIDTH], plain[0]) > 0.995
    assert cosine(rest[:WIDTH], plain[1:].mean(0)) > 0.995
    assert cosine(first[WIDTH:], plain.mean(0)) > 0.995


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.sampled_from(["dog", "\u200b", "\n\n", "zq" * 30]), st.integers(1, 90)), min_size=1, max_size=6
    ),
    st.data(),
)
def test_every_fragment_gets_a_state_however_long_its_sentence(encoder, sentences, data):
    words = [word for word, length in sentences for _ in range(length)]
    numbers = [number for number, (_, length) in enumerate(sentences) for _ in range(length)]
    firsts = data.draw(st.lists(st.integers(0, len(words) - 1), min_size=1, max_size=5))
    states = encoder.encode(Marked(words, numbers, firsts, [min(first + 2, len(words) - 1) for first in firsts]))
    assert states.shape == (len(firsts), 2 * WIDTH)
    assert (np.abs(states).max(1) < 10).all()
    assert (np.abs(states).max(1) > 0.1).all()


def test_a_head_finds_senses_that_it_was_never_shown():
    random = np.random.default_rng(0)
    meanings, mixing = random.normal(size=(400, 12)), random.normal(size=(12, 20))
    table = quantised(np.pad(meanings, ((0, 0), (0, DIMENSIONS - 12))))

    def uses_of(synsets):
        gold = random.choice(synsets, 20_000)
        pairs = np.column_stack([gold & ~1, gold | 1])
        inputs = (meanings[gold] @ mixing + random.normal(size=(len(gold), 20))).astype(np.float16)
        return inputs, Uses(gold, np.arange(len(gold)) % 50, gold // 2, np.full(len(gold), 2), pairs.ravel())

    head = heads.train(ENGLISH, *uses_of(range(200)), table)
    inputs, unseen = uses_of(range(200, 400))
    logits = np.einsum("ud,ucd->uc", head.queries(inputs[:500]), table[unseen.candidates[:1000].reshape(-1, 2)])
    assert (logits.argmax(1) == unseen.gold[:500] % 2).mean() > 0.95


@given(st.integers(2, 12), st.integers(2, 12))
def test_principal_components_keep_distances_with_few_rows_or_many(rows, columns):
    data = np.random.default_rng(rows * columns).normal(size=(rows, columns))
    data -= data.mean(0)
    projected = data @ principal_components(data, 16, 0)
    assert np.allclose(projected @ projected.T, data @ data.T, atol=1e-2)


def test_the_default_is_the_best_mode_that_there_is(kb, encoded):
    assert [each.disambiguate(MONEY)["mode"] for each in (kb, encoded)] == ["fast", "accurate"]
    assert encoded.disambiguate("il cane e la banca")["mode"] == "accurate"
    assert encoded.disambiguate(MONEY, mode="fast")["annotations"][0]["id"] == "wn:08420278n"
    # The model's weights are random, so it only shows that it was asked.
    scores = {encoded.disambiguate(MONEY, mode=mode)["annotations"][0]["score"] for mode in ("accurate", "fast")}
    assert len(scores) == 2


def test_without_an_encoder_accurate_is_refused(home, server):
    assert "shinar build --encoder default" in refusal("disambiguate", "--mode", "accurate", "--kb", home, stdin="dog")
    response = requests.post(f"{server}api/disambiguate", json={"text": "dog", "mode": "accurate"})
    assert (response.status_code, "no encoder" in response.json()["error"]) == (400, True)


def test_a_lost_encoder_is_an_error_and_no_change_of_mode(encoded, tmp_path):
    alone = shutil.copytree(encoded.export, tmp_path / "export")
    assert json.loads(run("disambiguate", "--format", "json", "--kb", alone, stdin=MONEY)) == encoded.disambiguate(
        MONEY
    )
    (alone / "encoder.english.onnx").unlink()
    assert "encoder.english.onnx is missing or damaged" in refusal("disambiguate", "--kb", alone, stdin=MONEY)
    assert "wn:08420278n" in run("disambiguate", "--mode", "fast", "--kb", alone, stdin=MONEY)


def test_a_server_answers_in_mode_accurate(encoded, encoded_home):
    with serving(encoded_home) as url:
        assert requests.post(f"{url}api/disambiguate", json={"text": MONEY}).json() == encoded.disambiguate(MONEY)


def test_an_onnx_folder_will_do_and_no_text_is_encoded_twice(encoded, own_home, tmp_path):
    (folder := tmp_path / "exported").mkdir()
    shutil.copy(encoded.export / "encoder.english.onnx", folder / "model.onnx")
    shutil.copy(encoded.export / "encoder.english.json", folder / "tokenizer.json")
    before = set(cache_folder().glob("encoders/*/encoded.sqlite"))
    options = ["--kb", own_home, "--encoder", folder, "--multilingual-encoder", "none"]
    run("build", *options)
    [cached] = set(cache_folder().glob("encoders/*/encoded.sqlite")) - before

    def texts():
        with closing(sqlite3.connect(cached)) as db:
            return db.execute("SELECT count(*) FROM encoded").fetchone()[0]

    encoded_once = texts()
    (tmp_path / "terms.csv").write_text("term,definition\nwidget,a small part of a page\n")
    run("build", *options, "--source", f"glossary={tmp_path / 'terms.csv'}")
    assert texts() == encoded_once + 1
    with shinar.open(own_home) as kb:
        assert (kb.info()["encoders"], kb.disambiguate("il cane", "it")["mode"]) == ({"english": "exported"}, "fast")
        with pytest.raises(shinar.InputError, match="--multilingual-encoder default"):
            kb.disambiguate("il cane", "it", mode="accurate")


def test_an_encoder_needs_no_tagged_text(model, tmp_path):
    (tmp_path / "terms.csv").write_text("term,definition\nbank,ground beside a river\nbank,a firm for money\n")
    run(
        "build",
        "--kb",
        tmp_path / "kb",
        "--preset",
        "none",
        "--encoder",
        model,
        "--source",
        f"glossary={tmp_path / 'terms.csv'}",
    )
    with shinar.open(tmp_path / "kb") as kb:
        found = [
            kb.disambiguate(text)["annotations"][0]
            for text in ("bank : ground beside a river", "bank : a firm for money")
        ]
    assert [each["gloss"] for each in found] == ["ground beside a river", "a firm for money"]


def test_an_encoder_that_cannot_be_used_stops_the_build_at_once(own_home, model, tmp_path):
    broken = shutil.copytree(model, tmp_path / "broken")
    (broken / "model.safetensors").write_bytes(b"cut off")
    (tmp_path / "empty").mkdir()
    for name, cause in ((broken, "header"), (tmp_path / "empty", "neither"), (tmp_path / "none", "No such file")):
        message = refusal("build", "--kb", own_home, "--encoder", name)
        assert cause in message
        assert "--encoder none" in message
    assert "org/model" in refusal("build", "--kb", own_home, "--encoder", "org/model", HF_HUB_OFFLINE="1")


def test_a_held_out_export_forgets_its_documents(nltk_data, model, tmp_path):
    data = shutil.copytree(nltk_data, tmp_path / "data")
    [document] = data.rglob("br-a01.xml")
    for number in range(2, 20):
        shutil.copy(document, document.with_name(f"br-a{number:02}.xml"))
    run("build", "--kb", tmp_path / "kb", "--nltk-data", data, "--languages", "en", "--encoder", model)
    (tmp_path / "scratch").mkdir()
    release = Home(tmp_path / "kb").open()
    export, held, _ = held_out_export(release, tmp_path / "scratch", cache_folder(), Progress())

    def prior_of_dog(folder):
        index = NameIndex(folder)
        return index.senses(index.names["en\tdog"])[0][1]

    assert 0 < len(held) < 10
    assert prior_of_dog(release.export) - prior_of_dog(export) == 4 * len(held)
