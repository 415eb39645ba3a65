"""What a query worker and its parent say to each other."""

import msgspec


class Job(msgspec.Struct):
    query: str
    # The media types for solutions and for triples. None if the caller accepts no such type.
    table_type: str | None
    graph_type: str | None
    default_graphs: list[str] | None = None
    named_graphs: list[str] | None = None
    # Answer with the plan, as text, and do not run it.
    explain: bool = False


class Outcome(msgspec.Struct):
    """Sent before the result, which is only sent whole: a result cut short must never look complete."""

    # One of: ok, syntax, refused, unacceptable, result_megabytes, query_megabytes, failed, damaged.
    status: str
    # The result's media type, or the cause of the failure.
    detail: str = ""
