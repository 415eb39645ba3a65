import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shinar
from shinar.disambiguation.request import Request, Span

RIVER = "He sat on the bank of the river and fished"
MONEY = "The bank raised its interest rates on loans"
MODES = ["fast", "babelfy"]


def found(kb, text, lang="en", **options):
    return {each["text"]: each["id"] for each in kb.disambiguate(text, lang, **options)["annotations"]}


def test_context_decides(kb):
    assert found(kb, RIVER) == {
        "sat": "wn:01543123v",
        "bank": "wn:09213565n",
        "river": "wn:09411430n",
        "fished": "wn:01140794v",
    }
    assert found(kb, MONEY) == {
        "bank": "wn:08420278n",
        "raised": "wn:00158503v",
        "interest rates": "wn:13319032n",
        "loans": "wn:13398953n",
    }
    assert found(kb, "They bank their money")["bank"] == "wn:02310855v"


@pytest.mark.parametrize("mode", MODES)
def test_function_words_get_no_senses(kb, mode):
    assert list(found(kb, "Was it in WA? The dog wasn't in, as it was in.", mode=mode)) == ["WA", "dog"]


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "The MICE sat\ndown", {"MICE": "wn:02330245n", "sat\ndown": "wn:01543123v"}),
        ("en", "A title\n\nDogs sat", {"Dogs": "wn:02084071n", "sat": "wn:01543123v"}),
        ("en", "two dôgs", {"dôgs": "wn:02084071n"}),
        ("en", "Zed Bank wrote to dog@river.org", {}),
        ("en", "an interest-rate", {"interest-rate": "wn:13319032n"}),
        ("en", "interest. Rate", {"interest": "wn:05682950n", "Rate": "wn:13325010n"}),
        (
            "it",
            "I cani e i tassi di interesse dell'acqua",
            {"cani": "wn:02084071n", "tassi di interesse": "wn:13319032n", "acqua": "wn:14845743n"},
        ),
        ("ja", "犬は銀行で預金した", {"犬": "wn:02084071n", "銀行": "wn:08420278n", "預金": "wn:02310855v"}),
        ("ar", "الكلب في كلاب", {"الكلب": "wn:02084071n", "كلاب": "wn:02084071n"}),
        ("eu", "txakurrak", {"txakurrak": "wn:02084071n"}),
    ],
)
def test_words_are_found_as_they_are_written(kb, lang, text, expected):
    assert found(kb, text, lang) == expected


def test_labels_and_glosses_are_in_the_texts_language_where_they_can_be(kb):
    dog, river = kb.disambiguate("cane fiume", "ita")["annotations"]
    assert (dog["label"], dog["gloss"], river["label"]) == ("cane", "animale che abbaia", "fiume")
    assert river["gloss"].startswith("a wide stream")


def test_babelfy_keeps_overlaps_and_finds_partial_names(kb):
    assert list(found(kb, "interest rates", mode="babelfy")) == ["interest rates", "interest", "rates"]
    assert list(found(kb, "犬 interest rates", mode="babelfy")) == ["interest rates", "interest", "rates"]
    assert list(found(kb, "犬は銀行で", "ja", mode="babelfy")) == ["犬", "銀行"]
    mario, _ = kb.disambiguate("And Mario is a striker", mode="babelfy")["annotations"]
    assert (mario["id"], mario["kind"], mario["score"]) == ("wn:11081828n", "entity", 1)


def test_babelfy_backs_off_to_the_first_sense_with_no_score(kb):
    [alone] = kb.disambiguate("the bank", mode="babelfy")["annotations"]
    assert (alone["id"], alone["score"]) == ("wn:09213565n", 0)


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        ({}, {"bank": "wn:08420278n"}),
        ({"pos": "VERB"}, {"bank": "wn:02310855v"}),
        ({"pos": "r"}, {}),
        ({"lemma": "dog"}, {"bank": "wn:02084071n"}),
        ({"candidates": ["wn:09213565n"]}, {"bank": "wn:09213565n"}),
        ({"candidates": []}, {}),
        ({"id": "mouse.n.01"}, {"bank": "wn:02330245n"}),
    ],
)
def test_only_given_spans_are_annotated(kb, extra, expected):
    assert found(kb, MONEY, spans=[{"start": 4, "end": 8, **extra}]) == expected


@pytest.mark.parametrize("mode", ["fast", "babelfy"])
def test_a_fixed_span_is_sure(kb, mode):
    fixed = [{"start": 0, "end": 4, "id": "dog.n.01"}]
    [found] = kb.disambiguate("bank", mode=mode, fixed=fixed, threshold=0.5, backoff=False)["annotations"]
    assert (found["id"], found["score"]) == ("wn:02084071n", 1)


