import gzip
import io
import lzma
import tarfile
from unittest.mock import ANY

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shinar.kg.sources import lmf
from shinar.kg.sources.lmf_keys import entry_word, sense_key
from shinar.release.errors import SourceError


def document(*lexicons, doctype='SYSTEM "WN-LMF-1.3.dtd"'):
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE LexicalResource {doctype}>\n'
        f'<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">{"".join(lexicons)}</LexicalResource>'
    ).encode()


def lexicon(key, body, language="en", tag="Lexicon"):
    return f'<{tag} id="{key}" label="The {key}" language="{language}" license="https://l.example/">{body}</{tag}>'


def entry(key, lemma, pos, body):
    return f'\n<LexicalEntry id="{key}"><Lemma writtenForm="{lemma}" partOfSpeech="{pos}"/>{body}</LexicalEntry>'


ENGLISH = lexicon(
    "tw",
    """
    <LexicalEntry id="w1">
      <Lemma writtenForm="wolf" partOfSpeech="n">
        <Pronunciation>wʊlf</Pronunciation><Pronunciation notation="x-sampa">wUlf</Pronunciation>
      </Lemma>
      <Form writtenForm="wolves"/>
      <Sense id="tw-wolf__1.05.00.." synset="tw-1-n">
        <SenseRelation relType="derivation" target="s3"/><SenseRelation relType="metaphor" target="s3"/>
        <Example>a lone wolf</Example><Count>12</Count>
      </Sense>
      <Sense id="s2" synset="tw-2-n"/>
    </LexicalEntry>"""
    + entry("w2", "Canis lupus", "n", '<Sense id="s4" synset="tw-1-n"/>')
    + entry("w3", "wolfish", "s", '<Sense id="s3" synset="tw-3-s" dc:identifier="wolfish%5:00:00:wild:01"/>')
    + entry("w4", "and", "c", '<Sense id="s5" synset="tw-4-c"/>')
    + """
    <Synset id="tw-1-n" ili="i46500" partOfSpeech="n" members="w2 tw-wolf__1.05.00.." lexfile="noun.animal"
        wikidata="Q18498">
      <Definition>a wild <!-- grey -->dog</Definition><Definition language="deu">ein Wildhund</Definition>
      <SynsetRelation relType="hypernym" target="tw-5-n"/><Example>"wolves howl"</Example>
    </Synset>
    <Synset id="tw-2-n" ili="in" dc:source="Q7"><SynsetRelation relType="instance_hypernym" target="tw-1-n"/></Synset>
    <Synset id="tw-3-s" ili="" partOfSpeech="s"/>
    <Synset id="tw-4-c" ili="" partOfSpeech="c"/>
    <Synset id="tw-5-n" ili="i46356" partOfSpeech="n"/>
    <Synset id="tw-6-n" ili="i46357" partOfSpeech="n"/>
    <Synset id="tw-7-n" ili="" partOfSpeech="n"><Definition>wordless</Definition></Synset>""",
)
GERMAN = lexicon("tw_de", entry("w9", "Wolf", "n", '<Sense id="s9" synset="tw-1-n"/>'), "de")


def write(folder, name, content):
    (folder / name).write_bytes(content)
    return folder / name


def columns(rows, *names):
    return {tuple(row[name] for name in names) for row in rows}


def package(members):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:xz") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


