import gzip
from collections import defaultdict

import pytest
from running import run

import shinar
from shinar.kg.sources import omegawiki
from shinar.release.errors import SourceError

EDITS = "add_transaction_id remove_transaction_id"
# A meaning, a language, a word, whether it is exact, and the edit that removed it.
WORDS = [
    (1, 85, "dog", 1, "NULL"),
    (1, 86, "chien", 1, "NULL"),
    (1, 87, "pitou", 0, "NULL"),
    (1, 85, "cat", 1, 7),
    (1, 88, "woof", 1, "NULL"),
    (2, 85, "animal", 1, "NULL"),
    (3, 85, "bark", 1, "NULL"),
    (4, 85, "under", 1, "NULL"),
    (5, 85, "deleted", 1, "NULL"),
    (10, 85, "broader terms", 1, "NULL"),
    (11, 85, "borders on", 1, "NULL"),
    (12, 85, "verb", 1, "NULL"),
    (13, 85, "preposition", 1, "NULL"),
]
TABLES = {
    "language": (
        "language_id dialect_of_lid iso639_2 iso639_3 wikimedia_key",
        ["85,0,'eng','eng','en'", "86,0,'fre','fra','fr'", "87,86,'','',''", "88,0,'','',''"],
    ),
    "uw_defined_meaning": (
        f"defined_meaning_id expression_id meaning_text_tcid {EDITS}",
        [f"{meaning},0,{meaning}00,1,{7 if meaning == 5 else 'NULL'}" for meaning in (1, 2, 3, 4, 5, 10, 11, 12, 13)],
    ),
    "uw_expression": (
        f"expression_id spelling language_id {EDITS}",
        [f"{number},'{word}',{language},1,NULL" for number, (_, language, word, _, _) in enumerate(WORDS)],
    ),
    "uw_meaning_relations": (
        f"relation_id meaning1_mid meaning2_mid relationtype_mid {EDITS}",
        ["1,1,2,10,1,NULL", "2,2,1,10,1,7", "3,1,3,11,1,NULL", "4,1,5,10,1,NULL"],
    ),
    "uw_option_attribute_options": (
        f"option_id attribute_id option_mid language_id {EDITS}",
        ["70,1,12,85,1,NULL", "71,1,13,85,1,NULL"],
    ),
    "uw_option_attribute_values": (
        f"value_id object_id option_id {EDITS}",
        ["1,506,70,1,NULL", "2,507,71,1,NULL", "3,500,70,1,7"],
    ),
    "uw_syntrans": (
        f"syntrans_sid defined_meaning_id expression_id identical_meaning {EDITS}",
        [f"{500 + at},{meaning},{at},{exact},1,{removed}" for at, (meaning, _, _, exact, removed) in enumerate(WORDS)],
    ),
    "uw_text": ("text_id text_text text_flags", ["1,'An old text.',''", r"2,'Man\'s best\nfriend.',''"]),
    "uw_translated_content": (
        f"translated_content_id language_id text_id {EDITS}",
        ["100,85,1,1,7", "100,85,2,7,NULL"],
    ),
}


def dump(tables):
    text = ""
    for table, (columns, rows) in tables.items():
        created = ",\n".join(f"  `{column}` blob" for column in columns.split())
        text += f"CREATE TABLE `{table}` (\n{created}\n);\nINSERT INTO `{table}` VALUES ({'),('.join(rows)});\n"
    return text


def concepts(rows):
    words = defaultdict(set)
    for row in rows("senses"):
        words[row["concept"]].add(f"{row['lemma']}@{row['lang']}{'?' * row['inexact']}")
    assert words.keys() == {row["id"] for row in rows("concepts")}
    return words


def test_the_sql_dump(read, tmp_path):
    (tmp_path / "lexical.sql.gz").write_bytes(gzip.compress(dump(TABLES).encode()))
    rows = read(omegawiki, tmp_path)
    words = concepts(rows)
    assert words["ow:1n"] == {"dog@en", "chien@fr", "pitou@fr?"}
    assert words["ow:3v"] == {"bark@en"}
    assert not [concept for concept in words if concept.startswith(("ow:4", "ow:5"))]
    assert [(row["concept"], row["lang"], row["text"]) for row in rows("glosses")] == [
        ("ow:1n", "en", "Man's best friend.")
    ]
    assert [(row["subject"], row["relation"], row["object"]) for row in rows("relations")] == [
        ("ow:1n", "hypernym", "ow:2n")
    ]
    assert {row["cause"]: row["rows"] for row in rows("skipped")} == {
        "OmegaWiki words in a language with no code": 1,
        "OmegaWiki meanings of other parts of speech": 1,
        "OmegaWiki relations of other types": 1,
    }


def test_a_word_list(read, tmp_path):
    path = tmp_path / "list.tsv"
    path.write_text(
        "lingua Latina\tEnglish\t日本語\tNo such tongue\nmalum\tapple (fruit); evil, ill, evil\t; 悪\t\nsolum\t\t\t\n",
        encoding="utf-8-sig",
    )
    words = concepts(read(omegawiki, path))
    assert list(words.values()) == [{"malum@la", "apple@en"}, {"malum@la", "evil@en", "ill@en", "悪@ja"}]

    path.write_text("lingua Latina\tfrançais\tEnglish\nmalum\tmal; pomme\till, evil; apple\n", encoding="utf-8")
    assert concepts(read(omegawiki, path)).keys() == words.keys()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (dump({"language": TABLES["language"]}), "no rows of `uw_defined_meaning`"),
        (dump(TABLES)[:-9], "cut off"),
        ("table\tcolumns\n", "neither an SQL dump nor a word list"),
        ("", "neither"),
        ("Ido\tEnglish\tfrançais\nabelo\tbe", "ends inside line 2"),
        ("Ido\tEnglish\n" + "abelo bee\n" * 9, "9 of its 9 records are malformed"),
    ],
    ids=range(6),
)
def test_bad_files(read, tmp_path, text, message):
    (tmp_path / "file").write_text(text, encoding="utf-8")
    with pytest.raises(SourceError, match=message):
        read(omegawiki, tmp_path / "file")


def test_real_lists(read, samples):
    words = concepts(read(omegawiki, samples / "omegawiki"))
    assert len(words) > 3500
    assert {"abelo@io", "abelo@eo", "apis@la", "abeille@fr", "bee@en", "ハチ@ja", "蜂@ja"} in words.values()


def test_a_build_names_the_languages_that_it_leaves_out(tmp_path):
    (tmp_path / "list.tsv").write_text("English\tLatin\tFrench\ndry\tsiccus\tsec\nwet\t\tmouillé\n")
    run("build", "--kb", tmp_path, "--preset", "none", "--source", f"omegawiki={tmp_path / 'list.tsv'}")
    with shinar.open(tmp_path) as kb:
        assert kb.info()["skipped"] == {"languages with few senses, such as fr, la; --languages all keeps them": 2}
