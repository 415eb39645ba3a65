"""`shinar project`: its methods, its inputs and outputs, and its bad input."""

import gzip
import json

import pytest
import requests
from hypothesis import given
from hypothesis import strategies as st
from running import refusal, run

import shinar
from shinar.disambiguation.corpora import read_corpus
from shinar.disambiguation.parallel import methods, unified
from shinar.disambiguation.parallel.bitext import Bitext
from shinar.disambiguation.parallel.pairs import Pair, blocks, parse_pharaoh, pharaoh
from shinar.disambiguation.parallel.sides import Term

SHORE, FIRM, MOUSE, DOG = "wn:09213565n", "wn:08420278n", "wn:02330245n", "wn:02084071n"
LANGS = ("en", "it")
TMX = """<?xml version="1.0" encoding="{}"?>
<tmx version="1.4"><header srclang="en-GB"/><body>
<tu tuid="a"><tuv xml:lang="it-IT"><seg>la riva</seg></tuv>
<tuv xml:lang="EN-gb"><seg>the <bpt i="1">&lt;b></bpt><hi>bank</hi><ept i="1">&lt;/b></ept></seg></tuv></tu>
<tu><tuv xml:lang="en"><seg>a dog</seg></tuv></tu>
</body></tmx>"""


def senses(record, side):
    return {each["text"]: (each["id"], each["decided"]) for each in record[side]}


def one(kb, pair, **options):
    [record] = kb.project([pair], LANGS, **options)
    return record


def saved(folder, **files):
    for name, content in files.items():
        (folder / name.replace("_", ".")).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [folder / name.replace("_", ".") for name in files]


def read(kb, *paths):
    return [(pair.source, pair.target, pair.alignment) for pair in Bitext(*paths).pairs(kb.index, LANGS)]


@pytest.mark.parametrize("method", ["joined", "intersection"])
def test_a_translation_decides_an_ambiguous_word(kb, method):
    for word, synset in {"riva": SHORE, "banca": FIRM}.items():
        record = one(kb, ("the bank", f"la {word}", "0-0 1-1"), method=method)
        assert senses(record, "source")["bank"][0] == senses(record, "target")[word][0] == synset
        assert record["source"][0]["aligned"] == {"start": 3, "end": 3 + len(word), "text": word}


def test_own_alignment_crosses_where_the_lexicon_says_so(kb, encoded):
    pair = ("the dog saw the river water.", "l'acqua del fiume vide il cane.")
    assert {"1-5", "4-2", "5-0"} <= set(one(kb, pair)["alignment"].split())
    assert senses(one(encoded, pair), "target")["cane"][0] == DOG


def test_intersection_backs_off_as_bonansinga_does():
    def decide(theirs):
        term = Term(0, 1, [1, 2, 3], [0.5, 0.3, 0.2], partners={Term(0, 1, theirs, [1.0] * len(theirs)): 1.0})
        return (found := methods.intersection(term)).synset, found.way

    assert decide([3, 9]) == (3, "only-shared")
    assert decide([3, 1]) == (1, "first-sense")
    assert decide([3, 2]) == (2, "commonest-shared")
    assert decide([9]) == (1, "none-shared")


def test_projection_carries_gold_even_to_a_word_that_the_lexicon_lacks(kb):
    spans = [{"start": 0, "end": 4, "id": "mouse%1:05:00::"}, {"start": 5, "end": 9, "id": FIRM}]
    pair = {"source": "mice bank dog", "target": "topi riva cane", "alignment": "0-0 1-1 2-2", "source_spans": spans}
    record = one(kb, pair, method="projection")
    assert senses(record, "source") == {"mice": (MOUSE, "given"), "bank": (FIRM, "given")}
    assert senses(record, "target") == {"topi": (MOUSE, "projected"), "riva": (FIRM, "projected")}
    assert record["target"][0]["lemma"] == "topo"


def test_a_part_of_a_phrase_does_not_borrow_the_whole_s_sense(kb):
    assert senses(one(kb, ("a mouse", "un topo", "1-1")), "target") == {"topo": (MOUSE, "projected")}
    assert one(kb, ("a mouse", "topo campagnolo", "1-0 1-1"))["target"] == []


