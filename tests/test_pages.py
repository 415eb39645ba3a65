"""Each page in a real Chromium, as a user walks it."""

import csv
import io
import json
import re
from pathlib import Path
from urllib.parse import quote, urlsplit

import lxml.html
import pytest
import rdflib
import requests
from axe_playwright_python.sync_playwright import Axe
from browser import browser  # noqa: F401
from encyclopedia import MARKUP
from playwright.sync_api import expect

from shinar.api import Synset
from shinar.server.app import create_app

DOG = "wn:02084071n"
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="3"/>'
PAGES = [
    "",
    "?q=dog&to=ar,ja",
    "?q=dgo",
    f"synset/{DOG}?lang=ar",
    "synset/wd:Q1002n",
    "entry/en/bank-n",
    f"sense/ja/犬/{DOG}",
    "related?id=wn:00001740n&relation=hyponym",
    "source/wordnet",
    "category/en/Pets-c",
    "explore",
    "annotate?text=Ada Quill and the bank",
    "sparql",
    "api/",
    "about",
]

expect.set_options(timeout=20_000)


@pytest.fixture
def visit(browser, merged_server):  # noqa: F811
    """Opens a page. No test may leave an error in the console, open a dialog, or call a host but for pictures."""
    contexts, faults = [], []

    def elsewhere(route):
        if (urlsplit(route.request.url).netloc, route.request.resource_type) != ("commons.wikimedia.org", "image"):
            faults.append(route.request.url)
        route.fulfill(content_type="image/svg+xml", body=PICTURE)

    def open_page(path, **options):
        contexts.append(context := browser.new_context(**options))
        context.route(lambda url: not url.startswith(merged_server), elsewhere)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.goto(merged_server + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def serious(page):
    found = Axe().run(page).response["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")]


@pytest.mark.parametrize("path", PAGES)
def test_a_page_is_accessible_and_fits_a_phone(visit, path):
    page = visit(path)
    page.wait_for_load_state("networkidle")
    assert serious(page) == []
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    page.reload(wait_until="networkidle")
    assert (serious(page), page.evaluate("document.documentElement.scrollWidth")) == ([], 360)


def test_searching_by_keyboard_in_any_script(visit):
    page = visit("")
    page.get_by_role("combobox", name="A word").press_sequentially("銀")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(2)
    for key in ("ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", level=1)).to_contain_text("銀行 1 meaning in Japanese")
    page.get_by_text("Translate into:").press("Enter")
    page.get_by_label("Italian").press("Space")
    page.get_by_role("button", name="Apply").press("Enter")
    expect(page.locator("dd[lang=it]")).to_have_text("banca")
    page.locator("h3 a").press("Enter")
    expect(page).to_have_url(re.compile(r"synset/wn:08420278n\?lang=ja&to=.*it"))


def test_search_and_synsets_need_no_script(visit):
    page = visit("", java_script_enabled=False)
    page.get_by_role("searchbox").fill("BANKS")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=2)).to_have_text(["noun", "verb"])
    page.get_by_role("link", name="bank", exact=True).click()
    expect(page.locator(".lead")).to_contain_text("sloping ground")
    page.get_by_role("link", name="rive", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("a sense of this French noun")
    expect(page.get_by_text("CeCILL-C, largely automatic")).to_be_visible()


def test_a_synset_s_facts_show_their_sources(visit):
    page = visit(f"synset/{DOG}?to=ar,fr")
    expect(page.locator(".trail a")).to_have_text(["entity", "animal"])
    expect(page.locator(".lead .source")).to_have_attribute("title", re.compile("WordNet 3.0 licence"))
    expect(page.locator("[lang=ar]").first).to_have_css("direction", "rtl")
    expect(page.get_by_role("link", name="chien")).to_have_class("inferred")
    for name in ("Pets", "Wikipedia (en): Dog", "Wikimedia Commons", "Ada Quill", "Turtle"):
        expect(page.get_by_role("link", name=name)).to_be_visible()
    expect(page.locator(".picture img")).to_have_attribute("loading", "lazy")
    page.get_by_role("link", name="Hide pictures").click()
    page.get_by_role("link", name="Search", exact=True).click()
    page.get_by_role("combobox", name="A word").fill("dog")
    page.keyboard.press("Enter")
    expect(page.locator("dd[lang=fr]")).to_be_visible()
    expect(page.locator(".picture")).to_have_count(0)


def test_exploring(visit):
    page = visit(f"explore?id={DOG}")
    panel, status = page.get_by_label("The chosen synset"), page.get_by_role("status")

    def nodes():
        return page.evaluate("document.getElementById('graph')._cyreg.cy.nodes().map((node) => node.data('text'))")

    panel.get_by_role("button", name="animal").press("Enter")
    expect(panel.get_by_role("heading", level=2)).to_have_text("animal")
    assert {"dog", "animal", "mouse", "entity"} <= set(nodes())
    page.get_by_label("kinds").uncheck()
    expect(status).to_contain_text("3 synsets")
    page.get_by_label("Language of the labels").select_option("it")
    expect(panel.get_by_role("button", name="cane")).to_be_visible()
    page.reload()
    expect(status).to_contain_text("3 synsets")
    assert set(nodes()) == {"cane", "animal", "entity"}
    page.get_by_role("combobox", name="Find the path").fill("fiume")
    page.keyboard.press("Enter")
    expect(status).to_have_text("The shortest path has 3 steps.")
    expect(panel.locator("ol button")).to_have_text(["cane", "animal", "entity", "fiume"])


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).click()
    return Path(download.value.path()).read_text(encoding="utf-8-sig")


