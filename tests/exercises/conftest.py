import pytest

from octnn.compare.workbench import Workbench
from octnn.exercises import sources
from octnn.exercises.checking import check
from octnn.exercises.tasks import IN_ORDER, exercise
from octnn.exercises.workspace import Workspace


@pytest.fixture(scope="session")
def bench():
    with Workbench(timeout=60) as bench:
        yield bench


@pytest.fixture(scope="session")
def workspaces(tmp_path_factory):
    """By language and by whether it is solved. No test may change them."""
    made = {}
    for language in "python", "octave":
        for solved in False, True:
            made[language, solved] = workspace = Workspace(tmp_path_factory.mktemp(language), pytest.fail)
            workspace.lay_out(language)
            for name in IN_ORDER if solved else ():
                solution = sources.solution(exercise(name), workspace.language_of(name))
                workspace.file_of(name).write_text(solution)
    return made


@pytest.fixture
def attempt(bench, tmp_path):
    """Check some code as the answer to an exercise, with a right sigmoid beside it."""

    def run(name, code):
        task, language = exercise(name), "octave" if code.startswith("function") else "python"
        suffix = ".m" if language == "octave" else ".py"
        (tmp_path / f"sigmoid{suffix}").write_text(sources.solution(exercise("ex2/sigmoid"), language))
        file = tmp_path / f"{task.function.name}{suffix}"
        file.write_text(code if language == "octave" else f"import numpy as np\n{code}")
        bench.forget()
        return check(bench, task, file, seed=3)[0]

    return run
