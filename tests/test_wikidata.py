"""The Wikidata reader."""

import bz2
import gzip
import json
from concurrent.futures import ThreadPoolExecutor

import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shinar.kg.progress import Progress
from shinar.kg.read import read_sources
from shinar.kg.resources import Resources
from shinar.kg.sources import files, wikidata
from shinar.kg.sources.wikidata_json import decode
from shinar.kg.sources.wikidata_names import labels_of
from shinar.kg.wikidata_subset import wikidata_subset
from shinar.release.errors import SourceError
from shinar.release.recipe import Source


def terms(values):
    return {code: {"language": code, "value": value} for code, value in values.items()}


def claim(value, rank="normal"):
    if value[0] in "QL" and value[1].isdigit():
        value = {"entity-type": "item" if value[0] == "Q" else "sense", "id": value}
    return {"mainsnak": {"snaktype": "value", "datavalue": {"value": value}}, "rank": rank}


def claims(**values):
    return {name: [claim(value)] if isinstance(value, str) else value for name, value in values.items()}


def item(number, labels, sitelinks=None, aliases=None, descriptions=None, **values):
    return {
        "type": "item",
        "id": f"Q{number}",
        "labels": terms({"en": labels} if isinstance(labels, str) else labels),
        "descriptions": terms(descriptions or {}),
        "aliases": {code: [{"value": name} for name in names] for code, names in (aliases or {}).items()},
        "sitelinks": {site: {"title": title, "badges": []} for site, title in (sitelinks or {}).items()},
        "claims": claims(**values),
    }


def dump(*entities):
    return "[\n" + ",\n".join(map(json.dumps, entities)) + "\n]\n"


@pytest.fixture
def rows(read_saved):
    return lambda content, name="dump.json": read_saved(wikidata, content, name)


CAR = item(
    1420,
    {"en-gb": "motor car", "en": "car", "de": "Automobil", "de-ch": "Automobil"},
    {"enwiki": "Automobile (vehicle)", "be_x_oldwiki": "Аўтамабіль", "commonswiki": "Car", "enwikiquote": "Cars"},
    {"en": ["auto", "car"]},
    {"en-ca": "road machine", "en": "road vehicle"},
    P279=[claim("Q42889"), claim("Q5", "deprecated"), {"mainsnak": {"snaktype": "novalue"}, "rank": "normal"}],
    P18=[claim("Old.jpg"), claim("Best.jpg", "preferred")],
    P8814=[claim("02961779-n"), claim("00002098-s"), claim("unknown")],
    P5063="i51496",
    P1245="5638",
)
MANY = [item(number, f"thing {number}") for number in range(1, 21)]


def test_an_item(rows):
    table = rows(dump(CAR))
    assert table("sources", "id", "licence", "core") == [("wikidata", "CC0 1.0", False)]
    assert table("concepts", "id", "entity") == [("wd:Q1420n", False)]
    assert table("senses", "lang", "lemma", "position") == [
        *[("en", "car", 1), ("en", "motor car", 2), ("en", "auto", 3), ("en", "automobile", 4)],
        *[("de", "Automobil", 1), ("be", "Аўтамабіль", 1)],
    ]
    assert table("glosses", "lang", "text") == [("en", "road vehicle")]
    assert table("relations", "relation", "object") == [("P279", "wd:Q42889n")]
    assert table("media", "file") == [("Best.jpg",), ("Old.jpg",)]
    assert set(table("xrefs", "scheme", "value")) == {
        *[("same", "wp:en:Automobile_~28vehicle~29n"), ("same", "wp:be-tarask:Аўтамабільn"), ("same", "ow:5638n")],
        *[("wn31", "02961779n"), ("wn31", "00002098a"), ("ili", "i51496")],
    }


def test_the_default_label_fills_gaps_in_its_own_script(rows):
    about = dict.fromkeys(("fr", "ru", "it"), "…")
    ada = item(1, {"mul": "Ada Byron", "it": "Ada"}, aliases={"mul": ["A. Byron"]}, descriptions=about)
    assert set(rows(dump(ada))("senses", "lang", "lemma", "position")) == {
        *[
            ("en", "Ada Byron", 1),
            ("en", "A. Byron", 2),
            ("fr", "Ada Byron", 1),
            ("fr", "A. Byron", 2),
            ("it", "Ada", 1),
        ]
    }


def test_entities_are_instances_with_proper_names(rows):
    table = rows(
        dump(
            item(1, "Oslo", P31="Q515"),
            item(2, "bell hooks", P31="Q5"),
            item(3, "happiness", P31="Q9415"),
            item(4, "Boeing 747", P31="Q15056993", P279="Q197"),
            item(5, "Cetacea", P31="Q16521", P171="Q7377"),
            item(6, {"en": "Monday", "fr": "lundi", "es": "lunes"}, P31="Q41825"),
            item(7, {"de": "Glück"}, P31="Q9415"),
            item(8, "Unsorted"),
        )
    )
    assert [entity for (entity,) in table("concepts", "entity")] == [True, True, False, False, False, False, None, None]


