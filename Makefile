PYTHON ?= python3
BIN := .venv/bin

.PHONY: site test lint

site: .venv/.installed
	$(BIN)/hookbook build

test: .venv/.installed
	$(BIN)/hookbook check
	$(BIN)/pytest -q -n auto

lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=hooks $(BIN)/lint-imports

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