@pytest.mark.parametrize(("suffix", "pack"), [("", bytes), (".gz", gzip.compress), (".xz", lzma.compress)])
def test_lexicons(read, tmp_path, suffix, pack):
    write(tmp_path, "WN-LMF-1.3.dtd", b"<!ELEMENT broken, so that loading it would fail")
    tables = read(lmf, write(tmp_path, f"tw.xml{suffix}", pack(document(ENGLISH, GERMAN))))
    assert columns(tables("sources"), "id", "title", "licence", "core") == {
        ("lmf-tw", "The tw", "https://l.example/", True),
        ("lmf-tw-de", "The tw_de", "https://l.example/", True),
    }
    assert columns(tables("concepts"), "id", "entity", "lexfile") == {
        ("lmf:tw-1-nn", False, "noun.animal"),
        ("lmf:tw-2-nn", True, None),
        ("lmf:tw-3-sa", False, None),
        ("lmf:tw-5-nn", None, None),
    }
    assert columns(tables("senses"), "concept", "lang", "lemma", "position", "number", "count") == {
        ("lmf:tw-1-nn", "en", "Canis lupus", 1, 1, None),
        ("lmf:tw-1-nn", "en", "wolf", 2, 1, 12),
        ("lmf:tw-1-nn", "de", "Wolf", None, 1, None),
        ("lmf:tw-2-nn", "en", "wolf", None, 2, None),
        ("lmf:tw-3-sa", "en", "wolfish", None, 1, None),
    }
    assert columns(tables("xrefs"), "concept", "scheme", "value") == {
        ("lmf:tw-1-nn", "ili", "i46500"),
        ("lmf:tw-1-nn", "same", "wd:Q18498n"),
        ("lmf:tw-1-nn", "sense_key", "wolf%1:05:00::"),
        ("lmf:tw-2-nn", "same", "wd:Q7n"),
        ("lmf:tw-3-sa", "sense_key", "wolfish%5:00:00:wild:01"),
        ("lmf:tw-5-nn", "ili", "i46356"),
    }
    assert columns(tables("glosses"), "lang", "text", "example", "position") == {
        ("en", "a wild dog", False, 0),
        ("de", "ein Wildhund", False, 1),
        ("en", "wolves howl", True, 2),
        ("en", "a lone wolf", True, 3),
    }
    assert columns(tables("relations"), "subject", "relation", "object", "subject_lemma", "object_lemma") == {
        ("lmf:tw-1-nn", "derivation", "lmf:tw-3-sa", "wolf", "wolfish"),
        ("lmf:tw-1-nn", "hypernym", "lmf:tw-5-nn", None, None),
        ("lmf:tw-2-nn", "instance_hypernym", "lmf:tw-1-nn", None, None),
    }
    assert tables("forms") == [{"lang": "en", "lemma": "wolf", "pos": "n", "form": "wolves", "source": ANY}]
    assert tables("pronunciations") == [{"lang": "en", "lemma": "wolf", "pos": "n", "ipa": "wʊlf", "source": ANY}]
    assert sum(row["rows"] for row in tables("skipped")) == 5


def test_an_extension_finds_its_words_beside_it_or_in_their_ids(read, tmp_path):
    body = """<Extends ref="tw" version="1"/>
        <ExternalLexicalEntry id="w1"><Sense id="x1" synset="x-1-n"/></ExternalLexicalEntry>
        <ExternalLexicalEntry id="tw-lone_wolf-n"><Sense id="x2" synset="x-1-n"/></ExternalLexicalEntry>
        <ExternalSynset id="tw-1-n"><Example>more wolves</Example></ExternalSynset>
        <Synset id="x-1-n" ili=""><SynsetRelation relType="also" target="tw-3-s"/></Synset>"""
    alone = read(lmf, write(tmp_path, "extension.xml", document(lexicon("x", body, tag="LexiconExtension"))))
    assert columns(alone("senses"), "concept", "lemma") == {("lmf:x-1-nn", "lone wolf")}
    assert columns(alone("relations"), "object") == {("lmf:tw-3-sa",)}
    assert columns(alone("glosses"), "concept", "text", "source") == {("lmf:tw-1-nn", "more wolves", "lmf-x")}
    write(tmp_path, "tw.xml", document(ENGLISH))
    assert ("lmf:x-1-nn", "wolf") in columns(read(lmf, tmp_path)("senses"), "concept", "lemma")


def test_a_fragment_keeps_senses_whose_synset_is_elsewhere(read, tmp_path):
    senses = '<Sense id="tw-x-n-00000008-03" n="1" synset="tw-8-n"/><Sense id="s" n="0" synset="tw-9-n"/>'
    tables = read(lmf, write(tmp_path, "part.xml", document(lexicon("tw", entry("w", "x", "n", senses)))))
    assert columns(tables("concepts"), "id") == {("lmf:tw-8-nn",), ("lmf:tw-9-nn",)}
    assert columns(tables("senses"), "concept", "position", "number") == {
        ("lmf:tw-8-nn", 3, 2),
        ("lmf:tw-9-nn", None, 1),
    }


def test_a_package_keeps_its_lexicons_and_their_licences_apart(read, tmp_path):
    body = entry("w1", "x", "n", '<Sense id="s1" synset="c1"/>') + '<Synset id="c1" ili="" partOfSpeech="n"/>'
    members = {f"omw/{key}/{key}.xml": document(lexicon(key, body)) for key in ("omw-a", "omw-b")}
    tables = read(lmf, write(tmp_path, "omw.tar.xz", package({**members, "omw/omw-a/LICENSE": b"Be kind."})))
    assert columns(tables("sources"), "id", "notice") == {("lmf-omw-a", "Be kind."), ("lmf-omw-b", "")}
    assert columns(tables("senses"), "concept", "number") == {("lmf:omw-a:c1n", None), ("lmf:omw-b:c1n", None)}


