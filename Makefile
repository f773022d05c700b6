PYTHON ?= python3
BIN := .venv/bin

CLAUDE_CODE := 2.1.358

.PHONY: site test lint e2e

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

# Needs Linux, npm, bubblewrap, iproute2 and Chromium; .ci/run installs them on Debian.
e2e: .venv/.installed .cache/claude-$(CLAUDE_CODE)/.installed
	$(BIN)/python -m pip install --quiet --editable ".[e2e]"
	HOOKBOOK_E2E_CLAUDE="$(CURDIR)/.cache/claude-$(CLAUDE_CODE)" $(BIN)/pytest -q -n auto tests/e2e

.cache/claude-%/.installed:
	npm install --prefix $(@D) --ignore-scripts --no-audit --no-fund --no-package-lock @anthropic-ai/claude-code@$*
	touch $@

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
