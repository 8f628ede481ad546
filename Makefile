PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint octave

demo: octave
	$(BIN)/octnn demo

test: octave
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

octave: .venv/installed
	$(BIN)/octnn doctor --install

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
