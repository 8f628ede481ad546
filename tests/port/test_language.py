from pathlib import Path

import pytest

from tests.port.language_cases import fault, in_octave, read_cases

TOPICS = sorted(path.stem for path in (Path(__file__).parent / "language").glob("*.txt"))


@pytest.mark.parametrize("topic", TOPICS)
def test_ports_do_what_octave_does(octave, tmp_path, monkeypatch, topic):
    folder = tmp_path / topic
    folder.mkdir()
    monkeypatch.chdir(tmp_path)
    cases = read_cases(topic)
    outcomes = zip(cases, in_octave(octave, folder, cases), strict=True)
    (scratch := tmp_path / "ports").mkdir()
    faults = [
        f"{case}\n{found}"
        for case, expected in outcomes
        for general in (False, True)
        if (found := fault(case, expected, scratch, general))
    ]
    assert not faults, "\n\n".join(faults)
