"""Whether SEW's counts or edges would help the disambiguator: writes an export with each, for wsd.py and links.py.

python bench/sew_feedback.py KB FOLDER

The exports are FOLDER/counts and FOLDER/edges. What they do not change is a link to the knowledge base's file.
"""

import sys
from collections import Counter
from pathlib import Path

import shinar
from shinar.disambiguation.corpus import HEURISTICS, articles
from shinar.disambiguation.matrices import load_matrix
from shinar.kg.executor import open_executor
from shinar.kg.graph import write_signatures
from shinar.kg.progress import Progress
from shinar.kg.resources import Resources
from shinar.release.arrays import load_array, save_arrays
from shinar.release.names import CAPITALISED, EXTRA, fold, name_key

# The others follow from the priors, and would only repeat them.
FROM_LINKS = [HEURISTICS.index(name) for name in ("surface", "title", "lemma", "person", "inlink", "category")]
LEAST_MENTIONS = 3


def copy_without(export: Path, folder: Path, *changed: str) -> Path:
    folder.mkdir(parents=True)
    for file in export.iterdir():
        if not file.name.startswith(changed):
            (folder / file.name).symlink_to(file)
    return folder


def with_counts(kb: shinar.KnowledgeBase, folder: Path) -> None:
    """A page that mentions a synset by a name counts as one more link with that text."""
    counts = Counter()
    for page in articles(kb.export):
        mentions = zip(page.starts, page.ends, page.synsets, page.heuristics, strict=True)
        counts.update({(page.lang, page.text[a:b], synset) for a, b, synset, why in mentions if why in FROM_LINKS})
    arrays = {name: load_array(kb.export, f"senses.{name}").copy() for name in ("capitals", "lower", "prior")}
    rows = load_array(kb.export, "names.indptr")
    for (lang, text, synset), count in counts.items():
        name = kb.index.names.get(name_key(lang, fold(text)))
        for row, sense in enumerate(kb.index.senses(name), rows[name]) if name is not None else ():
            if sense[0] == synset:
                arrays["capitals" if text[0].isupper() else "lower"][row] += count
                arrays["prior"][row] += count * bool(sense[2] & (CAPITALISED | EXTRA))
    save_arrays(copy_without(kb.export, folder, *(f"senses.{name}" for name in arrays)), "senses", **arrays)


def with_edges(kb: shinar.KnowledgeBase, folder: Path) -> None:
    size = len(kb.index.ids)
    graph, mentions = (load_matrix(kb.export, name, size).whole() for name in ("graph", "sew.synsets"))
    edges = [graph.nonzero(), (mentions >= LEAST_MENTIONS).nonzero()]
    copy_without(kb.export, folder, "graph.", "signatures.")
    with open_executor(Resources()) as executor:
        write_signatures(folder, size, edges, executor, Progress(), "Computing signatures")


if __name__ == "__main__":
    opened = shinar.open(sys.argv[1])
    with_counts(opened, Path(sys.argv[2], "counts"))
    with_edges(opened, Path(sys.argv[2], "edges"))
