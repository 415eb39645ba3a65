"""What a query worker and its parent say to each other."""

import msgspec

# A result up to this size is sent whole, so that its failure can still be told as such. The rest streams.
HELD_BYTES = 1 << 20
BABELNET = "babelnet"


class Job(msgspec.Struct):
    query: str
    # The media types for solutions and for triples. None if the caller accepts no such type.
    table_type: str | None
    graph_type: str | None
    default_graphs: list[str] | None = None
    named_graphs: list[str] | None = None
    # Answer with the plan, as text, and do not run it.
    explain: bool = False
    # Answer `slow`, and do not run it, unless it is expected to end at once.
    hurry: bool = True
    # BABELNET, for a query that was written for that model.
    model: str = ""


class Reply(msgspec.Struct):
    # `ready`, once. Then for each job any number of `more`, and `ok`, `slow`, `syntax`, `unacceptable`,
    # the name of a limit, or the name of a ShinarError.
    status: str
    # The result's media type, or the cause of the failure.
    detail: str = ""
    content: bytes = b""
    # The worker has grown, and should be replaced.
    spent: bool = False
