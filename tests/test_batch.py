"""Folders, JSON Lines, HTML pages and the corpora of `shinar evaluate`."""

import gzip
import html
import io
import json
import os
import pty
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from running import SHINAR, refusal, run

import shinar
from shinar.cli.batch import line_chunks
from shinar.disambiguation.markup import Page

DOG, BANK = "wn:02084071n", "wn:08420278n"
MONEY = "The bank raised its interest rates on loans"


def attempt(*arguments):
    done = subprocess.run([SHINAR, *map(str, arguments)], capture_output=True, encoding="utf-8")
    return [json.loads(line) for line in done.stdout.splitlines()], done.returncode, done.stderr


def test_many_lines_go_through_several_processes_in_order(kb, home, tmp_path):
    lines = [json.dumps({"id": number, "text": f"{MONEY} {'dog ' * (number % 7)}"}) for number in range(4000)]
    lines[1500], lines[1501] = '{"id": "shape", "text": 5}', '{"text": "dog", "spans": [{"start": 2, "end": 1}]}'
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    answers, status, message = attempt("disambiguate", tmp_path / "in.jsonl", "--kb", home, "--workers", "2")
    assert [each.get("id") for each in answers] == [*range(1500), "shape", None, *range(1502, 4000)]
    assert (answers[1500]["line"], "Span 0 (2 to 1)" in answers[1501]["error"]) == (1501, True)
    assert answers[-1] == kb.disambiguate(json.loads(lines[-1]))
    assert (status, "2 of the requests failed" in message) == (1, True)