def test_one_malformed_entry_is_skipped_and_reported(read, tmp_path):
    broken = ENGLISH.replace('<Sense id="s4" synset="tw-1-n"/>', '<Sense id="s4"/>')
    tables = read(lmf, write(tmp_path, "tw.xml", document(broken)))
    assert columns(tables("senses"), "lemma") == {("wolf",), ("wolfish",)}
    assert any("line 15: <Sense> has no synset" in row["cause"] for row in tables("skipped"))


def test_ili_maps_are_told_apart_by_content(read, tmp_path):
    old = read(lmf, write(tmp_path, "a.tab", b"i2\t00002098-s\ni46360\t02084071-n\n"))
    assert columns(old("xrefs"), "concept", "value") == {("wn:00002098a", "i2"), ("wn:02084071n", "i46360")}
    new = read(lmf, write(tmp_path, "ili-map-pwn30.tab", b"i46360\t02086723-n\n"))
    assert (new("ili_map"), new("xrefs")) == ([{"scheme": "wn31", "value": "02086723n", "ili": "i46360"}], [])


USES_ENTITY = lexicon("tw", entry("w", "&e;", "n", '<Sense id="s" synset="c"><Example>&e;</Example></Sense>'))
BAD = {
    "empty.xml": (b"", "is empty"),
    "cut.xml": (document(ENGLISH)[:-200], "cut off.*line"),
    "cut.xml.gz": (gzip.compress(document(ENGLISH))[:-20], "cut off"),
    "cut.tar.xz": (package({"a/a.xml": document(ENGLISH)})[:-10], "cut off"),
    "other.tar.xz": (package({"a/README": b"text"}), "no WN-LMF file"),
    "schema.dtd": (b"<?xml version='1.0'?>\n<!ELEMENT LexicalResource (Lexicon)+>", "a DTD"),
    "dump.xml": (b"<mediawiki><page/></mediawiki>", "--source wikipedia="),
    "bare.xml": (document(), "no <Lexicon>"),
    "language.xml": (document(lexicon("tw", "", "Elvish tongue")), "line 3.*'Elvish tongue'"),
    "entity.xml": (document(USES_ENTITY, doctype='[<!ENTITY e SYSTEM "own.txt">]'), "never expanded"),
    "late.xml": (document(USES_ENTITY, doctype=f'[<!--{" " * 70_000}--><!ENTITY e "x">]'), "never expanded"),
    "undeclared.xml": (document(USES_ENTITY), "never expanded"),
    "pwn21.tab": (b"i46360\t02064081-n\n", "not the whole map"),
    "cut.tab": (b"i46360\t02084071-n\ni46361\t020", "ends inside line 2"),
}


@pytest.mark.parametrize("name", BAD)
def test_bad_files(read, tmp_path, name):
    content, message = BAD[name]
    with pytest.raises(SourceError, match=f"{name}.*{message}"):
        read(lmf, write(tmp_path, name, content))


@given(st.text("ab '/-.", max_size=8).map("x{}".format))
def test_escaped_ids_give_back_their_word(lemma):
    escaped = lemma.replace("-", "--").replace("'", "-apos-").replace("/", "-sol-").replace(" ", "_")
    assert entry_word(f"oewn-{escaped}-s", "oewn") == (lemma, "a")
    assert sense_key(f"oewn-{escaped}__1.05.00..", "", lemma) == f"{lemma.replace(' ', '_')}%1:05:00::"


def test_real_files(read, samples):
    tables = read(lmf, samples / "wordnet")
    senses = columns(tables("senses"), "concept", "lemma", "position", "number")
    assert len(senses) == 4 + 821 + 1872
    assert ("lmf:ewn-15271921-nn", "flash", 2, 5) in senses
    assert columns(tables("xrefs"), "concept", "value") >= {
        ("lmf:ewn-15214817-nn", "father's_day%1:28:00::"),
        ("lmf:ewn-07495208-nn", "i76043"),
        ("wn:02084071n", "i46360"),
    }
    assert {"scheme": "wn31", "value": "02086723n", "ili": "i46360"} in tables("ili_map")
    with pytest.raises(SourceError, match="a DTD"):
        read(lmf, samples / "wordnet/WN-LMF-1.4.dtd")
