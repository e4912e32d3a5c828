"""The names that the examples in docstrings may use without importing them."""

import io

import pytest

import gridroute
from gridroute import formats


@pytest.fixture(autouse=True)
def _public_names(doctest_namespace):
    doctest_namespace["io"] = io
    for module in gridroute, formats:
        doctest_namespace.update({name: getattr(module, name) for name in module.__all__})
