# The first Python on the PATH that is new enough.
PYTHON ?= $(shell for python in python3 python3.13 python3.12 python3.11; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$python && break; done)
BIN := .venv/bin

.PHONY: demo test lowest lint docs snapshots gallery browser pdfa spark bench simulate pango

demo: .venv/.runtime pango
	$(BIN)/unconfuse build configs/imbalanced.yaml
	$(BIN)/unconfuse build configs/hunger.yaml
	$(BIN)/unconfuse build configs/demo.yaml
	$(BIN)/unconfuse build configs/voters.yaml
	$(BIN)/unconfuse build configs/stakeholders.yaml
	@echo "Open reports/imbalanced/report.html first."

test: .venv/.dev pango
	$(BIN)/pytest -q -n 2

lowest: .venv-lowest/.installed
	@scripts/ensure-pango .venv-lowest/bin/python
	.venv-lowest/bin/pytest -q

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.runtime
	$(BIN)/python docs/make_reference.py

snapshots: .venv/.dev pango
	REWRITE_SNAPSHOTS=1 $(BIN)/pytest -q tests/render/test_snapshots.py

gallery: .venv/.runtime pango
	$(BIN)/python scripts/gallery.py reports/gallery

browser: .venv/.dev .venv/.browser pango
	@scripts/ensure-browsers
	$(BIN)/pytest -q -n 2 -m browser

pdfa: .venv/.runtime pango
	$(BIN)/python scripts/gallery.py reports/pdfa 2-classes 1000-classes multi-label
	scripts/check-pdfa reports/pdfa

spark: .venv/.dev .venv/.spark
	$(BIN)/pytest -q -m spark

bench: .venv/.dev .venv-peers/.installed .venv-searchers/.installed pango
	@$(BIN)/python -m compileall -q src
	PYTHONDONTWRITEBYTECODE= $(BIN)/python benchmarks/against_peers.py .venv-peers/bin/python
	$(BIN)/python benchmarks/against_searchers.py .venv-searchers/bin/python
	$(BIN)/python benchmarks/features.py

simulate: .venv/.dev
	for script in designs folds nights decisions alarms interval_coverage score_coverage task_coverage \
		task_findings weak_spots; do \
		$(BIN)/python benchmarks/$$script.py || exit; done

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

.venv/.browser .venv/.spark: .venv/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e '.[$*]'
	@touch $@

.venv-lowest/.installed: pyproject.toml
	$(PYTHON) -m venv --clear .venv-lowest
	$(PYTHON) scripts/lowest_versions.py > .venv-lowest/constraints.txt
	.venv-lowest/bin/pip install -q -c .venv-lowest/constraints.txt -e '.[dev]'
	@touch $@

.venv-peers/.installed: benchmarks/peers/requirements.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install -q -r $<
	@touch $@

.venv-searchers/.installed: benchmarks/peers/searchers.txt
	$(PYTHON) -m venv .venv-searchers
	.venv-searchers/bin/pip install -q -r $<
	@touch $@
