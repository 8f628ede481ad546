import os

import numpy as np
import pytest
from scipy.sparse import csc_array

import octnn
from octnn.errors import InputError
from octnn.files.values import as_argument, normalise
from tests.files.support import assert_same, cell


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (3, np.float64(3)),
        (10**30, np.float64(1e30)),
        (True, np.True_),
        (np.ones((1, 1), "u1"), np.uint8(1)),
        ([1, 2], np.array([[1.0], [2.0]])),
        ([[1, 2], [3, 4]], np.array([[1.0, 2.0], [3.0, 4.0]])),
        ([], np.empty((0, 0))),
        (np.arange(2), np.array([[0], [1]])),
        (np.ones((2, 3, 1)), np.ones((2, 3))),
        ((1, "a"), cell([np.float64(1), "a"])),
        (np.array(["cat", "dog"]), cell(["cat"], ["dog"])),
        (np.array([["a", "b"]]), "ab"),
        (np.array([(1.5,)], [("a", float)]), {"a": np.float64(1.5)}),
    ],
)
def test_accepted_forms(given, expected):
    assert_same(normalise(given), expected)


def test_only_the_default_integer_means_double_as_an_argument():
    given = {"a": np.int64(2), "b": np.int32(2), "c": np.int64(2**53 + 1)}
    assert_same(as_argument(given), given | {"a": np.float64(2)})


def nested_in_itself():
    items = []
    items.append(items)
    return {"x": items}


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"x": None}, "x: Octave has no value for None"),
        ({"x": {1: 2}}, "keys must be strings"),
        ({"x": {"n" * 64: 2}}, "63 letters"),
        ({"x": np.array(["2020"], "datetime64[Y]")}, "no class for the dtype"),
        ({"x": np.ma.masked_equal([1, 2], 1)}, "masked"),
        ({"x": csc_array(np.eye(2, dtype=bool))}, "sparse logical"),
        ({"x": np.full((2, 2, 2), "é")}, "must be ASCII"),
        ({"two words": 1}, "cannot name a variable"),
        (nested_in_itself(), "100 deep"),
    ],
)
def test_what_cannot_be_saved_leaves_the_old_file(tmp_path, variables, cause):
    octnn.save(tmp_path / "a.mat", old=1)
    with pytest.raises(InputError, match=cause):
        octnn.save(tmp_path / "a.mat", **variables)
    assert octnn.load(tmp_path / "a.mat") == {"old": 1}


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    octnn.save(tmp_path / "a.mat", old=1)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space left.*a\.mat"):
        octnn.save(tmp_path / "a.mat", new=2)
    assert os.listdir(tmp_path) == ["a.mat"]
    assert octnn.load(tmp_path / "a.mat") == {"old": 1}


def test_saving_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real.mat", tmp_path / "link.mat"
    real.touch(0o600)
    link.symlink_to(real)
    octnn.save(link, x=1)
    assert link.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o600
    assert octnn.load(real) == {"x": 1}
