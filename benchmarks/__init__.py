"""Ablatory beside the plain ways of doing the same work. `python -m benchmarks --help` lists them."""

import ablatory.core  # noqa: F401 - switches off the libraries' telemetry, for the other side too