@pytest.mark.parametrize("table", ["dog%1:05:00:: 01595188 1 42\n", "i46360\t01595188-n\n"])
def test_another_version_s_offsets_go_through_its_table(kb, tmp_path, table):
    [path] = saved(tmp_path, index_sense=table + "gone%1:05:00:: 02330245 1 0\n")
    cited = ["n#01595188", "02330245-n", "n#09213565"]
    spans = [{"start": 4 * n, "end": 4 * n + 3, "id": each} for n, each in enumerate(cited)]
    pair = {"source": "dog cat fox", "target": "cane", "alignment": "0-0", "source_spans": spans}
    record = one(kb, pair, wordnet=path)
    # The tiny lexicon is not all of WordNet, so its ILIs are unknown.
    assert [each["id"] for each in record["source"]] == [DOG] * ("%" in table)
    causes = [each["cause"] for each in record["unconverted"]][-2:]
    assert causes == ["WordNet 3.0 lacks this synset.", "The other version's table lacks this offset."]
    assert [each["id"] for each in one(kb, pair)["unconverted"]] == [cited[0], cited[2]]


def test_every_format_gives_the_same_pairs(kb, tmp_path):
    wanted = [("the bank", "la riva", None), ("a dog", "", None)]
    files = saved(tmp_path, a_en="\ufeffthe bank\r\na dog\r\n\r\n", a_it_gz=gzip.compress(b"la riva\n\n"))
    assert read(kb, *files) == wanted
    for encoding in ("UTF-8", "UTF-16"):
        [tmx] = saved(tmp_path, a_tmx=TMX.format(encoding).encode(encoding))
        assert read(kb, tmx) == wanted
    assert Bitext(tmx).languages(kb.index) == Bitext(*files).languages(kb.index) == LANGS
    for table in ("the bank\tla riva\na dog\t", "Italian\tEN\nla riva\tthe bank\t\n\ta dog\n"):
        assert read(kb, *saved(tmp_path, a_tsv=table)) == wanted
    for table in ("Title\n\nen\tit\nthe bank\tla riva\na dog\t", '"en"\t"it"\n"the bank"\t"la riva"\n"a dog"\t""'):
        assert read(kb, *saved(tmp_path, a_tsv=table)) == wanted
    turned = 'it\ten\n"il ""cane"""\t"dog" it is\t1-0\n'
    assert read(kb, *saved(tmp_path, a_tsv=turned)) == [('"dog" it is', 'il "cane"', "0-1")]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a_en": "a\nb\nc\n", "a_it": "a\nb\n"}, r"a\.en, line 3: .*a\.it has ended"),
        ({"a_en": "a\nb c\n", "a_it": "a\nb\n", "links": "0-0\n1-1\n"}, "links, line 2: .*past the end of the target"),
        ({"a_en": "a\nb\n", "a_it": "a\nb\n", "links": "0-0\n"}, "links ends before line 2"),
        ({"a_en": "a\n", "a_it": "a\n", "links": "0-0\n0-0\n"}, "links, line 2: .*has ended"),
        ({"a_en": "a\n", "a_it": "a\n", "links": "0:0\n"}, "links, line 1: '0:0' is no link"),
        ({"a_en": "a\nb\n", "a_it": b"a\ncitt\xe0\n"}, r"a\.it, line 2: this is not UTF-8"),
        ({"a_jsonl": '\n{"text": "a", "lang": "xx"}', "a_it": "\na"}, r"a\.jsonl, line 2: .*no language 'xx'"),
        ({"a_tsv": "a\tb\na;b\n"}, r"a\.tsv, line 2: expected a sentence, a tab"),
        ({"a_tmx": TMX.format("UTF-8").replace('"en"', '"elvish"')}, r"a\.tmx, line 5: 'elvish' is no language"),
        ({"a_tmx": TMX.format("UTF-8")[:150]}, "not well-formed"),
    ],
)
def test_bad_input_is_named_with_its_line(kb, tmp_path, files, message):
    with pytest.raises(shinar.InputError, match=message):
        read(kb, *saved(tmp_path, **files))