def test_housekeeping_and_nameless_items_are_left_out(rows):
    table = rows(
        dump(
            item(1, "Mercury", {"enwiki": "Mercury"}, P31="Q4167410"),
            item(2, "Category:Cars", {"enwiki": "Category:Cars"}, P31="Q4167836"),
            item(3, {}),
            item(4, "Venus", P31=[claim("Q4167410", "deprecated")]),
        )
    )
    assert table("concepts", "id") == [("wd:Q4n",)]
    assert table("redirects") == [("wp:en:Mercuryn", None)]
    assert sorted(table("skipped", "rows")) == [(1,), (2,)]


def test_a_sitelink_to_a_redirect_is_only_a_name(rows):
    bonnie = item(1, {}) | {"sitelinks": {"enwiki": {"title": "Bonnie Parker", "badges": ["Q70894304"]}}}
    table = rows(dump(bonnie))
    assert (table("senses", "lemma"), table("xrefs")) == ([("Bonnie Parker",)], [])


def test_an_old_schema_and_a_property(rows):
    old = {"mainsnak": {"datavalue": {"value": {"entity-type": "item", "numeric-id": 5}}}}
    empty = {"aliases": [], "descriptions": [], "sitelinks": []}
    part_of = {"type": "property", "id": "P361", "labels": terms({"en": "part of"}), "claims": []}
    table = rows(dump(item(1, "Ada", P31=[old]) | empty, part_of))
    assert table("relations", "subject", "relation", "object") == [("wd:Q1n", "P31", "wd:Q5n")]
    assert table("properties") == [("P361", "en", "part of")]


def lexeme(number, category, lemma, *senses, forms=()):
    senses = [{"id": f"L{number}-S{place}"} | sense for place, sense in enumerate(senses, 1)]
    lemmas = terms({"en-gb": lemma})
    return {"id": f"L{number}", "lemmas": lemmas, "lexicalCategory": category, "senses": senses, "forms": forms}


def test_lexemes(rows):
    said = claim("unused") | {"qualifiers": {"P898": [{"datavalue": {"value": "/wɔk/"}}]}}
    forms = [
        {"representations": terms({"en": "walk"}), "claims": claims(P898="/wɔːk/", P7243=[said])},
        {"representations": terms({"en": "walks"}), "claims": claims(P898="/wɔːks/")},
    ]
    walking = {"glosses": terms({"en": "go on foot"}), "claims": claims(P5137="Q6537379", P5974="L9-S1")}
    path = {"glosses": terms({"en": "footpath"}), "claims": []}
    noun = lexeme(1, "Q1084", "walk", walking, path, forms=forms)
    table = rows(dump(noun, lexeme(2, "Q24905", "walk", walking), lexeme(3, "Q4833830", "of", path)))
    assert table("senses", "concept", "lang", "number") == [
        *[("wd:Q6537379n", "en", 1), ("wd:L1-S2n", "en", 2), ("wd:L2-S1v", "en", 1)]
    ]
    assert table("glosses", "concept", "text") == [("wd:L1-S2n", "footpath"), ("wd:L2-S1v", "go on foot")]
    assert table("relations", "relation", "object") == [("P5137", "wd:Q6537379n"), ("antonym", "wd:L9-S1v")]
    assert table("forms") == [("en", "walk", "n", "walks", "wikidata")]
    assert table("pronunciations", "ipa") == [("/wɔːk/",), ("/wɔk/",)]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(CAR),
        json.dumps(CAR) + "\n",
        json.dumps(CAR, indent=2),
        json.dumps([CAR]),
        json.dumps([CAR], indent=2),
        json.dumps({"entities": {"Q1420": CAR}}),
        json.dumps({"entities": {"Q1420": CAR}, "success": 1}, indent=2),
        f"[\n{json.dumps(CAR)}]",
        f"[\n{json.dumps(CAR)}\n,\n]",
        "\ufeff" + dump(CAR).replace("\n", "\r\n"),
    ],
    ids=range(10),
)
def test_every_layout_gives_the_same_rows(rows, text):
    expected = rows(dump(CAR))
    table = rows(text, "other.json")
    assert (table("senses"), table("skipped")) == (expected("senses"), [])