def test_a_fixed_span_is_context_for_the_others(kb):
    for fixed, bank in (("loan.n.01", "wn:08420278n"), ("river.n.01", "wn:09213565n")):
        spans = [{"start": 0, "end": 4, "pos": "n"}, {"start": 5, "end": 6, "id": fixed}]
        assert found(kb, "bank X", spans=spans)["bank"] == bank


PIECES = st.sampled_from(
    [
        "dog",
        "Bank",
        "interest",
        "rates",
        "犬",
        "n't",
        "km/h",
        " ",
        "\r\n",
        "\n\n",
        "-",
        ".",
        "\ufeff",
        "\u0301",
        "🐕",
        "\ud800",
    ]
)
TEXTS = st.lists(PIECES | st.text(max_size=3), max_size=20).map("".join)


@given(TEXTS, st.sampled_from(["en", "ja", "it", "eu"]), st.sampled_from(MODES))
def test_offsets_point_into_the_text_as_sent(kb, text, lang, mode):
    annotations = kb.disambiguate(text, lang, mode=mode)["annotations"]
    assert all(text[each["start"] : each["end"]] == each["text"] != "" for each in annotations)
    assert all(0 <= each["score"] <= 1 for each in annotations)
    bounds = [bound for each in annotations for bound in (each["start"], each["end"])]
    assert mode == "babelfy" or bounds == sorted(bounds)


@given(TEXTS.filter(bool), st.sampled_from(MODES), st.data())
def test_any_span_with_a_fixed_id_comes_back(kb, text, mode, data):
    start = data.draw(st.integers(0, len(text) - 1))
    span = {"start": start, "end": data.draw(st.integers(start + 1, len(text))), "id": "wn:02084071n"}
    [annotation] = kb.disambiguate(text, mode=mode, spans=[span])["annotations"]
    assert span.items() <= annotation.items()


@pytest.mark.parametrize("mode", MODES)
def test_a_long_text_is_annotated_throughout(kb, mode):
    text = "the dog " * 10_000
    spans = [{"start": start, "end": start + 3} for start in range(4, len(text), 8)]
    for options in ({}, {"spans": spans[::-1]}):
        annotations = kb.disambiguate(text, mode=mode, **options)["annotations"]
        assert [each["start"] for each in annotations] == [span["start"] for span in spans]


def test_the_sidecar_needs_neither_the_store_nor_the_builds_libraries(own_home, tmp_path):
    shutil.rmtree(next(own_home.glob("releases/*/store")))
    alone = shutil.copytree(next(own_home.glob("releases/*/export")), tmp_path / "copied")
    for folder in (own_home, alone):
        with shinar.open(folder) as kb:
            kb.check()
            assert found(kb, MONEY)["bank"] == "wn:08420278n"
            assert list(kb.translate("dog", "it").values()) == [["cane"]]
            with pytest.raises(shinar.ShinarError, match="has no store"):
                kb.query("ASK {}")
    program = "import shinar, sys; shinar.open(sys.argv[1]).disambiguate('dog'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program, alone], text=True).split()
    assert "numba" in loaded
    assert not {"duckdb", "pyarrow", "flask", "shinar.kg"} & set(loaded)


@pytest.mark.parametrize(
    "text", ["dog " * 100_000, "a" * 1_000_000, "犬" * 100_000, "Zed " * 50_000, "<a " * 100_000], ids=len
)
def test_degenerate_texts_are_answered(encoded, text):
    annotations = encoded.disambiguate(text, markup="html")["annotations"]
    assert len(annotations) == {"d": 100_000, "犬": 100_000}.get(text[0], 0)


def test_alternatives_share_the_probability_and_the_reasons_are_the_context(kb):
    bank, raised, *_ = kb.disambiguate(MONEY, alternatives=5, explain=True)["annotations"]
    scores = [each["score"] for each in (bank, *bank["alternatives"])]
    assert (scores == sorted(scores, reverse=True), 0.9 < sum(scores) <= 1) == (True, True)
    assert "wn:09213565n" in [each["id"] for each in bank["alternatives"]]
    assert {"interest rates", "loans"} <= {each["text"] for each in bank["because"]}
    assert (raised["alternatives"], raised["because"]) == ([], [])
    assert "river" in [each["text"] for each in kb.disambiguate(RIVER, explain=True)["annotations"][1]["because"]]
    assert {"alternatives", "because"}.isdisjoint(kb.disambiguate(MONEY)["annotations"][0])


def test_a_span_may_hold_half_a_surrogate_pair(kb):
    assert found(kb, "ca\ud800ni", "it", spans=[{"start": 0, "end": 5}]) == {"ca\ud800ni": "wn:02084071n"}


def test_a_span_in_unspaced_text_is_not_its_own_context(kb):
    job = kb.disambiguator.prepare(Request("銀行の犬", "ja", spans=[Span(3, 4)]))
    [(_, mentions)] = kb.disambiguator.mentions(job)
    assert [(each.start, each.wanted) for each in mentions] == [(0, False), (3, True)]
