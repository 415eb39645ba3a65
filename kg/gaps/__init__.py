"""Filling gaps: names for the synsets that a language lacks, from translations and from other languages."""
