"""The methods of measuring similarity, and what each needs of a build."""

from pathlib import Path

# With the export's array of each. The first is the default.
DENSE = {
    "blend": "dense.blend",
    "encoder": "synsets.prototypes",
    "graph": "dense.graph",
    "sew-embed": "dense.sew-embed",
    "sensembed": "dense.sensembed",
}
EXPLICIT = {
    "unified": "sew.clusters.indptr",
    "sew": "sew.synsets.indptr",
    "sew-pages": "sew.pages.indptr",
    "signature": "signatures.indptr",
}
_ARRAYS = DENSE | EXPLICIT | {"path": "relations.indptr", "wu-palmer": "relations.indptr"}
METHODS = tuple(_ARRAYS)
# In the order of their numbers in `dense`.
STRATEGIES = ("mixed", "closest", "weighted")
MOST_NEIGHBOURS = 1000

NEEDS = {
    **dict.fromkeys(METHODS, "a whole export: run `shinar build` to write a new release"),
    **dict.fromkeys(("unified", "sew", "sew-pages", "sew-embed"), "a knowledge base with a Wikipedia"),
    "encoder": "a knowledge base that was built with an encoder",
    "sensembed": "a knowledge base that was built with --sensembed",
}


def available(export: Path) -> list[str]:
    return [method for method, array in _ARRAYS.items() if (export / f"{array}.npy").exists()]
