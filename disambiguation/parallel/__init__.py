"""Parallel text: reading it, aligning its words, and choosing the senses of both sides together."""