def test_the_command_keeps_empty_lines_and_counts_each_way(home, kb, tmp_path):
    files = saved(tmp_path, a_en="the bank\n\na dog\nwater\n", a_it="la banca\n\n\nacqua\n")
    records = [json.loads(line) for line in run("project", *files, "--kb", home).splitlines()]
    assert [(each["line"], len(each["source"]), len(each["target"])) for each in records] == [
        (1, 1, 1), (2, 0, 0), (3, 1, 0), (4, 1, 1)
    ]  # fmt: skip
    assert records == list(kb.project(Bitext(*files), LANGS))
    assert "no language 'tlh'" in refusal("project", *files, "--kb", home, "--langs", "en,tlh")


def test_processes_give_what_one_does(home, kb, tmp_path):
    [table] = saved(tmp_path, a_tsv="".join(f"bank {n}\t{('riva', 'banca')[n % 2]}\t0-0\n" for n in range(2100)))
    printed = run("project", table, "--kb", home, "--langs", "en,it", "--workers", "2")
    assert list(map(json.loads, printed.splitlines())) == list(kb.project(Bitext(table), LANGS))


def test_the_unified_format_reads_back(kb, tmp_path):
    pairs = [Pair("the bank <\x01>", "la banca & il cane", "1-1", document="a"), Pair("dogs", "cani", document="b")]
    paths = unified.write(kb.project(pairs, LANGS), tmp_path / "out", LANGS)
    corpus = read_corpus(paths[2], kb.index)
    assert (len(corpus.documents), list(corpus.key.values())) == (2, [[FIRM], [DOG], [DOG]])
    again = list(kb.project(Bitext(paths[0], paths[2], gold=paths[1]), LANGS))
    assert [(a["instance"], a["id"], a["decided"]) for a in again[0]["source"]] == [("d000.s000.t000", FIRM, "given")]


def test_a_pair_too_long_to_align_is_still_annotated(kb):
    record = one(kb, ("dog " * 500, "cane"))
    assert (record["alignment"], senses(record, "target")) == (None, {"cane": (DOG, "alone")})


def test_a_remote_knowledge_base_projects_block_by_block(server, kb):
    pairs = [("the bank of the river", "la riva del fiume"), {"source": "a dog", "target": "un cane", "id": 7}] * 260
    with shinar.connect(server) as remote:
        assert list(remote.project(iter(pairs), ("en", "it"))) == list(kb.project(pairs, ("en", "it")))
        with pytest.raises(shinar.InputError, match="Line 521"):
            list(remote.project([*pairs, ("a", "b", "5-5")], ("en", "it")))


def test_over_http(server, kb):
    def post(**fields):
        return requests.post(f"{server}api/project", json={"langs": LANGS, **fields}, timeout=60)

    pair = {"source": "the bank", "target": "la banca", "id": 7}
    answer = post(pairs=[pair]).json()
    assert answer["pairs"] == [one(kb, pair)]
    assert (answer["summary"]["pairs"], answer["summary"]["target"]) == ({"aligned": 1}, {"agreed": 1})
    refused = post(pairs=[pair, pair | {"alignment": "2-0"}])
    assert (refused.status_code, "Line 2: The link 2-0 is past" in refused.text) == (400, True)
    assert post(pairs=[pair], method="guess").status_code == post(pairs="none").status_code == 400
    assert post(pairs=[pair | {"source": "a" * 500_001}]).status_code == 413


WORDS = ["bank", "riva", "dog", "l'acqua", "interest rate", "犬", "銀行", ".", "'", "-", "\n\n", "3.5", "\u200b", "É"]
TEXTS = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(["", " "])).map("".join), max_size=7).map("".join)


@given(st.lists(st.tuples(TEXTS, TEXTS), max_size=3), st.sampled_from(["joined", "projection", "intersection"]))
def test_offsets_and_links_stay_inside_their_own_sentences(kb, pairs, method):
    records = list(kb.project(pairs, ("en", "ja" if len(pairs) % 2 else "it"), method=method))
    assert [(each["source_text"], each["target_text"]) for each in records] == pairs
    for record, texts in zip(records, pairs, strict=True):
        assert pharaoh(parse_pharaoh(record["alignment"], *texts), *texts) == record["alignment"]
        for side, text in zip(("source", "target"), texts, strict=True):
            assert all(text[a["start"] : a["end"]] == a["text"] != "" and 0 <= a["score"] <= 1 for a in record[side])


def test_only_a_block_is_read_ahead():
    endless = iter(lambda: Pair("a dog", "un cane"), None)
    assert len(next(blocks(endless))) == 500