def test_annotating_and_correcting(visit):
    page = visit("annotate")
    card, marks = page.get_by_label("The chosen word"), page.locator("#annotated .mention")
    page.get_by_role("textbox").fill("🐕 Ada Quill fished from the bank with a dog")
    page.keyboard.press("Control+Enter")
    expect(marks).to_have_text(["Ada Quill", "fished", "bank", "dog"])
    expect(marks.first).to_have_class("mention entity")
    marks.first.focus()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(card.locator(".gloss")).to_contain_text("sloping ground")
    expect(card).to_contain_text("Why this one")
    assert serious(page) == []
    page.get_by_label("Confidence from").fill("100")
    expect(marks.nth(2)).to_have_class(re.compile("doubtful"))
    card.get_by_role("button", name="keeps money").press("Enter")
    expect(card).to_contain_text("your choice")
    expect(marks.nth(2)).to_have_class("mention concept fixed")
    assert "wn:08420278n" in [each["id"] for each in json.loads(downloaded(page, "JSON"))["annotations"]]
    assert (
        rdflib.URIRef("http://dbpedia.org/resource/Bank")
        in rdflib.Graph().parse(data=downloaded(page, "NIF")).objects()
    )
    page.get_by_label("Language of the glosses").select_option("it")
    expect(marks.last.locator("rt")).to_have_text("cane")
    marks.last.click()
    expect(card.locator(".gloss")).to_have_text("animale che abbaia")
    expect(card.locator(".picture")).to_be_visible()


def test_a_file_s_text_is_annotated_and_its_markup_is_not(visit):
    page = visit("annotate")
    html = f'<p style="color: red">Il cane <script>alert(3)</script>{MARKUP}è sulla riva del fiume</p>'
    page.locator("[type=file]").set_input_files({"name": "a.html", "mimeType": "text/html", "buffer": html.encode()})
    expect(page.locator("#annotated .mention")).to_have_text(["cane", "riva", "fiume"])
    expect(page.locator("#annotated")).to_have_attribute("lang", "it")
    page.locator("[type=file]").set_input_files({"name": "b.txt", "mimeType": "text/plain", "buffer": b"citt\xe0"})
    expect(page.get_by_role("status").first).to_contain_text("b.txt is not UTF-8")


def test_no_cell_of_a_download_is_a_formula(merged, merged_server):
    asked = {"text": "=1+1", "spans": [{"start": 0, "end": 4, "id": merged.synsets("=SUM(1,2)")[0].id}]}
    response = requests.post(f"{merged_server}annotate/download", {"request": json.dumps(asked), "format": "csv"})
    [row] = csv.DictReader(io.StringIO(response.content.decode("utf-8-sig")))
    assert (row["text"], row["label"], row["gloss"]) == ("'=1+1", "'=SUM(1,2)", "'@a formula")


def test_the_query_editor(visit, merged_server):
    page = visit("sparql")
    page.get_by_label("Example queries").select_option("A word's synsets")
    expect(page.locator(".rows a").first).to_have_attribute("href", re.compile(f"^{merged_server}synset/wn:"))
    assert serious(page) == []
    page.locator(".yasqe .CodeMirror").click()
    page.keyboard.press("Control+a")
    page.keyboard.type("SELECT ?x ?y { BIND (<javascript:alert(4)> AS ?x) BIND (ontolex:isLex")
    expect(page.locator(".CodeMirror-hint")).to_have_text("ontolex:isLexicalizedSenseOf")
    page.keyboard.press("Enter")
    page.keyboard.type(f" AS ?z) BIND ('{MARKUP}' AS ?y) }}")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".rows td")).to_have_text(["javascript:alert(4)", MARKUP])
    expect(page.locator(".rows a")).to_have_count(0)
    page.keyboard.press("Tab")
    expect(page.locator(".CodeMirror-focused")).to_have_count(0)


def test_trying_the_api(visit):
    page = visit("api/")
    for call in page.locator(".call").all():
        call.evaluate("(call) => (call.open = true)")
        call.get_by_role("button").click()
        expect(call.locator("pre")).to_contain_text("\n200\n")


def test_markup_stays_text_everywhere(visit, merged):
    odd = merged.synsets(MARKUP)[0]
    for path in (
        f"?q={quote(MARKUP)}",
        f"synset/{odd.id}",
        f"explore?id={odd.id}",
        f"annotate?text={quote(MARKUP)} dog",
    ):
        page = visit(path)
        expect(page.locator("main")).to_contain_text(MARKUP)
        page.wait_for_load_state("networkidle")
        expect(page.locator("main img:not(.picture img), main script")).to_have_count(0)
    page = visit("")
    page.get_by_role("combobox", name="A word").fill("<img")
    expect(page.get_by_role("listbox")).to_contain_text("<script>alert(2)")


@pytest.mark.parametrize(
    ("path", "status", "help"),
    [
        ("?q=dgo", 200, "Did you mean dog"),
        ("?q=cane", 200, "in Italian, and none in English"),
        ("synset/wn:1n", 404, "Ids look like"),
        ("nowhere/at/all", 404, "Look the word up"),
        ("?q=dog&lang=xx", 400, "It has: ar"),
        (f"synset/{DOG}", 500, "no fault of yours"),
    ],
)
def test_a_dead_end_gets_a_helpful_page(home, monkeypatch, path, status, help):
    monkeypatch.delattr(Synset, "links")
    response = create_app(home).test_client().get(f"/{path}", headers={"Accept": "text/html"})
    document = lxml.html.fromstring(response.text)
    assert (response.status_code, help in document.text_content(), len(document.forms)) == (status, True, 1)
    assert "unsafe" not in response.headers["Content-Security-Policy"]
