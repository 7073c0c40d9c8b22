# The first Python on the PATH that is new enough.
PYTHON ?= $(shell for python in python3 python3.13 python3.12 python3.11; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$python && break; done)
BIN := .venv/bin

.PHONY: demo test lint pango

demo: .venv/.runtime pango
	$(BIN)/unconfuse build configs/imbalanced.yaml
	$(BIN)/unconfuse build configs/hunger.yaml
	$(BIN)/unconfuse build configs/demo.yaml

test: .venv/.dev pango
	$(BIN)/pytest -q -n 2

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

pango: .venv/.runtime
	@scripts/ensure-pango $(BIN)/python

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "unconfuse needs Python 3.11 or newer. Name it with PYTHON=..."; exit 2; }
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	@$(BIN)/python -m compileall -q src
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e '.[dev]'
	@$(BIN)/python -m compileall -q src
	@touch .venv/.runtime $@
