import os
import pathlib
import random

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public test data."""
    if not os.environ.get("GRIDROUTE_DATA"):
        pytest.skip("set GRIDROUTE_DATA to the folder of public test data")
    return pathlib.Path(os.environ["GRIDROUTE_DATA"])


@pytest.fixture(params=range(int(os.environ.get("GRIDROUTE_SEEDS", 4))))
def rng(request):
    """A seeded generator. Raise GRIDROUTE_SEEDS for a longer hunt."""
    return random.Random(request.param)
