import os
import signal

import pytest
from click.testing import CliRunner
from hypothesis import settings

import octnn
from octnn.cli import main

os.environ["OCTNN_DEBUG"] = "1"  # A crash must not pass for a clear error.
# A shell's background job ignores SIGINT, and so would every process that a test of Ctrl-C starts.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def octave():
    """One real Octave for the whole run. Without Octave, the tests that ask for it fail."""
    with octnn.Octave() as session:
        yield session


@pytest.fixture
def cli():
    """Run `octnn WORDS...`. A traceback fails the test."""
    return lambda *words: CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)
