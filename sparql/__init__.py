"""The read side of the store: look-ups, and queries in confined workers."""

from pathlib import Path

EXAMPLES = Path(__file__).with_name("examples")
