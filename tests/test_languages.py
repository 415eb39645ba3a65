"""Finding words in other languages, and finding the language."""

import pytest
from running import run

import shinar

DOG, RIVER, BANK, MONEY, LOAN = "wn:02084071n", "wn:09411430n", "wn:08420278n", "wn:13384557n", "wn:13398953n"
ANIMAL, WATER, FISH, SHORE = "wn:00015388n", "wn:14845743n", "wn:01140794v", "wn:09213565n"
WORDS = {
    "deu": {"Hund": DOG, "Fluss": RIVER, "Geld": MONEY, "Kredit": LOAN, "Wasser": WATER, "Ufer": SHORE},
    "ita": {"pescare": FISH, "pesca": ANIMAL},
    "spa": {"pescar": FISH},
    "rus": {"банк": BANK, "закрытый": FISH},
    "bel": {"банк": BANK},
    "arb": {"مؤسسة": BANK},
    "heb": {"כֶּלֶב": DOG, "שֻׁלְחָן": BANK},
    "cmn": {"银行": BANK, "河水": WATER, "河": RIVER, "水狗": ANIMAL, "水獭": ANIMAL, "狗": DOG},
    "tha": {"หมา": DOG, "แม่น้ำ": RIVER, "น้ำ": WATER},
}


@pytest.fixture(scope="module")
def wide(tmp_path_factory, nltk_data):
    folder = tmp_path_factory.mktemp("wide")
    for code, words in WORDS.items():
        rows = "".join(f"{synset[3:-1]}-{synset[-1]}\t{code}:lemma\t{word}\n" for word, synset in words.items())
        (folder / f"wn-data-{code}.tab").write_text(
            f"# More\t{code}\thttp://example.org/\tCC0\n{rows}", encoding="utf-8"
        )
    run(
        "build",
        "--kb",
        folder / "kb",
        "--nltk-data",
        nltk_data,
        *(f"--source=omw={each}" for each in folder.glob("*.tab")),
    )
    with shinar.open(folder / "kb") as kb:
        yield kb


def found(kb, text, lang):
    return [(each["text"], each["id"]) for each in kb.disambiguate(text, lang)["annotations"]]


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("de", "die Geldkredite am Flussufer", [("Geldkredite", LOAN), ("Flussufer", SHORE)]),
        ("de", "der Quatschhund", []),
        ("it", "voglio pescarlo", [("pescarlo", FISH)]),
        ("it", "la pesca", [("pesca", ANIMAL)]),
        ("it", "lui pesca", [("pesca", FISH)]),
        ("it", "vive a Washington", [("Washington", "wn:09152944n")]),
        ("it", "il dog", []),
        ("es", "quiero pescárselo", [("pescárselo", FISH)]),
        ("ar", "وبمؤسستهم", [("وبمؤسستهم", BANK)]),
        ("he", "והכלבים על השולחן", [("והכלבים", DOG), ("השולחן", BANK)]),
        ("zh", "銀行", [("銀行", BANK)]),
        # The longest match from the left would leave the last character over.
        ("zh", "河水獭", [("河", RIVER), ("水獭", ANIMAL)]),
        ("th", "หมาในแม่น้ำ", [("หมา", DOG), ("แม่น้ำ", RIVER)]),
    ],
)
def test_words_are_found_in_their_forms(wide, lang, text, expected):
    assert found(wide, text, lang) == expected


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("", "en"),
        ("dog", "en"),
        ("犬", "ja"),
        ("Barack Obama", "en"),
        ("1234 :-)", "en"),
        ("Quarterly revenue exceeded expectations", "en"),
        ("Il cane beve l'acqua del fiume", "it"),
        ("Le chien dort sur la rive", "fr"),
        ("Der Hund trinkt Wasser", "de"),
        ("El perro duerme en la casa", "es"),
        ("犬は銀行で預金した", "ja"),
        ("我在银行看见一只狗", "zh"),
        ("หมาในแม่น้ำ", "th"),
        ("Банк закрыт", "ru"),
        ("Банк зачынены", "be"),
        ("Come stai?", "it"),
        ("Come here", "en"),
    ],
)
def test_the_language_is_detected(wide, text, lang):
    assert wide.disambiguate(text)["lang"] == lang


def test_unpacked_models_give_the_same_from_any_cache(home, tmp_path):
    def answer(cache):
        text = "I cani bevono l'acqua del fiume"
        return run("disambiguate", "--kb", home, "--format=json", stdin=text, SHINAR_CACHE=str(cache))

    first = answer(tmp_path)
    files = {path: path.stat().st_mtime_ns for path in tmp_path.glob("unpacked/*/*")}
    assert (DOG in first, {path.parent.name.split("-")[0] for path in files}) == (True, {"py3langid", "simplemma"})
    assert (answer(tmp_path), {path: path.stat().st_mtime_ns for path in files}) == (first, files)
    for path in files:
        path.write_bytes(path.read_bytes()[:200])
    # The second is a file, so no cache can be made in it.
    assert answer(tmp_path) == answer(next(iter(files))) == first


def test_a_text_in_a_language_that_is_lacking_is_refused(wide):
    text = "Hunden sprang längs floden och badade i det kalla vattnet hela eftermiddagen."
    with pytest.raises(shinar.InputError, match="seems to be in Swedish"):
        wide.disambiguate(text)
    assert wide.disambiguate(text, "en")["annotations"] == []


def test_agnostic_takes_words_from_every_language(wide):
    text = "The Hund sat by the fiume with a 犬, and la banca raised its tasso di interesse"
    result = wide.disambiguate(text, "Agnostic")
    assert result["lang"] == "agnostic"
    assert {each["text"]: each["id"] for each in result["annotations"] if each["pos"] == "n"} == {
        "Hund": DOG,
        "fiume": RIVER,
        "犬": DOG,
        "banca": BANK,
        "tasso di interesse": "wn:13319032n",
    }