def test_a_program_gets_each_answer_before_it_sends_the_next_line(home):
    command = [SHINAR, "disambiguate", "--jsonl", "--kb", home]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for number in range(2):
            print(json.dumps({"id": number, "text": "a dog"}), file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["id"] == number
    assert process.returncode == 0


@given(st.lists(st.integers(0, 50_000), max_size=6))
def test_chunks_hold_every_line_with_its_number(lengths):
    content = b"\n".join(b"x" * length for length in lengths)
    chunks = list(line_chunks(io.BytesIO(content), 10**6))
    assert [tuple(line) for chunk in chunks for line in chunk.items] == list(enumerate(content.split(b"\n"), 1))
    assert sum(chunk.size for chunk in chunks) == len(content)


def test_a_folder_gives_a_line_for_each_file(home, tmp_path):
    (tmp_path / "sub").mkdir()
    files = {
        "b.TXT": b"a dog",
        "sub/a.html": b"<p class='dog'>a <b>dog</b>",
        "c\udce9.txt": b"caf\xe9",
        "d.png": b"",
        ".e": b"",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    answers, status, message = attempt("disambiguate", tmp_path, "--kb", home)
    assert [each["id"] for each in answers] == ["b.TXT", "c\ufffd.txt", "sub/a.html"]
    assert "not UTF-8" in answers[1]["error"]
    assert [(each["start"], each["id"]) for each in answers[2]["annotations"]] == [(20, DOG)]
    assert (status, "HTML: 1" in message) == (1, True)
    (tmp_path / "empty").mkdir()
    assert "has no text file" in refusal("disambiguate", tmp_path / "empty", "--kb", home)


def test_a_terminal_shows_the_progress(home, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "a dog"}\n')
    ours, theirs = pty.openpty()
    command, environment = [SHINAR, "disambiguate", tmp_path / "in.jsonl", "--kb", home], os.environ | {"TERM": "xterm"}
    assert DOG in subprocess.check_output(command, stderr=theirs, text=True, env=environment)
    assert b"100%" in os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)


def test_the_streamed_answer_is_the_whole_one(kb, home):
    text = f"{MONEY} to Zed Quux. " * 600
    options = ["--alternatives", "2", "--explain", "--unknown", "--kb", home]
    streamed = json.loads(run("disambiguate", "--format", "json", *options, stdin=text))
    assert streamed == kb.disambiguate(text, alternatives=2, explain=True, unknown=True)
    table = run("disambiguate", *options, stdin=text[:60])
    assert all(part in table for part in ("wn:09213565n", "because of: ", "a name that the knowledge base lacks"))


def test_html_is_read_as_its_reader_sees_it(kb):
    page = (
        "<!DOCTYPE html><svg/><title>dog</title><style>.dog {}</style>"
        '<script>if (a < b) "<p>dog"</script><!-- dog -->\r\n'
        '<a title="a > dog">The <i>b</i>ank</a> raised its interest&nbsp;<B>rates</B> '
        "<li>interest<li>rate 1 < 2 &amp; d&#111;g"
    )
    found = kb.disambiguate(page, markup="html")["annotations"]
    assert [each["text"] for each in found] == [
        "dog",
        "b</i>ank",
        "raised",
        "interest&nbsp;<B>rates",
        "interest",
        "rate",
        "d&#111;g",
    ]
    assert all(page[each["start"] : each["end"]] == each["text"] for each in found)
    span = {"start": found[1]["start"], "end": found[1]["end"]}
    [bank] = kb.disambiguate(page, markup="html", spans=[span])["annotations"]
    assert (bank["id"], bank["text"]) == (BANK, "b</i>ank")
    with pytest.raises(shinar.InputError, match=r"Span 0 \(1 to 5\): It holds markup"):
        kb.disambiguate(page, markup="html", spans=[{"start": 1, "end": 5}])


@given(
    st.lists(st.tuples(st.text("ab<&é🐕", min_size=1, max_size=4), st.sampled_from(["", "<b>", "<p>", "<!-- a -->"]))),
    st.data(),
)
def test_any_part_of_a_page_s_text_leads_back_to_its_source(parts, data):
    source = "x" + "".join(html.escape(text) + tag for text, tag in parts)
    page = Page(source)
    assert "".join(page.text.split()) == "x" + "".join(text for text, _ in parts)
    places = [place for place, character in enumerate(page.text) if character != "\n"]
    first, last = sorted(data.draw(st.sampled_from(places)) for _ in range(2))
    start, end = page.source(first, last + 1)
    assert Page(source[start:end]).text == page.text[first : last + 1]


NIF = f"""@prefix nif: <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#> .
@prefix itsrdf: <http://www.w3.org/2005/11/its/rdf#> .
<a:text> nif:isString "{MONEY}" .
<a:bank> nif:referenceContext <a:text> ; nif:beginIndex 4 ; nif:endIndex 8 ;
    itsrdf:taIdentRef <http://localhost:8000/synset/{BANK}> .
<a:loans> nif:referenceContext <a:text> ; nif:beginIndex "38" ; nif:endIndex "43" ; itsrdf:taIdentRef <a:elsewhere> .
"""
SPANS = [
    {"start": 4, "end": 8, "id": BANK, "class": "hard"},
    {"start": 38, "end": 43, "title": "Elsewhere", "class": "odd"},
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ttl", NIF.encode()),
        ("a.TTL.gz", gzip.compress(NIF.encode())),
        *(
            ("a.jsonl", b"\xef\xbb\xbf%b\r\n\r\n" % json.dumps({"text": MONEY, field: SPANS}).encode())
            for field in ("gold", "spans", "annotations")
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_nif_and_json_lines_are_scored_without_giving_the_answer_away(home, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    report = json.loads(run("evaluate", tmp_path / name, "--format", "json", "--kb", home))
    assert (report["all"]["instances"], report["all"]["f1"], report["all"]["first_sense_f1"]) == (2, 50, 0)
    assert (report["known"]["instances"], report["known"]["f1"]) == (1, 100)
    assert ("hard" in report) == name.endswith("jsonl")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ttl", "nonsense", "line 1"),
        ("a.ttl", NIF.replace("nif:endIndex 8 ;", ""), "<a:bank> lacks"),
        ("a.jsonl", '{"text": "dog"}\n{"text": ', "line 2"),
        ("a.jsonl", '{"text": "dog"}', "no span with an answer"),
        ("a.csv", "", "must end in"),
    ],
)
def test_a_corpus_that_cannot_be_scored_says_why(home, tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    assert cause in refusal("evaluate", tmp_path / name, "--kb", home)
