"""Other services' wire formats, each a thin adapter over the Python API."""
