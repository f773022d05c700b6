PYTHON ?= python3
BIN := .venv/bin
CLAUDE_CODE := 2.1.358
CODEX := 0.177.3
GEMINI := 0.72.0
COPILOT := 1.0.102
CLIENTS := claude-$(CLAUDE_CODE) codex-$(CODEX) gemini-$(GEMINI) copilot-$(COPILOT)
NPM_INSTALL = npm install --prefix $(@D) --ignore-scripts --no-audit --no-fund --no-package-lock
ACTIONLINT ?= $(or $(shell command -v actionlint),.cache/actionlint/bin/actionlint)
FUZZ_SECONDS ?= 600

.PHONY: site test lint e2e fuzz bench

# The matrix shows the results of the last `make test` and `make e2e`, if they have been run.
site: .venv/.installed
	$(BIN)/hookbook build

test: .venv/.installed
	$(BIN)/hookbook check
	$(BIN)/pytest -q -n auto --dist loadfile --junitxml=build/junit.xml

lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=hooks $(BIN)/lint-imports

# Needs Linux, npm, bubblewrap, iproute2 and Chromium, which .ci/run installs on Debian, and actionlint or micromamba.
e2e: .venv/.installed-e2e $(CLIENTS:%=.cache/%/.installed) | $(ACTIONLINT)
	HOOKBOOK_E2E_CLAUDE="$(CURDIR)/.cache/claude-$(CLAUDE_CODE)" HOOKBOOK_E2E_ACTIONLINT="$(ACTIONLINT)" \
		HOOKBOOK_E2E_CODEX="$(CURDIR)/.cache/codex-$(CODEX)" HOOKBOOK_E2E_GEMINI="$(CURDIR)/.cache/gemini-$(GEMINI)" \
		HOOKBOOK_E2E_COPILOT="$(CURDIR)/.cache/copilot-$(COPILOT)" \
		$(BIN)/pytest -q -n auto --junitxml=build/junit-e2e.xml tests/e2e

fuzz: .venv/.installed-fuzz
	for target in parser effects header; do \
		$(BIN)/python tests/fuzz/fuzz.py $$target -max_total_time=$(FUZZ_SECONDS) || exit; \
	done

# For options: make bench BENCH=--help
bench: .venv/.installed
	PYTHONPATH=tests:hooks $(BIN)/python -m bench $(BENCH)

.cache/claude-%/.installed:
	$(NPM_INSTALL) @anthropic-ai/claude-code@$*
	touch $@

.cache/codex-%/.installed:
	$(NPM_INSTALL) @openai/codex@$*
	touch $@

.cache/gemini-%/.installed:
	$(NPM_INSTALL) @google/gemini-cli@$*
	touch $@

.cache/copilot-%/.installed:
	$(NPM_INSTALL) @github/copilot@$*
	touch $@

.cache/actionlint/bin/actionlint:
	micromamba create --yes --quiet --root-prefix "$(CURDIR)/.cache/mamba" --prefix "$(CURDIR)/.cache/actionlint" \
		--channel conda-forge "actionlint>=1.7.12"

.venv/.installed-%: .venv/.installed
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
