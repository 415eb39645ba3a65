"""Similarity, neighbours and vectors, through each interface."""

import io
import json

import numpy as np
import pytest
import requests
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from running import refusal, run
from scipy.stats import hypergeom

import shinar
from shinar.cli.pairs import read_pairs
from shinar.disambiguation.dense import near_cells, nearest
from shinar.disambiguation.measures import METHODS
from shinar.disambiguation.specificity import lexical_specificity, weighted_overlap
from shinar.kg.sense_vectors import cluster, directions

SHORE, FIRM, DOG = "wn:09213565n", "wn:08420278n", "wn:02084071n"
PAIRS = [("bank", "river"), ("interest rate", "loan"), ("left", "right")]
vectors = st.lists(st.integers(0, 60), unique=True, min_size=1, max_size=50).map(np.array)


@given(st.integers(1, 30), st.integers(0, 500), st.integers(0, 500), st.integers(5000, 10**7))
def test_specificity_is_the_hypergeometric_tail(count, more_size, more_total, whole):
    size, total = count + more_size, count + more_total
    expected = -hypergeom.logsf(count - 1, whole, total, size) / np.log(10) if count * whole > size * total else 0
    assert lexical_specificity(np.array([count]), size, np.array([total]), whole)[0] == pytest.approx(
        expected, abs=1e-3
    )


@given(vectors, vectors)
def test_weighted_overlap(ours, theirs):
    assert weighted_overlap(ours, theirs) == pytest.approx(weighted_overlap(theirs, ours))
    assert (weighted_overlap(ours, theirs) == 0) == set(ours).isdisjoint(theirs)
    assert weighted_overlap(ours, theirs) <= weighted_overlap(ours, ours) == 1


def test_near_cells_hold_the_neighbours():
    lot = np.random.default_rng(0)
    table = directions(np.repeat(lot.normal(size=(600, 32)), 50, axis=0) + 0.2 * lot.normal(size=(30_000, 32)))
    cells = cluster(table, everything := np.arange(len(table), dtype=np.int32))
    assert sorted(cells.synsets) == everything.tolist()
    for synset in range(0, len(table), 3001):
        assert len(near := near_cells(cells, table[synset], 5)) < len(table) / 3
        assert nearest(table, synset, near, 5) == nearest(table, synset, everything, 5)


def test_the_other_word_chooses_the_sense(kb):
    assert kb.vectors.methods == ["blend", "graph", "signature", "path", "wu-palmer"]
    for method in ("blend", "signature"):
        assert kb.similarity("banks", "river", method=method).first.id == SHORE
        assert kb.similarity("BANK", "loan", method=method, pos="n").first.id == FIRM
    assert kb.similarity("dog", "mouse").score > kb.similarity("dog", "loan").score


def test_words_ids_and_languages_meet_in_the_synset(kb):
    assert kb.similarity("dog", "cane", "en,it")[:3] == (1, kb.synset(DOG), kb.synset(DOG))
    assert kb.similarity("cane", "mouse", ("it", "en")).score == kb.similarity("dog.n.01", kb.synsets("mouse")[0]).score


def test_strategies(kb):
    senses = kb.synsets("bank")
    closest, mixed, weighted = (
        kb.similarity("bank", "river", strategy=it).score for it in ("closest", None, "weighted")
    )
    assert closest == max(kb.similarity(sense, "river").score for sense in senses)
    assert weighted < mixed < closest
    cosine = kb.vectors.dense(SHORE) @ kb.vectors.dense("river")
    assert closest == pytest.approx(cosine, abs=1e-4)


def test_path_and_wu_palmer(kb):
    assert kb.similarity("dog", "mouse", method="path").score == round(1 / 3, 4)
    assert kb.similarity("dog", "river", method="path").score == 1 / 4
    assert kb.similarity("dog", "mouse", method="wu-palmer").score == round(2 * 2 / (3 + 3), 4)
    assert kb.similarity("sit", "raise", method="path").score == round(1 / 3, 4)
    assert "one part of speech" in kb.similarity("dog", "quickly", method="path").reason


def test_every_method_is_symmetric_and_likes_a_synset_best(wiki, encoded):
    assert set(wiki.vectors.methods) | set(encoded.vectors.methods) == set(METHODS)
    for kb, method in [(encoded, "encoder"), (encoded, "blend"), *((wiki, each) for each in wiki.vectors.methods)]:
        same, there, back = kb.vectors.similarities(
            [("river", "river"), ("river", "money"), ("money", "river")], method=method
        )
        assert same.score == 1 > there.score == back.score, method


def test_explicit_vectors_can_be_read(wiki):
    assert wiki.vectors.explicit("money", method="sew-pages")[0].synset.label() == "money"
    assert wiki.vectors.explicit("river", method="sew")[0].synset.label() in ("dog", "mouse")
    # Its page has dogs and mice, and no animal.
    assert wiki.vectors.explicit("river")[0].synset.label() == "animal"
    in_english, in_italian = wiki.vectors.explicit("river"), wiki.vectors.explicit("fiume", "it")
    assert in_english == in_italian != []
    assert [each.score for each in in_english] == sorted((each.score for each in in_english), reverse=True)


def test_an_unknown_word_has_no_score(kb, home):
    assert kb.similarity("dog", "xyzzy") == (
        None,
        None,
        None,
        "blend",
        "No synset has the id or the name 'xyzzy' in en.",
    )
    assert run("similarity", "dog", "xyzzy", "--kb", home) == "null\n"
    with pytest.raises(shinar.NotFoundError, match="xyzzy"):
        kb.vectors.neighbours("xyzzy")
    for method, missing in (
        ("sew", "Wikipedia"),
        ("encoder", "encoder"),
        ("sensembed", "--sensembed"),
        ("x", "Choose"),
    ):
        with pytest.raises(shinar.InputError, match=missing):
            kb.similarity("dog", "mouse", method=method)
    assert "two words" in refusal("similarity", "dog", "--kb", home)


