"""The Wiktionary reader."""

import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shinar.kg.sources import wiktionary
from shinar.kg.sources.wiktionary_attribution import Attribution
from shinar.kg.sources.wiktionary_json import Sense, Word
from shinar.kg.sources.wiktionary_words import words_in
from shinar.release.errors import SourceError


def entry(word, *senses, pos="noun", lang=("en", "English"), **fields):
    senses = [{"glosses": [sense]} if isinstance(sense, str) else sense for sense in senses]
    return {"word": word, "pos": pos, "lang_code": lang[0], "lang": lang[1], "senses": senses, **fields}


def lines(*entries):
    return "".join(json.dumps(one) + "\n" for one in entries)


@pytest.fixture
def rows(read_saved):
    return lambda content, name="words.jsonl": read_saved(wiktionary, content, name)


def names(table):
    """The words of each gloss."""
    glosses = {
        concept: text for concept, text, example in table("glosses", "concept", "text", "example") if not example
    }
    senses = table("senses", "concept", "lemma")
    return {text: [lemma for owner, lemma in senses if owner == concept] for concept, text in glosses.items()}


MONEY, SHORE = "A firm that keeps and lends money.", "The sloping edge of a river."
BANK = entry(
    "bank",
    {
        "glosses": [MONEY],
        "examples": [{"text": "The bank is shut."}, {"text": "A quoted line.", "ref": "1850"}, {"text": "long " * 60}],
        "wikidata": ["Q22687"],
        "wikipedia": ["bank", "Medici"],
        "hypernyms": [{"word": "firm"}],
    },
    {"glosses": ["A slope.", SHORE], "synonyms": [{"word": "riverside"}, {"word": "rim", "source": "Thesaurus:edge"}]},
    translations=[
        {"lang_code": "it", "word": "banca", "sense": "firm lending money"},
        {"code": "ru", "word": "бе́рег", "sense": "edge of river"},
        {"lang_code": "fr", "word": "rangée", "sense": "row of keys"},
        {"lang_code": "de", "word": "Bank"},
        {"lang_code": "ja", "sense": "edge of river"},
    ],
    meronyms=[{"word": "vault", "sense": "money firm"}],
    sounds=[{"ipa": "/bæŋk/"}, {"rhymes": "-æŋk"}, {"ipa": "[ðə bæŋk]", "audio": "a.ogg"}],
)


def test_an_entry(rows):
    table = rows(lines({"title": "Bank", "redirect": "bank"}, BANK))
    (money,), (shore,) = table("concepts", "id")
    assert money.startswith("wikt:en:en:bank:") and money.endswith("n")
    assert table("sources", "id", "licence", "core") == [("wiktionary-en", "CC BY-SA 4.0", False)]
    assert table("senses", "concept", "position", "number")[:2] == [(money, 1, 1), (shore, 1, 2)]
    assert names(table) == {MONEY: ["bank", "banca"], SHORE: ["bank", "берег", "riverside"]}
    assert [text for text, example in table("glosses", "text", "example") if example] == ["The bank is shut."]
    assert set(table("word_relations", "subject", "relation", "lemma")) == {
        *[(money, "hypernym", "firm"), (money, "mero_part", "vault"), (shore, "similar", "rim")]
    }
    assert table("xrefs", "concept", "value") == [(money, "wd:Q22687n"), (money, "wp:en:Bankn")]
    assert table("pronunciations") == [("en", "bank", "n", "/bæŋk/", "wiktionary-en")]
    assert ("Wiktionary translations whose sense is not clear", 2) in table("skipped")


def test_ids_outlive_a_new_sense_and_are_never_shared(rows):
    before = rows(lines(entry("bank", MONEY, SHORE)))("concepts", "id")
    assert rows(lines(entry("bank", "A row of keys.", SHORE, MONEY)))("concepts", "id")[:0:-1] == before
    twins = [entry("Base", "base", "base", "base", etymology_number=number) for number in (1, 2)]
    table = rows(lines(*twins, entry("Base", "base", pos="name")))
    assert len(set(table("concepts", "id"))) == 7
    assert table("concepts", "entity")[-2:] == [(False,), (True,)]


def test_senses_by_number(rows):
    senses = [{"glosses": [gloss], "sense_index": str(number)} for number, gloss in enumerate("abc", 1)]
    synonyms = [{"word": "eins", "sense_index": "1"}, {"word": "beide", "sense_index": "2–3"}]
    table = rows(lines(entry("Wort", *senses, lang=("de", "Deutsch"), synonyms=synonyms)))
    assert names(table) == {"a": ["Wort", "eins"], "b": ["Wort", "beide"], "c": ["Wort", "beide"]}

    synonyms = [{"word": "dîner", "sense_index": 2}, {"word": "bâfrer", "sense_index": 1, "sense": "Avec excès"}]
    table = rows(lines(entry("manger", "Avaler.", "Prendre un repas.", lang=("fr", "Français"), synonyms=synonyms)))
    assert names(table) == {"Avaler.": ["manger"], "Prendre un repas.": ["manger", "dîner"]}


def test_a_heading_that_fits_two_glosses_goes_to_the_main_sense_or_to_none():
    def place(heading, *glosses, tags=()):
        senses = [Sense(glosses=(gloss,), tags=tags) for gloss in glosses]
        return Attribution(senses, "en").senses_of(Word(sense=heading))

    assert place("wind instrument", "A wind instrument with holes.", "A recorder, a wind instrument.") == [0]
    assert place("belly", "The fat around the belly.", "The belly of a beast.") == []
    assert place("belly", "The belly of a man.", "The belly of a beast.", tags=("obsolete",)) == []


