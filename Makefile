PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: install demo test lint docs benchmark

install: .venv/installed

demo: .venv/installed
	$(BIN)/veracity demo

test: .venv/installed-dev
	$(BIN)/pytest -q

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/python -m docs.reference

benchmark: .venv/installed
	$(PIP) --editable '.[peers]'
	$(BIN)/python -m benchmarks.speed $(DATA)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Veracity needs Python 3.11 or later: set PYTHON")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[plots]'
	$(BIN)/python -m compileall -q veracity workers crawler scoring
	@touch $@

.venv/installed-dev: .venv/installed
	$(PIP) --editable '.[cluster,dev]'
	@touch $@