def test_neighbours(kb):
    found = kb.vectors.neighbours("dog", count=1000)
    assert found[0].synset.label() == "animal"
    assert DOG not in [each.synset.id for each in found]
    assert found[0].score == pytest.approx(kb.similarity(DOG, found[0].synset).score, abs=2e-4)
    assert kb.vectors.neighbours("dog", pos="v", count=2) == [each for each in found if each.synset.pos == "v"][:2]


@pytest.mark.parametrize("binary", [False, True])
def test_gensim_reads_the_vectors(kb, tmp_path, binary):
    def read(keys, lang="en"):
        kb.vectors.write_word2vec(output := io.BytesIO(), keys, lang, binary=binary)
        (tmp_path / "vectors").write_bytes(output.getvalue())
        return KeyedVectors.load_word2vec_format(tmp_path / "vectors", binary=binary)

    expected = pytest.approx(kb.similarity(SHORE, DOG).score, abs=5e-3)
    assert read("synsets").similarity(SHORE, DOG) == expected
    assert read("senses", "it").similarity(f"riva_{SHORE}", f"cane_{DOG}") == expected
    weighted = kb.similarity("bank", "interest rate", strategy="weighted").score
    assert read("words").similarity("bank", "interest_rate") == pytest.approx(weighted, abs=5e-3)


@pytest.mark.parametrize(
    "text",
    [
        "bank\triver\ninterest rate\tloan\nleft\tright",
        "bank;river;3,5\r\n\r\ninterest rate;loan;2,0\r\n;;\r\nleft;right;1\r\n",
        'My pairs\n\n,Word 1,Word 2,gold\n0,bank,river,3\n1,"interest rate",loan,2\n2,left,right,1\n',
        "sep=,\npos,word2,word1\nn,river,bank\nn,loan,interest rate\nn,right,left\n",
        "uno\tdue\tvoto\nbank\triver\t3\ninterest rate\tloan\t2\nleft\tright\t1\n",
        'bank river 3\n"interest rate"  loan 2\nleft right 1\n',
    ],
)
def test_files_of_pairs(text):
    assert read_pairs(text, "pairs").words == PAIRS


@pytest.mark.parametrize(
    ("text", "message"),
    [("\n", "no pair"), ("a1,b1\nc,d\nlone\n", "line 3"), ("dog cat\nsun moon\nice cream cone\n", "double quotes")],
)
def test_files_that_are_refused(text, message):
    with pytest.raises(shinar.InputError, match=message):
        read_pairs(text, "pairs")


def test_command_and_server_agree(wiki, wiki_home, wiki_server):
    expected = [each.to_dict() for each in wiki.vectors.similarities(PAIRS)]
    rows = ["\t".join(pair) for pair in PAIRS]
    scores = [f"{expected[0]['score']:.4f}", f"{expected[1]['score']:.4f}", "null"]
    printed = run("similarity", "--pairs", "-", "--kb", wiki_home, stdin="\n".join(rows))
    assert printed.splitlines() == [f"{row}\t{score}" for row, score in zip(rows, scores, strict=True)]

    api = f"{wiki_server}api/similarity"
    assert requests.post(api, json={"pairs": PAIRS}).json() == {"results": expected}
    assert requests.get(api, {"a": "bank", "b": "river"}).json() == {"words": ["bank", "river"], **expected[0]}
    assert requests.post(api, json={"pairs": PAIRS, "method": "sew"}).status_code == 413
    assert requests.post(api, json={"pairs": [["dog"]]}).status_code == 400
    assert "`b`" in requests.get(api, {"a": "bank"}).json()["error"]

    near = json.loads(run("neighbours", "river", "--count", "3", "--format", "json", "--kb", wiki_home))
    assert requests.get(f"{wiki_server}api/neighbours", {"id": "river", "count": 3}).json() == near
    assert requests.get(f"{wiki_server}api/neighbours", {"id": "river", "count": "x"}).status_code == 400
    dense = requests.get(f"{wiki_server}api/vector", {"id": "river", "method": "graph"}).json()["vector"]
    assert dense == pytest.approx(wiki.vectors.dense("river", method="graph"), abs=1e-5)
    page = requests.get(f"{wiki_server}similarity", {"a": "riva", "b": "river", "lang_a": "it"}).text
    assert f"synset/{SHORE}" in page
    assert "Explicit vector" in page


def test_a_remote_knowledge_base_compares_as_a_local_one(wiki, wiki_server):
    with shinar.connect(wiki_server) as remote:
        # The server takes two pairs at a time by this method.
        for pairs, options in (([*PAIRS, ("dog", "zzz")], {}), (PAIRS * 3, {"method": "path", "pos": "n"})):
            ours, theirs = (list(each.vectors.similarities(pairs, **options)) for each in (wiki, remote))
            assert (theirs, [each.to_dict() for each in theirs]) == (ours, [each.to_dict() for each in ours])
        found = remote.similarity(remote.synset(DOG), "cane", "en,it")
        assert (found, found.second.lemmas()) == (wiki.similarity(DOG, "cane", "en,it"), ["cane"])
        assert remote.vectors.neighbours(found.second, count=3) == wiki.vectors.neighbours(DOG, count=3) != []
        assert remote.vectors.explicit("dog") == wiki.vectors.explicit("dog") != []
        assert remote.vectors.dense("dog") == pytest.approx(wiki.vectors.dense("dog"), abs=1e-5)
        with pytest.raises(shinar.NotFoundError, match="zzz"):
            remote.vectors.neighbours("zzz")
