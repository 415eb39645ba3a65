"""Names: partial ones, short forms, acronyms, and those that the knowledge base lacks."""

from xml.sax.saxutils import escape

import pytest
from running import run

import shinar

PAGES = {
    "Thomas Müller": "is a German [[striker]] who plays for [[FC Bayern Munich]] with [[Mario Gómez]].",
    "Mario Gómez": "is a German [[striker]] who plays for [[FC Bayern Munich|Munich]].",
    "FC Bayern Munich": "is a football club in [[Munich]]. Its [[striker]]s are [[Thomas Müller]] and [[Mario Gómez]].",
    "Munich": "is a city in [[Germany]], and the home of [[Thomas Mann]].",
    "Germany": "is a country. Its cities include [[Munich]], and its writers [[Thomas Mann]].",
    "Striker": "is a forward in football.",
    "Thomas Mann": "was a [[novelist]] from [[Germany]] who wrote a [[novel]] in [[Munich]].",
    "Mario Puzo": "was an American [[novelist]] who wrote a [[novel]] about crime.",
    "Thomas Edison": "was an American inventor who made a [[lamp]].",
    "Mario Monti": "is an Italian economist who wrote on [[money]].",
    "Novelist": "is a writer of [[novel]]s, such as [[Thomas Mann]] or [[Mario Puzo]].",
    "Novel": "is a long story by a [[novelist]].",
    "Lamp": "is a source of light, as made by [[Thomas Edison]].",
    "Money": "is what people pay with.",
    "World Lamp Council": "is a body that tests each [[lamp]].",
    "Paris": "is a city in France.",
    "Paris, Texas": "is a town in [[Texas]].",
    "Texas": "is a state. It has a town called [[Paris, Texas|Paris]], which is unlike [[Paris]].",
}


@pytest.fixture(scope="module")
def people(tmp_path_factory, nltk_data):
    folder = tmp_path_factory.mktemp("people")
    pages = "".join(
        f"<page><title>{title}</title><ns>0</ns><revision><text>'''{title}''' {escape(text)}</text></revision></page>"
        for title, text in PAGES.items()
    )
    head = '<mediawiki xml:lang="en"><siteinfo><dbname>enwiki</dbname><base>https://en.wikipedia.org/wiki/A</base></siteinfo>'
    (folder / "enwiki.xml").write_text(f"{head}{pages}</mediawiki>", encoding="utf-8")
    run("build", "--kb", folder / "kb", "--preset", "none", "--source", f"wikipedia={folder / 'enwiki.xml'}")
    with shinar.open(folder / "kb") as kb:
        yield kb


def links(kb, text, **options):
    result = kb.disambiguate(text, "en", unknown=True, **options)
    found = [each for each in (*result["annotations"], *result["unknown"]) if each["text"][0].isupper()]
    return [(each["text"], each.get("wikipedia")) for each in sorted(found, key=lambda each: each["start"])]


def test_partial_names_settle_each_other(people):
    strikers = links(people, "Thomas and Mario are strikers playing in Munich")
    assert strikers[:2] == [("Thomas", "Thomas Müller"), ("Mario", "Mario Gómez")]
    writers = links(people, "Thomas and Mario are novelists, and each wrote a novel")
    assert writers == [("Thomas", "Thomas Mann"), ("Mario", "Mario Puzo")]


def test_a_short_mention_follows_the_full_name_against_the_context(people):
    text = "Thomas Edison met a striker in Munich. Later Thomas went home, and Edison slept."
    assert [title for name, title in links(people, text) if name != "Munich"] == ["Thomas Edison"] * 3


def test_a_full_name_is_remembered_across_passages(people):
    text = "Mario Monti spoke. " + "It was a long day. " * 1000 + "Then Mario met a striker."
    assert links(people, text)[-1] == ("Mario", "Mario Monti")


def test_acronyms_stand_for_an_earlier_name(people):
    assert links(people, "The World Lamp Council met. Later the WLC agreed.")[1] == ("WLC", "World Lamp Council")
    assert links(people, "Later the WLC agreed.") == [("WLC", None)]


def test_a_name_that_the_knowledge_base_lacks_gets_no_namesake(people):
    text = "Greta Mann met Mario Rossi, a novelist. Then Mann and Mario left for Germany."
    assert links(people, text) == [
        ("Greta Mann", None),
        ("Mario Rossi", None),
        ("Mann", None),
        ("Mario", None),
        ("Germany", "Germany"),
    ]
    assert "unknown" not in people.disambiguate(text)


def test_a_name_may_have_an_initial_or_come_after_a_title(people):
    assert links(people, "We met Thomas A. Edison there.") == [("Thomas A. Edison", "Thomas Edison")]
    assert links(people, "We met Mr. Puzo, a novelist.") == [("Puzo", "Mario Puzo")]
    assert links(people, "We met Mario Gomez and Sean O'Mann.") == [
        ("Mario Gomez", "Mario Gómez"),
        ("Sean O'Mann", None),
    ]


def test_names_end_at_a_line_or_a_dash(people):
    assert [name for name, _ in links(people, "Greta Mann\nAcme Corp\nthe Germany-Texas line")] == [
        "Greta Mann",
        "Acme Corp",
        "Germany",
        "Texas",
    ]


@pytest.mark.parametrize(
    "text",
    ["so\n- Raise it", "## Raise it", "Step 1: Raise it", 'He said, "Raise it"', "so 😀 Raise it", "Dogs Raise Money"],
)
def test_a_capital_that_any_word_would_have_marks_no_name(kb, text):
    assert "Raise" in [each["text"] for each in kb.disambiguate(text, "en")["annotations"]]


def test_a_title_s_other_words_speak_for_it(people):
    def chance(text):
        paris = people.disambiguate(text, alternatives=1)["annotations"][0]
        return {each["wikipedia"]: each["score"] for each in (paris, *paris["alternatives"])}["Paris, Texas"]

    assert chance("We saw Paris in Texas.") > chance("We saw Paris.")


def test_given_candidates_always_get_an_answer(people):
    span = {"start": 7, "end": 12, "candidates": ["Mario Monti", "Mario Puzo"]}
    assert links(people, "We met Mario, a novelist.", spans=[span]) == [("Mario", "Mario Puzo")]


def test_a_common_word_that_is_written_as_a_name_is_none_of_its_senses(kb):
    assert [each["text"] for each in kb.disambiguate("She works at Mouse in the Bank.")["annotations"]] == ["Bank"]
    assert kb.disambiguate("Mouse said so.")["annotations"] == []
    assert kb.disambiguate("Mouse sat.")["annotations"][0]["id"] == "wn:02330245n"