def test_a_bad_line_is_counted_with_its_place_across_parts(rows, monkeypatch):
    monkeypatch.setattr(files, "_BLOCK_BYTES", 100)
    monkeypatch.setattr(wikidata, "_PART_BYTES", 500)
    table = rows(dump(*MANY).replace('"Q17"', "17"))
    assert len(table("concepts")) == 19
    assert "dump.json, line 18: " in table("skipped", "cause")[0][0]


def test_an_unclosed_array_is_a_slice_only_if_its_compression_is_whole(rows):
    unclosed = dump(*MANY).removesuffix("\n]\n").encode() + b",\n"
    table = rows(bz2.compress(unclosed), "slice.json.bz2")
    assert len(table("concepts")) == 20
    assert "no closing bracket" in table("skipped", "cause")[0][0]
    with pytest.raises(SourceError, match=r"dump\.json is cut off: it ends at line 21"):
        rows(unclosed)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", dump(*MANY)[:-30], "cut off.*line 21"),
        ("a.json.gz", gzip.compress(dump(*MANY)[:-30].encode()), "cut off.*line 21"),
        ("a.json.gz", gzip.compress(dump(*MANY).encode())[:-20], "cut off.*near byte"),
        ("a.ndjson", "\n".join(map(json.dumps, MANY))[:-30], "cut off.*line 20"),
        ("a.json", json.dumps(CAR, indent=2)[:-30], "cut off"),
        ("a.json", dump(*MANY).replace('"Q1', '"q1'), "11 of its 20 records are malformed"),
        ("a.json", "", "is empty"),
        ("a.json", "<mediawiki>", "is XML"),
        ("a.json", "@prefix wd: <http://www.wikidata.org/entity/> .", "is RDF"),
        ("a.json", '{"word": "car", "lang_code": "en"}', "kind is wiktionary"),
        ("a.json", "[1, 2]", "no Wikidata entity"),
    ],
    ids=range(11),
)
def test_refusals(rows, name, content, message):
    with pytest.raises(SourceError, match=message):
        rows(content, name)


CODES = st.sampled_from(["en", "en-gb", "en-ca", "pt", "pt-br", "mul", "ru", "nonsense"])
NAMES = st.sampled_from(["a", "A", "b", " b", ""])


@given(st.dictionaries(CODES, NAMES), st.dictionaries(CODES, st.lists(NAMES)))
def test_names_are_distinct_and_a_languages_own_label_leads(labels, aliases):
    names = labels_of(decode(json.dumps(item(1, labels, aliases=aliases)).encode())[0], {"pt", "ru"})
    assert names.keys() <= {"en", "pt", "ru"}
    for lang, group in names.items():
        assert all(group) and len(set(group)) == len(group) > 0
        assert group[0] == (labels.get(lang, "").strip() or group[0])


def test_real_samples(read, samples):
    table = read(wikidata, samples / "wikidata")
    senses = {(row["concept"], row["lang"], row["lemma"]) for row in table("senses")}
    assert {("wd:Q42n", "en", "Douglas Adams"), ("wd:Q22n", "it", "Scozia"), ("wd:Q1920566n", "en", "answer")} <= senses
    assert {row["id"] for row in table("concepts")} <= {concept for concept, _, _ in senses}
    xrefs = {tuple(row.values()) for row in table("xrefs")}
    assert {("wd:Q1n", "wn31", "05822288n"), ("wd:Q8413n", "ili", "i94776")} <= xrefs
    assert not [row for row in table("skipped") if "malformed" in row["cause"]]


def test_the_preset_keeps_items_with_an_article_or_a_wordnet_link_and_their_classes(tmp_path):
    (tmp_path / "dump.json").write_text(
        dump(
            item(1, "Rome", {"enwiki": "Rome"}, P31="Q2", P6="Q7"),
            item(2, "capital", P279="Q3"),
            item(3, "city", P279="Q2"),
            item(4, "Roccaraso", {"itwiki": "Roccaraso"}, P31="Q8"),
            item(50, "dog", P8814="02086723-n"),
            item(6, "A paper on Rome", P921="Q1"),
            item(7, "A mayor"),
            item(8, "comune", P279="Q3"),
        )
    )
    with ThreadPoolExecutor(1) as executor:
        _, [tables] = read_sources([Source("wikidata", str(tmp_path / "dump.json"))], tmp_path, executor, Progress())

    def kept(languages, table="concepts", column="id"):
        [file] = wikidata_subset(tables, languages, Resources(), Progress()).glob(f"{table}.*")
        return {int(each[4:-1]) for each in pq.read_table(file)[column].to_pylist()}

    assert kept("default") == kept("default", "senses", "concept") == {1, 2, 3, 50}
    assert kept("default", "relations", "object") == {2, 3}
    assert kept(("en", "it")) == kept("all") == {1, 2, 3, 4, 50, 8}
