"""Builds the tiny lexicon and serves its pages with an installed Shinar, from outside the checkout.

PYTHON tests/check_install.py
"""

import importlib.util
import os
import re
import tempfile
from pathlib import Path
from urllib.parse import urljoin

import requests
from lexicon import write_nltk_data
from running import run, serving

import shinar

CHECKOUT = Path(__file__).parent.parent

assert CHECKOUT / "shinar" not in Path(shinar.__file__).parents, "this is the checkout's own Shinar"
assert not importlib.util.find_spec("torch"), "the base install must not pull in PyTorch"
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ |= {"SHINAR_CACHE": f"{folder}/cache", "SHINAR_KB": f"{folder}/kb"}
    run("build", "--nltk-data", write_nltk_data(Path(folder, "data")), "--encoder", "none")
    assert "wn:02084071n" in run("disambiguate", stdin="The dog slept")
    with serving(f"{folder}/kb") as url:
        for path in ("?q=dog", "synset/wn:02084071n", "explore", "annotate", "sparql", "api/", "about", "ontology"):
            page = requests.get(url + path, headers={"Accept": "text/html"})
            page.raise_for_status()
            for asset in re.findall(r'"([./]*static/[^"]+)"', page.text):
                requests.get(urljoin(page.url, asset)).raise_for_status()
        assert "translations" in requests.get(f"{url}sparql", headers={"Accept": "text/html"}).text
        assert requests.get(f"{url}sparql", {"query": "ASK { ?s a ontolex:LexicalEntry }"}).json()["boolean"]