def test_a_form_is_no_sense(rows):
    plural = {"glosses": ["plural of goose"], "tags": ["form-of"], "form_of": [{"word": "goose"}]}
    old = {"glosses": ["Old form of jail"], "alt_of": [{"word": "jail"}, {"word": "now rare"}]}
    wrong = {"glosses": ["Misspelling of weird"], "tags": ["misspelling"], "alt_of": [{"word": "weird"}]}
    table = rows(lines(entry("geese", plural), entry("gaol", old), entry("wierd", wrong), entry("of", "x", pos="prep")))
    assert table("concepts") == []
    assert table("forms", "lemma", "form") == [("goose", "geese"), ("jail", "gaol")]


@pytest.mark.parametrize(
    ("lang", "word", "forms", "kept"),
    [
        ("de", "anrufen", {"ich rufe an": "present", "ruf an!": "imperative"}, ["rufe an", "ruf an"]),
        ("de", "gehen", {"sein": "auxiliary", "de-conj": "inflection-template", "bin gegangen": "perfect"}, []),
        ("fr", "aimer", {"qu’ils/elles aiment": "subjunctive", "j’aime": "present", "-": "past"}, ["aiment", "aime"]),
        ("ja", "走る", {"hashitta": "past", "走った": "past"}, ["走った"]),
        ("ru", "писать", {"пишу́": "present", "написа́ть": "perfective"}, ["пишу"]),
    ],
)
def test_inflection_tables(rows, lang, word, forms, kept):
    forms = [{"form": form, "tags": [tag]} for form, tag in forms.items()]
    table = rows(lines(entry(word, "to act", pos="verb", lang=(lang, ""), forms=forms)), "en-extract.jsonl")
    assert [form for (form,) in table("forms", "form")] == kept


@pytest.mark.parametrize(
    ("lang", "name", "edition", "gloss_lang"),
    [
        (("de", "German"), "de-extract.jsonl", "en", "en"),
        (("de", "Allemand"), "words.jsonl", "fr", "fr"),
        (("de", "język niemiecki"), "words.jsonl", "pl", "pl"),
        (("de", "ドイツ語"), "words.jsonl", "ja", "ja"),
        (("it", "Italiano"), "it-es-extract.jsonl", "es", "es"),
        (("en", "English"), "simple-extract.jsonl", "simple", "en"),
    ],
)
def test_the_edition_gives_the_glosses_language(rows, lang, name, edition, gloss_lang):
    table = rows(lines(entry("x", "y", lang=lang)), name)
    assert table("glosses", "source", "lang") == [(f"wiktionary-{edition}", gloss_lang)]
    assert table("senses", "lang") == [(lang[0],)]


def test_a_bad_line_is_counted(rows):
    table = rows("{oops\n" + lines(BANK) * 5)
    assert any("words.jsonl, line 1: " in cause for (cause,) in table("skipped", "cause"))
    assert len(table("concepts")) == 10


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", lines(entry("x", "y", lang=("it", "Italiano"))), "which edition.*fr-extract"),
        ("a.jsonl", lines(BANK, BANK)[:-30], "cut off.*line 2"),
        ("a.jsonl", lines(BANK)[:-31], "cut off.*line 1"),
        ("a.jsonl.gz", gzip.compress(lines(BANK).encode())[:-20], "cut off"),
        ("a.jsonl", lines(BANK) + "{}\n" * 9, "9 of its 10 records are malformed"),
        ("a.xml", '<mediawiki xml:lang="en">', r"raw MediaWiki dump.*Run wiktextract.*kaikki\.org"),
        ("a.json", '[\n{"type": "item", "id": "Q1"}\n]', "kind is wikidata"),
        ("a.json", json.dumps(BANK, indent=2), "on each line"),
        ("a.jsonl", "", "is empty"),
    ],
    ids=range(9),
)
def test_refusals(rows, name, content, message):
    with pytest.raises(SourceError, match=message):
        rows(content, name)


@given(st.text("ab ()[]/-:\n\u0301", max_size=12))
def test_words_are_trimmed_and_free_of_markup(text):
    for word in words_in(text, "en"):
        assert word == word.strip() != "" and not set(word) & set("()[]:\n")


@given(st.lists(st.text("abc ", max_size=8), min_size=1, max_size=4), st.text("abc ", max_size=8))
def test_a_heading_names_at_most_one_sense(glosses, heading):
    places = Attribution([Sense(glosses=(gloss,)) for gloss in glosses], "en").senses_of(Word(sense=heading))
    assert len(places) <= 1 and set(places) <= set(range(len(glosses)))


def test_real_samples(read, samples):
    table = read(wiktionary, samples / "wiktionary")
    assert {row["id"] for row in table("sources")} == {"wiktionary-de", "wiktionary-en", "wiktionary-fr"}
    ids = [row["id"] for row in table("concepts")]
    assert len(ids) == len(set(ids)) > 100
    (falcon,) = (row["concept"] for row in table("xrefs") if row["value"] == "wd:Q43489n")
    assert ("de", "Falke") in {(row["lang"], row["lemma"]) for row in table("senses") if row["concept"] == falcon}
    assert {("bring", "brought"), ("arriver", "arrive")} <= {(row["lemma"], row["form"]) for row in table("forms")}
    assert not [row for row in table("skipped") if "malformed" in row["cause"]]
    with pytest.raises(SourceError, match="Run wiktextract"):
        read(wiktionary, samples / "wiktionary/enwiktionary-2023-sample.xml.bz2")
